"""Where Java's names lead. A class is found by its file's name and `package` line, wherever the source roots are."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from auditor.languages import outline as o
from auditor.languages.index import OutlineIndex
from auditor.languages.project import Project
from auditor.languages.resolver import ImportTarget
from auditor.languages.shared.full_names import TracedModules
from auditor.languages.shared.modules import Spelling, nearest
from auditor.languages.source import SourceFile
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import Entry

if TYPE_CHECKING:
    from auditor.languages.shared.language import WalkedLanguage

_PACKAGE = re.compile(r"^[ \t]*package\s+([\w.]+)\s*;", re.MULTILINE)


class JavaPackages(TracedModules):
    def __init__(self, project: Project, language: "WalkedLanguage") -> None:
        super().__init__(project, language)
        self._package_of = lru_cache(None)(self._read_package)

    def resolve(self, record: o.Import, importer: str) -> Sequence[Entry]:
        """A star import of a package loads nothing until one of its classes is named."""
        found = self.locate(record.target, record, importer)
        return found.files if found else ()

    def locate(self, name: str, record: o.Import, importer: str) -> ImportTarget | None:
        parts = name.lstrip(".").split(".")
        for at, part in enumerate(parts):
            package = ".".join(parts[:at])
            found = nearest(
                (each for each in self._by_stem.get(part, ()) if self._package_of(each.path) == package), importer
            )
            if not found and part[:1].isupper() and package == self._package_of(importer):
                found = self._secondary(part, importer)
            if found:
                return ImportTarget(found, parts[at:])
        return None

    def _secondary(self, name: str, importer: str) -> list[Entry]:
        """A class that is not public may be in a file of another name."""
        declares = re.compile(rf"\b(?:class|interface|enum|record)\s+{re.escape(name)}\b").search
        for entry in self.files_in(posixpath.dirname(importer)):
            file = self.project.file(entry)
            if (
                name in file.text
                and declares(file.text)
                and any(each.name == name for each in file.index.outer_named(name))
            ):
                return [entry]
        return []

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterable[ImportTarget | str]:
        if from_outside or any(each.name == name[0] for each in file.index.outer_named(name[0])):
            return ()
        written = ".".join(name)
        for record in file.index.imports:
            if record.name == name[0]:
                return [self.locate(full := o.dotted(record.module, written), record, file.path) or full]
        nowhere = o.Import(0, "")
        beside = self.locate(o.dotted(self._package_of(file.path), written), nowhere, file.path)
        found = beside or next(self.starred(file, name), None) or self.locate(written, nowhere, file.path)
        return [found] if found else []

    def starred(self, file: SourceFile, name: Sequence[str]) -> Iterator[ImportTarget]:
        for found in super().starred(file, name):
            is_member = len(found.rest) > len(name)  # `import static a.B.*` finds B, whatever the name is.
            if not is_member or self.project.file(found.files[0]).index.outer_named(name[0]):
                yield found

    def implicit_imports(self, file: SourceFile) -> Iterator[o.Import]:
        first_lines = {
            each.name: each.line for each in reversed(file.outline.references) if each.origin in (o.UNBOUND, o.BUILTIN)
        }
        for name, line in first_lines.items():
            parts = name.split(".")
            found = next(iter(self.bindings(self.project.index(file), file, parts, False)), None)
            if isinstance(found, ImportTarget):
                yield o.Import(line, self._package_of(found.files[0].path) or ".", found.rest[0])
            elif len(parts) > 2 and parts[0].islower() and parts[1].islower():
                yield o.Import(line, name)

    def names_of(self, record: o.Import, files: Sequence[Entry]) -> Iterable[str]:
        classes = (part for part in record.target.split(".") if part[:1].isupper())
        return [*super().names_of(record, files), *classes]

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        yield from super().places_of(name, importer)
        *package, stem = name.split(".")
        for entry in self._by_stem.get(stem, ()):
            if f".{self._package_of(entry.path)}".endswith("".join(f".{part}" for part in package)):
                yield Pattern(entry.path)

    def is_readable(self, record: o.Import, importer: str) -> bool:
        return bool(self.resolve(record, importer) or self.module(record.module))

    def as_written(self, record: o.Import, importer: str) -> list[Spelling]:
        return [Spelling(tuple(record.module.split(".")), is_own=bool(self.resolve(record, importer)))]

    def homes(self, path: str) -> list[Spelling]:
        package, folder = self._package_of(path), posixpath.dirname(path)
        return [Spelling(tuple(filter(None, package.split("."))), True), Spelling(tuple(folder.split("/")), True, True)]

    def _read_package(self, path: str) -> str:
        found = _PACKAGE.search(self.text(path))
        return found[1] if found else ""

    @cached_property
    def _by_stem(self) -> dict[str, list[Entry]]:
        found: dict[str, list[Entry]] = {}
        for path, entry in self.entries.items():
            found.setdefault(posixpath.basename(path).removesuffix(".java"), []).append(entry)
        return found
