"""Settles each citation: it is there, it has moved or gone, or history never held it."""

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from typing import NamedTuple, TypeVarTuple

from auditor.core.errors import abridge, counted
from auditor.core.observations import Reason, Unknowable, Witness
from auditor.grounding.citations import Citation, Lines
from auditor.grounding.departures import Departure, Departures
from auditor.grounding.removed_words import RemovedWords
from auditor.grounding.tree import Tree, definitions_in, is_test
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.languages.symbols import Defined
from auditor.results.code import ReferenceStatus as Status
from auditor.subjects.repository import Repository

_Given = TypeVarTuple("_Given")

_OWN_OBJECT = ("self", "this", "cls", "Self")
# A plain lower-case word in backquotes is as likely a command or a value as a symbol.
_DISTINCTIVE = re.compile(r"_|[A-Z]")
# Bases outside the repository that give a class no member of their own, and members that every class has.
_ADDS_NOTHING = re.compile(r"(?:builtins\.)?object|abc\.ABC|typing\.(?:Generic|Protocol)")
_IMPLICIT = re.compile(r"__\w+__$|(?:constructor|toString|equals|hashCode|clone|default)$")
_SAMPLE_FOLDER = re.compile(r"example|sample|fixtures/|testdata/")
_LINES_OF_SLACK = 2
_OWNERS_TRIED = 8


class Resolution(NamedTuple):
    status: Status
    path: str | None = None
    commit: str | None = None
    detail: str = ""
    # What to write in place of the path.
    new_text: str | None = None
    # The definition of a symbol that is cited with other lines than its own.
    misplaced: Witness | None = None
    # What kept it from being settled.
    problem: Unknowable | None = None


class Setting(NamedTuple):
    """Where the citations stand."""

    # For a document, its folder in the repository.
    folder: str | None = None
    # A gold field gives whole paths, and each is meant.
    is_gold: bool = False


_NEVER_HELD = Resolution(Status.UNKNOWN)


class Resolver:
    """For one revision."""

    def __init__(self, repository: Repository, tree: Tree, removed: RemovedWords) -> None:
        self._repository = repository
        self._tree = tree
        self._departures = Departures(repository, tree, removed)
        self._symbols: dict[tuple[str, bool], Resolution] = {}

    def resolve(self, citations: Sequence[Citation], setting: Setting) -> list[Resolution]:
        """The citations of one text, which give each other context."""
        places: dict[int, Resolution] = {}
        folders: dict[int, dict[str, None]] = {}
        # Whole paths come first, since a short one may count from a folder that its paragraph names.
        for citation in sorted((each for each in citations if each.path), key=lambda each: -each.path.count("/")):
            nearby = folders.setdefault(citation.block, {})
            place = places[id(citation)] = _or_unknown(self._path, citation, setting, nearby)
            if place.status is Status.FOUND and place.path and not setting.is_gold:
                nearby |= dict.fromkeys(_folders_above(place.path))
        cited = {place.path for place in places.values() if place.path}
        return [_or_unknown(self._settle, citation, places, cited) for citation in citations]

    def _settle(self, citation: Citation, places: dict[int, Resolution], cited: set[str]) -> Resolution:
        place = places.get(id(citation.beside or citation))
        file = self._tree.file(place.path) if place and place.path and place.status is Status.FOUND else None
        if citation.path:
            assert place is not None
            if not citation.symbol or file is None:
                return self._moved_with_file(citation, place) if citation.symbol else place
            resolution = self._symbol_in(file, citation.symbol.split("."), is_explicit=True)
        else:
            names = [name for name in citation.symbol.split(".") if name not in _OWN_OBJECT] or [citation.symbol]
            resolution = self._symbol_in(file, names, is_explicit=False) if file else _NEVER_HELD
            if resolution.status is Status.UNKNOWN:
                file, resolution = None, self._symbol(names, citation.is_call, cited)
        lines = citation.lines or (citation.beside and citation.beside.lines)
        if resolution.status is Status.FOUND and lines and (file or not citation.beside):
            return resolution._replace(misplaced=self._misplaced(citation.symbol.split("."), lines, file, cited))
        return resolution

    # Paths

    def _path(self, citation: Citation, setting: Setting, nearby: Iterable[str]) -> Resolution:
        written = posixpath.normpath(citation.path).lstrip("/")
        own = posixpath.normpath(posixpath.join(setting.folder or "", citation.path)).lstrip("/")
        is_relative_link = citation.is_link and setting.folder is not None
        exact = [path for path in dict.fromkeys([own] if is_relative_link else [own, written]) if path[:2] != ".."]
        if not exact:
            return _NEVER_HELD
        if "*" in written:
            matches = (path for path in self._tree.ends.paths if fnmatchcase(f"/{path}", f"*/{written}"))
            return Resolution(Status.FOUND) if any(matches) else _NEVER_HELD
        bases = () if is_relative_link else nearby
        for path in [*exact, *(f"{base}/{written}" for base in bases if written[:2] != "..")]:
            if path == "." or self._tree.snapshot.holds(path):
                return self._within_range(citation, [path.removeprefix(".") if path == "." else path], path in exact)
        longer = [] if is_relative_link else self._tree.ends.ending(written)
        # In an answer, the end of a path is shorthand, even if the file once lay at the top.
        is_whole = setting.is_gold or is_relative_link or (setting.folder is not None and "/" in written)
        if longer and not is_whole:
            return self._within_range(citation, longer, is_exact=False)
        try:
            departure = next(filter(None, map(self._departures.of_path, exact)), None)
        except Unknowable:
            if not longer:
                raise
            departure = None
        if departure is None and longer:
            return self._within_range(citation, longer, is_exact=False)
        is_shortened = departure is None
        if departure is None and not is_relative_link:
            departure = self._departure_of_end(written)
        if departure is None or not (is_whole or "/" in written or self._is_meant(citation, written)):
            return self._never_held()
        if not departure.new_path and self._departures.is_ignored(departure.old_path):
            return Resolution(Status.UNKNOWN, detail="git ignores it now, so it is made when the code runs")
        resolution = self._departed(departure, "it" if not is_shortened else departure.old_path)
        if departure.new_path and departure.is_certain:
            is_own = departure.old_path == own and (own != written or is_relative_link)
            return resolution._replace(
                new_text=_respelt(citation, departure.new_path, setting.folder if is_own else None)
            )
        namesakes = self._tree.ends.ending(posixpath.basename(written))
        if not departure.new_path and len(namesakes) == 1:
            return resolution._replace(detail=f"{resolution.detail}; {namesakes[0]} has its name")
        return resolution

    def _departure_of_end(self, end: str) -> Departure | None:
        """The one thing that a short path could have meant, under all the names that it had."""
        departures = list(
            filter(None, map(self._departures.of_path, self._departures.ends.ending(end)[:_OWNERS_TRIED]))
        )
        if len({each.new_path for each in departures}) != 1:
            return None
        return max(departures, key=lambda each: self._date(each.commit))

    def _is_meant(self, citation: Citation, name: str) -> bool:
        """Whether a name with no folder is a file of this repository, not one that its code reads or writes."""
        if not citation.is_marked and not citation.lines:
            return False
        wanted = name.encode(errors="replace")
        code = (entry for entry in self._tree.entries if is_code(entry.path))
        return not any(wanted in self._tree.snapshot.read(entry) for entry in code)

    def _within_range(self, citation: Citation, paths: Sequence[str], is_exact: bool) -> Resolution:
        found = Resolution(Status.FOUND, paths[0])
        if len(paths) > 1:
            found = Resolution(Status.FOUND, detail=f"it is the end of {abridge(paths, 3)}")
        if citation.lines is None:
            return found
        others = [] if is_exact and "/" in citation.path else self._tree.ends.ending(posixpath.normpath(citation.path))
        files = [file for path in dict.fromkeys([*paths, *others]) if (file := self._tree.file(path))]
        longest = max(files, key=_line_count, default=None)
        if longest is None or citation.lines[1] <= _line_count(longest):
            return found
        # An editor shows one more line after the last line end, and a range often takes it in.
        if citation.lines[0] < citation.lines[1] == len(longest.lines):
            return found
        # A short path that only a sample project ends in is an example of a path.
        if not is_exact and _SAMPLE_FOLDER.search(longest.path.removesuffix(citation.path)):
            return _NEVER_HELD
        return Resolution(
            Status.OUT_OF_RANGE, longest.path, detail=f"{longest.path} has {counted(_line_count(longest), 'line')}"
        )

    # Symbols

    def _moved_with_file(self, citation: Citation, place: Resolution) -> Resolution:
        """A symbol in a file that is not there, or that is one of several."""
        names = citation.symbol.split(".")
        if place.status is Status.FOUND:
            paths = self._tree.ends.ending(citation.path)
            files = filter(None, map(self._tree.file, paths))
            home = next((file.path for file in files if definitions_in(file, names)), None)
            return Resolution(Status.FOUND, home) if home else _NEVER_HELD
        file = self._tree.file(place.path) if place.status is Status.MOVED and place.path else None
        if file is None or definitions_in(file, names):
            return place
        inside = self._symbol_in(file, names, is_explicit=True)
        return inside if inside.status.is_stale else place

    def _symbol_in(self, file: SourceFile, names: Sequence[str], is_explicit: bool) -> Resolution:
        """A sentence ties a symbol to a file loosely: it may only be used there."""
        if definitions_in(file, names):
            return Resolution(Status.FOUND, file.path)
        has_word = file.find_word(names[-1]) >= 0
        owners = definitions_in(file, names[:-1]) if names[:-1] else []
        if owners:
            return self._member(owners, names)
        if not is_explicit and (has_word or len(names) > 1):
            return _NEVER_HELD
        if has_word and file.index.damage:
            raise Unknowable(Reason.SYNTAX_ERROR, f"{file.path} cannot be parsed at line {file.index.damage[0][0]}")
        departure = self._departures.of_symbol_in(file.path, names)
        if departure:
            is_plain = is_explicit and departure.new_path
            return self._departed(departure, "its definition")._replace(
                new_text=departure.new_path if is_plain else None
            )
        is_imported = any(names[0] in (each.alias, each.name) for each in file.index.imports)
        return Resolution(Status.FOUND, file.path) if is_imported else self._never_held()

    def _symbol(self, names: Sequence[str], is_call: bool, cited: set[str]) -> Resolution:
        if defined := next(self._tree.definitions(names, cited), None):
            return Resolution(Status.FOUND, defined.path)
        key = (".".join(names), is_call)
        if key not in self._symbols:
            self._symbols[key] = self._undefined(names, is_call)
        return self._symbols[key]

    def _undefined(self, names: Sequence[str], is_call: bool) -> Resolution:
        if len(names) > 1:
            if modules := self._tree.modules(names):
                return Resolution(Status.FOUND, modules[0] if len(modules) == 1 else None)
            classes = (each for each in self._tree.definitions(names[:-1]) if each.definition.kind == "class")
            if owners := list(islice(classes, _OWNERS_TRIED)):
                return self._member(owners, names)
            if (inside := self._in_module(names)).status is not Status.UNKNOWN:
                return inside
        # In `Gone.method` it is the class that tells; in `thing.method`, the thing may be anyone's.
        word = names[0]
        is_distinctive = word[0].isupper() if len(names) > 1 else is_call or _DISTINCTIVE.search(word)
        if not is_distinctive or self._tree.holders(word):
            return _NEVER_HELD
        if self._tree.gap:
            raise self._tree.gap
        departure = self._departures.of_word(word)
        if departure is None or (is_test(departure.old_path) and not word.lower().startswith("test")):
            return self._never_held()
        return self._departed(departure, f"its definition in {departure.old_path}")

    def _in_module(self, names: Sequence[str]) -> Resolution:
        """`package.name`, which the module may take from another."""
        modules = self._tree.modules(names[:-1])
        holders = {entry.path for entry in self._tree.holders(names[-1])}
        inside = [path for path in holders if path in modules or posixpath.dirname(path) in modules]
        if inside:
            defined = next(self._tree.definitions(names[-1:], inside), None)
            return Resolution(Status.FOUND, defined.path) if defined else _NEVER_HELD
        # One word before the dot is as likely a variable or another library.
        files = [file for path in modules if len(names) > 2 and (file := self._tree.file(path))]
        if len(files) == 1 and not any(each.name == "*" for each in files[0].index.imports):
            return self._symbol_in(files[0], names[-1:], is_explicit=False)
        return _NEVER_HELD

    def _member(self, owners: Sequence[Defined], names: Sequence[str]) -> Resolution:
        members = [self._tree.project.symbols.member(owner, names[-1]) for owner in owners]
        if home := next((each.path for member in members for each in member.found), None):
            return Resolution(Status.FOUND, home)
        if any(not _ADDS_NOTHING.fullmatch(base) for member in members for base in member.unread):
            return _NEVER_HELD
        if any(self._tree.project.file_at(owner.path).index.damage for owner in owners) or _IMPLICIT.match(names[-1]):
            return _NEVER_HELD
        for owner in owners:
            qualified = [*owner.definition.name.split("."), names[-1]]
            if departure := self._departures.of_symbol_in(owner.path, qualified):
                return self._departed(departure, f"its definition in {departure.old_path}")
        return self._never_held()

    def _misplaced(
        self, names: Sequence[str], lines: Lines, file: SourceFile | None, cited: set[str]
    ) -> Witness | None:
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
        is_meant = file or best.path in cited or (len(spans) == 1 and _DISTINCTIVE.search(word))
        return self._tree.project.file_at(best.path).witness(best.definition.line) if is_meant else None

    # Both

    def _never_held(self) -> Resolution:
        if gap := self._departures.gap():
            raise gap
        return _NEVER_HELD

    def _departed(self, departure: Departure, what: str) -> Resolution:
        when = "by a change that is not yet committed"
        if departure.commit:
            commit = self._repository.store.commit(departure.commit)
            when = f"in {commit.id[:7]} ({commit.date[:10]}, {commit.subject})"
        if departure.new_path:
            return Resolution(
                Status.MOVED, departure.new_path, departure.commit, f"{what} moved to {departure.new_path} {when}"
            )
        return Resolution(Status.GONE, None, departure.commit, f"{what} was removed {when}")

    def _date(self, commit: str | None) -> str:
        return self._repository.store.commit(commit).date if commit else "now"


def _or_unknown(settle: Callable[[*_Given], Resolution], *arguments: *_Given) -> Resolution:
    try:
        return settle(*arguments)
    except Unknowable as problem:
        return Resolution(Status.UNKNOWN, detail=problem.detail, problem=problem)


def _folders_above(path: str) -> list[str]:
    names = path.split("/")
    return ["/".join(names[:count]) for count in range(len(names), 0, -1)]


def _line_count(file: SourceFile) -> int:
    return len(file.lines) - (not file.lines[-1])


def _respelt(citation: Citation, path: str, folder: str | None) -> str:
    """A new path, written as the old one was."""
    written = citation.text[: citation.path_end - citation.start]
    if written.startswith("/"):
        path = f"/{path}"
    elif folder is not None:
        path = posixpath.relpath(f"/{path}", f"/{folder}")
    if written.startswith(("./", ".\\")) and not path.startswith("../"):
        path = f"./{path}"
    if written.endswith(("/", "\\")):
        path += "/"
    if citation.is_link:
        return path.replace(" ", "%20")
    separator = re.search(r"\\+", written)
    return path.replace("/", separator[0]) if separator else path
