"""The files read so far, shared between commits by blob id and bounded in memory."""

from collections import OrderedDict
from weakref import WeakKeyDictionary

from auditor.core import limits
from auditor.languages.cache import OutlineCache
from auditor.languages.outliner import Outliner
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import analyser_of
from auditor.subjects.snapshot import Entry, Snapshot

# Of source bytes. Text and outlines take several times as much.
_BYTES_KEPT = 48 * limits.MIB
_OVERHEAD_PER_FILE = 512


class Sources:
    def __init__(self, cache: OutlineCache | None = None) -> None:
        self.outliner = Outliner(cache)
        self._files: OrderedDict[tuple[Entry, str], SourceFile] = OrderedDict()
        self._bytes = 0
        self._roots: WeakKeyDictionary[Snapshot, dict[str, str]] = WeakKeyDictionary()

    def file(self, snapshot: Snapshot, entry: Entry) -> SourceFile:
        """Raises Unknowable when the file cannot be read."""
        key = (entry, self._root_package(snapshot, entry.path))
        file = self._files.get(key)
        if file is not None:
            self._files.move_to_end(key)
            return file
        file = self._files[key] = SourceFile(entry.path, snapshot.read(entry), self.outliner, key[1])
        self._bytes += len(file.data) + _OVERHEAD_PER_FILE
        while self._bytes > _BYTES_KEPT:
            self._bytes -= len(self._files.popitem(last=False)[1].data) + _OVERHEAD_PER_FILE
        return file

    def _root_package(self, snapshot: Snapshot, path: str) -> str:
        roots = self._roots.get(snapshot) or self._roots.setdefault(snapshot, {})
        suffix = path.rpartition("/")[2].partition(".")[2]
        if suffix not in roots:
            language = analyser_of(path)
            roots[suffix] = language.root_package(snapshot) if language else ""
        return roots[suffix]
