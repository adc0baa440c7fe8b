"""What the shared checks need to know of a programming language.

A language is a package beside this file whose `__init__.py` has `LANGUAGES`, a tuple of `Language`. Subclass the
protocols to get their defaults. Every run imports that `__init__.py`, so it loads its readers on first use.
"""

from collections.abc import Collection, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

from auditor.core.observations import Reason, Unknowable
from auditor.languages.outline import Body, Import, Outline, Sketch
from auditor.languages.search import Matcher
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import Entry, Snapshot

if TYPE_CHECKING:
    from auditor.languages.project import Project
    from auditor.languages.source import SourceFile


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


class Location(NamedTuple):
    """Where an imported name leads."""

    # The files of a module. A Go or Java package has several.
    files: Sequence[Entry]
    # What the name goes on to take from the module.
    rest: Sequence[str] = ()


class Resolver(Protocol):
    """One language's imports in one tree. Each method raises Unknowable where the tree cannot be read."""

    def resolve(self, record: Import, importer: str) -> Sequence[Entry]:
        """The files of the repository that an import loads; none when it names something outside."""

    def locate(self, name: str, record: Import, importer: str) -> Location | None:
        """The module that holds a reference's name, which the import supplied."""
        files = self.resolve(record, importer)
        return (
            Location(files, [part for part in name.removeprefix(record.module).split(".") if part]) if files else None
        )

    def implicit_imports(self, file: "SourceFile") -> Iterable[tuple[Entry, int]]:
        """The files that it depends on with no import, such as those of its own package, each with a line."""
        return ()

    def places_of(self, name: str, importer: str) -> Iterable[Pattern]:
        """Where a module or package lies in the repository, by the name that a claim gives it."""
        return ()

    def names_of(self, record: Import, files: Sequence[Entry]) -> Iterable[str]:
        """The names that a claim may call an import by, given what it resolved to."""
        return [record.module]


class Language(Protocol):
    # As ast-grep calls it.
    name: str
    # As people do.
    title: str
    # With their dots.
    suffixes: tuple[str, ...]
    # Raise it whenever a reader would give another outline for the same source.
    version: int = 1
    # Words that are never a name of the program's own.
    keywords: Collection[str] = ()
    comment_marks: tuple[str, ...] = ("//",)
    # Broken syntax on a line with one of these may hide an import.
    import_words: tuple[str, ...] = ("import",)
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

    def narrowed(self, file: "SourceFile", word: str) -> "SourceFile":
        """The file without what has no bearing on a name, to spare the slower reader. Lines keep their numbers."""
        return file

    def runs_script(self, first_line: bytes) -> bool:
        """Whether a `#!` line says that a file with no suffix is in this language."""
        return False

    def stated_encoding(self, data: bytes) -> str | None:
        return None

    def may_define(self, file: "SourceFile", word: str) -> bool:
        """False only where no parse could find a definition. History is full of versions that merely use a name."""
        return file.find_word(word) >= 0

    def literal_lines(self, file: "SourceFile", value: str, exact: bool) -> Sequence[int]:
        """The lines where the value is a whole string literal."""
        raise Unknowable(Reason.NO_ANALYSER, f"the string literals of {self.title} are not read; use `contains`")

    def guess_definitions(self, data: bytes) -> Iterable[str]:
        """Top-level names, by the bytes alone. Generators propose these; they have no say in a label."""
        return ()

    def guess_modules(self, data: bytes) -> Iterable[str]:
        """Likewise, the modules that a file imports, as a claim would name them."""
        return ()

    # Matching names

    @property
    def matcher(self) -> Matcher: ...

    def may_name(self, file: "SourceFile", name: list[str]) -> bool:
        """False where the bytes show that the file has nothing to do with the name."""
        return file.find_word(name[-1]) >= 0

    def split_name(self, file: "SourceFile", value: str) -> list[str] | None:
        """The parts of a claim's name, the last being a word of the source; None if code could not be spelt so."""
        parts = value.removesuffix("()").replace("::", ".").split(".")
        return parts if all(map(str.isidentifier, parts)) else None

    def module_name(self, value: str) -> str | None:
        """A module's name in a claim, as `Resolver.names_of` spells it; None if the value is a path, or no name."""
        is_name = all(map(str.isidentifier, value.split("."))) and not value.lower().endswith(self.suffixes)
        return value if is_name else None

    def full_name(self, file: "SourceFile", name: str) -> str:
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

    def resolver(self, project: "Project") -> Resolver: ...
