"""The full names of what one file imports and refers to."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple, cast

from auditor.core.observations import Unknowable
from auditor.languages import outline as o
from auditor.languages.outline import DEFAULT
from auditor.languages.project import Project, Symbol
from auditor.languages.shared.modules import Modules, Spelling
from auditor.languages.shared.scopes import Chain
from auditor.languages.shared.syntax import WalkedSyntax
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import analyser_of
from auditor.languages.symbols import names_a_class, unknown_for, why_unread

# A chain is recorded at its last name, which a formatter may put this far below its first.
_LONGEST_CHAIN_LINES = 8
_WORDS_KEPT = 16
_FROM_ELSEWHERE = (o.IMPORT, o.UNBOUND)

_FILES_KEPT = 32


class FullName(NamedTuple):
    parts: Chain
    # How many of them name the module, and the position of the one that the code has a name for.
    size: int
    bound: int
    is_own: bool = False
    is_path: bool = False
    # False for the file's own module, and for a package that it sees with no import.
    is_imported: bool = True
    # Whether only a star import suggests it.
    is_guess: bool = False
    # The module, as the import that leads to it is written.
    spelt: str = ""


class Borrowed(NamedTuple):
    """What lies behind the names that a file takes from elsewhere."""

    # For each word of a name that the code reaches by another, the words that it uses instead.
    second_names: dict[str, set[str]]
    # The lines at which a name comes through a file that cannot be read.
    unread: dict[int, Unknowable]


class FullNames:
    """What is worked out about a file's imports is kept for as long as the project is."""

    def __init__(self, language: "WalkedSyntax", modules: "Modules", file: SourceFile) -> None:
        self._language, self._modules, self._project, self._file = language, modules, modules.project, file
        self.places = lru_cache(_WORDS_KEPT)(self._read_places)
        self.by_types = lru_cache(None)(self._read_by_types)
        self._meanings: dict[tuple[str, str, int], list[Symbol]] = {}
        self._of_imports: dict[tuple[o.Import, bool], list[FullName]] = {}
        self._of_references: dict[tuple[str, str, int], list[FullName]] = {}

    @cached_property
    def homes(self) -> "list[Spelling]":
        return self._modules.homes(self._file.path)

    @cached_property
    def by_word(self) -> dict[str, list[o.Import]]:
        """The imports, by each word of their full names."""
        found: dict[str, list[o.Import]] = {}
        for record in self._file.index.imports:
            fulls = self.of_import(record, traced=self._language.has_reexports)
            for word in {record.alias, *(part for full in fulls for part in full.parts)}:
                found.setdefault(word, []).append(record)
        return found

    def _read_places(self, word: str) -> tuple[frozenset[int], bool]:
        """The lines at which the outline has a word, and whether it is ever a local variable."""
        references = list(self._file.index.references(word))
        lines = {each.line - above for each in references for above in range(_LONGEST_CHAIN_LINES)}
        lines |= {each.line for each in self._file.index.definitions(word)}
        return frozenset(lines), any(each[:2] == (word, o.LOCAL) for each in references)

    def is_dependency(self, word: str) -> bool:
        return self._modules.is_dependency(word, self._file.path)

    # Imports

    def of_import(self, record: o.Import, traced: bool = False) -> list[FullName]:
        """`traced` adds those of the place that defines it, past any re-exports."""
        if (record, traced) not in self._of_imports:
            found = self._through(record, ()) if record.module else []
            if traced and record.module and (record.name or record.alias) and record.name != "*":
                found += self.of_symbols(
                    self.meanings(o.Reference(record.target, o.IMPORT, o.VALUE, record.line, "", record.line))
                )
            self._of_imports[record, traced] = found
        return self._of_imports[record, traced]

    def local_names(self, record: o.Import) -> Iterable[str]:
        """The words by which the outline's references to an import are found."""
        return dict.fromkeys(
            filter(None, [record.alias, record.name, *(() if record.name else self._modules.unnamed(record))])
        )

    def is_imported(self, word: str) -> bool:
        return any(word in self.local_names(record) for record in self._file.index.imports)

    def loaded(self, record: o.Import) -> list[str] | Unknowable:
        """The paths that an import loads, or why they are not known."""
        try:
            return [entry.path for entry in self._project.imported(self._file, record)]
        except Unknowable as problem:
            return problem

    def _through(self, record: o.Import, rest: Chain, is_guess: bool = False) -> list[FullName]:
        taken = () if record.name in ("", "*", DEFAULT) else (record.name,)
        return [
            FullName(
                parts + taken + rest,
                len(parts),
                len(parts) - (not taken),
                is_own,
                is_path,
                True,
                is_guess,
                record.module,
            )
            for parts, is_own, is_path in self._modules.spellings(record, self._file.path)
        ]

    def record_of(self, reference: o.Reference) -> o.Import | None:
        records = (each for each in self._file.index.imports if each.line == reference.import_line and each.module)
        supplying = [each for each in records if reference.name.startswith(each.target)]
        return max(supplying, key=lambda each: len(each.target), default=None)

    # References

    def of_reference(self, reference: o.Reference) -> list[FullName]:
        """As far as the file itself shows."""
        key = (reference.name, reference.origin, reference.import_line)
        if key not in self._of_references:
            self._of_references[key] = list(self._spelt(reference))
        return self._of_references[key]

    def _spelt(self, reference: o.Reference) -> Iterator[FullName]:
        origin, parts = reference.origin, tuple(reference.name.split("."))
        if reference.import_line and (record := self.record_of(reference)):
            yield from self._through(record, tuple(filter(None, reference.name[len(record.target) :].split("."))))
        elif origin == o.BUILTIN or parts[0] in self._language.walker.builtins:
            yield FullName(parts, 0, 0)
            for module in (tuple(home.split(".")) for home in self._language.builtin_homes(parts[0])):
                yield FullName(module + parts, len(module), len(module), is_imported=False)
        elif origin != o.LOCAL:
            yield FullName(parts, 0, 0)
            if self._is_own(reference):
                yield from self._at_home(self.homes, parts, is_imported=False)
            else:
                stars = (
                    each for each in self._file.index.imports if each.name == "*" and self._language.has_star_scope
                )
                for record in (each for each in stars if not self._modules.is_readable(each, self._file.path)):
                    yield from self._through(record, parts, is_guess=True)

    def _is_own(self, reference: o.Reference) -> bool:
        head = reference.name.partition(".")[0]
        return reference.origin in (o.DEFINITION, o.VARIABLE) or any(self._file.index.outer_named(head))

    def meanings(self, reference: o.Reference) -> list[Symbol]:
        """What it is, by the whole project."""
        key = (reference.name, reference.origin, reference.import_line or -reference.line)
        if key not in self._meanings:
            self._meanings[key] = self._read_meanings(reference)
        return self._meanings[key]

    def _read_by_types(self, reference: o.Reference) -> list[FullName]:
        """Of a member, as far as the declarations of what gave its owner show."""
        return self.of_symbols(self._modules.types.member(self._file, reference), outside=True)

    def _read_meanings(self, reference: o.Reference) -> list[Symbol]:
        symbols = self._project.symbols
        try:
            if reference.import_line:
                return symbols.of_reference(self._file, reference._replace(origin=o.IMPORT))
            return self._inherited(reference) or symbols.resolve(
                self._file, reference.name, self._modules.module_at(self._file, reference.line)
            )
        except Unknowable as problem:
            return [unknown_for(problem)]

    @cached_property
    def borrowed(self) -> Borrowed:
        found = Borrowed({}, {})
        references = self._file.index.all_references() if self._language.has_aliases else ()
        distinct = {(each.name, each.import_line): each for each in references if each.origin in _FROM_ELSEWHERE}
        for reference in distinct.values():
            parts = reference.name.split(".")
            symbols = [*self.meanings(reference), *self.aliased_types(reference)]
            if problem := why_unread(symbols):
                found.unread[reference.line] = problem
            for symbol in symbols:
                for word in {*re.split(r"[./]", symbol.name)}.difference(parts, self._language.walker.builtins):
                    found.second_names.setdefault(word, set()).add(parts[-1])
        return found

    def aliased_types(self, reference: o.Reference) -> list[Symbol]:
        """The types that a reference names through an alias, as in `Map::new` after `type Map = HashMap<K, V>`."""
        owner = reference.name.rpartition(".")[0]
        names = [reference.name, *([owner] if names_a_class(owner.rpartition(".")[2]) else [])]
        meant = (symbol for name in names for symbol in self.meanings(reference._replace(name=name)))
        try:
            return [each for symbol in meant for each in self._project.symbols.types_behind(symbol)]
        except Unknowable:
            return []

    def _inherited(self, reference: o.Reference) -> list[Symbol]:
        """In Java, a bare name may be a member of a class around it."""
        if reference.origin != o.UNBOUND or not self._language.has_bare_members:
            return []
        head, *rest = reference.name.split(".")
        symbols, outer = self._project.symbols, self._file.index.outer_definitions
        around = (
            each for each in reversed(outer) if each.kind == "class" and each.first <= reference.line <= each.last
        )
        for each in around:
            if found := symbols.member(Symbol(self._file.path, each.name), head).found:
                return symbols.take(found[0].symbol, rest)
        return []

    def of_symbols(self, symbols: Iterable[Symbol], outside: bool = False) -> list[FullName]:
        found: list[FullName] = []
        for path, name in symbols:
            if path and isinstance(analyser_of(path), type(self._language)):
                is_imported = path != self._file.path and not self._modules.is_beside(path, self._file.path)
                found += self._at_home(self._modules.homes(path), tuple(filter(None, name.split("."))), is_imported)
            elif name and not path and (outside or self._language.has_reexports):
                *folders, last = name.split("/")
                parts = (*folders, *last.split("."))
                found.append(FullName(parts, len(folders) + 1, len(folders) + 1))
        return found

    @staticmethod
    def _at_home(homes: "Iterable[Spelling]", parts: Chain, is_imported: bool) -> list[FullName]:
        return [
            FullName(home.parts + parts, len(home.parts), len(home.parts), True, home.is_path, is_imported)
            for home in homes
        ]


class TracedModules(Modules):
    """A resolver that keeps the full names of the files last asked about."""

    def __init__(self, project: Project, language: WalkedSyntax) -> None:
        super().__init__(project, language)
        self.names_in = lru_cache(_FILES_KEPT)(lambda file: FullNames(language, self, file))


def modules_of(project: Project, language: WalkedSyntax) -> TracedModules:
    return cast("TracedModules", project.resolver(language))
