"""`depends_on`: a chain of imports inside the repository. The graph grows only as far as questions reach."""

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise

import networkx as nx

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Unknowable
from auditor.languages.outline import Import
from auditor.languages.sources import Sources
from auditor.languages.suffixes import PYTHON, language_of
from auditor.relations.code import STANDARD_MODULES
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FILE, FOLDER, Entry, Snapshot, join

_USUAL_ROOTS = ("", "src", "lib")
# A file's node is its path. An imported name's node is marked, and has no edges of its own.
_NAMED = "\0"


class ImportGraph:
    def __init__(self, snapshot: Snapshot, sources: Sources, exact: bool = False) -> None:
        self._exact = exact
        self._snapshot = snapshot
        self._sources = sources
        self._graph: nx.DiGraph[str] = nx.DiGraph()
        self._entries: dict[str, Entry] = {}
        self._expanded: set[str] = set()
        self._blind_spots: dict[str, Unknowable] = {}
        self._computed: set[str] = set()
        self._found: dict[tuple[str, str], Entry | None] = {}
        self._latest: tuple[Sequence[Entry], dict[str, str]] = ((), {})

    def depends_on(self, starts: Sequence[Entry], name: str | None, targets: Collection[Pattern]) -> Observation:
        """Whether imports lead from one of the files to a dotted name, or to a file that a pattern covers."""
        reached = self._reach(starts)
        if name is not None:
            targets = [*targets, *self._places_of(name, starts[0].path)]
        goal = f"{_NAMED}{name}" if f"{_NAMED}{name}" in reached else None
        if goal is None and targets:
            files = (node for node in reached if node[0] != _NAMED)
            goal = next((node for node in files if any(pattern.covers(node) for pattern in targets)), None)
        if goal is not None:
            chain, first = [goal, reached[goal]], {entry.path for entry in starts}
            while chain[-1] not in first:
                chain.append(reached[chain[-1]])
            steps = [(path, self._graph.edges[path, onward]["line"]) for path, onward in pairwise(reversed(chain))]
            files_read = [(self._sources.file(self._snapshot, self._entries[path]), line) for path, line in steps]
            return Observation(TRUE, "import-chain", tuple(file.witness(line) for file, line in files_read))
        return self._why_not([*(entry.path for entry in starts), *reached], name, targets)

    def _why_not(self, nodes: Iterable[str], name: str | None, targets: Collection[Pattern]) -> Observation:
        words = [name.rpartition(".")[2]] if name else [posixpath.basename(each.path).split(".")[0] for each in targets]
        for node in nodes:
            if node in self._blind_spots:
                return self._blind_spots[node].observation
            if node in self._computed:
                file = self._sources.file(self._snapshot, self._entries[node])
                for word in words:
                    if any(f"{start}{word}{quote}" in file.text for quote in "'\"" for start in (quote, ".")):
                        detail = f"{node} imports a computed name, and holds '{word}' in a string"
                        return Observation(UNVERIFIABLE, "computed-import", (), detail)
        return Observation(FALSE, "no-import-chain")

    def _reach(self, starts: Sequence[Entry]) -> dict[str, str]:
        """Each node that at least one import leads to, nearest first, with the file that imports it."""
        if self._latest[0] == starts:
            return self._latest[1]
        pending = list(starts)
        while pending:
            if (entry := pending.pop()).path not in self._expanded:
                pending += self._expand(entry)
        # One source above all the starts gives a single search; its edges skip them, so a start can be reached too.
        firsts = {onward: entry.path for entry in reversed(starts) for onward in self._graph.successors(entry.path)}
        self._graph.add_node(_NAMED)
        self._graph.add_edges_from((_NAMED, onward) for onward in firsts)
        reached = {node: firsts.get(node, via) for node, via in nx.bfs_predecessors(self._graph, _NAMED)}
        self._graph.remove_node(_NAMED)
        self._latest = (starts, reached)
        return reached

    def _expand(self, entry: Entry) -> list[Entry]:
        path, onward = entry.path, []
        self._expanded.add(path)
        self._entries[path] = entry
        self._graph.add_node(path)
        try:
            file = self._sources.file(self._snapshot, entry)
            exact = self._exact or (file.index.damage and file.is_valid_python_3)
            outline = file.exact_index if exact else file.index
            if any("import" in line for first, last in outline.damage for line in file.lines[first - 1 : last]):
                self._blind_spots[path] = Unknowable("syntax-error", f"{path} has broken syntax around an import")
        except Unknowable as problem:
            self._blind_spots[path] = problem
            return []
        for record in outline.imports:
            if not record.module:
                self._computed.add(path)
                continue
            try:
                target = self._resolve(record, path)
            except Unknowable as problem:
                self._blind_spots[path], target = problem, None
            onward += [target] if target else []
            for node in [*([target.path] if target else []), *_names_of(record, target)]:
                if not self._graph.has_edge(path, node):
                    self._graph.add_edge(path, node, line=record.line)
        return onward

    def _resolve(self, record: Import, importer: str) -> Entry | None:
        """The file that an import names: the submodule where `from a import b` has one, else the module."""
        for dotted in dict.fromkeys((record.target, record.module)):
            name = dotted.lstrip(".")
            if name == dotted:
                roots: Iterable[str] = self._roots(name.partition(".")[0], importer)
            else:
                folders = importer.split("/")[: -(len(dotted) - len(name))]
                roots = ["/".join(folders)]
            for root in roots:
                if found := self._module(root, name):
                    return found
        # The repository may itself be the package that the import starts with.
        head, _, rest = record.module.partition(".")
        if head and head == self._snapshot.root_package:
            return self._resolve(record._replace(module=f".{rest}"), "__init__.py")
        return None

    def _module(self, root: str, name: str) -> Entry | None:
        if (root, name) not in self._found:
            base = join(root, name.replace(".", "/")) if name else root
            paths = (join(base, "__init__.py"), f"{base}.py", f"{base}.pyi")
            files = (entry for entry in map(self._snapshot.find, paths) if entry and entry.kind == FILE)
            self._found[root, name] = next(files, None)
        return self._found[root, name]

    def _roots(self, top: str, importer: str) -> Iterator[str]:
        """The folders that may be on the import path, likeliest first."""
        if top in STANDARD_MODULES:
            yield from _USUAL_ROOTS[:2]
            return
        folder = posixpath.dirname(importer)
        while folder and self._module(folder, ""):
            folder = posixpath.dirname(folder)
        yield from dict.fromkeys((folder, *_USUAL_ROOTS))
        yield from self._package_roots.get(top, ())

    @cached_property
    def _package_roots(self) -> dict[str, list[str]]:
        """For each top-level package anywhere in the tree, the folders that hold one of that name."""
        paths = [entry.path for entry in self._snapshot.walk() if isinstance(entry, Entry)]
        packages = {posixpath.dirname(path) for path in paths if path.endswith("/__init__.py")}
        roots: dict[str, list[str]] = {}
        for root, name in map(posixpath.split, sorted(packages)):
            if root not in packages:
                roots.setdefault(name, []).append(root)
        return roots

    def _places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        """Where a dotted name lies in the repository, as a module or a whole package."""
        head, _, rest = name.partition(".")
        places = [(root, name) for root in self._roots(head, importer)]
        for root, dotted in [*places, *([("", rest)] if head == self._snapshot.root_package else [])]:
            base = join(root, dotted.replace(".", "/"))
            for entry in filter(None, map(self._snapshot.find, (base, f"{base}.py"))):
                if entry.kind == FOLDER or language_of(entry.path) == PYTHON:
                    yield Pattern(entry.path)


def _names_of(record: Import, target: Entry | None) -> list[str]:
    """What an import may be called: each package on its way, and a module of the repository by its last name."""
    parts = [] if record.module.startswith(".") else record.target.split(".")
    names = [".".join(parts[:size]) for size in range(1, len(parts) + 1)]
    if target is not None:
        stem = posixpath.basename(target.path.removesuffix("/__init__.py")).partition(".")[0]
        names += [] if stem in STANDARD_MODULES else [stem]
    return [_NAMED + name for name in names]
