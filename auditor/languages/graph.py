"""The import graph of a project. It grows only as far as questions reach."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

import networkx as nx

from auditor.core.observations import Reason, Unknowable, Witness
from auditor.languages.code_tree import CodeTree
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.subjects.snapshot import Entry

# A file's node is its path. An imported name's node is marked, and has no edges of its own.
_NAMED = "\0"


class Reach:
    """Everything that at least one import leads to from some files."""

    def __init__(self, starts: Sequence[Entry], importer_of: dict[str, str]) -> None:
        self.starts = starts
        self.importer_of = importer_of
        # Nearest first. A start is among them only if imports lead back to it.
        self.paths = [node for node in importer_of if node[0] != _NAMED]

    def named(self, name: str) -> str | None:
        """The node of a dotted name, if some file on the way imports it."""
        return _NAMED + name if _NAMED + name in self.importer_of else None


class ImportGraph:
    def __init__(self, project: CodeTree) -> None:
        self._project = project
        self._graph: nx.DiGraph[str] = nx.DiGraph()
        self._entries: dict[str, Entry] = {}
        # By path: why a file may import more than its edges show.
        self.blind_spots: dict[str, Unknowable] = {}
        # The files that import a computed name.
        self.computed: set[str] = set()
        self._latest = Reach((), {})

    def entry(self, path: str) -> Entry:
        return self._entries[path]

    def file(self, path: str) -> SourceFile:
        """One that has been reached."""
        return self._project.file(self._entries[path])

    def reach(self, starts: Sequence[Entry]) -> Reach:
        if self._latest.starts == starts:
            return self._latest
        self._grow(starts)
        # One source above all the starts gives a single search; its edges skip them, so a start can be reached too.
        firsts = {onward: entry.path for entry in reversed(starts) for onward in self._graph.successors(entry.path)}
        self._graph.add_node(_NAMED)
        self._graph.add_edges_from((_NAMED, onward) for onward in firsts)
        reached = {node: firsts.get(node, via) for node, via in nx.bfs_predecessors(self._graph, _NAMED)}
        self._graph.remove_node(_NAMED)
        self._latest = Reach(starts, reached)
        return self._latest

    def chain(self, reach: Reach, goal: str) -> tuple[Witness, ...]:
        """The import lines that lead from a start to a node."""
        nodes, starts = [goal, reach.importer_of[goal]], {entry.path for entry in reach.starts}
        while nodes[-1] not in starts:
            nodes.append(reach.importer_of[nodes[-1]])
        steps = pairwise(reversed(nodes))
        return tuple(self.file(path).witness(self._graph.edges[path, onward]["line"]) for path, onward in steps)

    def importers(self, paths: Collection[str]) -> set[str]:
        """The files that import one of these. It reads the whole project."""
        self._grow(self._project.code)
        return {importer for importer, _ in self._graph.in_edges([path for path in paths if path in self._graph])}

    def _grow(self, starts: Sequence[Entry]) -> None:
        pending = list(starts)
        while pending:
            if (entry := pending.pop()).path not in self._entries:
                pending += self._expand(entry)

    def _expand(self, entry: Entry) -> list[Entry]:
        path, project = entry.path, self._project
        self._entries[path] = entry
        self._graph.add_node(path)
        try:
            file = project.file(entry)
            if not file.is_analysed and is_code(path):
                raise Unknowable(Reason.OTHER_LANGUAGE, f"the imports of {path} are not read")
            if not file.is_analysed:  # Data, such as an imported JSON file.
                return []
            index = project.index(file)
        except Unknowable as problem:
            self.blind_spots[path] = problem
            return []
        broken = (line for first, last in index.damage for line in file.lines[first - 1 : last])
        if any(word in line for line in broken for word in file.analyser.import_words):
            self.blind_spots[path] = Unknowable(Reason.SYNTAX_ERROR, f"{path} has broken syntax around an import")
        onward: list[Entry] = []
        resolver = project.resolver(file.analyser)
        records = list(index.imports)
        with self._noting_gaps(path):
            records += resolver.implicit_imports(file)
        for record in records:
            if not record.module:
                self.computed.add(path)
                continue
            targets: Sequence[Entry] = ()
            with self._noting_gaps(path):
                targets = resolver.resolve(record, path)
            onward += targets
            names = [_NAMED + name for name in resolver.names_of(record, targets)]
            self._link(path, [*(target.path for target in targets), *names], record.line)
        return onward

    def _link(self, path: str, nodes: Sequence[str], line: int) -> None:
        for node in nodes:
            if not self._graph.has_edge(path, node):
                self._graph.add_edge(path, node, line=line)

    @contextmanager
    def _noting_gaps(self, path: str) -> Iterator[None]:
        try:
            yield
        except Unknowable as problem:
            self.blind_spots[path] = problem
