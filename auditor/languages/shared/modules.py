"""What the resolvers share: the several names of one module, and reading the tree."""

import posixpath
from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.observations import Unknowable
from auditor.languages import outline as o
from auditor.languages.manifests.reader import read_manifest
from auditor.languages.project import Project
from auditor.languages.resolver import ImportTarget, Resolver
from auditor.languages.shared.scopes import Chain
from auditor.languages.shared.types import Types
from auditor.languages.source import SourceFile
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FILE, FOLDER, Entry, join

if TYPE_CHECKING:
    from auditor.languages.shared.syntax import WalkedSyntax


class Spelling(NamedTuple):
    """One way to write a module's name, in parts."""

    parts: Chain
    # Whether the module is the repository's.
    is_own: bool = False
    # Whether the parts are its path from the top of the repository.
    is_path: bool = False


class Modules(Resolver):
    # What joins the parts of a module's name in an outline.
    separator = "."
    # The file that lists a project's dependencies.
    manifest = ""

    def __init__(self, project: Project, language: "WalkedSyntax") -> None:
        self.language = language
        self.suffixes = language.source_suffixes
        self.project = project
        self._spellings: dict[tuple[o.Import, str], list[Spelling]] = {}
        self._found: dict[str, Entry | None] = {}
        self._top_names: dict[str, dict[str, list[Entry]]] = {}
        self._dependencies: dict[str, Collection[str]] = {}
        self.types = Types(project)

    @abstractmethod
    def homes(self, path: str) -> list[Spelling]:
        """The names of the module that a file is, or is part of."""

    def as_written(self, record: o.Import, importer: str) -> list[Spelling]:
        return [Spelling(tuple(record.module.split(self.separator)))]

    def spellings(self, record: o.Import, importer: str) -> list[Spelling]:
        """The names of an import's module: as it is written, and as the files that it loads are known."""
        if (record, importer) not in self._spellings:
            found = self.as_written(record, importer)
            with suppress(Unknowable):
                found += self._as_resolved(record, importer)
            self._spellings[record, importer] = list(dict.fromkeys(found))
        return self._spellings[record, importer]

    def _as_resolved(self, record: o.Import, importer: str) -> Iterator[Spelling]:
        location = self.locate(record.module, record, importer)
        for entry in (each for each in (location.files if location else ()) if each.path != importer):
            rest = tuple(location.rest) if location else ()
            yield from (home._replace(parts=home.parts + rest) for home in self.homes(entry.path))

    def path_spelling(self, path: str) -> Spelling:
        *folders, name = path.split("/")
        stem = posixpath.splitext(name)[0].removesuffix(".d") if name.endswith(self.suffixes) else name
        return Spelling((*folders, *{stem} - {*self.language.folder_files}), is_own=True, is_path=True)

    def is_dependency(self, word: str, importer: str) -> bool:
        """If so, a claim means that package, and not a module that happens to end in the word."""
        for path in self.above(importer, self.manifest) if self.manifest else ():
            if path not in self._dependencies:
                self._dependencies[path] = set()
                with suppress(Unknowable):
                    declared = read_manifest(self.project.file_at(path)).dependencies
                    self._dependencies[path] = {self.language.plain(each.name) for each in declared}
            if word in self._dependencies[path]:
                return True
        return False

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        """The files and folders that have a name which ends so."""
        wanted = tuple(name.replace("/", self.separator).split(self.separator))
        if entry := self.find(name):
            yield Pattern(entry.path)
        elif not self.is_dependency(name, importer) and name not in self.language.standard_modules:
            paths = self._by_part.get(wanted[-1], ())
            inside = (path for path in paths if any(position_of(wanted, it.parts) >= 0 for it in self.homes(path)))
            places = dict.fromkeys(_up_to(wanted[-1], path) for path in inside)
            # As a subject, a package is its own code, and not the tests that share its name.
            untested = [place for place in places if importer or "/test/" not in f"/{place}"]
            yield from map(Pattern, untested or places)

    def module(self, name: str) -> list[Entry]:
        return self.ending_in(tuple(name.split(".")))

    def ending_in(self, wanted: Chain) -> list[Entry]:
        paths = self._by_part.get(wanted[-1], ())
        named = (path for path in paths if any(home.parts[-len(wanted) :] == wanted for home in self.homes(path)))
        return [self.entries[path] for path in named]

    def names_of(self, record: o.Import, files: Sequence[Entry]) -> Iterable[str]:
        """Each package on the import's way."""
        parts = record.target.split(".") if self.separator == "." else record.module.split(self.separator)
        return [self.separator.join(parts[:size]) for size in range(1, len(parts) + 1)]

    def unnamed(self, record: o.Import) -> Iterable[str]:
        """What code calls an import that takes no name and has no alias."""
        return record.module.split(self.separator)[-1:]

    def is_readable(self, record: o.Import, importer: str) -> bool:
        """Whether the names that a star import brings are in the repository."""
        try:
            return self.locate(record.module, record, importer) is not None
        except Unknowable:
            return False

    def is_beside(self, path: str, other: str) -> bool:
        """Whether two files are of one package."""
        return self.language.has_open_packages and self.homes(path)[0] == self.homes(other)[0]

    def module_at(self, file: SourceFile, line: int) -> str:
        """The innermost of a file's own modules that holds a line."""
        around = (each for each in reversed(file.index.outer_definitions) if each.first <= line <= each.last)
        return next((each.name for each in around if each.kind == "module" and each.first < each.last), "")

    # The tree

    @cached_property
    def entries(self) -> dict[str, Entry]:
        return {entry.path: entry for entry in self.project.entries if entry.path.endswith(self.suffixes)}

    @cached_property
    def _by_part(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for path in self.entries:
            for part in {part for home in self.homes(path) for part in home.parts}:
                found.setdefault(part, []).append(path)
        return found

    def find(self, path: str) -> Entry | None:
        if path not in self._found:
            is_inside = not path.startswith("/") and not f"{path}/".startswith("../")
            self._found[path] = self.project.snapshot.find("" if path == "." else path) if is_inside else None
        return self._found[path]

    def file(self, *paths: str) -> Entry | None:
        """The first of the paths that is a file."""
        return next((entry for entry in map(self.find, paths) if entry and entry.kind == FILE), None)

    def files_in(self, folder: str) -> list[Entry]:
        entry = self.find(folder)
        children = self.project.snapshot.children(entry).values() if entry and entry.kind == FOLDER else ()
        return sorted(each for each in children if each.kind == FILE and each.path.endswith(self.suffixes))

    def above(self, path: str, name: str) -> Iterator[str]:
        """The files of a name in the folders that hold a path, nearest first."""
        while path:
            path = posixpath.dirname(path)
            if self.file(join(path, name)):
                yield join(path, name)

    def text(self, path: str) -> str:
        return self.project.file_at(path).text

    def top_names(self, folder: str) -> dict[str, list[Entry]]:
        """The files of a folder, by each name that they define outside a function."""
        if folder not in self._top_names:
            found: dict[str, list[Entry]] = {}
            for entry in self.files_in(folder):
                for name in {each.name for each in self.project.file(entry).index.outer_definitions}:
                    found.setdefault(name, []).append(entry)
            self._top_names[folder] = found
        return self._top_names[folder]

    def starred(self, file: SourceFile, name: Sequence[str]) -> Iterator[ImportTarget]:
        """Where the file's star imports would find a name."""
        for record in file.index.imports:
            if record.name == "*" and (
                found := self.locate(o.dotted(record.module, ".".join(name)), record, file.path)
            ):
                yield found


def position_of(wanted: Chain, parts: Chain) -> int:
    """Where the wanted parts first stand together, or -1."""
    size = len(wanted)
    return next((at for at, part in enumerate(parts) if part == wanted[0] and parts[at : at + size] == wanted), -1)


def _up_to(word: str, path: str) -> str:
    """The file if it is called so, or else the innermost folder above it that is."""
    before, found, _ = f"/{path}".rpartition(f"/{word}/")
    is_the_file = posixpath.basename(path).partition(".")[0] == word
    return f"{before}/{word}"[1:] if found and not is_the_file else path


def nearest(entries: Iterable[Entry], path: str) -> list[Entry]:
    """The one that shares most folders with a path."""
    return sorted(entries, key=lambda each: -len(posixpath.commonpath([each.path, path])))[:1]
