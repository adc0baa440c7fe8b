"""Rust: modules form a tree of files, any path can be written with no `use`, and a macro's body may be anything."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from auditor.languages.rust.vocabulary import (
    KEYWORDS,
    PRELUDE,
    PRIMITIVES,
    SUPERTRAITS,
    TRAIT_METHODS,
    UNIVERSAL_MEMBERS,
)
from auditor.languages.shared.language import WalkedLanguage

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.shared.declarations import Declarations
    from auditor.languages.shared.modules import Modules
    from auditor.languages.shared.walker import Walker
    from auditor.languages.source import SourceFile

_USE = re.compile(
    rb"^[ \t]*(?:pub )?use +((?:std|core|alloc|crate)::[a-z_0-9]+|(?!s(?:elf|uper|td)\b|crate\b)[a-z]\w*)", re.MULTILINE
)


class Rust(WalkedLanguage):
    name = "rust"
    title = "Rust"
    suffixes = (".rs",)
    keywords = KEYWORDS
    standard_modules = ("std", "core", "alloc")
    import_words = ("use", "mod", "::")
    # A macro where an item may stand: at the top, or directly inside a block of items.
    computed_names = re.compile(
        r"^(?:(?:pub\S* )?(?:impl|trait|mod)\b.*\{\n(?:(?:[ \t].*)?\n)*?(?: {4}|\t))?(?!macro_rules)[\w:]+!"
        r"|^pub\S* use [^;]*\*",
        re.MULTILINE,
    )
    computed_imports = re.compile(r"\buse [^;]*\*|macro_use|\binclude!|^(?!macro_rules)[\w:]+!", re.MULTILINE)
    constructors = ("new",)
    universal_members = UNIVERSAL_MEMBERS
    has_full_paths = has_macros = has_reexports = True
    has_defaults = has_structural_types = has_wrapping_decorators = False
    primitive_types = PRIMITIVES
    folder_files = ("mod",)
    string_kinds = ("string_literal", "raw_string_literal")
    definition_pattern = re.compile(
        rb"^(?:pub(?:\([\w ]+\))? )?(?:(?:async|const|unsafe) )*(?:fn|struct|enum|trait|type) +(\w+)", re.MULTILINE
    )

    @property
    def walker(self) -> "type[Walker]":
        from auditor.languages.rust.walker import RustWalker

        return RustWalker

    @property
    def declarations(self) -> "type[Declarations]":
        from auditor.languages.rust.declarations import RustDeclarations

        return RustDeclarations

    def resolver(self, project: "Project") -> "Modules":
        from auditor.languages.rust.crates import RustCrates

        return RustCrates(project, self)

    def plain(self, value: str) -> str:
        """Code spells the crate `serde-json` with an underscore."""
        name = super().plain(value.replace("r#", ""))
        return name if "/" in name or name.endswith(".rs") else name.replace("-", "_")

    def full_name(self, file: "SourceFile", name: str) -> str:
        return name.replace(".", "::")

    def builtin_homes(self, name: str) -> Iterable[str]:
        return (PRELUDE[name],)

    def guess_modules(self, data: bytes) -> Iterable[str]:
        return [name.decode() for name in _USE.findall(data)]

    def type_spelling(self, text: str) -> str:
        return super().type_spelling(re.sub(r"(?<=&) *'\w+|< *'\w+ *>|'\w+ *,", "", text))

    def outside_bases(self, name: str) -> Sequence[str] | None:
        return SUPERTRAITS.get(name.rpartition(".")[2])

    def outside_member(self, owner: str, name: str) -> bool | None:
        """No trait supplies a variant."""
        methods = TRAIT_METHODS.get(owner.rpartition(".")[2])
        return name in methods if methods is not None else False if name[:1].isupper() and not name.isupper() else None

    def module_of(self, path: str, package: list[str]) -> list[str]:
        module = super().module_of(path, package)
        return package if module[-1] in ("mod", "lib", "main") else module


LANGUAGES = (Rust(),)
