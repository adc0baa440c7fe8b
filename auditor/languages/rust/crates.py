"""Where Rust's paths lead: through `mod` declarations within a crate, and `Cargo.toml` between crates."""

import posixpath
import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, NamedTuple

from auditor.languages import outline as o
from auditor.languages.declarations import Written
from auditor.languages.index import OutlineIndex
from auditor.languages.project import Project, Symbol
from auditor.languages.resolver import ImportTarget
from auditor.languages.rust.declarations import ImplBlock, impl_blocks
from auditor.languages.rust.vocabulary import SUPERTRAITS
from auditor.languages.shared.full_names import TracedModules
from auditor.languages.shared.modules import Spelling
from auditor.languages.shared.scopes import OPAQUE, Chain
from auditor.languages.source import SourceFile
from auditor.subjects.snapshot import Entry, join

if TYPE_CHECKING:
    from auditor.languages.shared.language import WalkedLanguage

# By the text, since macros such as `cfg_if!` hold many of these.
_DECLARED = re.compile(
    r'(?:^|(?<=;))[ \t]*(?:#\[path\s*=\s*"([^"]+)"\]\s*)?(?:#\[[^\]]*\]\s*)*'
    r"(?:pub(?:\([^)]*\))?\s+)?mod\s+(?:r#)?(\w+)\s*;",
    re.MULTILINE,
)
_ROOTS = ("lib.rs", "main.rs")
_FOLDERS_OF_ROOTS = ("bin", "tests", "examples", "benches")


class Child(NamedTuple):
    entry: Entry
    line: int


class RustCrates(TracedModules):
    manifest = "Cargo.toml"

    def __init__(self, project: Project, language: "WalkedLanguage") -> None:
        super().__init__(project, language)
        self._children = lru_cache(None)(self._read_children)
        self._blocks = lru_cache(None)(self._read_blocks)
        self._lineage = lru_cache(None)(self._read_lineage)

    def resolve(self, record: o.Import, importer: str) -> Sequence[Entry]:
        """The innermost module on the path that has a file."""
        found = self.locate(record.target, record, importer)
        return [entry for entry in found.files if entry.path != importer] if found else ()

    def locate(self, name: str, record: o.Import, importer: str) -> ImportTarget | None:
        head, *rest = parts = name.split(".")
        if head == "crate":
            return self._descend(self._lineage(importer)[0][0], rest)
        file = self.project.file_at(importer)
        inline = [part for part in self.module_at(file, record.line).split(".") if part]
        if head in ("self", "super"):
            lineage, rest = list(self._lineage(importer)), parts[head == "self" :]
            while rest[:1] == ["super"] and (inline or len(lineage) > 1):
                rest = rest[1:]
                inline.pop() if inline else lineage.pop()
            return self._descend(lineage[-1][0], [*inline, *rest])
        # `use anyhow::anyhow` beside `fn anyhow` is still the crate.
        if head in self._children(importer) or any(
            each.kind in ("class", "module") for each in file.index.outer_named(head)
        ):
            return self._descend(importer, parts)
        if head in self._libraries:
            return self._descend(self._libraries[head], rest)
        # Before the 2018 edition, a path in `use` starts at the crate's root.
        root = self._lineage(importer)[0][0]
        return (
            self._descend(root, parts)
            if head in self._children(root) and not self.is_dependency(head, importer)
            else None
        )

    def _descend(self, path: str, parts: Sequence[str]) -> ImportTarget | None:
        while parts:
            children = self._children(path)
            size = next((size for size in range(1, len(parts) + 1) if ".".join(parts[:size]) in children), 0)
            if not size:
                break
            path, parts = children[".".join(parts[:size])].entry.path, parts[size:]
        entry = self.file(path)
        return ImportTarget([entry], parts) if entry else None

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterable[ImportTarget | str]:
        named = [each for each in file.index.imports if name[0] == (each.alias or each.name or each.module)]
        for record in named:
            full = o.dotted(record.target, ".".join(name[1:]))
            yield self.locate(full, record, file.path) or full
        is_own = name[0] not in self._children(file.path) and any(
            each.name == name[0] for each in file.index.outer_named(name[0])
        )
        if not named and not is_own:
            found = self.locate(".".join(name), o.Import(0, ""), file.path)
            yield from [found] if found else self.starred(file, name)

    def member_files(self, file: SourceFile, owner: str) -> Iterable[Entry]:
        return {self.entries[other.path] for other, _ in self._blocks(file.path, owner) if other.path != file.path}

    def bases_apart(self, file: SourceFile, owner: str) -> Iterator[tuple[SourceFile, Written]]:
        return ((other, block.trait) for other, block in self._blocks(file.path, owner) if block.trait)

    def may_implement(self, file: SourceFile, owner: str, name: Sequence[str]) -> bool:
        """By a macro, by an `impl` for every type, or by the compiler, as with `Send`."""
        if not self.project.symbols.named(".".join(name)) and name[-1] not in SUPERTRAITS:
            return True
        implements = re.compile(rf"\bimpl\b[^{{;]*\b{re.escape(name[-1])}\b[^{{;]*\bfor\b").search
        for other in (each for each in self.project.symbols.files_with(name[-1]) if each.path in self.entries):
            if implements(other.text):
                hidden = any(each.origin == OPAQUE for each in other.index.references(name[-1]))
                if hidden or any(
                    block.is_for_any and block.trait and block.trait.text.endswith(name[-1])
                    for block in impl_blocks(other)
                ):
                    return True
        return False

    def _read_blocks(self, path: str, owner: str) -> list[tuple[SourceFile, ImplBlock]]:
        """The `impl` blocks of a type, which may be anywhere in its crate."""
        symbols, word = self.project.symbols, owner.rpartition(".")[2]
        implements = re.compile(rf"\bimpl\b[^{{;]*\b{re.escape(word)}\b").search
        files = (each for each in symbols.files_with(word) if each.path in self.entries and implements(each.text))
        return [
            (file, block)
            for file in files
            for block in impl_blocks(file)
            if block.owner.text.endswith(word) and self._is_for(Symbol(path, owner), file, block.owner)
        ]

    def _is_for(self, owner: Symbol, file: SourceFile, written: Written) -> bool:
        """No path leads to a type that a function defines, so its blocks are in that function."""
        around, _, word = owner.name.rpartition(".")
        if around and (file.path, written.text) == (owner.path, word):
            functions = (each for each in file.index.definitions(around.rpartition(".")[2]) if each.kind == "function")
            if any(each.name == around and each.first <= written.line <= each.last for each in functions):
                return True
        return owner in self.project.symbols.resolve(file, written.text, self.module_at(file, written.line))

    def implicit_imports(self, file: SourceFile) -> Iterator[o.Import]:
        yield from (
            o.Import(child.line, "self", name.rpartition(".")[2]) for name, child in self._children(file.path).items()
        )
        paths: dict[str, int] = {}
        for each in file.outline.references:
            if each.origin in (o.UNBOUND, o.IMPORT, o.DEFINITION) and "." in each.name and each.name[0].islower():
                paths.setdefault(each.name, each.line)
            elif each.origin == OPAQUE:
                for path in re.findall(rf"(?<![\w:$]){re.escape(each.name)}(?:::\w+)+", file.lines[each.line - 1]):
                    paths.setdefault(path.replace("::", "."), each.line)
        yield from (o.Import(line, name) for name, line in paths.items())

    def homes(self, path: str) -> list[Spelling]:
        (root, _), *below = self._lineage(path)
        parts: Chain = tuple(part for _, name in below for part in name.split("."))
        crates = ["crate", *(name for name, library in self._libraries.items() if library == root)]
        return [*(Spelling((crate, *parts), True) for crate in crates), self.path_spelling(path)]

    def _read_children(self, path: str) -> dict[str, Child]:
        """The modules that a file declares and another holds."""
        file, folder = self.project.file_at(path), posixpath.dirname(path)
        *_, parent, name = ["", *path.split("/")]
        owns_folder = name in (*_ROOTS, "mod.rs", "build.rs") or parent in _FOLDERS_OF_ROOTS
        folders = [folder, path.removesuffix(".rs")][:: 1 if owns_folder else -1]
        children = {}
        for found in _DECLARED.finditer(file.text):
            if "//" in file.text[file.text.rfind("\n", 0, found.start()) + 1 : found.start()]:
                continue
            line = file.text.count("\n", 0, found.end()) + 1
            is_indented = file.lines[line - 1][:1].isspace()
            module = o.dotted(self.module_at(file, line) if is_indented else "", found[2])
            stems = [join(each, module.replace(".", "/")) for each in folders]
            stated = [posixpath.normpath(join(folder, found[1]))] if found[1] else []
            if entry := self.file(*stated, *(stem + end for stem in stems for end in (".rs", "/mod.rs"))):
                children[module] = Child(entry, line)
        return children

    def _read_lineage(self, path: str) -> tuple[tuple[str, str], ...]:
        """From the crate's root down to a file: each file, and the name that the one above declares it by."""
        lineage = [(path, "")]
        while (found := self._parent(lineage[0][0])) and all(found[0] != each for each, _ in lineage):
            lineage[:1] = [(found[0], ""), (lineage[0][0], found[1])]
        if len(lineage) == 1 and not self._is_root(path):  # Nothing declares it, or a macro does.
            root = next((each for name in _ROOTS for each in self.above(path, name)), None)
            if root is not None:
                inside = self.path_spelling(path).parts[root.count("/") :]
                return ((root, ""), (path, ".".join(inside)))
        return tuple(lineage)

    def _is_root(self, path: str) -> bool:
        *_, parent, name = ["", *path.split("/")]
        return name in (*_ROOTS, "build.rs") or parent in _FOLDERS_OF_ROOTS

    def _parent(self, path: str) -> tuple[str, str] | None:
        if posixpath.basename(path) in _ROOTS:
            return None
        folder = posixpath.dirname(path.removesuffix("/mod.rs"))
        likeliest = (join(folder, "mod.rs"), f"{folder}.rs", *(join(folder, name) for name in _ROOTS))
        others = (entry.path for each in (folder, posixpath.dirname(folder)) for entry in self.files_in(each))
        for group in (filter(self.file, likeliest), others):
            for candidate in (each for each in group if each != path):
                for name, child in self._children(candidate).items():
                    if child.entry.path == path:
                        return candidate, name
        return None

    @cached_property
    def _libraries(self) -> dict[str, str]:
        """The root file of each library in the repository, by the names that code calls it."""
        libraries: dict[str, str] = {}
        renamed: dict[str, str] = {}
        for path in (entry.path for entry in self.project.entries if posixpath.basename(entry.path) == self.manifest):
            with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):  # Cargo would refuse it.
                manifest = tomllib.loads(self.text(path))
                tables = (each.get("dependencies", {}) for each in (manifest, manifest.get("workspace", {})))
                renamed |= {
                    name: spec["package"]
                    for table in tables
                    for name, spec in table.items()
                    if isinstance(spec, dict) and "package" in spec
                }
                library = manifest.get("lib", {})
                if root := self.file(
                    posixpath.normpath(join(posixpath.dirname(path), library.get("path", "src/lib.rs")))
                ):
                    libraries |= dict.fromkeys([manifest["package"]["name"], library.get("name", "")], root.path)
        libraries |= {name: libraries[package] for name, package in renamed.items() if package in libraries}
        return {name.replace("-", "_"): root for name, root in libraries.items() if name}
