"""How the languages that share the walker spell names and definitions."""

import posixpath
import re
from abc import abstractmethod
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from auditor.languages import outline as o
from auditor.languages.declarations import Constant, Declaration
from auditor.languages.search import Search, SearchableLanguage, Sighting, Span

if TYPE_CHECKING:
    from auditor.languages.shared.declarations import Declarations
    from auditor.languages.shared.walker import Walker
    from auditor.languages.source import SourceFile

_LONGEST_COMMENT = 400
_ASSIGNED = re.compile(r"\s*(?:=(?!=)|[|?]+=|\{| as\b)")
_SYMBOL = re.compile(r"[\w$#]+(?:\.[\w$#]+)*")
_MODULE = re.compile(r"(?:[a-z]+:)?[\w$#@~.+-]+(?:/[\w$@~.+\[\]()-]*)*")
# What people put around a name: `(*Context).JSON`, `List<T>`, `toJson(Object)`, `println!`, `#[test]`, `@Override`.
_RECEIVER = re.compile(r"\(\*?(\w+)(?:\[.*?\])?\)(?=\.)")
_ARGUMENTS = re.compile(r"(?:::)?<[^<>]*>|(?<=\w)\[[\w, ]*\]|(?<=[\w!])\([^()]*\)$|!$")
_ATTRIBUTE = re.compile(r"#!?\[(.*)\]|[@*&](?!.*/)(.*)|[\"'](.*)[\"']")


class Wanted(NamedTuple):
    """One way to take a claim's value."""

    parts: tuple[str, ...]
    # Whether the parts are a path from the top of the repository.
    is_rooted: bool = False
    # Whether it can only be a module, and whether only one file.
    is_module: bool = False
    is_file: bool = False


class WalkedSyntax(SearchableLanguage):
    # Whether a module's name has slashes, so that a dot may be part of it.
    has_slashed_modules = False
    # Whether code may name anything by its full path, with no import.
    has_full_paths = False
    # Whether a file sees the names of the others in its package.
    has_open_packages = False
    # Whether an import can pass a name on, under that name or another.
    has_reexports = False
    # Whether a type, a function or a module's member can be given a second name.
    has_aliases = True
    # Whether a star import brings names into the file.
    has_star_scope = True
    # Whether importing a package's part counts as importing the package.
    has_nested_packages = True
    # Whether a bare name may be a member that the class inherits.
    has_bare_members = False
    # Whether some of its code is left unread, as the body of a macro.
    has_macros = False
    # Whether a string can name a module to load, and whether a member to define.
    loads_by_string = defines_by_string = False
    # The stems of the files that stand for their folder.
    folder_files: tuple[str, ...] = ()
    string_kinds: tuple[str, ...] = ("string_literal",)
    # For `guess_definitions`: the last group that matched is the name.
    definition_pattern: re.Pattern[bytes]

    @property
    @abstractmethod
    def walker(self) -> "type[Walker]": ...

    @property
    @abstractmethod
    def declarations(self) -> "type[Declarations]": ...

    @property
    def source_suffixes(self) -> tuple[str, ...]:
        """Those of the files that it can import."""
        return self.suffixes

    def builtin_homes(self, name: str) -> Iterable[str]:
        """The modules that a name which needs no import can also be taken from."""
        return ()

    def parse(self, text: str) -> "Walker":
        return _walked(self, text)

    # UseResolver

    def plain(self, value: str) -> str:
        """A claim's value, spelt as an outline would."""
        value = value.strip()
        if wrapped := _ATTRIBUTE.fullmatch(value):
            value = wrapped[wrapped.lastindex or 0]
        value, count = _RECEIVER.sub(r"\1", value), 1
        while count and "/" not in value:
            value, count = _ARGUMENTS.subn("", value)
        return re.sub(r"::|(?<=\w)#", ".", value.removesuffix("()").removeprefix("::")).removesuffix(".*")

    def wanted(self, value: str, folder: str) -> list[Wanted]:
        """`a/b.c` may be the module `b.c`, or `c` in the module `b`. None for what code could not spell."""
        return _wanted(self, value, folder if value.lstrip("'\"").startswith(".") else "")

    def split_name(self, file: "SourceFile", value: str) -> list[str] | None:
        """A path is marked by an empty first part: an alias may reach it with none of its words."""
        ways = self.wanted(value, posixpath.dirname(file.path))
        if not ways:
            return None
        last = ways[-1]
        is_path = last.is_rooted or last.is_file or (last.is_module and self.has_reexports)
        return ["", *(last.parts or ["."])] if is_path else list(last.parts)

    def may_name(self, file: "SourceFile", name: list[str]) -> bool:
        return not name[0] or file.find_word(name[-1]) >= 0 or name[-1] in file.package

    def unspelt_uses(self, search: Search) -> Iterable[Sighting]:
        """Syntax that uses a name which it does not spell."""
        return ()

    def module_name(self, value: str) -> str | None:
        name = self.plain(value)
        return name if _MODULE.fullmatch(name) and not name.endswith(self.source_suffixes) else None

    def guess_definitions(self, data: bytes) -> Iterable[str]:
        found = self.definition_pattern.finditer(data)
        return [b".".join(filter(None, each.groups())).decode(errors="replace") for each in found]

    # Definitions

    def may_define(self, file: "SourceFile", word: str) -> bool:
        """A member that is taken, and not assigned to, defines nothing. Nor does a comment."""
        text, at = file.text, file.find_word(word)
        while at >= 0:
            before = text[max(at - _LONGEST_COMMENT, 0) : at].rpartition("\n")[2]
            is_taken = before.endswith(".") and not before.endswith("...") and not _ASSIGNED.match(text, at + len(word))
            if not is_taken and not (before.lstrip().startswith("//") and len(before) < _LONGEST_COMMENT):
                return True
            at = file.find_word(word, at + 1)
        return False

    def spans_of(self, file: "SourceFile", symbol: str, found: Sequence[o.Definition]) -> tuple[Span, ...]:
        """A type's methods may stand apart from it, or in a file that does not have the type."""
        outer = file.index.outer_definitions
        named = found or [each for each in outer if each.kind == "class" and each.name.endswith(f".{symbol}")][:1]
        inside = f"{named[0].name if named else symbol}."
        return tuple(
            (each.first, each.last) for each in [*named, *(each for each in outer if each.name.startswith(inside))]
        )

    def declaration(self, file: "SourceFile", definition: o.Definition) -> Declaration:
        walker = self.parse(file.text)
        node = walker.node_of(definition)
        return Declaration() if node is None else self.declarations(walker, node, definition).read()

    def constant(self, text: str) -> Constant | None:
        from auditor.languages.shared.constants import constant_of

        return constant_of(text)

    def type_spelling(self, text: str) -> str:
        """`&mut T` keeps its space."""
        return re.sub(r"(?<!\w) | (?!\w)", "", " ".join(text.split()))

    def literal_lines(self, file: "SourceFile", value: str, exact: bool) -> Sequence[int]:
        from auditor.languages.trees import line_of, parse

        spelt = re.compile(rf"""r?#*(["'`]){re.escape(value)}\1#*""").fullmatch
        strings = parse(file.text, self.name).find_all(any=[{"kind": kind} for kind in self.string_kinds])
        return [line_of(node) for node in strings if spelt(node.text())]


@lru_cache(maxsize=8)
def _walked(language: WalkedSyntax, text: str) -> "Walker":
    return language.walker(language.as_parsed(text), language.name)


@lru_cache(maxsize=4096)
def _wanted(language: WalkedSyntax, value: str, folder: str) -> list[Wanted]:
    name = language.plain(value)
    if not _MODULE.fullmatch(name):
        return []
    stem, suffix = posixpath.splitext(name)
    is_file = suffix in language.source_suffixes
    if is_file or name.startswith("."):
        path = stem.removesuffix(".d") if is_file else name
        head, _, last = path.rpartition("/")
        is_file = is_file or last in (*language.folder_files, ".", "..", "")
        path = head if last in language.folder_files and head else path
        if name.startswith("."):
            paths = dict.fromkeys(map(posixpath.normpath, (path, posixpath.join(folder, path))))
            return [Wanted(tuple(each.split("/")) if each != "." else (), True, True, is_file) for each in paths]
        # `response.go` may also be a member.
        member = [Wanted(tuple(name.split(".")))] if _SYMBOL.fullmatch(name) else []
        return [*member, Wanted(tuple(path.split("/")), False, True, True)]
    *folders, last = name.rstrip("/").split("/")
    if not language.has_slashed_modules:
        return [Wanted((*folders, *last.split(".")), is_module=bool(folders))] if all(last.split(".")) else []
    pieces = last.split(".")
    splits = ((*folders, ".".join(pieces[:size]), *pieces[size:]) for size in range(len(pieces), 0, -1))
    return [Wanted(parts, is_module=bool(folders) and len(parts) == len(folders) + 1) for parts in splits if all(parts)]
