"""Text that a row carries with it, such as the passage that its answer is taken from."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass

from auditor.subjects.snapshot import FILE, FOLDER, Entry, Snapshot


@dataclass(frozen=True)
class PassageSubject:
    """It reads as one file, named after the field that holds it."""

    field: str
    text: str

    @property
    def data(self) -> bytes:
        return self.text.encode(errors="backslashreplace")

    @property
    def identity(self) -> str:
        return hashlib.sha256(self.data).hexdigest()

    def snapshot(self) -> Snapshot:
        return _OneFile(Entry(self.field, FILE, self.identity), self.data)

    def history(self) -> None:
        return None


class _OneFile(Snapshot):
    def __init__(self, entry: Entry, data: bytes) -> None:
        super().__init__()
        self._entry = entry
        self._data = data

    def read(self, entry: Entry) -> bytes:
        return self._data

    def _root(self) -> Entry:
        return Entry("", FOLDER, "")

    def _list(self, folder: Entry) -> Mapping[str, Entry]:
        return {self._entry.path: self._entry}
