"""Where Python's imports lead inside a repository."""

import posixpath
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from auditor.languages.language import Location, Resolver
from auditor.languages.outline import Import
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FILE, FOLDER, Entry, Snapshot, join

_USUAL_ROOTS = ("", "src", "lib")


class PythonResolver(Resolver):
    def __init__(self, snapshot: Snapshot, root_package: str) -> None:
        self._snapshot = snapshot
        self._root_package = root_package
        self._found: dict[tuple[str, str], Entry | None] = {}

    def resolve(self, record: Import, importer: str) -> Sequence[Entry]:
        """The submodule where `from a import b` has one, else the module."""
        found = self._named(record.target, importer) or self._named(record.module, importer)
        return [found] if found else []

    def locate(self, name: str, record: Import, importer: str) -> Location | None:
        bare = name.lstrip(".")
        dots, parts = name[: len(name) - len(bare)], bare.split(".") if bare else []
        for size in range(len(parts), -1 if dots else 0, -1):
            if found := self._named(dots + ".".join(parts[:size]), importer):
                return Location([found], parts[size:])
        return None

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        head, _, rest = name.partition(".")
        places = [(root, name) for root in self._roots(head, importer)]
        for root, dotted in [*places, *([("", rest)] if head == self._root_package else [])]:
            base = join(root, dotted.replace(".", "/"))
            for entry in filter(None, map(self._snapshot.find, (base, f"{base}.py"))):
                if entry.kind == FOLDER or entry.path.endswith(".py"):
                    yield Pattern(entry.path)

    def names_of(self, record: Import, files: Sequence[Entry]) -> Iterable[str]:
        """Each package on the import's way, and a module of the repository by its last name."""
        stems = (posixpath.basename(each.path.removesuffix("/__init__.py")).partition(".")[0] for each in files)
        parts = [] if record.module.startswith(".") else record.target.split(".")
        packages = [".".join(parts[:size]) for size in range(1, len(parts) + 1)]
        return [*packages, *(stem for stem in stems if stem not in sys.stdlib_module_names)]

    def _named(self, dotted: str, importer: str) -> Entry | None:
        name = dotted.lstrip(".")
        if name != dotted:
            return self._module("/".join(importer.split("/")[: -(len(dotted) - len(name))]), name)
        head, _, rest = name.partition(".")
        for root in self._roots(head, importer):
            if found := self._module(root, name):
                return found
        # The repository may itself be the package that the import starts with.
        return self._module("", rest) if head and head == self._root_package else None

    def _module(self, root: str, name: str) -> Entry | None:
        if (root, name) not in self._found:
            base = join(root, name.replace(".", "/")) if name else root
            paths = (join(base, "__init__.py"), f"{base}.py", f"{base}.pyi")
            files = (entry for entry in map(self._snapshot.find, paths) if entry and entry.kind == FILE)
            self._found[root, name] = next(files, None)
        return self._found[root, name]

    def _roots(self, top: str, importer: str) -> Iterator[str]:
        """The folders that may be on the import path, likeliest first."""
        if top in sys.stdlib_module_names:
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
