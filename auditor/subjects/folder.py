"""Files on disk: a plain folder, or a work tree with its uncommitted changes."""

import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from auditor.core import limits
from auditor.core.observations import Reason, Unknowable
from auditor.subjects.gitignore import IgnoreFiles
from auditor.subjects.history import History
from auditor.subjects.index import Listings
from auditor.subjects.objects import ObjectStore, decode_path, real_content, too_large
from auditor.subjects.snapshot import FILE, FOLDER, LINK, SUBMODULE, Entry, Snapshot, join
from auditor.subjects.subject import Histories

_NEVER_SOURCE = frozenset({".git", ".hg", ".svn", "__pycache__"})


@dataclass(frozen=True)
class FolderSubject:
    root: Path
    # The rest is for a work tree.
    store: ObjectStore | None = None
    head: str | None = None
    histories: Histories | None = None
    ignored: Collection[str] = ()
    # What git holds but has not put on disk: the rest of a sparse checkout, and submodules that are not initialised.
    not_on_disk: Listings = field(default_factory=dict)

    identity = None

    def snapshot(self) -> Snapshot:
        return _FolderSnapshot(self)

    def history(self) -> History | None:
        return self.histories(self.head) if self.histories and self.head else None


class _FolderSnapshot(Snapshot):
    def __init__(self, subject: FolderSubject) -> None:
        self._subject = subject
        self._folder = subject.root.resolve()
        super().__init__(self._folder.name.removesuffix(".git"))
        self.commit = subject.head
        self._ignore_files = None if subject.store else IgnoreFiles(self._folder)

    def read(self, entry: Entry) -> bytes:
        path = Path(entry.key)
        if self._subject.store and not path.is_absolute():
            return self._subject.store.blob(entry.key, entry.path)
        try:
            if entry.kind == LINK:
                return os.fsencode(self._link_target(path))
            if path.stat().st_size > limits.SOURCE_FILE_BYTES:
                raise too_large(entry.path)
            return real_content(path.read_bytes(), entry.path)
        except OSError as error:
            raise Unknowable(Reason.UNREADABLE, f"cannot read {entry.path}: {error.strerror}") from None

    def _link_target(self, link: Path) -> str:
        target = link.readlink()
        return (Path(os.path.relpath(target, link.parent)) if target.is_absolute() else target).as_posix()

    def _root(self) -> Entry:
        return Entry("", FOLDER, str(self._folder))

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        from_git = self._subject.not_on_disk.get(folder.path, {})
        # An empty folder stands in for a submodule that is not there.
        submodules = {name: entry for name, entry in from_git.items() if entry.kind == SUBMODULE}
        return {**from_git, **(self._on_disk(folder) if folder.key else {}), **submodules}

    def _on_disk(self, folder: Entry) -> Mapping[str, Entry]:
        entries = {}
        try:
            with os.scandir(folder.key) as items:
                for item in items:
                    name = decode_path(os.fsencode(item.name))
                    path, kind = join(folder.path, name), _kind(item)
                    if kind and name not in _NEVER_SOURCE and not self._is_ignored(path, kind):
                        entries[name] = Entry(path, kind, item.path)
        except OSError as error:
            raise Unknowable(Reason.UNREADABLE, f"cannot list {folder.path or '.'}: {error.strerror}") from None
        return entries

    def _is_ignored(self, path: str, kind: str) -> bool:
        return self._ignore_files.cover(path, kind == FOLDER) if self._ignore_files else path in self._subject.ignored


def _kind(item: os.DirEntry[str]) -> str | None:
    """None for pipes, devices and virtual environments."""
    if item.is_symlink():
        return LINK
    if item.is_dir():
        return None if Path(item.path, "pyvenv.cfg").is_file() else FOLDER
    return FILE if item.is_file() else None
