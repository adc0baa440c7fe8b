"""What the shared checks need to know of a programming language, one file at a time.

A language is a package beside this file whose `__init__.py` has `LANGUAGES`, a tuple of `SearchableLanguage`: this
protocol, with what `project.py` and `search.py` add. Subclass the protocols to get their defaults. Every run imports
that `__init__.py`, so it loads its readers on first use.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import Protocol, TypeVar

from auditor.core.observations import Observation, Reason, Unknowable
from auditor.languages.declarations import Constant, Declaration, Kind
from auditor.languages.mentions import Mention, find_mentions
from auditor.languages.outline import Body, Definition, Outline, Sketch, Span
from auditor.subjects.snapshot import Snapshot


class FileText(Protocol):
    @property
    def text(self) -> str: ...

    def find_word(self, word: str) -> int: ...


# `SourceFile`, which is built on this module.
File = TypeVar("File", bound=FileText)


class Focus(Enum):
    """What a relation is about, and so what evidence for it centres on."""

    DEFINITIONS = auto()
    IMPORTS = auto()
    CALLS = auto()
    USES = auto()
    WORDS = auto()


class Parse(Protocol):
    """One parse of a file. A reader that leaves no body for later returns `WholeParse(outline)`."""

    @property
    def sketch(self) -> Sketch: ...

    def body(self, number: int) -> Body | None:
        """One of the sketch's bodies; None if it cannot be read."""


class WholeParse:
    def __init__(self, outline: Outline) -> None:
        self.sketch = Sketch(outline, (), (), {})

    def body(self, number: int) -> Body | None:
        return None


class Language(Protocol[File]):
    # As ast-grep calls it.
    name: str
    # As people do.
    title: str
    # With their dots.
    suffixes: tuple[str, ...]
    # Those of the files that only describe another, which generated facts are not about.
    stub_suffixes: tuple[str, ...] = ()
    # Raise it whenever a reader would give another outline for the same source.
    version: int = 1
    # Words that are never a name of the program's own.
    keywords: Collection[str] = ()
    # The first parts of the standard library's names.
    standard_modules: Collection[str] = ()
    comment_marks: tuple[str, ...] = ("//",)
    # What marks a comment or a string as one that a compiler or library acts on, and so a near miss.
    directives: Mapping[Focus, re.Pattern[str]] = {}
    # What may add a definition, or an import, that no line spells. A file that has it holds no closed list of those.
    # A named group marks what adds only to a class.
    computed_names: re.Pattern[str] = re.compile("")
    computed_imports: re.Pattern[str] = re.compile("")
    # Whether an import that no line refers to may still be at work, as a trait's methods or a driver's set-up are.
    has_implicit_uses: bool = True
    # Whether a decorator is code that may replace what it decorates, as against a mark on it.
    has_wrapping_decorators: bool = True
    # Broken syntax on a line with one of these may hide an import.
    import_words: tuple[str, ...] = ("import",)
    # The kinds of syntax node inside which nothing can be understood, such as a macro's body.
    opaque_kinds: Collection[str] = ()
    # The methods that making an object runs.
    constructors: tuple[str, ...] = ()
    # The classes that every class inherits from.
    universal_bases: Collection[str] = ()
    # The members that the language may give any type.
    universal_members: Collection[str] = ()
    # The ends of the names of bases that only mark a class, and give it no constructor or field.
    marker_bases: tuple[str, ...] = ()
    # Whether a parameter can have a default.
    has_defaults: bool = True
    # Whether a type can meet an interface without naming it.
    has_structural_types: bool = True
    # A line that has the compiler check that a `type` meets an `interface`.
    interface_assertion: re.Pattern[str] | None = None
    # The kinds that a class has by inheriting from one outside the repository.
    kind_bases: Mapping[Kind, str] = {}
    # The types whose names are in lower case.
    primitive_types: Collection[str] = ()
    # What encloses the arguments of a generic type. Other brackets make another type, as in `String[]`.
    generic_brackets: str = "<>"
    # The name of the slower reader behind `exact_outline`, if there is one.
    exact_reader: str | None = None
    # The version of the language that it is limited to.
    dialect: str | None = None

    # Reading a file

    def parse(self, text: str) -> Parse: ...

    def exact_outline(self, text: str) -> Outline:
        """The outline from another parser. Without one, the first reader's stands."""
        parsed = self.parse(text)
        parsed.sketch.read.update((number, parsed.body(number)) for number in range(len(parsed.sketch.bodies)))
        return parsed.sketch.completed()

    def as_parsed(self, text: str) -> str:
        """The text in the form that the parser knows and the language means. Lines keep their numbers."""
        return text

    def mentions(self, file: File, word: str) -> Iterable[Mention]:
        """Comments, and prose in strings, may be left out."""
        return find_mentions(file.text, self.name, word, self.opaque_kinds)

    def spans_of(self, file: File, symbol: str, found: Sequence[Definition]) -> tuple[Span, ...]:
        """The lines that a `file::symbol` subject covers, given the symbol's definitions, if any."""
        return tuple((each.first, each.last) for each in found)

    def declaration(self, file: File, definition: Definition) -> Declaration:
        return Declaration()

    def constant(self, text: str) -> Constant | None:
        """The value of a literal's source; None for anything else."""
        try:
            value = json.loads(text)
        except (ValueError, RecursionError):
            return None
        return Constant(value, isinstance(value, bool))

    def type_spelling(self, text: str) -> str:
        """A type's source, in a form that is the same for types that are the same."""
        return "".join(text.split())

    def outside_bases(self, name: str) -> Sequence[str] | None:
        """All the ancestors of a class that lies outside the repository, if they are known."""
        return None

    def outside_member(self, owner: str, name: str) -> bool | None:
        """Whether a class that lies outside the repository has a member, if that is known."""
        return None

    def may_generate(self, file: File, owner: Declaration, member: str) -> bool:
        """Whether what decorates or makes a class may give it a member that no line defines."""
        return member.startswith("_") and bool(owner.decorators or owner.parameters is not None)

    def outside_requirements(self, name: str) -> Collection[str]:
        """The members that make a class meet an interface which lies outside the repository, if they are known."""
        return ()

    def are_related(self, outside: str, other: str) -> bool:
        """Whether a value of a type that lies outside the repository may also be of another."""
        return False

    def confirmed_by(
        self, file: File, focus: Focus, name: list[str], spans: tuple[Span, ...], seen: Observation
    ) -> str | None:
        """The name of a quick second parser, if it bears out what the first reader found. It spares the slower one."""
        return None

    def narrowed(self, file: File, word: str) -> File:
        """The file without what has no bearing on a name, to spare the slower reader. Lines keep their numbers."""
        return file

    def runs_script(self, first_line: bytes) -> bool:
        """Whether a `#!` line says that a file with no suffix is in this language."""
        return False

    def stated_encoding(self, data: bytes) -> str | None:
        return None

    def may_extend(self, file: File, word: str) -> bool:
        """False where the bytes show that no class of the file has a base of that name."""
        return True

    def may_define(self, file: File, word: str) -> bool:
        """False only where no parse could find a definition. History is full of versions that merely use a name."""
        return file.find_word(word) >= 0

    def literal_lines(self, file: File, value: str, exact: bool) -> Sequence[int]:
        """The lines where the value is a whole string literal."""
        raise Unknowable(Reason.NO_ANALYSER, f"the string literals of {self.title} are not read; use `contains`")

    def guess_definitions(self, data: bytes) -> Iterable[str]:
        """Top-level names, by the bytes alone. Generators propose these; they have no say in a label."""
        return ()

    def guess_modules(self, data: bytes) -> Iterable[str]:
        """Likewise, the modules that a file imports, as a claim would name them."""
        return ()

    # Matching names

    def may_name(self, file: File, name: list[str]) -> bool:
        """False where the bytes show that the file has nothing to do with the name."""
        return file.find_word(name[-1]) >= 0

    def split_name(self, file: File, value: str) -> list[str] | None:
        """The parts of a claim's name, the last being a word of the source; None if code could not be spelt so."""
        parts = value.removesuffix("()").replace("::", ".").split(".")
        return parts if all(map(str.isidentifier, parts)) else None

    def package_key(self, name: str) -> str:
        """A package's name, in lower-case letters and digits, without what only its distribution's name has."""
        return name

    def module_name(self, value: str) -> str | None:
        """A module's name in a claim, as `Resolver.names_of` spells it; None if the value is a path, or no name."""
        is_name = all(map(str.isidentifier, value.split("."))) and not value.lower().endswith(self.suffixes)
        return value if is_name else None

    def full_name(self, file: File, name: str) -> str:
        """An outline's name for people: a relative one is spelt from the top of the repository."""
        return name

    def module_of(self, path: str, package: list[str]) -> list[str]:
        """The parts of a file's own name, given the folders above it."""
        return [*package, path.rpartition("/")[2].partition(".")[0]]

    # Finding modules

    def root_package(self, snapshot: Snapshot) -> str:
        """The name that code knows the top folder by, if it has one."""
        return ""

    def module_paths(self, name: str) -> Sequence[str]:
        """The paths that a subject may stand for, if it is spelt like a module's name."""
        return ()
