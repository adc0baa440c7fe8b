"""Where a module's name leads: by its path, `tsconfig.json`, or the `package.json` of a workspace."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from auditor.core.observations import Unknowable
from auditor.languages import outline as o
from auditor.languages.index import OutlineIndex
from auditor.languages.manifests.javascript import lenient_json
from auditor.languages.outline import DEFAULT
from auditor.languages.project import Project
from auditor.languages.resolver import ImportTarget
from auditor.languages.shared.full_names import TracedModules
from auditor.languages.shared.modules import Spelling, nearest
from auditor.languages.source import SourceFile
from auditor.languages.typescript.vocabulary import SUFFIXES
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import Entry, join

if TYPE_CHECKING:
    from auditor.languages.shared.language import WalkedLanguage

UNRESOLVED_IMPORT = "unresolved-import"

_COMPILED = re.compile(r"(?:\.d)?\.[cm]?[jt]sx?$")
# Compiled files are seldom committed, so a manifest's entry point is looked for among the sources.
_BUILT = re.compile(r"^(?:\./)?(?:dist|lib|build|out)/(?:(?:esm|cjs|es|types|src)/)?")
_PACKAGE_AND_PATH = re.compile(r"((?:@[^/]+/)?[^/]+)/?(.*)")
_NOT_WORKSPACES = re.compile(r"(?:^|/)(?:node_modules|_*fixtures?_*)/")
_BUNDLER_ALIASES = ("@/", "~", "#", "$")
_WHOLE_EXPORT = re.compile(r"\b(?:module\.exports|export)\s*=(?!=)")
_MOST_PARENTS = 8


class Aliases(NamedTuple):
    """What a `tsconfig.json` says of modules. Its paths are from the top of the repository."""

    base: str | None = None
    paths: Mapping[str, Any] = {}
    # The folder of the file that states the paths.
    folder: str = ""


class ScriptModules(TracedModules):
    separator = "/"
    manifest = "package.json"

    def __init__(self, project: Project, language: "WalkedLanguage") -> None:
        super().__init__(project, language)
        self._loaded = lru_cache(None)(self._find_module)
        self._stands_for = lru_cache(None)(self._find_whole_export)
        self._json = lru_cache(None)(self._read_json)
        self._aliases = lru_cache(None)(self._read_aliases)

    def resolve(self, record: o.Import, importer: str) -> Sequence[Entry]:
        found = self._loaded(record.module.partition("?")[0], posixpath.dirname(importer))
        return [found] if found else []

    def locate(self, name: str, record: o.Import, importer: str) -> ImportTarget | None:
        """After `module.exports = Cart`, to take the module whole is to take `Cart`."""
        found = super().locate(name, record, importer)
        whole = self._stands_for(found.files[0]) if found and not record.name else None
        if found is None or whole is None:
            return found
        own = self.project.file(whole).index.outer_named(found.rest[0]) if found.rest else ()
        return found if any("." not in each.name for each in own) else ImportTarget([whole], [DEFAULT, *found.rest])

    def _find_whole_export(self, entry: Entry) -> Entry | None:
        """The file that sets the module to one definition, past any `module.exports = require(...)`."""
        pending = [entry]
        for each in pending:
            file = self.project.file(each)
            if file.is_analysed and _WHOLE_EXPORT.search(file.text):
                if any(use.role == o.EXPORT for use in file.index.references(DEFAULT)):
                    return each
                pending += [it.files[0] for it in self.starred(file, ()) if it.files[0] not in pending]
        return None

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterable[ImportTarget | str]:
        head, rest = name[0], list(name[1:])
        exports = (each for each in file.index.references(head) if each.role == o.EXPORT) if from_outside else ()
        renamed = [each for each in exports if each.written == head != each.name]
        for reference in renamed:
            record = self.names_in(file).record_of(reference)
            own = [entry] if (entry := self.file(file.path)) else []
            yield (
                self._taken(record, reference.name, rest, file)
                if record
                else ImportTarget(own, [*reference.name.split("."), *rest])
            )
        named = [each for each in file.index.imports if each.module and head == (each.alias or each.name)]
        yield from (self._taken(record, record.target, rest, file) for record in (() if renamed else named))
        if (
            from_outside
            and not renamed
            and not named
            and not any(each.name == head for each in file.index.outer_named(head))
        ):
            if head != DEFAULT:
                yield from (each for each in self.starred(file, name) if self._may_export(each.files[0], head))
            elif rest and (entry := self.file(file.path)):  # A CommonJS module is its own default export.
                yield ImportTarget([entry], rest)

    def _taken(self, record: o.Import, name: str, rest: Sequence[str], file: SourceFile) -> ImportTarget | str:
        full = o.dotted(name, ".".join(rest))
        return self.locate(full, record, file.path) or full.replace(f".{DEFAULT}", "", 1)

    def _may_export(self, entry: Entry, word: str) -> bool:
        file = self.project.file(entry)
        return (
            file.find_word(word) >= 0
            or "export *" in file.text
            or "export type *" in file.text
            or "require(" in file.text
        )

    def as_written(self, record: o.Import, importer: str) -> list[Spelling]:
        module = record.module.partition("?")[0].removeprefix("node:")
        if module.startswith("."):
            path = posixpath.normpath(join(posixpath.dirname(importer), module))
            parts = tuple(part for part in _COMPILED.sub("", path).split("/") if part != ".")
            return [Spelling(parts[:-1] if parts[-1:] == ("index",) else parts, is_own=True, is_path=True)]
        bare = _COMPILED.sub("", module)
        return [Spelling(tuple(each.split("/"))) for each in (module, bare, bare.removesuffix("/index"))]

    def homes(self, path: str) -> list[Spelling]:
        return [self.path_spelling(path)]

    def unnamed(self, record: o.Import) -> Iterable[str]:
        return record.module.split(".")[-1:]

    def names_of(self, record: o.Import, files: Sequence[Entry]) -> Iterable[str]:
        """A relative name means nothing away from its file."""
        if record.module.startswith("."):
            return ()
        return super().names_of(record._replace(module=record.module.removeprefix("node:")), files)

    def module(self, name: str) -> list[Entry]:
        if name in self._workspaces:
            return [entry for each in self._workspaces[name] if (entry := self._entry_point(each.path, ""))]
        return super().module(name)

    def places_of(self, name: str, importer: str) -> Iterator[Pattern]:
        if found := self.resolve(o.Import(0, name), importer):
            yield Pattern(found[0].path)
        yield from (
            Pattern(folder) for each in self._workspaces.get(name, ()) if (folder := posixpath.dirname(each.path))
        )
        if not found:
            yield from super().places_of(name.removeprefix("./"), importer)

    # Finding a file

    def _find_module(self, module: str, folder: str) -> Entry | None:
        if module.startswith("."):
            return self._at(join(folder, module))
        if module.startswith("node:") or not (named := _PACKAGE_AND_PATH.fullmatch(module)):
            return None
        importer = join(folder, "_")
        for aliases in self._configurations(importer):
            base = aliases.folder if aliases.base is None else aliases.base
            paths = [join(base, target) for target in _mapped(aliases.paths, module)]
            if found := self._first(paths if aliases.base is None else [*paths, join(base, module)]):
                return found
        for manifest in self.above(importer, self.manifest) if module.startswith("#") else ():
            if found := self._built(manifest, _mapped(self._json(manifest).get("imports"), module)):
                return found
        workspace = (
            nearest(self._workspaces.get(named[1], ()), importer)
            if named[1] not in self.language.standard_modules
            else []
        )
        if workspace and (found := self._entry_point(workspace[0].path, named[2])):
            return found
        if workspace or module.startswith(_BUNDLER_ALIASES):
            raise Unknowable(UNRESOLVED_IMPORT, f"'{module}' seems to be in the repository, but no settings say where")
        return None

    def _at(self, path: str) -> Entry | None:
        """`./x.js` may be `x.ts`, and a folder stands for its index."""
        path = posixpath.normpath(path)
        _, installed, inside = path.rpartition("node_modules/")
        if installed and (named := _PACKAGE_AND_PATH.fullmatch(inside)) and named[1] in self._workspaces:
            path = join(posixpath.dirname(self._workspaces[named[1]][0].path), named[2])
        stem = _COMPILED.sub("", path)
        folder = "" if path == "." else path
        stems = [stem, join(folder, "index")] if folder else ["index"]
        return self.file(path, *(each + suffix for each in stems for suffix in (*SUFFIXES, ".d.ts", ".json")))

    def _first(self, paths: Iterable[str]) -> Entry | None:
        return next(filter(None, map(self._at, paths)), None)

    def _entry_point(self, manifest: str, inside: str) -> Entry | None:
        stated = self._json(manifest)
        exports = stated.get("exports")
        by_path = (
            exports if isinstance(exports, dict) and any(key.startswith(".") for key in exports) else {".": exports}
        )
        fields = () if inside else (stated.get(field) for field in ("source", "module", "main", "types"))
        targets = [*_mapped(by_path, f"./{inside}" if inside else "."), *_strings(list(fields))]
        return self._built(manifest, [*targets, f"src/{inside}", inside])

    def _built(self, manifest: str, targets: Iterable[str]) -> Entry | None:
        paths = (each for target in targets for each in (_BUILT.sub("src/", target), target, _BUILT.sub("", target)))
        return self._first(join(posixpath.dirname(manifest), path) for path in paths)

    # Settings

    def _configurations(self, importer: str) -> Iterator[Aliases]:
        """The nearest one, and those that it refers to."""
        found = [path for name in ("tsconfig.json", "jsconfig.json") for path in self.above(importer, name)]
        for path in sorted(found, key=lambda path: -path.count("/")):
            yield self._aliases(path)
            references = self._json(path).get("references")
            for target in _strings(
                [each.get("path") for each in references if isinstance(each, dict)]
                if isinstance(references, list)
                else []
            ):
                if other := self.file(posixpath.normpath(join(posixpath.dirname(path), target))):
                    yield self._aliases(other.path)

    def _read_aliases(self, path: str, parents_left: int = _MOST_PARENTS) -> Aliases:
        stated, folder, aliases = self._json(path), posixpath.dirname(path), Aliases()
        for parent in _strings(stated.get("extends")) if parents_left else ():
            is_relative = parent.startswith(".")
            start = posixpath.normpath(join(folder, parent)) if is_relative else f"node_modules/{parent}"
            if found := self._first([start + ".json", start + "/tsconfig.json", start]):
                inherited = self._aliases(found.path, parents_left - 1)
                aliases = inherited if inherited.paths else aliases._replace(base=inherited.base)
        options = stated.get("compilerOptions")
        if isinstance(options, dict) and isinstance(options.get("baseUrl"), str):
            aliases = aliases._replace(base=join(folder, options["baseUrl"]))
        if isinstance(options, dict) and isinstance(options.get("paths"), dict):
            aliases = aliases._replace(paths=options["paths"], folder=folder)
        return aliases

    def _read_json(self, path: str) -> Mapping[str, Any]:
        """Nothing, for a file that the tools would refuse."""
        try:
            return lenient_json(self.text(path))
        except ValueError:
            return {}

    @cached_property
    def _workspaces(self) -> dict[str, list[Entry]]:
        """The manifests of the repository's own packages, by name."""
        found: dict[str, list[Entry]] = {}
        for entry in self.project.entries:
            if posixpath.basename(entry.path) == self.manifest and not _NOT_WORKSPACES.search(entry.path):
                for name in _strings(self._json(entry.path).get("name")):
                    found.setdefault(name, []).append(entry)
        return found


def _mapped(table: object, name: str) -> list[str]:
    """The targets of the entry that fits a name best. A key may have one `*`."""
    if not isinstance(table, dict):
        return []
    if name in table:
        return _strings(table[name])
    for key in sorted(table, key=lambda key: -key.find("*")):
        before, star, after = key.partition("*")
        if star and name.startswith(before) and name[len(before) :].endswith(after):
            return [each.replace("*", name[len(before) : len(name) - len(after)]) for each in _strings(table[key])]
    return []


def _strings(value: object) -> list[str]:
    """All that a setting offers, under whatever conditions."""
    if isinstance(value, dict | list):
        return [each for part in (value.values() if isinstance(value, dict) else value) for each in _strings(part)]
    return [value] if isinstance(value, str) else []
