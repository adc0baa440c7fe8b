"""Files on disk: a plain folder, or a work tree with its uncommitted changes."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path

from auditor.core import limits
from auditor.core.observations import Reason, Unknowable
from auditor.subjects.history import History
from auditor.subjects.objects import decode_path, too_large
from auditor.subjects.snapshot import FILE, FOLDER, LINK, Entry, Snapshot, join
from auditor.subjects.subject import Histories

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "__pycache__"})


@dataclass(frozen=True)
class FolderSubject:
    root: Path
    # For a work tree: its HEAD, the paths that git ignores, and its history.
    head: str | None = None
    ignored: Collection[str] = ()
    histories: Histories | None = None

    identity = None

    def snapshot(self) -> Snapshot:
        return FolderSnapshot(self.root, self.head, self.ignored)

    def history(self) -> History | None:
        return self.histories(self.head) if self.histories and self.head else None


class FolderSnapshot(Snapshot):
    def __init__(self, root: Path, commit: str | None = None, ignored: Collection[str] = ()) -> None:
        super().__init__(root.resolve().name.removesuffix(".git"))
        self._folder = root.resolve()
        self._ignored = ignored
        self.commit = commit

    def read(self, entry: Entry) -> bytes:
        path = Path(entry.key)
        try:
            if entry.kind == LINK:
                return os.fsencode(self._link_target(path))
            if path.stat().st_size > limits.SOURCE_FILE_BYTES:
                raise too_large(entry.path)
            return path.read_bytes()
        except OSError as error:
            raise Unknowable(Reason.UNREADABLE, f"cannot read {entry.path}: {error.strerror}") from None

    def _link_target(self, link: Path) -> str:
        target = link.readlink()
        return (Path(os.path.relpath(target, link.parent)) if target.is_absolute() else target).as_posix()

    def _root(self) -> Entry:
        return Entry("", FOLDER, str(self._folder))

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        entries = {}
        try:
            with os.scandir(folder.key) as items:
                for item in items:
                    name = decode_path(os.fsencode(item.name))
                    path, kind = join(folder.path, name), _kind(item)
                    if kind and name not in _NEVER_SOURCE and path not in self._ignored:
                        entries[name] = Entry(path, kind, item.path)
        except OSError as error:
            raise Unknowable(Reason.UNREADABLE, f"cannot list {folder.path or '.'}: {error.strerror}") from None
        return entries


def _kind(item: os.DirEntry[str]) -> str | None:
    """None for pipes, devices and virtual environments."""
    if item.is_symlink():
        return LINK
    if item.is_dir():
        return None if Path(item.path, "pyvenv.cfg").is_file() else FOLDER
    return FILE if item.is_file() else None
