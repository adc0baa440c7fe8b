"""Small repositories of our own, for the demo and for rules' inline cases. The same input gives the same commit ids."""

import os
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from auditor.core.errors import AuditError

_FIRST_COMMIT_TIME = 1_767_268_800  # 2026-01-01, noon UTC
_SECONDS_BETWEEN_COMMITS = 7 * 24 * 3600


class PlannedCommit(NamedTuple):
    message: str
    # None deletes a file.
    files: Mapping[str, str | None]


def build_repository(path: Path, commits: Sequence[PlannedCommit], checkout: bool = False) -> None:
    path.mkdir(parents=True)
    _git(path, "init", "--quiet", "--template=", "--initial-branch=main", "--object-format=sha1")
    _git(path, "fast-import", "--quiet", stdin=b"".join(_commit(*numbered) for numbered in enumerate(commits)))
    if checkout:
        _git(path, "reset", "--quiet", "--hard")


def _commit(number: int, commit: PlannedCommit) -> bytes:
    time = _FIRST_COMMIT_TIME + number * _SECONDS_BETWEEN_COMMITS
    parts = [f"commit refs/heads/main\ncommitter auditor demo <> {time} +0000\n".encode(), _data(commit.message + "\n")]
    for name, content in commit.files.items():
        quoted = '"' + name.replace("\\", "/").replace('"', '\\"').replace("\n", "\\n") + '"'
        parts += (
            [f"D {quoted}\n".encode()] if content is None else [f"M 100644 inline {quoted}\n".encode(), _data(content)]
        )
    return b"".join(parts)


def _data(text: str) -> bytes:
    data = text.encode()
    return b"data %d\n%s\n" % (len(data), data)


def _git(folder: Path, *arguments: str, stdin: bytes = b"") -> None:
    # Inside a git hook, GIT_DIR and its kin would point these commands at the user's repository.
    environment = {key: value for key, value in os.environ.items() if not key.startswith("GIT_")}
    environment |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    try:
        done = subprocess.run(["git", *arguments], cwd=folder, env=environment, input=stdin, capture_output=True)
    except FileNotFoundError:
        raise AuditError("git is not installed, or not on PATH") from None
    if done.returncode:
        raise AuditError(f"cannot build a repository in {folder}: {done.stderr.decode(errors='replace').strip()}")
