"""TypeScript and JavaScript: three grammars, which share their modules and their names."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from auditor.core.observations import AMBIGUOUS, TRUE, Reason
from auditor.languages.declarations import Kind
from auditor.languages.search import Focus, Search, Sighting, within
from auditor.languages.shared.language import WalkedLanguage
from auditor.languages.trees import line_of, parse
from auditor.languages.typescript.vocabulary import KEYWORDS, NODE_MODULES, PRIMITIVES, SUFFIXES, UNIVERSAL_MEMBERS

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.shared.declarations import Declarations
    from auditor.languages.shared.modules import Modules
    from auditor.languages.shared.walker import Walker
    from auditor.languages.source import SourceFile

_PACKAGE = re.compile(rb"""(?:\bfrom +|\brequire\()["']((?:@[\w.-]+/|node:)?\w[\w.-]*)[\w./-]*["']""")
# Types that the grammar does not know: `export type *`, `import("a").B[]` and `f<typeof import("a")>()`.
_TYPE_STAR = re.compile(r"(?<=\bexport )type(?= +\*)")
_IMPORTED_TYPE = re.compile(
    r"""\bimport\((["'][^"'\n]+["'])\)(?:\.\w+)+(?=\[\]|<)|(?<=<)typeof import\((["'][^"'\n]+["'])\)(?=>\()"""
)
# It does not know `<in T>` and `<out T>` either.
_VARIANCE = re.compile(r"([<,\n][ \t]*+)(?:in out|in|out) +(?=[A-Z]\w*(?: extends\b| = |[,>]))")
# Comments that the compiler reads: those that bring in a module, and the types of JSDoc.
_IMPORT_IN_COMMENT = r"///\s*<reference .*|@(?:import|jsxImportSource) .*|\bimport\([^)]*\)(?=[^{]*\})"
_TYPE_IN_COMMENT = r"@\w+ +\{(?:[^{}]|\{[^{}]*\})*+|@ts-[\w-]+|@jsx\w* .*"
_JSX_NAMES = ("React", "react", "JSX")
_JSX_KINDS = ("jsx_opening_element", "jsx_self_closing_element")
_ERRORS = ("Error", "RangeError", "TypeError")


class Script(WalkedLanguage):
    stub_suffixes = (".d.ts", ".d.mts", ".d.cts", ".min.js")
    keywords = KEYWORDS
    standard_modules = NODE_MODULES
    import_words = ("import", "require", "from")
    directives = {
        Focus.IMPORTS: re.compile(_IMPORT_IN_COMMENT),
        Focus.USES: re.compile(rf"{_IMPORT_IN_COMMENT}|{_TYPE_IN_COMMENT}|(?<=require\.resolve\()[^)]*"),
    }
    computed_names = re.compile(
        r"\b(?:Object\.(?:assign|defineProp|setProto)|Reflect\.|Proxy\b|prototype\b|eval\(|declare (?:module|global))"
        r"|\bexport \*|\b(?:this|exports|globalThis|window)\[|\bmodule\.exports\b|\bas any\)\["
        r"|(?m:^)[\w \t]*\[.+\][?:(]"
    )
    computed_imports = re.compile(
        r"""\b(?:require|import)\s*(?:\((?!\s*['"][^'"]*['"]\s*\))|\.)|createRequire|\beval\("""
    )
    constructors = ("constructor",)
    has_slashed_modules = has_reexports = loads_by_string = defines_by_string = True
    universal_bases = ("Object",)
    universal_members = UNIVERSAL_MEMBERS
    kind_bases = {Kind.EXCEPTION: "Error"}
    primitive_types = PRIMITIVES
    has_star_scope = False
    folder_files = ("index",)
    string_kinds = ("string", "template_string")
    definition_pattern = re.compile(
        rb"^(?:export +)?(?:default +)?(?:(?:async|abstract) +)?(?:(?:function\*?|class|interface|enum|type) +(\w+)"
        rb"|const +(\w+)(?= *= *(?:async +)?(?:\(|function\b)))|^(?:export +const +|exports\.)(\w+)",
        re.MULTILINE,
    )

    def __init__(self, name: str, title: str, suffixes: tuple[str, ...]) -> None:
        self.name, self.title, self.suffixes = name, title, suffixes

    @property
    def source_suffixes(self) -> tuple[str, ...]:
        return SUFFIXES

    @property
    def walker(self) -> "type[Walker]":
        from auditor.languages.typescript.walker import ScriptWalker

        return ScriptWalker

    @property
    def declarations(self) -> "type[Declarations]":
        from auditor.languages.typescript.declarations import ScriptDeclarations

        return ScriptDeclarations

    def resolver(self, project: "Project") -> "Modules":
        from auditor.languages.typescript.modules import ScriptModules

        return ScriptModules(project, self)

    def as_parsed(self, text: str) -> str:
        if self.name == "javascript":
            return text
        text = _VARIANCE.sub(r"\1", text) if "<" in text else text
        text = _TYPE_STAR.sub("", text) if "export type" in text else text
        return _IMPORTED_TYPE.sub(_as_known_type, text) if "import(" in text else text

    def outside_bases(self, name: str) -> Sequence[str] | None:
        return ("Error",) if name in _ERRORS else () if name in ("Array", "Map", "Set") else None

    def runs_script(self, first_line: bytes) -> bool:
        return self.name == "javascript" and re.search(rb"\bnode\b", first_line) is not None

    def plain(self, value: str) -> str:
        return super().plain(value).removeprefix("node:").replace(".prototype.", ".")

    def full_name(self, file: "SourceFile", name: str) -> str:
        name = name.removeprefix("node:").replace(".default.", ".").removesuffix(".default")
        return (
            posixpath.normpath(posixpath.join(posixpath.dirname(file.path), name))
            if name.startswith(("./", "../"))
            else name
        )

    def words_reached(self, file: "SourceFile", project: "Project") -> Collection[str]:
        return (*_JSX_NAMES, *super().words_reached(file, project))

    def unspelt_uses(self, search: Search) -> Iterator[Sighting]:
        """JSX compiles to calls of React, or of whatever the project's settings name instead."""
        if search.name[-1] in _JSX_NAMES and self.name != "typescript":
            tags = parse(search.file.text, self.name).find_all(any=[{"kind": kind} for kind in _JSX_KINDS])
            imported = next((each.line for each in search.index.imports if each.module == "react"), 0)
            for line in [line for line in map(line_of, tags) if within(line, search.spans)][:1]:
                if imported:
                    yield Sighting(TRUE, Reason.USED, (imported, line))
                else:
                    yield Sighting(AMBIGUOUS, Reason.UNACCOUNTED, (line,), "it has JSX, which needs no import")

    def outside_member(self, owner: str, name: str) -> bool | None:
        return name in ("cause", "message", "name", "stack", "toString") if owner in _ERRORS else None

    def builtin_homes(self, name: str) -> Iterable[str]:
        return ("globalThis", "window", "global")

    def guess_modules(self, data: bytes) -> Iterable[str]:
        return [name.decode().removeprefix("node:") for name in _PACKAGE.findall(data)]

    def package_key(self, name: str) -> str:
        """People say Next.js and ReactJS."""
        return name.removesuffix("js") or name

    def module_of(self, path: str, package: list[str]) -> list[str]:
        module = super().module_of(path, package)
        return package if module[-1] == "index" else module


def _as_known_type(found: re.Match[str]) -> str:
    """The same inside another type, where the grammar does know it."""
    if found[2]:
        return f"{{_: {found[0]}}}"
    return f"_<{found[0]}>" if found.string[found.end()] == "[" else f"_<{found[0]}> & _"


LANGUAGES = (
    Script("typescript", "TypeScript", (".ts", ".mts", ".cts")),
    Script("tsx", "TypeScript", (".tsx",)),
    Script("javascript", "JavaScript", (".js", ".jsx", ".mjs", ".cjs")),
)
