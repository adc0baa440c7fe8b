"""The path that every check on Python code takes: test the bytes, ask the outline, and fall back on LibCST."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Observation, Outcome, Unknowable
from auditor.languages.index import OutlineIndex
from auditor.languages.python.narrowing import narrowed
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.relations.query import ABSENT, WHOLE_FILE, FileCheck, Query, Span, symbol_spans, within

# The cases that careful people label differently, most telling first. Rule options move each to true or false.
AMBIGUITIES = {
    "annotation-only": "it appears only in type annotations",
    "re-export": "it is only imported to be exported again",
    "star-import": "a star import may or may not supply it",
    "rebound": "the module replaces the imported name, perhaps before this runs",
    "import-only": "it is imported and never referred to",
    "defined-only": "it is defined here and never referred to",
    "dynamic-import": "it is imported by a call, not by an import statement",
    "method-or-nested": "only a method, nested function or inner class has that name",
    "declared-only": "it is annotated and never assigned",
    "assigned-in-function": "only a function binds it, through `global`",
    "unknown-receiver": "a member of that name is reached on an object of unknown type",
    "decorator": "it is applied as a decorator",
    "callback": "it is passed or stored, and may be called elsewhere",
    "namesake": "something else of that name is referred to",
}
_ORDER = {reason: position for position, reason in enumerate(AMBIGUITIES)}
UNSETTLED = "unsettled-binding"
STANDARD_MODULES = sys.stdlib_module_names


class Sighting(NamedTuple):
    outcome: str
    reason: str
    # The line that shows it comes last, after the import that explains it.
    lines: tuple[int, ...]


@dataclass(slots=True)
class Search:
    file: SourceFile
    index: OutlineIndex
    # The value, split at its dots.
    name: list[str]
    symbol: str | None
    spans: tuple[Span, ...]
    # Only LibCST may be asked.
    exact: bool


Judge = Callable[[Search], Iterator[Sighting]]


def code_check(judge: Judge, symbol_must_exist: bool = True) -> FileCheck:
    def check(file: SourceFile, query: Query) -> Observation:
        name = split_name(file, query.value)
        if not file.is_python:
            return _other_language(file, name[-1])
        # A relative import reaches the file's own packages without naming them.
        if query.symbol is None and file.find_word(name[-1]) < 0 and name[-1] not in file.package:
            return ABSENT
        seen = _observe(file, file.exact_index if query.exact else file.index, name, query)
        if seen.reason in (UNSETTLED, "syntax-error"):
            whole = file.index.damage or query.symbol or name[-1] in file.package
            settled = file if whole else narrowed(file, name[-1])
            if settled.is_valid_python_3:
                return _observe(file, settled.exact_index, name, query)
        return seen

    def _observe(file: SourceFile, index: OutlineIndex, name: list[str], query: Query) -> Observation:
        try:
            spans = symbol_spans(file, index, query.symbol) if query.symbol and symbol_must_exist else WHOLE_FILE
        except Unknowable as problem:
            return problem.observation
        search = Search(file, index, name, query.symbol, spans, query.exact)
        return _weigh(search, judge(search), query)

    return check


def split_name(file: SourceFile, value: str) -> list[str]:
    if value.isidentifier():
        return [value]
    name = value.removesuffix("()").replace("::", ".")
    parts = absolute(file, name)[1:] if name.startswith(".") else name.split(".")
    if not parts or not all(map(str.isidentifier, parts)) or (len(parts) > 1 and parts[-1] == "py"):
        raise Unknowable("not-a-name", f"'{value}' is not a Python name; give the name that code would use for it")
    return parts


def absolute(file: SourceFile, name: str) -> list[str]:
    """A dotted name in parts. A relative one starts with "", since what lies above the repository is unknown."""
    if not name.startswith("."):
        return name.split(".")
    rest = name.lstrip(".")
    kept = len(file.package) - (len(name) - len(rest) - 1)
    return ["", *file.package[: max(kept, 0)], *(rest.split(".") if rest else ())]


def starts_with(file: SourceFile, parts: list[str], at: int) -> bool:
    """Whether a position is the start of an absolute name. A relative import's starts at the file's top package."""
    return at == 0 or (at == 1 and parts[0] == "" and bool(file.package) and parts[1] == file.package[0])


def position_in(parts: list[str], name: list[str]) -> int:
    """Where the name's parts first stand together, or -1."""
    size = len(name)
    return next((at for at, part in enumerate(parts) if part == name[0] and parts[at : at + size] == name), -1)


def is_own(file: SourceFile, parts: list[str]) -> bool:
    """Whether an imported name comes from the package that the file is in."""
    return parts[0] == "" or parts[0] in file.package


def poses_as_standard(name: list[str], target: list[str]) -> bool:
    """For a name that is an alias of the target, as `re` is after `import regex as re`."""
    return name[0] in STANDARD_MODULES and name[0] not in target


def local_spelling(file: SourceFile, name: list[str]) -> list[str]:
    """`pkg.mod.helper` is plain `helper` inside pkg/mod.py."""
    for size in range(min(len(file.module), len(name) - 1), 0, -1):
        if name[:size] == file.module[-size:]:
            return name[size:]
    return name


def _weigh(search: Search, sightings: Iterator[Sighting], query: Query) -> Observation:
    file, damage = search.file, search.index.damage
    best: dict[str, Sighting] = {}
    for sighting in sightings:
        outcome = (
            str(query.options.get(sighting.reason, AMBIGUOUS)) if sighting.outcome == AMBIGUOUS else sighting.outcome
        )
        if damage and any(within(line, damage) for line in sighting.lines):
            continue
        if outcome == TRUE:
            return _observation(file, TRUE, sighting)
        if outcome not in best or _ORDER.get(sighting.reason, 0) < _ORDER.get(best[outcome].reason, 0):
            best[outcome] = sighting
    word = search.name[-1]
    # Recovery from an error can misplace code far from it, so only a comment is sure to be nothing.
    if damage and (best or any(not file.lines[line - 1].lstrip().startswith("#") for line in file.word_lines(word))):
        detail = f"{file.path} has broken syntax at line {damage[0][0]}"
        return Observation(UNVERIFIABLE, "syntax-error", (file.witness(damage[0][0]),), detail)
    for outcome in (UNVERIFIABLE, AMBIGUOUS, FALSE):
        if outcome in best:
            return _observation(file, outcome, best[outcome])
    mention = next((line for line in file.word_lines(word) if within(line, search.spans)), None)
    if mention is None:
        return ABSENT
    return Observation(FALSE, "mention-only", (file.witness(mention),), "the word occurs, but not in that role")


def _observation(file: SourceFile, outcome: str, sighting: Sighting) -> Observation:
    witnesses = tuple(map(file.witness, dict.fromkeys(filter(None, sighting.lines))))
    return Observation(Outcome(outcome), sighting.reason, witnesses, AMBIGUITIES.get(sighting.reason, ""))


def _other_language(file: SourceFile, word: str) -> Observation:
    detail = f"{file.path} is not Python, the one language whose names are resolved; use `contains` or `matches`"
    line = next(file.word_lines(word), None) if is_code(file.path) else None
    if line is None:
        return Observation(UNVERIFIABLE, "no-analyser", (), detail)
    return Observation(UNVERIFIABLE, "other-language", (file.witness(line),), detail)
