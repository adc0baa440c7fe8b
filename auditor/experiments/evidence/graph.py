"""The import graph and the call graph of a repository's Python files."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import networkx as nx

from auditor.experiments.evidence.excerpt import Excerpt, absolute, imported, is_call
from auditor.languages import outline as o
from auditor.languages.source import SourceFile


class Symbol(NamedTuple):
    # Empty for what lies outside the repository.
    path: str
    # Empty for a module's top level.
    name: str

    def __str__(self) -> str:
        return "::".join(filter(None, self))


class CodeGraph:
    def __init__(self, files: Iterable[SourceFile]) -> None:
        self._imports: nx.DiGraph[str] = nx.DiGraph()
        self._calls: nx.DiGraph[Symbol] = nx.DiGraph()
        self._symbols: dict[str, set[Symbol]] = {}
        # Only the names are kept of each file, so that a large repository need not fit in memory.
        read = [(file.path, file.module, _targets(file), list(_calls(file))) for file in files]
        self._modules = _importable_names({path: module for path, module, _, _ in read})
        for path, _, targets, calls in read:
            self._imports.add_node(path, targets=targets)
            self._imports.add_edges_from(
                (path, found.path) for name in targets if (found := self._find(name, path)).path
            )
            for owner, name, is_own in calls:
                edge = Symbol(path, owner), Symbol(path, name) if is_own else self._find(name, path)
                self._calls.add_edge(*edge, name=name)
                for symbol in edge:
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
        return {importer for importer, _ in self._imports.in_edges(paths)} - paths

    def reached(self, excerpts: Sequence[Excerpt]) -> set[str]:
        """What the modules that they import go on to import, however far."""
        paths = self._paths(excerpts)
        further = [path for layer in nx.bfs_layers(self._imports, paths) for path in layer if path not in paths]
        return {name for path in further for name in self._imports.nodes[path]["targets"]}

    def _paths(self, excerpts: Sequence[Excerpt]) -> set[str]:
        return {excerpt.file.path for excerpt in excerpts if excerpt.file.path in self._imports}

    def _inside(self, excerpts: Sequence[Excerpt]) -> set[Symbol]:
        return {
            symbol
            for excerpt in excerpts
            for symbol in self._symbols.get(excerpt.file.path, ())
            if excerpt.symbol is None or f".{excerpt.symbol}." in f".{symbol.name}."
        }

    def _find(self, name: str, importer: str) -> Symbol:
        """The module with the longest name that starts this one; of several, that whose root holds the importer."""
        parts = name.lstrip(".").split(".")
        for size in range(len(parts), 0, -1):
            candidates = self._modules.get(".".join(parts[:size]), ())
            near = [(len(root), path) for root, path in candidates if importer.startswith(root)]
            shared = [path for root, path in candidates if root.endswith("src/") or size > 1 or "__init__" in path]
            if near or len(shared) == 1:
                return Symbol(max(near)[1] if near else shared[0], ".".join(parts[size:]))
        return Symbol("", name)


def _targets(file: SourceFile) -> set[str]:
    return {name for name, _ in imported(Excerpt(file))}


def _calls(file: SourceFile) -> Iterator[tuple[str, str, bool]]:
    """Who calls, what, and whether the file defines that itself."""
    owners: dict[int, str] = {}
    for definition in file.outline.definitions:  # In line order, so inner ones overwrite outer ones.
        if definition.kind != "variable":
            owners.update(dict.fromkeys(range(definition.first, definition.last + 1), definition.name))
    for reference in filter(is_call, Excerpt(file).references()):
        is_own = reference.origin in (o.DEFINITION, o.MEMBER, o.VARIABLE)
        yield owners.get(reference.line, ""), absolute(reference.name, file), is_own


def _importable_names(modules: dict[str, list[str]]) -> dict[str, list[tuple[str, str]]]:
    """Each name's candidates, as (root folder, path). Any folder that is no package may be on the import path."""
    packages = {path.rpartition("/")[0] for path in modules if path.rpartition("/")[2].startswith("__init__.")}
    names: dict[str, list[tuple[str, str]]] = {}
    for path, module in modules.items():
        folders = path.split("/")[:-1]
        stem = [] if path.rpartition("/")[2].startswith("__init__.") else module[-1:]
        roots = [depth for depth in range(1, len(folders) + 1) if "/".join(folders[:depth]) not in packages]
        names.setdefault(".".join(module), []).append(("", path))
        for depth in roots:
            names.setdefault(".".join(folders[depth:] + stem), []).append(("/".join(folders[:depth]) + "/", path))
    return names
