"""One revision, looked up as people cite it: by the end of a path, and by a symbol with no file."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from auditor.core.observations import Reason, Unknowable
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.languages.symbols import Defined
from auditor.subjects.snapshot import FILE, Entry, Gap

# Every byte that cannot be in a name becomes a space.
_NAME_BYTES = bytes(byte if byte > 127 or re.match(rb"[\w$]", bytes([byte])) else 32 for byte in range(256))


class Vocabulary:
    """The words that a dataset cites. Each file is searched for all of them once, however many commits share it."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = frozenset(word.encode(errors="replace") for word in words)
        self.by_blob: dict[str, list[str]] = {}

    def words_in(self, data: bytes) -> list[str]:
        return [word.decode() for word in self._words.intersection(split_words(data))]


class PathEnds:
    """Files, and the folders above them, by their last name."""

    def __init__(self, files: Iterable[str]) -> None:
        self.paths: set[str] = set()
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for path in files:
            while path and path not in self.paths:
                self.paths.add(path)
                folder, _, name = path.rpartition("/")
                self._by_name[name].append(path)
                path = folder

    def ending(self, end: str) -> list[str]:
        return [path for path in self._by_name.get(end.rpartition("/")[2], ()) if f"/{path}".endswith(f"/{end}")]


class Tree:
    def __init__(self, project: Project, vocabulary: Vocabulary) -> None:
        self.project = project
        self.snapshot = project.snapshot
        self._vocabulary = vocabulary
        # The first part of the tree that a search could not read. With one, absence proves nothing.
        self.gap: Unknowable | None = None

    @cached_property
    def entries(self) -> list[Entry]:
        found = list(self.snapshot.walk())
        gaps = (each.problem for each in found if isinstance(each, Gap) and each.problem.reason != Reason.SUBMODULE)
        self.gap = self.gap or next(gaps, None)
        return [each for each in found if isinstance(each, Entry)]

    @cached_property
    def ends(self) -> PathEnds:
        return PathEnds(entry.path for entry in self.entries)

    def file(self, path: str) -> SourceFile | None:
        entry = self.snapshot.find(path)
        return self.project.file(entry) if entry and entry.kind == FILE else None

    def holders(self, word: str) -> Sequence[Entry]:
        """The files of code, in any language, that have one of the vocabulary's words."""
        return self._holders.get(word, ())

    def modules(self, names: Sequence[str]) -> list[str]:
        """The files and folders that a dotted name could stand for."""
        end = "/".join(names)
        return [path for suffix in self._suffixes for path in self.ends.ending(end + suffix)]

    def definitions(self, names: Sequence[str], first: Collection[str] = ()) -> Iterator[Defined]:
        """Those whose dotted name, module included, ends so. The files named in `first` are read first."""
        for entry in sorted(self.holders(names[-1]), key=lambda entry: (entry.path not in first, is_test(entry.path))):
            with suppress(Unknowable):
                yield from definitions_in(self.project.file(entry), names)

    @cached_property
    def _suffixes(self) -> list[str]:
        return ["", *sorted({"." + entry.path.rpartition(".")[2] for entry in self.entries if is_code(entry.path)})]

    @cached_property
    def _holders(self) -> dict[str, list[Entry]]:
        holders, known = defaultdict(list), self._vocabulary.by_blob
        for entry in self.entries:
            if not is_code(entry.path):
                continue
            try:
                if entry.key not in known:
                    known[entry.key] = self._vocabulary.words_in(self.snapshot.read(entry))
            except Unknowable as problem:
                self.gap = self.gap or problem
                continue
            for word in known[entry.key]:
                holders[word].append(entry)
        return holders


def split_words(data: bytes) -> list[bytes]:
    return data.translate(_NAME_BYTES).split()


def definitions_in(file: SourceFile, names: Sequence[str]) -> list[Defined]:
    """Raises Unknowable for a file that has the word and cannot be parsed."""
    if file.find_word(names[-1]) < 0 or not file.analyser.may_define(file, names[-1]):
        return []
    found = file.index.definitions(names[-1])
    return [
        Defined(file.path, each) for each in found if [*file.module, *each.name.split(".")][-len(names) :] == [*names]
    ]


def is_test(path: str) -> bool:
    return re.search(r"(?:^|[/_.-])(?:unit)?(?:test|spec)(?:s|ing)?(?:$|[/_.-])|Tests?\.", path) is not None
