"""Where Go's imports lead, by the `go.mod` files of a repository."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from auditor.languages import outline as o
from auditor.languages.declarations import Kind
from auditor.languages.go_paths import package_names, unversioned
from auditor.languages.index import OutlineIndex
from auditor.languages.project import Project, Symbol
from auditor.languages.resolver import ImportTarget
from auditor.languages.shared.full_names import TracedModules
from auditor.languages.shared.modules import Spelling
from auditor.languages.source import SourceFile
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import Entry, join

if TYPE_CHECKING:
    from auditor.languages.shared.language import WalkedLanguage

# Stands for the file's own package, in an import that it does not need to write.
_OWN = "."
_TEST = "_test.go"
_PACKAGE = re.compile(r"^package\s+(\w+)", re.MULTILINE)
_FOLDERS_KEPT = 256
# A word with a bracket straight after it is called, unless a keyword declares it.
_UNCALLED = re.compile(r"\b\w++(?!\()")
_DECLARED = re.compile(r"(?:func|type|var|const)(?:\s|/\*.*?\*/)++(\w+)")
_GROUPED = re.compile(r"\b(?:type|var)\s*\((?:[^()]++|\((?:[^()]++|\([^()]*+\))*+\))*+")
_WORD = re.compile(r"\w+")
_MODULE = re.compile(r'^\s*module\s+"?([^\s"]+)', re.MULTILINE)
_REPLACED = re.compile(r"^\s*(?:replace\s+)?(\S+)(?:\s+v\S+)?\s*=>\s*(\.\S*)", re.MULTILINE)


class GoPackages(TracedModules):
    separator = "/"

    def __init__(self, project: Project, language: "WalkedLanguage") -> None:
        super().__init__(project, language)
        self._package_of = lru_cache(None)(self._read_package)
        self._defining_in = lru_cache(None)(self._read_defining_in)
        self._by_uncalled_word = lru_cache(_FOLDERS_KEPT)(self._read_by_uncalled_word)
        self._loaded = lru_cache(None)(self._read_loaded)

    def resolve(self, record: o.Import, importer: str) -> Sequence[Entry]:
        if record.module == _OWN and record.name:
            return self._defining(record.name, importer)
        if record.module.startswith("."):
            return self._loaded(posixpath.normpath(join(posixpath.dirname(importer), record.module)))
        parts = record.module.split("/")
        for size in range(len(parts), 0, -1):
            if (folder := self._folders.get("/".join(parts[:size]))) is not None:
                return self._loaded(posixpath.normpath(posixpath.join(folder, *parts[size:])))
        return ()

    def locate(self, name: str, record: o.Import, importer: str) -> ImportTarget | None:
        files = self.resolve(record, importer)
        rest = [part for part in name.removeprefix(record.module).split(".") if part]
        if files and rest:
            defining = self._defining_in(posixpath.dirname(files[0].path), rest[0])
            files = [entry for entry in files if entry in defining] or files[:1]
        return ImportTarget(files, rest) if files else None

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterable[ImportTarget | str]:
        if from_outside:
            return
        for record in file.index.imports:
            if name[0] in ([record.alias] if record.alias else self.unnamed(record)) and not record.name:
                full = o.dotted(record.module, ".".join(name[1:]))
                yield self.locate(full, record, file.path) or full
                return
        if defining := self._defining(name[0], file.path):
            yield ImportTarget(defining, name)
        yield from self.starred(file, name)

    def member_files(self, file: SourceFile, owner: str) -> Iterable[Entry]:
        return self.companions(file.path)

    def may_implement(self, file: SourceFile, owner: str, name: Sequence[str]) -> bool:
        """Any type with a method may meet an interface whose methods are not all listed here."""
        symbols = self.project.symbols
        claimed = symbols.named(".".join(name))
        if claimed:
            declared = map(symbols.declaration, claimed)
            is_open = any(Kind.INTERFACE in each.kinds and each.bases for each in declared)
        else:
            is_open = not self.language.outside_requirements(".".join(name))
        files = [file, *map(self.project.file, self.companions(file.path))]
        methods = (it for each in files for it in each.index.outer_definitions if it.kind == "function")
        return is_open and (
            any(each.name.startswith(f"{owner}.") for each in methods)
            or bool(symbols.ancestors(Symbol(file.path, owner)))
        )

    def companions(self, path: str) -> Sequence[Entry]:
        return [entry for entry in self.files_in(posixpath.dirname(path)) if self._sees(path, entry.path)]

    def implicit_imports(self, file: SourceFile) -> Iterator[o.Import]:
        names = self.top_names(posixpath.dirname(file.path))
        for reference in file.outline.references:
            name = reference.name if reference.origin == o.MEMBER else reference.name.partition(".")[0]
            if reference.origin in (o.MEMBER, o.UNBOUND, o.BUILTIN) and name in names:
                yield o.Import(reference.line, _OWN, name)

    def names_of(self, record: o.Import, files: Sequence[Entry]) -> Iterable[str]:
        if record.module == _OWN:
            return ()
        names = [*super().names_of(record, files), *self.unnamed(record)]
        last_words = (name for name in names if name == record.module or name not in self.language.standard_modules)
        return {spelling for name in last_words for spelling in (name, unversioned(name))}

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        """A package is the files of one folder, and not those below it."""
        files = self.module(name) if name not in self.language.standard_modules else []
        yield from {Pattern(join(posixpath.dirname(entry.path), "*.go")): None for entry in files}
        if not files:
            yield from super().places_of(name, importer)

    def module(self, name: str) -> list[Entry]:
        return [
            entry
            for entry in self.ending_in(tuple(name.removeprefix("./").split("/")))
            if not entry.path.endswith(_TEST)
        ]

    def unnamed(self, record: o.Import) -> Iterable[str]:
        return package_names(record.module)

    def as_written(self, record: o.Import, importer: str) -> list[Spelling]:
        paths = [Spelling(tuple(path.split("/"))) for path in (record.module, unversioned(record.module))]
        return [*paths, *(Spelling((*paths[1].parts[:-1], name)) for name in self.unnamed(record))]

    def homes(self, path: str) -> list[Spelling]:
        folder = posixpath.dirname(path)
        parts = tuple(filter(None, folder.split("/")))
        found = [
            Spelling(parts, is_own=True, is_path=True),
            Spelling((*parts[:-1], self._package_of(path)), True, True),
        ]
        for manifest in self.above(path, "go.mod"):
            if module := _MODULE.search(self.text(manifest)):
                below = parts[manifest.count("/") :]
                found += (Spelling((*name.split("/"), *below), True) for name in (module[1], unversioned(module[1])))
            break
        return list(dict.fromkeys(found))

    def _defining(self, name: str, path: str) -> list[Entry]:
        """The other files of a file's package that define a name."""
        return [each for each in self._defining_in(posixpath.dirname(path), name) if self._sees(path, each.path)]

    def _read_defining_in(self, folder: str, name: str) -> Sequence[Entry]:
        """It parses only the files whose text may define the name."""
        if "." in name:
            return self.top_names(folder).get(name, ())
        indexes = ((each, self.project.file(each).index) for each in self._by_uncalled_word(folder).get(name, ()))
        return [entry for entry, index in indexes if any(each.name == name for each in index.outer_named(name))]

    def _read_by_uncalled_word(self, folder: str) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for entry in self.files_in(folder):
            text = self.project.file(entry).text
            grouped = (word for group in _GROUPED.findall(text) for word in _WORD.findall(group))
            for word in {*_UNCALLED.findall(text), *_DECLARED.findall(text), *grouped}:
                found.setdefault(word, []).append(entry)
        return found

    def _sees(self, path: str, other: str) -> bool:
        is_built_with = path.endswith(_TEST) or not other.endswith(_TEST)
        return other != path and is_built_with and self._package_of(path) == self._package_of(other)

    def _read_package(self, path: str) -> str:
        found = _PACKAGE.search(self.text(path))
        return found[1] if found else ""

    def _read_loaded(self, folder: str) -> list[Entry]:
        """A program beside a library is a generator that the build ignores."""
        files = [entry for entry in self.files_in(folder) if not entry.path.endswith(_TEST)]
        return [entry for entry in files if self._package_of(entry.path) != "main"]

    @cached_property
    def _folders(self) -> dict[str, str]:
        """The folder of each module, by its path."""
        folders: dict[str, str] = {}
        manifests = (entry.path for entry in self.project.entries if posixpath.basename(entry.path) == "go.mod")
        for path in sorted(manifests, key=lambda path: -path.count("/")):  # The outermost has the last word.
            text, folder = self.text(path), posixpath.dirname(path)
            folders |= {name: posixpath.normpath(join(folder, place)) for name, place in _REPLACED.findall(text)}
            folders |= dict.fromkeys(_MODULE.findall(text)[:1], folder or ".")
        return folders
