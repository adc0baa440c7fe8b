"""What a check is asked, and what all checks share."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from auditor.core.errors import did_you_mean
from auditor.core.observations import FALSE, Observation, Reason, Unknowable, any_of
from auditor.languages.index import OutlineIndex
from auditor.languages.outline import INSTANCE, Definition
from auditor.languages.project import Project
from auditor.languages.registry import titles
from auditor.languages.search import WHOLE_FILE, Span
from auditor.languages.source import SourceFile
from auditor.relations.technologies import Additions
from auditor.subjects.patterns import Pattern

ABSENT = Observation(FALSE, Reason.ABSENT)
# Reasons that mean a check is not about this kind of file. They count only when no file in the scope is.
NOT_APPLICABLE = frozenset({Reason.NO_ANALYSER, Reason.INVALID_PATTERN, Reason.SYMBOL_NOT_FOUND})
# Not an escape such as `\b`, nor a variable such as `$NAME`.
_LITERAL_RUN = re.compile(r"\\[A-Za-z]|\$+\w*|([^\W\d]\w*(?:\\?\.[^\W\d]\w*)*)")


class Query(NamedTuple):
    value: str
    # The definition that the subject is narrowed to.
    symbol: str | None = None
    # Settings of the check, and the outcome that a rule gives to each ambiguous reason.
    options: Mapping[str, object] = {}
    # Ask the language's slower reader in place of the fast one.
    exact: bool = False
    # The tree that the file belongs to.
    project: Project | None = None
    # The subject has few files, so each is worth following into the modules that it imports.
    thorough: bool = True
    # What the user's rules add to the table of technologies.
    technologies: Additions = {}


FileCheck = Callable[[SourceFile, Query], Observation]


def symbol_definitions(index: OutlineIndex, symbol: str) -> list[Definition]:
    """By its qualified name, or by the end of exactly one."""
    named = list(index.definitions(symbol.rpartition(".")[2]))
    inner = [each for each in named if each.name.endswith(f".{symbol}")]
    inner = [each for each in inner if each.placement != INSTANCE] or inner
    return [each for each in named if each.name == symbol] or (inner if len({each.name for each in inner}) == 1 else [])


def symbol_spans(file: SourceFile, index: OutlineIndex, symbol: str) -> tuple[Span, ...]:
    found = symbol_definitions(index, symbol)
    if spans := file.analyser.spans_of(file, symbol, found):
        return spans
    named = list(index.definitions(symbol.rpartition(".")[2]))
    if index.damage and file.find_word(symbol.rpartition(".")[2]) >= 0:
        raise Unknowable(
            Reason.SYNTAX_ERROR, f"{file.path} has broken syntax, and '{symbol}' was not found in the rest"
        )
    hint = did_you_mean(symbol, [each.name for each in named or index.outer_definitions[:200]])
    raise Unknowable(Reason.SYMBOL_NOT_FOUND, f"{file.path} does not define '{symbol}'{hint}")


def spans_of(file: SourceFile, query: Query) -> tuple[Span, ...]:
    if query.symbol is None:
        return WHOLE_FILE
    if not file.is_analysed:
        raise Unknowable(
            Reason.NO_ANALYSER, f"{file.path} is not {titles()}, so '::{query.symbol}' cannot be located in it"
        )
    return symbol_spans(file, file.exact_index if query.exact else file.index, query.symbol)


def combine(
    answers: Iterable[Observation], gaps: Sequence[Observation] = (), empty: Observation = ABSENT
) -> Observation:
    """One observation from those of several files. A README in a package does not make `uses` unverifiable."""
    passed_over: list[Observation] = []

    def applicable() -> Iterable[Observation]:
        for seen in answers:
            if seen.reason not in NOT_APPLICABLE:
                yield seen
            elif not passed_over or passed_over[0].reason == Reason.NO_ANALYSER != seen.reason:
                passed_over[:] = [seen]
        yield from gaps

    seen = any_of(applicable(), empty._replace(reason=""))
    return seen if seen.reason else next(iter(passed_over), empty)


def not_in_tree(patterns: Sequence[Pattern]) -> Observation:
    return Observation(FALSE, Reason.NOT_IN_TREE, (), f"{', '.join(each.path for each in patterns)} is not in the tree")


def longest_name(pattern: str) -> str:
    """What a regular expression or a code pattern is looked up by."""
    runs: list[str] = _LITERAL_RUN.findall(pattern)
    return max(runs, key=len, default="").replace("\\", "") or pattern
