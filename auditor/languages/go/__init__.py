"""Go: a package is a folder, whose files see each other's names."""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from auditor.languages.go.vocabulary import BUILTINS, INTERFACES, KEYWORDS, STANDARD
from auditor.languages.search import Focus
from auditor.languages.shared.language import WalkedLanguage

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.shared.declarations import Declarations
    from auditor.languages.shared.modules import Modules
    from auditor.languages.shared.walker import Walker

_IMPORTS = re.compile(rb'^import\s*(?:\(([^)]*)\)|((?:[\w.]+ +)?"[^"\n]*"))', re.MULTILINE)


class Go(WalkedLanguage):
    name = "go"
    title = "Go"
    suffixes = (".go",)
    keywords = KEYWORDS
    standard_modules = STANDARD
    directives = {Focus.USES: re.compile(r'//go:.*|#(?:include|cgo) .*|(?<=[` ])\w+(?=:"[^"]*"[` ])')}
    computed_names = re.compile(r'//go:generate|(?m:^)\s*(?:import )?(?:\. "|"C")')
    computed_imports = re.compile(r'"C"|"plugin"')
    interface_assertion = re.compile(
        r"\s*(?:var\s+)?_\s+(?P<interface>[\w.]+)(?:\[.*?\])?\s*=\s*(?:&|\(\*|new\()?(?P<type>\w+)[\[{()]"
    )
    has_slashed_modules = has_open_packages = True
    has_nested_packages = has_defaults = False
    generic_brackets = "[]"
    primitive_types = frozenset({*BUILTINS, "func", "chan", "map", "interface", "struct"})
    string_kinds = ("interpreted_string_literal", "raw_string_literal")
    definition_pattern = re.compile(rb"^(?:func (?:\((?:\w+ )?\*?(\w+)[^)\n]*\) )?|type )(\w+)", re.MULTILINE)

    @property
    def walker(self) -> "type[Walker]":
        from auditor.languages.go.walker import GoWalker

        return GoWalker

    @property
    def declarations(self) -> "type[Declarations]":
        from auditor.languages.go.declarations import GoDeclarations

        return GoDeclarations

    def resolver(self, project: "Project") -> "Modules":
        from auditor.languages.go.packages import GoPackages

        return GoPackages(project, self)

    def guess_modules(self, data: bytes) -> Iterable[str]:
        blocks = b"\n".join(map(b"".join, _IMPORTS.findall(data)))
        return [path.decode(errors="replace") for path in re.findall(rb'"([^"\n]+)"', blocks)]

    def type_spelling(self, text: str) -> str:
        """People leave out the brackets around several results."""
        spelling = super().type_spelling(text).replace("interface{}", "any")
        return spelling[1:-1] if spelling.startswith("(") and spelling.endswith(")") else spelling

    def outside_requirements(self, name: str) -> Collection[str]:
        return INTERFACES.get(name.rpartition("/")[2], ())

    def module_of(self, path: str, package: list[str]) -> list[str]:
        return package


LANGUAGES = (Go(),)
