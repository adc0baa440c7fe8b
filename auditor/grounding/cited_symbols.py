"""Settles a cited symbol, with a file or without."""

import posixpath
import re
from collections.abc import Sequence
from itertools import islice

from auditor.core.observations import Reason, Unknowable, Witness
from auditor.grounding.citations import Citation, Lines
from auditor.grounding.departures import Departures
from auditor.grounding.resolution import NEVER_HELD, Resolution, departed, never_held
from auditor.grounding.tree import Tree, definitions_in, is_test
from auditor.languages.source import SourceFile
from auditor.languages.symbols import Defined
from auditor.results.code import ReferenceStatus as Status

_COMPOUND = re.compile(r"_|[a-z][A-Z]|[A-Z]{2}[a-z]")
# Bases outside the repository that give a class no member of their own, and members that every class has.
_ADDS_NOTHING = re.compile(r"(?:builtins\.)?object|abc\.ABC|typing\.(?:Generic|Protocol)")
_IMPLICIT = re.compile(r"__\w+__$|(?:constructor|toString|equals|hashCode|clone|default)$")
_LONG_WORD = 12
_LINES_OF_SLACK = 2
_OWNERS_TRIED = 8


class CitedSymbols:
    def __init__(self, tree: Tree, departures: Departures) -> None:
        self._tree = tree
        self._departures = departures
        self._symbols: dict[tuple[str, bool], Resolution] = {}

    def with_unsettled_file(self, citation: Citation, place: Resolution) -> Resolution:
        """A symbol in a file that is not there, or that is one of several."""
        names = citation.symbol.split(".")
        if place.status is Status.FOUND:
            paths = self._tree.ends.ending(citation.path)
            files = filter(None, map(self._tree.file, paths))
            home = next((file.path for file in files if definitions_in(file, names)), None)
            return Resolution(Status.FOUND, home) if home else NEVER_HELD
        file = self._tree.file(place.path) if place.status is Status.MOVED and place.path else None
        if file is None or definitions_in(file, names):
            return place
        inside = self.in_file(file, names, is_explicit=True)
        return inside if inside.status.is_stale else place

    def in_file(self, file: SourceFile, names: Sequence[str], is_explicit: bool) -> Resolution:
        """A sentence ties a symbol to a file loosely: it may only be used there."""
        if definitions_in(file, names):
            return Resolution(Status.FOUND, file.path)
        has_word = file.find_word(names[-1]) >= 0
        owners = definitions_in(file, names[:-1]) if names[:-1] else []
        if owners:
            return self._member(owners, names)
        if not is_explicit and (has_word or len(names) > 1):
            return NEVER_HELD
        if has_word and file.index.damage:
            raise Unknowable(Reason.SYNTAX_ERROR, f"{file.path} cannot be parsed at line {file.index.damage[0][0]}")
        departure = self._departures.of_symbol_in(file.path, names)
        if departure:
            is_plain = is_explicit and departure.new_path
            return departed(departure, "its definition")._replace(new_text=departure.new_path if is_plain else None)
        is_imported = any(names[0] in (each.alias, each.name) for each in file.index.imports)
        return Resolution(Status.FOUND, file.path) if is_imported else never_held(self._departures)

    def anywhere(self, names: Sequence[str], citation: Citation, cited: set[str]) -> Resolution:
        if defined := next(self._tree.definitions(names, cited), None):
            return Resolution(Status.FOUND, defined.path)
        key = (".".join(names), _is_distinctive(names, citation))
        if key not in self._symbols:
            self._symbols[key] = self._undefined(names, key[1])
        return self._symbols[key]

    def _undefined(self, names: Sequence[str], is_distinctive: bool) -> Resolution:
        if len(names) > 1:
            if modules := self._tree.modules(names):
                return Resolution(Status.FOUND, modules[0] if len(modules) == 1 else None)
            classes = (each for each in self._tree.definitions(names[:-1]) if each.definition.kind == "class")
            if owners := list(islice(classes, _OWNERS_TRIED)):
                return self._member(owners, names)
            if (inside := self._in_module(names)).status is not Status.UNKNOWN:
                return inside
        word = names[0]
        if not is_distinctive or self._tree.holders(word):
            return NEVER_HELD
        if self._tree.gap:
            raise self._tree.gap
        departure = self._departures.of_word(word)
        if departure is None or (is_test(departure.old_path) and not word.lower().startswith("test")):
            return never_held(self._departures)
        return departed(departure, f"its definition in {departure.old_path}")

    def _in_module(self, names: Sequence[str]) -> Resolution:
        """`package.name`, which the module may take from another."""
        modules = self._tree.modules(names[:-1])
        holders = {entry.path for entry in self._tree.holders(names[-1])}
        if gone := self._departed_module(names):
            return gone
        inside = [path for path in holders if path in modules or posixpath.dirname(path) in modules]
        if inside:
            defined = next(self._tree.definitions(names[-1:], inside), None)
            return Resolution(Status.FOUND, defined.path) if defined else NEVER_HELD
        # One word before the dot is as likely a variable or another library.
        files = [file for path in modules if len(names) > 2 and (file := self._tree.file(path))]
        if len(files) == 1 and not any(each.name == "*" for each in files[0].index.imports):
            return self.in_file(files[0], names[-1:], is_explicit=False)
        return NEVER_HELD

    def _departed_module(self, names: Sequence[str]) -> Resolution | None:
        """`package.module`, where the package is still there and no longer mentions it."""
        for size in range(len(names) - 1, 0, -1):
            if packages := self._tree.project.symbols.modules(".".join(names[:size])):
                folder, suffix = posixpath.dirname(packages[0].path), posixpath.splitext(packages[0].path)[1]
                paths = [f"{folder}/{names[size]}{suffix}", f"{folder}/{names[size]}"]
                is_mentioned = any(self._tree.project.file(each).find_word(names[size]) >= 0 for each in packages)
                if (
                    is_mentioned
                    or posixpath.basename(folder) != names[size - 1]
                    or any(map(self._tree.snapshot.holds, paths))
                ):
                    return None
                departure = next(filter(None, map(self._departures.of_path, paths)), None)
                return departed(departure, departure.old_path) if departure else None
        return None

    def _member(self, owners: Sequence[Defined], names: Sequence[str]) -> Resolution:
        members = [self._tree.project.symbols.member(owner, names[-1]) for owner in owners]
        if home := next((each.path for member in members for each in member.found), None):
            return Resolution(Status.FOUND, home)
        if any(not _ADDS_NOTHING.fullmatch(base) for member in members for base in member.unread):
            return NEVER_HELD
        if any(self._tree.project.file_at(owner.path).index.damage for owner in owners) or _IMPLICIT.match(names[-1]):
            return NEVER_HELD
        for owner in owners:
            qualified = [*owner.definition.name.split("."), names[-1]]
            if departure := self._departures.of_symbol_in(owner.path, qualified):
                return departed(departure, f"its definition in {departure.old_path}")
        return never_held(self._departures)

    def misplaced(self, names: Sequence[str], lines: Lines, file: SourceFile | None, cited: set[str]) -> Witness | None:
        """None if the lines hold the symbol's definition, or a use of it, in any file that could be meant."""
        word = names[-1]
        files = [file] if file else [self._tree.project.file(entry) for entry in self._tree.holders(word)]
        first, last = lines[0] - _LINES_OF_SLACK, lines[1] + _LINES_OF_SLACK
        if any(first <= line <= last for each in files for line in each.word_lines(word)):
            return None
        defined = list(definitions_in(file, [word]) if file else self._tree.definitions([word], cited))
        # Lines beside a variable's name are more often about its value than about the name.
        spans = [each for each in defined if each.definition.kind != "variable"]
        if not spans or any(each.definition.first <= last and first <= each.definition.last for each in defined):
            return None
        exact = (each for each in spans if f".{each.definition.name}".endswith("." + ".".join(names)))
        best = next(exact, spans[0])
        is_meant = (
            file or best.path in cited or (len(spans) == 1 and (_COMPOUND.search(word) or len(word) >= _LONG_WORD))
        )
        return self._tree.project.file_at(best.path).witness(best.definition.line) if is_meant else None


def _is_distinctive(names: Sequence[str], citation: Citation) -> bool:
    """Whether the first name, once it is gone from the code, can be taken to mean what the code once had."""
    word = names[0]
    # In `Gone.method` it is the class that tells; in `thing.method`, the thing may be anyone's.
    if len(names) > 1 and not word[0].isupper():
        return False
    if _COMPOUND.search(word):
        return True
    # One word in backquotes is as likely a command, a value or a name in the text's own example.
    return (citation.is_call or word.istitle()) and not citation.is_in_example
