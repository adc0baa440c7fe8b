"""Where Python's imports lead inside a repository."""

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING

from auditor.core.observations import Unknowable
from auditor.languages.index import OutlineIndex
from auditor.languages.outline import Import, dotted
from auditor.languages.project import Project
from auditor.languages.resolver import ImportTarget, Resolver
from auditor.languages.source import SourceFile
from auditor.languages.symbols import why_unread
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FILE, FOLDER, Entry, join

if TYPE_CHECKING:
    from auditor.languages.python.inference import Inference

_USUAL_ROOTS = ("", "src", "lib")
_IMPORTED = re.compile(r"import\b[ \t]*(?:\([^)]*|(?:[^\n\\]++|\\\n)*)")
_SET_TO_A_NAME = re.compile(r"\n[ \t]{0,8}+\w++(?=(?:: *\w+)? *+= *+[^\W\d][\w.]*+ *+(?:[\n#;]|\Z))")
_WORD = re.compile(r"\w+|\*")
_RENAMED = re.compile(r"\sas\s+(\w+)")
_PACKAGE_FILES = ("__init__.py", "__init__.pyi")


class PythonResolver(Resolver):
    def __init__(self, project: Project, root_package: str) -> None:
        self._project = project
        self._snapshot = project.snapshot
        # By path: the words on the lines that import a name, or set one to another.
        self._borrowed: dict[str, set[str]] = {}
        self._borrowing = cache(self._read_borrowing)
        self._second_names = cache(self._read_second_names)
        self._renaming: dict[tuple[str, bool], dict[str, list[str]]] = {}
        self._passed_on: dict[str, dict[str, list[str]]] = {}
        self._root_package = root_package
        self._found: dict[tuple[str, str], Entry | None] = {}

    @cached_property
    def inference(self) -> "Inference":
        from auditor.languages.python.inference import Inference

        return Inference(self._project)

    def resolve(self, record: Import, importer: str) -> Sequence[Entry]:
        """The submodule where `from a import b` has one, else the module."""
        found = self._named(record.target, importer) or self._named(record.module, importer)
        return [found] if found else []

    def locate(self, name: str, record: Import, importer: str) -> ImportTarget | None:
        bare = name.lstrip(".")
        dots, parts = name[: len(name) - len(bare)], bare.split(".") if bare else []
        for size in range(len(parts), -1 if dots else 0, -1):
            if found := self._named(dots + ".".join(parts[:size]), importer):
                outer = self._named(dots + ".".join(parts[: size - 1]), importer) if size > (not dots) else None
                # `from .main import main` makes the package's `main` the function, and not the module.
                line = f"{parts[size - 1]} import {parts[size - 1]}\n"
                shadows = outer and line in f"{self._project.file(outer).text}\n"
                if outer and shadows and outer.path != importer and record.name == parts[size - 1]:
                    return ImportTarget([found], parts[size - 1 :])
                return ImportTarget([found], parts[size:])
        return None

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterator[ImportTarget | str]:
        imports, found = index.imports, False
        for record in imports:
            bound = record.alias or record.name or record.module.partition(".")[0]
            if bound == name[0] and not record.dynamic:
                full = dotted(record.target if record.name or record.alias else bound, ".".join(name[1:]))
                found = True
                yield self.locate(full, record, file.path) or full
        if not found and not any(each.name == name[0] for each in index.outer_named(name[0])):
            stars = (self.resolve(record, file.path) for record in imports if record.name == "*")
            yield from (ImportTarget(files, name) for files in stars if files)
            if from_outside and file.path.endswith(_PACKAGE_FILES) and self._named(f".{name[0]}", file.path):
                yield self.locate("." + ".".join(name), Import(0, "."), file.path) or name[0]

    def module(self, name: str) -> Sequence[Entry]:
        found = self._named(name, "")
        return [found] if found else []

    def renaming(self, file: SourceFile, through_imports: bool) -> Mapping[str, Sequence[str]]:
        """In the file, the modules that it imports, and the packages around them all."""
        if (key := (file.path, through_imports)) not in self._renaming:
            records = self._project.index(file).imports if through_imports else ()
            paths = {
                file.path,
                *(entry.path for record in records if record.module for entry in self.resolve(record, file.path)),
            }
            folders = {
                "/".join(parts[:size]) for path in paths for parts in [path.split("/")] for size in range(len(parts))
            }
            paths |= {entry.path for folder in folders if (entry := self._module(folder, ""))}
            found: dict[str, list[str]] = {}
            for path in sorted(paths):
                for word in self._second_names(path):
                    found.setdefault(word, []).append(path)
            self._renaming[key] = found
        return self._renaming[key]

    def _read_second_names(self, path: str) -> set[str]:
        try:
            parts = self._borrowing(path)
        except Unknowable:
            return set()
        return {word for part in parts for word in (_RENAMED.findall(part) if part[0] == "i" else [part.strip()])}

    def _read_borrowing(self, path: str) -> list[str]:
        """What its imports take, and each name that it sets to another."""
        text = f"\n{self._project.file_at(path).code.text}"
        return _IMPORTED.findall(text) + _SET_TO_A_NAME.findall(text)

    def passed_on(self, file: SourceFile) -> dict[str, list[str]]:
        """For each word of a name that another module imports or renames for this file, the words that it uses."""
        if file.path not in self._passed_on:
            words: dict[str, list[str]] = {}
            for location in self._taken(file):
                for word in self._words_behind(location.files[0], location.rest[0]):
                    words.setdefault(word, []).append(location.rest[0])
            self._passed_on[file.path] = words
        return self._passed_on[file.path]

    def _words_behind(self, supplier: Entry, taken: str) -> list[str]:
        if supplier.path not in self._borrowed:
            self._borrowed[supplier.path] = set(_WORD.findall(" ".join(self._borrowing(supplier.path))))
        borrowed = self._borrowed[supplier.path]
        if taken not in borrowed and ("*" not in borrowed or f"def {taken}(" in self._project.file(supplier).text):
            return []
        symbols = self._project.symbols.at(ImportTarget([supplier], [taken]))
        if problem := why_unread(symbols):
            raise Unknowable(problem.reason, problem.detail)
        names = (each.name or (each.path and self._project.file_at(each.path).module[-1]) for each in symbols)
        return [word for name in names for word in name.split(".") if word]

    def _taken(self, file: SourceFile) -> Iterator[ImportTarget]:
        """The names that a file takes from the repository's other modules."""
        for record in self._project.index(file).imports:
            location = self.locate(record.target, record, file.path) if record.module else None
            if location and location.rest:
                yield location
            elif location and record.name == "*":
                names = self._renamed(location.files[0], set())
                yield from (
                    ImportTarget(location.files, [name]) for name in names if name and file.find_word(name) >= 0
                )
            elif location:
                members = re.findall(rf"{re.escape(record.alias or record.name or record.module)}\.(\w+)", file.text)
                yield from (ImportTarget(location.files, [member]) for member in dict.fromkeys(members))

    def _renamed(self, entry: Entry, seen: set[Entry]) -> Iterator[str]:
        """The names that `import *` may take from a module, and that it does not define by `def` or `class`."""
        seen.add(entry)
        index = self._project.index(self._project.file(entry))
        yield from (each.name for each in index.outer_definitions if each.kind == "variable" and "." not in each.name)
        for record in index.imports:
            if record.name != "*":
                yield record.alias or record.name or record.module.partition(".")[0]
            elif (files := self.resolve(record, entry.path)) and files[0] not in seen:
                yield from self._renamed(files[0], seen)

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        head, _, rest = name.partition(".")
        places = [(root, name) for root in self._roots(head, importer)]
        for root, spelt in [*places, *([("", rest)] if head == self._root_package else [])]:
            base = join(root, spelt.replace(".", "/"))
            for entry in filter(None, map(self._snapshot.find, (base, f"{base}.py"))):
                if entry.kind == FOLDER or entry.path.endswith(".py"):
                    yield Pattern(entry.path)

    def names_of(self, record: Import, files: Sequence[Entry]) -> Iterable[str]:
        """Each package on the import's way, and a module of the repository by its last name."""
        stems = (posixpath.basename(each.path.removesuffix("/__init__.py")).partition(".")[0] for each in files)
        parts = [] if record.module.startswith(".") else record.target.split(".")
        packages = [".".join(parts[:size]) for size in range(1, len(parts) + 1)]
        return [*packages, *(stem for stem in stems if stem not in sys.stdlib_module_names)]

    def _named(self, spelt: str, importer: str) -> Entry | None:
        name = spelt.lstrip(".")
        if name != spelt:
            return self._module("/".join(importer.split("/")[: -(len(spelt) - len(name))]), name)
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
        # A project puts a folder above its own files on the path sooner than one elsewhere.
        yield from sorted(self._package_roots.get(top, ()), key=lambda root: not importer.startswith(f"{root}/"))
        while folder := posixpath.dirname(folder):
            if not self._module(folder, ""):
                yield folder

    @cached_property
    def _package_roots(self) -> dict[str, list[str]]:
        """For each name, the folders that hold a package of it and lie in none. It may have no `__init__.py`."""
        paths = [entry.path for entry in self._project.entries if entry.path.endswith((".py", ".pyi"))]
        packages = {posixpath.dirname(path) for path in paths if path.endswith(_PACKAGE_FILES)}
        roots: dict[str, dict[str, None]] = {}
        for folder in sorted({*map(posixpath.dirname, paths)}, key=lambda folder: (folder not in packages, folder)):
            root = ""
            for name in folder.split("/"):
                roots.setdefault(name, {})[root] = None
                if (root := join(root, name)) in packages:
                    break
        return {name: list(folders) for name, folders in roots.items()}
