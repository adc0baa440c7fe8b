"""Git's object store, read through GitPython. Nothing here writes, fetches or runs a repository's own programs."""

import os
import re
import subprocess
from contextlib import suppress
from datetime import datetime, timedelta, timezone
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.observations import Reason, Unknowable

# A tree's mode and object id for each name.
Tree = dict[str, tuple[str, str]]

_ENVIRONMENT = {
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": os.devnull + "/none",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_TERMINAL_PROMPT": "0",
}
_TREES_KEPT = 8192
_LFS_POINTER = re.compile(rb"version https://(?:git-lfs|hawser)\.github\.com/spec/v1\r?\n")
_LONGEST_LFS_POINTER = 1024


class Commit(NamedTuple):
    id: str
    tree: str
    parents: tuple[str, ...]
    date: str
    subject: str


def decode_path(raw: bytes) -> str:
    return raw.decode("utf-8", "backslashreplace")


class ObjectStore:
    def __init__(self, git_dir: Path, prefix: str = "") -> None:
        """With a `prefix`, that folder of the repository stands for the whole."""
        self.prefix = prefix
        try:
            import git
        except ImportError:
            raise AuditError("git is not installed, or not on PATH") from None
        self._git: Any = git.Git(git_dir.parent)
        self._git.set_persistent_git_options(git_dir=str(git_dir), c="core.fsmonitor=false")
        self._git.update_environment(**_ENVIRONMENT)
        self._batch: Any = None
        self.tree = lru_cache(_TREES_KEPT)(self._read_tree)
        self.commit = lru_cache(_TREES_KEPT)(self._read_commit)

    def close(self) -> None:
        """End the `cat-file` process. The next read starts another."""
        batch, self._batch = self._batch, None
        if batch is not None:
            batch.proc.kill()
            with suppress(OSError):
                batch.proc.communicate()

    def run(self, command: str, *arguments: str, stdin: bytes = b"", **environment: str) -> tuple[bytes, str | None]:
        """A plumbing command's output, and its error message if it failed."""
        running = getattr(self._git, command)(*arguments, as_process=True, istream=subprocess.PIPE, env=environment)
        output, errors = running.proc.communicate(stdin)
        return output, errors.decode(errors="replace").strip() if running.proc.returncode else None

    def resolve(self, revision: str) -> str | None:
        """The commit that a revision names. It travels on stdin, so it can never be read as an option."""
        if not revision.isprintable():
            return None
        try:
            return self._read(f"{revision}^{{commit}}", revision)[0]
        except Unknowable:
            return None

    def blob(self, object_id: str, path: str) -> bytes:
        return real_content(self._read(object_id, path, limits.SOURCE_FILE_BYTES)[1], path)

    def root(self, commit: str) -> str:
        """The id of a commit's top tree; empty at a commit that lacks the prefix's folder."""
        key = self.commit(commit).tree
        for name in self.prefix.split("/") if self.prefix else ():
            mode, key = self.tree(key).get(name, ("", ""))
            key = key if mode.endswith("40000") else ""
        return key

    def inside(self, path: str) -> str | None:
        """A path that git printed, from the prefix's folder. None if it lies outside."""
        if not self.prefix:
            return path
        return path[len(self.prefix) + 1 :] if path.startswith(f"{self.prefix}/") else None

    @property
    def pathspec(self) -> tuple[str, ...]:
        """The last arguments of a command that should look only at the prefix's folder."""
        return ("--", f":(literal){self.prefix}") if self.prefix else ()

    def _read_tree(self, object_id: str) -> Tree:
        data = self._read(object_id, f"the tree {object_id[:7]}")[1] if object_id else b""
        width, tree, position = len(object_id) // 2, {}, 0
        while position < len(data):
            end = data.index(0, position)
            mode, _, name = decode_path(data[position:end]).partition(" ")
            position = end + 1 + width
            tree[name] = (mode, data[end + 1 : position].hex())
        return tree

    def _read_commit(self, object_id: str) -> Commit:
        head, _, message = self._read(object_id, f"the commit {object_id[:7]}")[1].partition(b"\n\n")
        headers = [line.partition(" ")[::2] for line in head.decode(errors="replace").split("\n")]
        fields = dict(headers)
        try:
            text = message.decode(fields.get("encoding", "utf-8"), "replace")
        except LookupError:
            text = message.decode(errors="replace")
        parents = tuple(value for key, value in headers if key == "parent")
        subject = " ".join(text.strip().split("\n\n")[0].split())
        return Commit(object_id, fields["tree"], parents, _iso_date(fields.get("committer", "")), subject)

    def _read(self, name: str, description: str, limit: int | None = None) -> tuple[str, bytes]:
        # GitPython's own reader takes no SHA-256 ids, and cannot abandon an object that is too large.
        self._batch = self._batch or self._git.cat_file("--batch", as_process=True, istream=subprocess.PIPE)
        process = self._batch.proc
        with suppress(ValueError, OSError):
            process.stdin.write(os.fsencode(name) + b"\n")
            process.stdin.flush()
            object_id, _, stated = process.stdout.readline().split()
            size = int(stated)
            if limit is not None and size > limit:
                self.close()
                raise too_large(description)
            data = process.stdout.read(size)
            if process.stdout.read(1) == b"\n":
                return object_id.decode(), data
        self.close()  # A corrupt object ends the process, and complaints would fill its error pipe.
        raise Unknowable(Reason.MISSING_OBJECT, f"git cannot read {description}; the clone is partial or damaged")


def real_content(data: bytes, path: str) -> bytes:
    if len(data) < _LONGEST_LFS_POINTER and _LFS_POINTER.match(data):
        raise Unknowable(Reason.LFS_POINTER, f"{path} is a Git LFS pointer, and its content is not in the repository")
    return data


def too_large(path: str) -> Unknowable:
    return Unknowable(
        Reason.FILE_TOO_LARGE, f"{path} is over the limit of {limits.SOURCE_FILE_BYTES // limits.MIB} MiB"
    )


def _iso_date(signature: str) -> str:
    try:
        seconds, zone = signature.split()[-2:]
        offset = timedelta(hours=int(zone[:-2]), minutes=int(zone[0] + zone[-2:]))
        return datetime.fromtimestamp(int(seconds), timezone(offset)).isoformat()
    except (ValueError, OverflowError, OSError):
        return ""
