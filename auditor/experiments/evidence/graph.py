"""Who imports and calls whom. The project index resolves the names, as it does for labels."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache

import networkx as nx

from auditor.core.observations import Unknowable
from auditor.experiments.evidence.excerpt import Excerpt, imported, is_call
from auditor.languages import outline as o
from auditor.languages.project import Project, Symbol
from auditor.languages.source import SourceFile
from auditor.subjects.snapshot import Entry


class CodeGraph:
    def __init__(self, project: Project, read: Callable[[Entry], SourceFile | None]) -> None:
        """`read` gives None for a file that evidence must not, or cannot, show."""
        self._project = project
        self._entries = {entry.path: entry for entry in project.code}
        self._implied = cache(self._read_implied)
        self._calls: nx.DiGraph[Symbol] = nx.DiGraph()
        self._symbols: dict[str, set[Symbol]] = {}
        # Only the names are kept of each file, so that a large repository need not fit in memory.
        self._targets: dict[str, set[str]] = {}
        for file in filter(None, map(read, project.code)):
            self._targets[file.path] = {name for name, _ in imported(Excerpt(file))}
            for caller, callee, name in self._calls_in(file):
                self._calls.add_edge(caller, callee, name=name)
                for symbol in (caller, callee):
                    self._symbols.setdefault(symbol.path, set()).add(symbol)

    def callees(self, excerpts: Sequence[Excerpt]) -> set[str]:
        return {edge["name"] for caller in self._inside(excerpts) for edge in self._calls[caller].values()}

    def callers(self, excerpts: Sequence[Excerpt]) -> set[str]:
        """From outside the excerpts."""
        inside = self._inside(excerpts)
        edges = self._calls.in_edges(inside)
        return {f"{caller} -> {callee.name}" for caller, callee in edges if caller not in inside and callee.name}

    def importers(self, excerpts: Sequence[Excerpt]) -> set[str]:
        paths = self._paths(excerpts)
        return self._project.graph.importers(paths) - paths

    def reached(self, excerpts: Sequence[Excerpt]) -> set[str]:
        """What the modules that they import go on to import, however far."""
        paths = self._paths(excerpts)
        further = set(self._project.graph.reach([self._entries[path] for path in sorted(paths)]).paths) - paths
        stated = {name for path in further for name in self._targets.get(path, ())}
        return stated | {name for path in (further | paths) & self._targets.keys() for name in self._implied(path)}

    def _read_implied(self, path: str) -> set[str]:
        """What a file depends on with no import: a file by its path, and anything else by its name."""
        file, found = self._project.file_at(path), set()
        with suppress(Unknowable):
            for record in self._project.resolver(file.analyser).implicit_imports(file):
                paths = [entry.path for entry in self._project.imported(file, record)]
                found.update(paths or [Excerpt(file).full_name(record.target)])
        return found

    def _paths(self, excerpts: Sequence[Excerpt]) -> set[str]:
        return {excerpt.file.path for excerpt in excerpts if excerpt.file.path in self._targets}

    def _inside(self, excerpts: Sequence[Excerpt]) -> set[Symbol]:
        return {
            symbol
            for excerpt in excerpts
            for symbol in self._symbols.get(excerpt.file.path, ())
            if excerpt.symbol is None or f".{excerpt.symbol}." in f".{symbol.name}."
        }

    def _calls_in(self, file: SourceFile) -> Iterator[tuple[Symbol, Symbol, str]]:
        """Who calls, what, and by which name."""
        whole = Excerpt(file)
        owners: dict[int, str] = {}
        for definition in whole.outline.definitions:  # In line order, so inner ones overwrite outer ones.
            if definition.kind != "variable":
                owners.update(dict.fromkeys(range(definition.first, definition.last + 1), definition.name))
        for reference in filter(is_call, whole.references()):
            name = whole.full_name(reference.name)
            yield Symbol(file.path, owners.get(reference.line, "")), self._callee(file, reference, name), name

    def _callee(self, file: SourceFile, reference: o.Reference, name: str) -> Symbol:
        is_own = reference.origin in (o.DEFINITION, o.MEMBER, o.VARIABLE) and not reference.import_line
        if is_own and file.code.index.outer_named(reference.name.rpartition(".")[2]):
            return Symbol(file.path, reference.name)
        with suppress(Unknowable):
            asked = reference._replace(origin=o.IMPORT) if reference.import_line else reference
            for symbol in self._project.symbols.of_reference(file, asked):
                if symbol.path:
                    return symbol
            if found := self._project.locate(file, reference):
                return Symbol(found.files[0].path, ".".join(found.rest))
        return Symbol(file.path, reference.name) if is_own else Symbol("", name)
