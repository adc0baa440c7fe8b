"""The project index: one tree's code as a whole. Labels and evidence both ask it, so they cannot disagree."""

from collections.abc import Collection
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, cast

from auditor.languages.code_tree import CodeTree
from auditor.languages.code_tree import Symbol as Symbol
from auditor.languages.language import Language
from auditor.languages.resolver import Resolver
from auditor.languages.source import SourceFile
from auditor.subjects.snapshot import Snapshot

if TYPE_CHECKING:  # Each is loaded on first use.
    from auditor.languages.graph import ImportGraph
    from auditor.languages.second_names import SecondNames
    from auditor.languages.symbols import Symbols


class Project(CodeTree):
    def at(self, snapshot: Snapshot) -> "Project":
        """Another tree's index, which shares the files read so far."""
        return Project(snapshot, self._sources)

    @cached_property
    def graph(self) -> "ImportGraph":
        from auditor.languages.graph import ImportGraph

        return ImportGraph(self)

    @cached_property
    def symbols(self) -> "Symbols":
        from auditor.languages.symbols import Symbols

        return Symbols(self)

    @cached_property
    def second_names(self) -> "SecondNames":
        from auditor.languages.second_names import SecondNames

        return SecondNames(self, self.symbols)

    def words_reached(self, file: SourceFile) -> Collection[str]:
        return _linked(file.analyser).words_reached(file, self)

    def reaches_unnamed(self, file: SourceFile, name: list[str]) -> bool:
        return _linked(file.analyser).reaches_unnamed(file, name, self)

    def _new_resolver(self, language: Language[SourceFile]) -> Resolver:
        return _linked(language).resolver(self)


class LinkedLanguage(Language[SourceFile], Protocol):
    """What a language knows of several files together."""

    def resolver(self, project: Project) -> Resolver: ...

    def words_reached(self, file: SourceFile, project: Project) -> Collection[str]:
        """The words of the names that the file may reach without spelling them, as through a module that renames.

        Raises Unknowable when such a module cannot be read.
        """
        return ()

    def reaches_unnamed(self, file: SourceFile, name: list[str], project: Project) -> bool:
        return name[-1] in self.words_reached(file, project)


def _linked(language: Language[SourceFile]) -> LinkedLanguage:
    return cast("LinkedLanguage", language)
