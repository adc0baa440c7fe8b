"""The files of a repository at one moment. Links are followed only while they stay inside it."""

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from auditor.core.observations import Reason, Unknowable
from auditor.subjects.objects import ObjectStore, decode_path

FILE, FOLDER, LINK, SUBMODULE = "file", "folder", "link", "submodule"

_KIND_OF_MODE = {"40000": FOLDER, "040000": FOLDER, "120000": LINK, "160000": SUBMODULE}
_MOST_LINKS = 40


class Entry(NamedTuple):
    path: str
    kind: str
    # The git object id, or for a file on disk its absolute path: equal keys mean equal content.
    key: str


class Gap(NamedTuple):
    """A part of a folder that could not be listed."""

    path: str
    problem: Unknowable


def kind_of_mode(mode: str) -> str:
    return _KIND_OF_MODE.get(mode, FILE)


def join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def outside(path: str) -> Unknowable:
    return Unknowable(Reason.OUTSIDE_REPOSITORY, f"{path} leads outside the repository")


class Snapshot(ABC):
    # The commit whose history leads here; None for a plain folder.
    commit: str | None = None

    def __init__(self, name: str = "") -> None:
        # The name of the repository's folder.
        self.name = name
        self._listings: dict[str, Mapping[str, Entry]] = {}

    @abstractmethod
    def read(self, entry: Entry) -> bytes:
        """A file's content, or a link's target."""

    @abstractmethod
    def _root(self) -> Entry: ...

    @abstractmethod
    def _list(self, folder: Entry) -> Mapping[str, Entry]: ...

    def _child(self, folder: Entry, name: str) -> Entry | None:
        return self.children(folder).get(name)

    def children(self, folder: Entry) -> Mapping[str, Entry]:
        if folder.path not in self._listings:
            self._listings[folder.path] = self._list(folder)
        return self._listings[folder.path]

    def find(self, path: str, links_left: int = _MOST_LINKS) -> Entry | None:
        """The entry at a normalised path, after links. Raises Unknowable where the way cannot be read."""
        entry = self._root()
        for name in path.split("/") if path else ():
            if entry.kind == SUBMODULE:
                raise submodule(entry.path)
            found = self._child(entry, name) if entry.kind == FOLDER else None
            if found is not None and found.kind == LINK:
                found = self._follow(found, links_left)
            if found is None:
                return None
            entry = found
        return entry

    def holds(self, path: str) -> bool:
        """Whether the tree lists the path. A link counts, wherever it leads."""
        folder, name = posixpath.split(path)
        parent = self.find(folder)
        if parent is not None and parent.kind == SUBMODULE:
            raise submodule(parent.path)
        return not name or (parent is not None and parent.kind == FOLDER and self._child(parent, name) is not None)

    def walk(self, folder: Entry | None = None) -> Iterator[Entry | Gap]:
        """Every file under a folder (by default the top one) in name order, and the gaps where there may be more."""
        pending, visited = [folder or self._root()], set()
        while pending:
            entry = pending.pop()
            try:
                target = self._follow(entry, _MOST_LINKS) if entry.kind == LINK else entry
                if target is None or target.path in visited:
                    continue
                visited.add(target.path)
                if target.kind == SUBMODULE:
                    raise submodule(target.path)
                if target.kind == FILE:
                    yield target
                else:
                    pending += sorted(self.children(target).values(), reverse=True)
            except Unknowable as problem:
                # What a link reaches outside the repository is no part of the folder.
                if problem.reason != Reason.OUTSIDE_REPOSITORY:
                    yield Gap(entry.path, problem)

    def _follow(self, link: Entry, links_left: int) -> Entry | None:
        if not links_left:
            return None
        target = posixpath.normpath(posixpath.join(posixpath.dirname(link.path), decode_path(self.read(link))))
        if target.startswith(("/", "../")) or target == "..":
            raise outside(link.path)
        return self.find("" if target == "." else target, links_left - 1)


def submodule(path: str) -> Unknowable:
    return Unknowable(
        Reason.SUBMODULE, f"{path} is a submodule, which is not read; audit it as a repository of its own"
    )


class CommitSnapshot(Snapshot):
    """Reads only the trees that a path needs, so an object missing elsewhere does not matter."""

    commit: str

    def __init__(self, store: ObjectStore, commit: str, name: str = "") -> None:
        super().__init__(name)
        self._store = store
        self.commit = commit

    def read(self, entry: Entry) -> bytes:
        return self._store.blob(entry.key, entry.path)

    def _root(self) -> Entry:
        return Entry("", FOLDER, self._store.root(self.commit))

    def _child(self, folder: Entry, name: str) -> Entry | None:
        found = self._store.tree(folder.key).get(name)
        return found and Entry(join(folder.path, name), kind_of_mode(found[0]), found[1])

    def children(self, folder: Entry) -> Mapping[str, Entry]:
        return self._list(folder)  # The store already keeps trees, shared between commits.

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        tree = self._store.tree(folder.key)
        return {name: Entry(join(folder.path, name), kind_of_mode(mode), key) for name, (mode, key) in tree.items()}
