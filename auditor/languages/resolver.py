"""Where one language's imports lead in one tree."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from auditor.languages.declarations import Written
from auditor.languages.index import OutlineIndex
from auditor.languages.outline import Import, dotted
from auditor.languages.source import SourceFile
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import Entry


class ImportTarget(NamedTuple):
    """Where an imported name leads."""

    # The files of a module. A Go or Java package has several.
    files: Sequence[Entry]
    # What the name goes on to take from the module.
    rest: Sequence[str] = ()


class Resolver(Protocol):
    """One language's imports in one tree. Each method raises Unknowable where the tree cannot be read."""

    def resolve(self, record: Import, importer: str) -> Sequence[Entry]:
        """The files of the repository that an import loads; none when it names something outside."""

    def locate(self, name: str, record: Import, importer: str) -> ImportTarget | None:
        """The module that holds a reference's name, which the import supplied."""
        files = self.resolve(record, importer)
        return (
            ImportTarget(files, [part for part in name.removeprefix(record.module).split(".") if part])
            if files
            else None
        )

    def bindings(
        self, index: OutlineIndex, file: SourceFile, name: Sequence[str], from_outside: bool
    ) -> Iterable[ImportTarget | str]:
        """Where a dotted name leads when the file does not define its first part: by an import, or a package's files.

        A string is a full name outside the repository. `from_outside` asks only for what the file passes on to others.
        """
        for record in index.imports:
            if record.module and name[0] == (record.alias or record.name):
                full = dotted(record.target, ".".join(name[1:]))
                yield self.locate(full, record, file.path) or full
            elif record.name == "*" and (files := self.resolve(record, file.path)):
                yield ImportTarget(files, name)

    def module(self, name: str) -> Sequence[Entry]:
        """The files of the module that a claim calls by a dotted name."""
        return ()

    def renaming(self, file: SourceFile, through_imports: bool) -> Mapping[str, Sequence[str]]:
        """By a guess from the text: the second names that are given near a file, each with the files that give it."""
        return {}

    def member_files(self, file: SourceFile, owner: str) -> Iterable[Entry]:
        """The other files that may define members of one of this file's types."""
        return ()

    def bases_apart(self, file: SourceFile, owner: str) -> Iterable[tuple[SourceFile, Written]]:
        """The bases that one of this file's types is given outside its definition, as by Rust's `impl A for B`."""
        return ()

    def may_implement(self, file: SourceFile, owner: str, name: Sequence[str]) -> bool:
        """Whether a type may have an interface with no line that says so, and no way to tell from the repository."""
        return False

    def implicit_imports(self, file: SourceFile) -> Iterable[Import]:
        """What it depends on with no import statement, such as a class of its own package, or a name given in full."""
        return ()

    def companions(self, path: str) -> Sequence[Entry]:
        """The other files that are compiled with this one."""
        return ()

    def places_of(self, name: str, importer: str) -> Iterable[Pattern]:
        """Where a module or package lies in the repository, by the name that a claim gives it."""
        return ()

    def names_of(self, record: Import, files: Sequence[Entry]) -> Iterable[str]:
        """The names that a claim may call an import by, given what it resolved to."""
        return [record.module]
