"""The files read so far, shared between commits by blob id and bounded in memory."""

from collections import OrderedDict

from auditor.core import limits
from auditor.languages.cache import OutlineCache
from auditor.languages.outliner import Outliner
from auditor.languages.source import SourceFile
from auditor.subjects.snapshot import Entry, Snapshot

# Of source bytes. Text and outlines take several times as much.
_BYTES_KEPT = 48 * limits.MIB
_OVERHEAD_PER_FILE = 512


class Sources:
    def __init__(self, cache: OutlineCache | None = None) -> None:
        self.outliner = Outliner(cache)
        self._files: OrderedDict[tuple[Entry, str], SourceFile] = OrderedDict()
        self._bytes = 0

    def file(self, snapshot: Snapshot, entry: Entry) -> SourceFile:
        """Raises Unknowable when the file cannot be read."""
        key = (entry, snapshot.root_package)
        file = self._files.get(key)
        if file is not None:
            self._files.move_to_end(key)
            return file
        file = self._files[key] = SourceFile(entry.path, snapshot.read(entry), self.outliner, snapshot.root_package)
        self._bytes += len(file.data) + _OVERHEAD_PER_FILE
        while self._bytes > _BYTES_KEPT:
            self._bytes -= len(self._files.popitem(last=False)[1].data) + _OVERHEAD_PER_FILE
        return file
