"""What a check is asked, and what all checks share."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from auditor.core.errors import did_you_mean
from auditor.core.observations import FALSE, Observation, Unknowable
from auditor.languages.index import OutlineIndex
from auditor.languages.source import SourceFile

# Lines, first and last.
Span = tuple[int, int]

WHOLE_FILE = ((1, 1 << 60),)
ABSENT = Observation(FALSE, "absent")
# Reasons that mean a check is not about this kind of file. They count only when no file in the scope is.
NOT_APPLICABLE = frozenset({"no-analyser", "invalid-pattern", "symbol-not-found"})


class Query(NamedTuple):
    value: str
    # The definition that the subject is narrowed to.
    symbol: str | None = None
    # Settings of the check, and the outcome that a rule gives to each ambiguous reason.
    options: Mapping[str, object] = {}
    # Ask LibCST in place of the fast reader.
    exact: bool = False


FileCheck = Callable[[SourceFile, Query], Observation]


def symbol_spans(file: SourceFile, index: OutlineIndex, symbol: str) -> tuple[Span, ...]:
    named = list(index.definitions(symbol.rpartition(".")[2]))
    found = [each for each in named if each.name == symbol]
    if not found:
        inner = [each for each in named if each.name.endswith(f".{symbol}")]
        found = inner if len({each.name for each in inner}) == 1 else []
    if found:
        return tuple((each.first, each.last) for each in found)
    if index.damage and file.find_word(symbol.rpartition(".")[2]) >= 0:
        raise Unknowable("syntax-error", f"{file.path} has broken syntax, and '{symbol}' was not found in the rest")
    hint = did_you_mean(symbol, [each.name for each in named or index.outer_definitions[:200]])
    raise Unknowable("symbol-not-found", f"{file.path} does not define '{symbol}'{hint}")


def spans_of(file: SourceFile, query: Query) -> tuple[Span, ...]:
    if query.symbol is None:
        return WHOLE_FILE
    if not file.is_python:
        raise Unknowable("no-analyser", f"{file.path} is not Python, so '::{query.symbol}' cannot be located in it")
    return symbol_spans(file, file.exact_index if query.exact else file.index, query.symbol)


def within(line: int, spans: tuple[Span, ...]) -> bool:
    return spans is WHOLE_FILE or any(first <= line <= last for first, last in spans)
