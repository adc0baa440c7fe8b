"""Git's index: the files that the next commit will hold."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from auditor.subjects.history import History
from auditor.subjects.objects import ObjectStore
from auditor.subjects.snapshot import FOLDER, Entry, Snapshot, kind_of_mode
from auditor.subjects.subject import Histories

# Each folder's entries by name.
Listings = Mapping[str, Mapping[str, Entry]]


class Indexed(NamedTuple):
    entry: Entry
    # False for a file that a sparse checkout leaves out.
    is_checked_out: bool
    is_in_conflict: bool


def parse_index(records: Iterable[str], store: ObjectStore) -> Iterator[Indexed]:
    """The records are those of `git ls-files -t --stage`."""
    for record in records:
        head, _, whole_path = record.partition("\t")
        if path := store.inside(whole_path):
            tag, mode, key, stage = head.split(" ")
            yield Indexed(Entry(path, kind_of_mode(mode), key), tag != "S", stage != "0")


def listings(entries: Iterable[Entry]) -> Listings:
    """With the folders that lead to the entries."""
    found: dict[str, dict[str, Entry]] = defaultdict(dict)
    for entry in entries:
        while entry.path:
            folder, name = posixpath.split(entry.path)
            if name in found[folder]:
                break
            found[folder][name] = entry
            entry = Entry(folder, FOLDER, "")
    return dict(found)


@dataclass(frozen=True)
class StagedSubject:
    store: ObjectStore
    files: Listings
    name: str
    head: str | None
    histories: Histories

    identity = None

    def snapshot(self) -> Snapshot:
        return _StagedSnapshot(self)

    def history(self) -> History | None:
        return self.histories(self.head) if self.head else None


class _StagedSnapshot(Snapshot):
    def __init__(self, subject: StagedSubject) -> None:
        super().__init__(subject.name)
        self._subject = subject
        self.commit = subject.head

    def read(self, entry: Entry) -> bytes:
        return self._subject.store.blob(entry.key, entry.path)

    def _root(self) -> Entry:
        return Entry("", FOLDER, "")

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        return self._subject.files.get(folder.path, {})
