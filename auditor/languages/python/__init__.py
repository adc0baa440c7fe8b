"""Python: its two readers, its scopes and its imports."""

import builtins
import keyword
import re
import sys
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.core.observations import Observation, Unknowable
from auditor.languages.declarations import Constant, Declaration, Kind
from auditor.languages.language import Parse
from auditor.languages.mentions import Mention, SyntaxRole
from auditor.languages.outline import Definition, Outline, dotted
from auditor.languages.python.vocabulary import BUILTINS, TYPE_COMMENT
from auditor.languages.resolver import Resolver
from auditor.languages.search import Focus, Matcher, SearchableLanguage, Span
from auditor.languages.trees import Node, is_kept
from auditor.subjects.snapshot import Snapshot

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.source import SourceFile

_CODING_LINE = re.compile(rb"(?:[ \t\f]*(?:#[^\r\n]*)?(?:\r\n?|\n))??[ \t\f]*#[^\r\n]*?coding[:=][ \t]*([-\w.]+)")
_MODULE_NAME = re.compile(r"\w+(?:\.\w+)+(?<!\.py)(?<!\.pyi)")
_KEYWORD_BEFORE = re.compile(r"\b(?:def|class|type)[\s\\]+\Z")
_BINDING_AFTER = re.compile(r"[\s\\]*[=:,)\]#]")
_LONGEST_HEADER = 2000
_OPEN_HEADER = re.compile(r"class +\w+ *[(\[](?:#.*\n|(?!\) *:)[^#])*+")
_ALIAS_LINE = re.compile(r"[ \t]{0,4}\w+ *= *[\w.]+ *(?:[#\n]|\Z)")
_IMPORT_LINE = re.compile(r"[ \t]*(?:from|import) [^;\n]*$", re.MULTILINE)
_DEFINITION = re.compile(rb"\n(?:def|class|async def) +([A-Za-z_][\w\x80-\xff]*)")
_IMPORT = re.compile(rb"\n[ \t]*+(?:from +(\w+)[\w.]* +import|import +(\w[\w., ]*))")
# At run time, `__name` in the class `Cart` is `_Cart__name`.
_MANGLED = re.compile(r"\b_[A-Z]\w*?(__\w*[^\W_]_?)\Z")
_MAY_BE_LAZY = re.compile(r"lazy[ \t]+(?:import|from)")
_LAZY_IMPORT = re.compile(r"^([ \t]*)lazy[ \t]+(?=import\b|from\b)", re.MULTILINE)
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NOT_ASCII_WORD = re.compile(r"(?<!\w)(?a:\w*+)\w+")
_DISTRIBUTION_AFFIX = re.compile(r"\A(?:python|py)(?=...)|(?<=...)(?:python|py|binary)\Z")
# Well-known distributions whose names do not hold their modules'.
_MODULE_OF = {
    "attrs": "attr",
    "beautifulsoup": "bs4",
    "beautifulsoup4": "bs4",
    "djangorestframework": "restframework",
    "opencv": "cv2",
    "pillow": "pil",
    "protobuf": "google",
    "cryptodome": "crypto",
    "mupdf": "fitz",
    "scikitimage": "skimage",
    "scikitlearn": "sklearn",
}


class Python(SearchableLanguage):
    name = "python"
    title = "Python"
    suffixes = (".py", ".pyi", ".pyw")
    stub_suffixes = (".pyi",)
    generic_brackets = "[]"
    version = 3
    keywords = frozenset({*keyword.kwlist, "self", "cls"})
    standard_modules = sys.stdlib_module_names
    constructors = ("__init__", "__new__")
    computed_names = re.compile(
        r"(?<![\w.])(?:globals|locals|vars|setattr|exec|eval)\(|__dict__|\bsys\.modules\b|\bimport \*"
        r"|(?m:^)(?:def )?__getattr__"
        r"|(?P<members>__(?:getattr|getattribute|init_subclass|setattr|slots)__|\bmetaclass\b)"
    )
    computed_imports = re.compile(
        r"import_?module|importlib|__import__|importorskip|import_string|pkgutil|runpy|entry_points|\bimport \*"
        r"|(?<![\w.])(?:exec|eval)\("
    )
    has_implicit_uses = False
    universal_bases = ("object",)
    marker_bases = ("object", "Generic", "Protocol", "ABC", "NamedTuple")
    kind_bases: Mapping[Kind, str] = {Kind.ENUM: "enum.Enum", Kind.EXCEPTION: "BaseException"}
    primitive_types = frozenset(
        name for name in BUILTINS if name.islower() and isinstance(getattr(builtins, name), type)
    )
    comment_marks = ("#",)
    directives = {Focus.USES: TYPE_COMMENT}
    exact_reader = "LibCST"
    dialect = "Python 3"

    def parse(self, text: str) -> Parse:
        from auditor.languages.python.fast_reader import FastParse

        return FastParse(text)

    def exact_outline(self, text: str) -> Outline:
        from auditor.languages.python.exact_reader import read_outline

        return read_outline(text)

    def as_parsed(self, text: str) -> str:
        """Python reads `ﬁle` as `file`, and the grammar does not know `lazy import`."""
        if "lazy" in text and _MAY_BE_LAZY.search(text):
            text = _LAZY_IMPORT.sub(r"\1", text)
        letters = () if text.isascii() else filter(str.isalnum, _NOT_ASCII.findall(text))
        if not unicodedata.is_normalized("NFKC", "".join(letters)):
            text = _NOT_ASCII_WORD.sub(lambda word: unicodedata.normalize("NFKC", word[0]), text)
        return text

    def mentions(self, file: "SourceFile", word: str) -> Iterator[Mention]:
        from auditor.languages.python.prose import is_only_in_prose

        is_settled = not is_kept(file.text, self.name) and is_only_in_prose(file, word)
        for mention in () if is_settled else super().mentions(file, word):
            holder = mention.node.parent() if mention.role is SyntaxRole.STRING else None
            # The outline reads a quoted annotation as code, which leaves nothing to account for.
            is_type = holder is not None and any(each.kind() == "type" for each in (holder, *holder.ancestors()))
            if holder is not None and (
                holder.kind() == "expression_statement" or (is_type and "Literal" not in file.lines[mention.line - 1])
            ):
                yield mention._replace(role=SyntaxRole.COMMENT)
            elif holder is not None and _is_run(holder.parent()):
                yield mention._replace(role=SyntaxRole.OPAQUE)
            else:
                yield mention

    def declaration(self, file: "SourceFile", definition: Definition) -> Declaration:
        from auditor.languages.python.declaring import declaration

        return declaration(file.text, definition)

    def constant(self, text: str) -> Constant | None:
        from auditor.languages.python.literals import constant

        return constant(text)

    def type_spelling(self, text: str) -> str:
        from auditor.languages.python.literals import type_spelling

        return type_spelling(text)

    def outside_bases(self, name: str) -> Sequence[str] | None:
        from auditor.languages.python.standard import standard_bases

        return standard_bases(name)

    def outside_member(self, owner: str, name: str) -> bool | None:
        from auditor.languages.python.standard import standard_class

        return None if (found := standard_class(owner)) is None else hasattr(found, name)

    def outside_requirements(self, name: str) -> Collection[str]:
        from auditor.languages.python.standard import any_standard_class

        found = any_standard_class(name)
        is_structural = found is not None and found.__module__ in ("collections.abc", "contextlib", "typing", "os")
        return getattr(found, "__abstractmethods__", ()) if is_structural else ()

    def are_related(self, outside: str, other: str) -> bool:
        from auditor.languages.python.standard import any_standard_class, standard_class

        one, two = standard_class(outside), any_standard_class(other)
        if outside == "None" or other == "None":
            return False
        if one is None:
            return two is not None and two.__module__ != "builtins"
        try:
            return two is not None and (issubclass(one, two) or issubclass(two, one) or {one, two} == {int, float})
        except TypeError:  # A protocol.
            return True

    def package_key(self, name: str) -> str:
        bare = _DISTRIBUTION_AFFIX.sub("", name)
        return _MODULE_OF.get(bare, bare)

    def confirmed_by(
        self, file: "SourceFile", focus: Focus, name: list[str], spans: tuple[Span, ...], seen: Observation
    ) -> str | None:
        from auditor.languages.python.confirming import confirms

        return "ast" if confirms(file, focus, name, spans, seen) else None

    def narrowed(self, file: "SourceFile", word: str) -> "SourceFile":
        from auditor.languages.python.narrowing import narrowed

        return narrowed(file, word)

    def runs_script(self, first_line: bytes) -> bool:
        return b"python" in first_line

    def stated_encoding(self, data: bytes) -> str | None:
        stated = _CODING_LINE.match(data)
        return stated[1].decode() if stated else None

    def may_extend(self, file: "SourceFile", word: str) -> bool:
        text, at = file.text, file.find_word(word)
        while at >= 0:
            header = text.rfind("class ", max(at - _LONGEST_HEADER, 0), at)
            if header >= 0 and _OPEN_HEADER.fullmatch(text, header, at):
                return True
            if text.startswith(" as ", at + len(word)) or _ALIAS_LINE.match(text, text.rfind("\n", 0, at) + 1):
                return True
            at = file.find_word(word, at + 1)
        return False

    def may_define(self, file: "SourceFile", word: str) -> bool:
        text, at = file.text, file.find_word(word)
        while at >= 0:
            if _KEYWORD_BEFORE.search(text, max(at - 200, 0), at):
                return True
            bound = (text[at - 1 : at] != "." or text.endswith(("self.", "cls."), 0, at)) and _BINDING_AFTER.match(
                text, at + len(word)
            )
            if bound and not _IMPORT_LINE.match(text, text.rfind("\n", 0, at) + 1):
                return True
            at = file.find_word(word, at + 1)
        return False

    def literal_lines(self, file: "SourceFile", value: str, exact: bool) -> Sequence[int]:
        if exact:
            from auditor.languages.python import exact_reader

            return exact_reader.literal_lines(file.text, value) if file.exact_index else []
        from auditor.languages.python import fast_reader

        return fast_reader.literal_lines(file.text, value)

    def guess_definitions(self, data: bytes) -> Iterable[str]:
        return (name.decode(errors="replace") for name in _DEFINITION.findall(b"\n" + data))

    def guess_modules(self, data: bytes) -> Iterable[str]:
        last = data.rfind(b"import")
        found = _IMPORT.findall(b"\n" + data[: data.find(b"\n", last) % (len(data) + 1)]) if last >= 0 else []
        listed = (item for one, several in found for item in (one or several).split(b","))
        modules = {re.split(rb"[. ]", item.strip())[0].decode() for item in listed}
        return sorted(filter(str.isidentifier, modules - {"__future__"}))

    @cached_property
    def matcher(self) -> Matcher:
        from auditor.languages.python.matching import PythonMatcher

        return PythonMatcher()

    def may_name(self, file: "SourceFile", name: list[str]) -> bool:
        """A relative import reaches the file's own packages without naming them."""
        return file.find_word(name[-1]) >= 0 or name[-1] in file.package or name[-1].startswith("__")

    def words_reached(self, file: "SourceFile", project: "Project") -> Collection[str]:
        from auditor.languages.python.resolver import PythonResolver

        resolver = project.resolver(self)
        assert isinstance(resolver, PythonResolver)
        return resolver.passed_on(file)

    def reaches_unnamed(self, file: "SourceFile", name: list[str], project: "Project") -> bool:
        return file.find_word("import *") >= 0 or super().reaches_unnamed(file, name, project)

    def split_name(self, file: "SourceFile", value: str) -> list[str] | None:
        if "__" in value and (private := _MANGLED.search(value)) and file.find_word(private[0]) < 0:
            value = value[: private.start()] + private[1]
        if value.isidentifier():
            return [value]
        from auditor.languages.python.matching.spelling import absolute

        name = value.removesuffix("()").replace("::", ".")
        parts = absolute(file, name)[1:] if name.startswith(".") else name.split(".")
        is_name = parts and all(map(str.isidentifier, parts)) and not (len(parts) > 1 and parts[-1] == "py")
        return parts if is_name else None

    def full_name(self, file: "SourceFile", name: str) -> str:
        bare = name.lstrip(".")
        dots = len(name) - len(bare)
        if not dots or dots > len(file.package):
            return name
        return dotted(".".join(file.package[: len(file.package) - dots + 1]), bare)

    def module_of(self, path: str, package: list[str]) -> list[str]:
        module = super().module_of(path, package)
        return package if module[-1] == "__init__" else module

    def root_package(self, snapshot: Snapshot) -> str:
        try:
            return snapshot.name if snapshot.find("__init__.py") else ""
        except Unknowable:
            return ""

    def module_paths(self, name: str) -> Sequence[str]:
        file = name.replace(".", "/") + ".py"
        return (file, f"src/{file}") if _MODULE_NAME.fullmatch(name) else ()

    def resolver(self, project: "Project") -> Resolver:
        from auditor.languages.python.resolver import PythonResolver

        return PythonResolver(project, self.root_package(project.snapshot))


def _is_run(node: Node) -> bool:
    """Whether it starts with a call of `exec` or `eval`. Its whole text may be a table, too long to copy each time."""
    while node.kind() != "call" and (first := node.child(0)) is not None:
        node = first
    return bool(node.text().startswith(("exec(", "eval(")))


LANGUAGES = (Python(),)
