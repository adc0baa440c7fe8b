"""Which outputs auditor wrote. The receipts are in the cache; losing one only makes a write ask for --force."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from auditor.files.cache_folder import cache_folder

_RECEIPTS_PER_SHARD = 200
# Merely looking at a folder, in a file manager or with `git status`, writes these.
_LEFT_BY_LOOKING = (".DS_Store", "Thumbs.db", ".git/index")


def files_in(folder: Path) -> Iterator[Path]:
    """Files and links at any depth, in a fixed order."""
    for path in sorted(folder.iterdir()):
        yield from files_in(path) if path.is_dir() and not path.is_symlink() else [path]


def digest(path: Path) -> str:
    """Of a file's bytes, or of a folder's names and bytes."""
    if path.is_symlink():
        return f"a link to {str(path.readlink())!r}"
    if not (path.is_file() or path.is_dir()):
        return "no regular file"
    if path.is_file():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    files = (file for file in files_in(path) if not any(map(file.match, _LEFT_BY_LOOKING)))
    return hashlib.sha256(repr([(file.relative_to(path).parts, digest(file)) for file in files]).encode()).hexdigest()


def is_ours(path: Path, content_digest: str) -> bool:
    return os.path.isfile(_receipt(path, content_digest))  # noqa: PTH113 - Path.is_file raises where it may not look.


def note_as_ours(path: Path, content_digest: str) -> None:
    receipt = _receipt(path, content_digest)
    with suppress(OSError):
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
        for old in sorted(receipt.parent.iterdir(), key=os.path.getmtime)[:-_RECEIPTS_PER_SHARD]:
            old.unlink()


def _receipt(path: Path, content_digest: str) -> Path:
    name = hashlib.sha256(os.fsencode(path) + content_digest.encode()).hexdigest()
    return cache_folder() / "outputs" / name[:2] / name
