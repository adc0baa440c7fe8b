"""Applies a patch with `git apply`, in a scratch folder that holds only the files that the patch names."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.observations import Reason, Unknowable
from auditor.languages.source import blob_id
from auditor.subjects.objects import decode_path
from auditor.subjects.snapshot import FILE, FOLDER, LINK, Entry, Snapshot, join

_NEVER_LAID_OUT = ("", ".", "..", ".git")
_LONGEST_NAME = 255
_HEADER = re.compile(r"^(?:---|\+\+\+) (?:[ab]/)?(.*)", re.MULTILINE)
_RENAME = re.compile(r"^(?:rename|copy) ", re.MULTILINE)


class Rejected(Exception):
    """Git's own words for why a patch does not apply."""


class PatchedSnapshot(Snapshot):
    """Another snapshot with some files replaced. None deletes one."""

    def __init__(self, base: Snapshot, files: Mapping[str, bytes | None]) -> None:
        super().__init__(base.name)
        self.commit = base.commit
        self.files = files
        self._base = base

    def read(self, entry: Entry) -> bytes:
        data = self.files.get(entry.path)
        return self._base.read(entry) if data is None else data

    def _root(self) -> Entry:
        return self._base._root()

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        entries = dict(self._base.children(folder)) if folder.key else {}
        prefix = join(folder.path, "")
        for path, data in self.files.items():
            if not path.startswith(prefix):
                continue
            name, deeper, _ = path.removeprefix(prefix).partition("/")
            if deeper:
                if data is not None and (name not in entries or entries[name].kind != FOLDER):
                    entries[name] = Entry(prefix + name, FOLDER, "")
            elif data is not None:
                entries[name] = Entry(path, FILE, blob_id(data))
            elif name in entries and entries[name].kind != FOLDER:
                del entries[name]
        return entries


def patch_bytes(patch: str) -> bytes:
    """Raises Unknowable past the limit."""
    data = patch.encode(errors="replace")
    if len(data) > limits.PATCH_BYTES:
        raise Unknowable(Reason.FILE_TOO_LARGE, f"a patch is over the limit of {limits.PATCH_BYTES // limits.MIB} MiB")
    return data


def touched_paths(patch: str) -> list[str]:
    """The files that git reads the patch to name. Raises Rejected for text that is no patch."""
    paths = _listed(_git_apply(None, patch))
    # A file whose name changes is listed under the new one, and in reverse under the old.
    if _RENAME.search(patch) or not _header_names(patch) <= set(paths):
        paths += _listed(_git_apply(None, patch, "--reverse"))
    return list(dict.fromkeys(paths))


def apply_patch(base: Snapshot, patch: str) -> PatchedSnapshot:
    """Raises Rejected, or Unknowable for a file that cannot be read.

    Git is never shown the repository: even through a borrowed object store it would touch the files there.
    """
    # The headers nearly always name the files, which spares asking. A refusal never rests on that guess.
    with suppress(Rejected):
        guessed = _header_names(patch)
        files, listed = _applied(base, patch, sorted(guessed))
        if guessed.issuperset(listed):
            return PatchedSnapshot(base, files)
    return PatchedSnapshot(base, _applied(base, patch, touched_paths(patch))[0])


def _applied(base: Snapshot, patch: str, paths: Iterable[str]) -> tuple[dict[str, bytes | None], list[str]]:
    """What the paths hold afterwards, and the paths that git says it patched."""
    safe = list(filter(_is_inside, paths))
    try:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch).resolve()
            for path in safe:
                _lay_out(base, path, folder)
            listed = _listed(_git_apply(folder, patch, "--apply"))
            return {path: _result(folder, path) for path in safe if not (folder / path).is_symlink()}, listed
    except OSError as error:
        raise Unknowable(Reason.UNREADABLE, f"cannot copy the patch's files: {error.strerror}") from None


def _header_names(patch: str) -> set[str]:
    return set(_HEADER.findall(patch)) - {"/dev/null"}


def _listed(numstat: bytes) -> list[str]:
    return [decode_path(line.split(b"\t", 2)[-1]) for line in numstat.split(b"\0") if line]


def _is_inside(path: str) -> bool:
    """Git refuses the other paths itself."""
    names = path.replace("\\", "/").split("/")
    return all(
        name.lower() not in _NEVER_LAID_OUT and len(name.encode(errors="replace")) <= _LONGEST_NAME for name in names
    )


def _lay_out(base: Snapshot, path: str, folder: Path) -> None:
    """Copy what stands at a path, or the file or link that stands in the way of it."""
    entry = base.find("")
    for name in path.split("/"):
        entry = base.children(entry).get(name) if entry and entry.kind == FOLDER else None
        if entry is None or (target := folder / entry.path).is_symlink():
            return
        if entry.kind == FILE:
            target.write_bytes(base.read(entry))
        elif entry.kind == LINK:
            target.symlink_to(os.fsdecode(base.read(entry)))
        else:
            target.mkdir(exist_ok=True)


def _result(folder: Path, path: str) -> bytes | None:
    file = folder / path
    return file.read_bytes() if file.is_file() and file.resolve().is_relative_to(folder) else None


def _git_apply(folder: Path | None, patch: str, *options: str) -> bytes:
    """Without `--apply` it only lists the patch's files, and needs no folder."""
    data = patch_bytes(patch)
    # No configuration and no enclosing repository, so that every machine gives the same answer.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_ATTR_NOSYSTEM": "1"}
    environment |= {"GIT_DIR": os.devnull, "LC_ALL": "C"}
    command = ["git", "apply", "--whitespace=nowarn", "--numstat", "-z", *options]
    # A table's cell often loses the line end that a patch file must have.
    ended = data if data.endswith(b"\n") else data + b"\n"
    try:
        done = subprocess.run(command, cwd=folder, env=environment, input=ended, capture_output=True)
    except FileNotFoundError:
        raise AuditError("git is not installed, or not on PATH") from None
    if done.returncode < 0:
        raise Unknowable(Reason.UNREADABLE, f"git apply was ended by signal {-done.returncode}")
    if done.returncode:
        lines = done.stderr.decode(errors="replace").splitlines()
        errors = [line.partition(": ")[2] for line in lines if line.startswith(("error: ", "fatal: "))]
        raise Rejected("; ".join(errors[:4] or lines[:1]))
    return done.stdout
