"""What a shortcut could read in each row: a field's value, the row's place, or the claim's length and words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from auditor.core.rows import FACT_FIELDS, HIDDEN_FROM_CHECKS, Row
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold

ROW_ORDER = "(row order)"
# What a feature reads.
VALUE, WORDS, LENGTH, ORDER = "value", "words", "length", "order"

_WORD = re.compile(r"\w+")
_DIGITS = re.compile(r"\d+")
_NUMBER = re.compile(r"-?\d{1,15}(\.\d+)?")
_MOST_WORDS = 40


class Feature(NamedTuple):
    field: str
    signal: str
    # For each row, the tokens that it shows.
    tokens: Sequence[Sequence[str]]


def features(rows: Sequence[Row], exempt: Collection[str]) -> Iterator[Feature]:
    extra = dict.fromkeys(name for names in dict.fromkeys(tuple(row.claim.extra) for row in rows) for name in names)
    skipped = {*map(fold, exempt), *HIDDEN_FROM_CHECKS}
    for field in (*FACT_FIELDS, *extra):
        if fold(field) not in skipped:
            texts = [cell_text(row.field(field)) for row in rows]
            if len(set(texts)) > 1:
                yield from _of_field(field, texts)
    if ROW_ORDER not in exempt:
        places = [row.position + 1 for row in rows]
        yield from (Feature(ROW_ORDER, ORDER, _bins(places, count, "rows")) for count in (2, 5, 10))
        for period in (2, 3, 4):
            yield Feature(ROW_ORDER, ORDER, [[f"rows {period}n+{place % period}"] for place in places])


def _of_field(field: str, texts: Sequence[str | None]) -> Iterator[Feature]:
    if field == "claim":
        lengths = [len(text or "") for text in texts]
        yield from (Feature(field, LENGTH, _bins(lengths, count, "length")) for count in (2, 5))
    elif field == "id":
        # Ids are unique, but their shape is not: T1 and F1, or 12-true and 12-false.
        yield Feature(field, VALUE, [[_DIGITS.sub("#", text or "")] for text in texts])
    else:
        yield Feature(field, VALUE, [[text or "(empty)"] for text in texts])
        if None in texts:  # Merely having a note can be a leak, even when no two notes are alike.
            yield Feature(field, VALUE, [["(filled)" if text else "(empty)"] for text in texts])
    if all(text and _NUMBER.fullmatch(text) for text in texts):
        numbers = [float(text or 0) for text in texts]
        yield from (Feature(field, VALUE, _bins(numbers, count, field)) for count in (2, 5))
    elif field == "claim" or any(text and " " in text for text in texts):
        words = [list(dict.fromkeys(_WORD.findall((text or "").casefold())))[:_MOST_WORDS] for text in texts]
        yield Feature(field, WORDS, words)


def _bins(numbers: Sequence[float], count: int, name: str) -> list[list[str]]:
    """Runs of about equal size. Equal numbers stay together."""
    ordered = sorted(numbers)
    bin_of: dict[float, int] = {}
    for position, number in enumerate(ordered):
        bin_of.setdefault(number, round(position * count / len(ordered) - 0.49))
    spans: dict[int, list[float]] = defaultdict(list)
    for number, place in bin_of.items():
        spans[place].append(number)
    labels = {place: [f"{name} {span[0]:.10g} to {span[-1]:.10g}"] for place, span in spans.items()}
    return [labels[bin_of[number]] for number in numbers]
