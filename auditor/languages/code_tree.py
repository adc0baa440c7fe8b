"""One tree's files, and where their imports lead."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from auditor.core.observations import Reason, Unknowable
from auditor.languages import outline as o
from auditor.languages.index import OutlineIndex
from auditor.languages.language import Language
from auditor.languages.registry import all_languages
from auditor.languages.resolver import ImportTarget, Resolver
from auditor.languages.source import SourceFile
from auditor.languages.sources import Sources
from auditor.languages.suffixes import analyser_of
from auditor.subjects.snapshot import FILE, Entry, Snapshot


class Symbol(NamedTuple):
    # Empty for what lies outside the repository.
    path: str
    # Qualified within its file. Empty for a module's top level.
    name: str

    def __str__(self) -> str:
        return "::".join(filter(None, self))


class CodeTree(ABC):
    """It reads only as far as questions reach. Methods raise Unknowable where the tree cannot be read."""

    def __init__(self, snapshot: Snapshot, sources: Sources) -> None:
        self.snapshot = snapshot
        self._sources = sources
        self._resolvers: dict[str, Resolver] = {}
        self._found: dict[str, Entry | None] = {}

    @cached_property
    def entries(self) -> list[Entry]:
        """Every file of the tree that can be listed."""
        return [entry for entry in self.snapshot.walk() if isinstance(entry, Entry)]

    @cached_property
    def code(self) -> list[Entry]:
        """The files in a language whose names are resolved."""
        return [entry for entry in self.entries if analyser_of(entry.path)]

    @cached_property
    def resolvers(self) -> list[Resolver]:
        """One for each language that the tree has."""
        present = {analyser_of(entry.path) for entry in self.code}
        return [self.resolver(language) for language in all_languages().values() if language in present]

    def file_at(self, path: str) -> SourceFile:
        if path not in self._found:
            self._found[path] = self.snapshot.find(path)
        entry = self._found[path]
        if entry is None or entry.kind != FILE:
            raise Unknowable(Reason.SUBJECT_NOT_FOUND, f"{path} is not in the tree")
        return self.file(entry)

    def file(self, entry: Entry) -> SourceFile:
        return self._sources.file(self.snapshot, entry)

    def index(self, file: SourceFile) -> OutlineIndex:
        """The best reading of a file: the slower reader's, where the first stumbled."""
        return (
            file.exact_index
            if file.index.damage and file.analyser.exact_reader and file.is_read_exactly
            else file.index
        )

    def resolver(self, language: Language[SourceFile]) -> Resolver:
        if language.name not in self._resolvers:
            self._resolvers[language.name] = self._new_resolver(language)
        return self._resolvers[language.name]

    @abstractmethod
    def _new_resolver(self, language: Language[SourceFile]) -> Resolver: ...

    def imported(self, file: SourceFile, record: o.Import) -> Sequence[Entry]:
        """The files that one of a file's imports loads."""
        return self.resolver(file.analyser).resolve(record, file.path) if record.module else ()

    def locate(self, file: SourceFile, reference: o.Reference) -> ImportTarget | None:
        """The module of the repository that an imported name is taken from."""
        records = [each for each in self.index(file).imports if each.line == reference.import_line and each.module]
        supplying = [each for each in records if f"{reference.name}.".startswith(f"{each.target}.")] or records
        return self.resolver(file.analyser).locate(reference.name, supplying[0], file.path) if supplying else None
