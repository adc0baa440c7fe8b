"""What a shortcut could read in each row: a field's value, the row's place, or the claim's length and words."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from auditor.core.facts import FACT_FIELDS, HIDDEN_FROM_CHECKS, Fact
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


def features(rows: Sequence[Fact], groups: Sequence[int], exempt: Collection[str]) -> Iterator[Feature]:
    extra = dict.fromkeys(name for names in dict.fromkeys(tuple(row.claim.extra) for row in rows) for name in names)
    skipped = {*map(fold, exempt), *HIDDEN_FROM_CHECKS}
    for field in (*FACT_FIELDS, *extra):
        if fold(field) not in skipped:
            texts = [cell_text(row.field(field)) for row in rows]
            if len(set(texts)) > 1:
                yield from _of_field(field, texts, groups)
    if ROW_ORDER not in exempt:
        places = [row.row + 1 for row in rows]
        yield from (Feature(ROW_ORDER, ORDER, _bins(places, count, "rows")) for count in (2, 5, 10))
        for period in (2, 3, 4):
            yield Feature(ROW_ORDER, ORDER, [[f"rows {period}n+{place % period}"] for place in places])


def _of_field(field: str, texts: Sequence[str | None], groups: Sequence[int]) -> Iterator[Feature]:
    if field == "claim":
        lengths = [len(text or "") for text in texts]
        yield from (Feature(field, LENGTH, _bins(lengths, count, "length")) for count in (2, 5))
    elif field == "id":
        # Ids are unique, but their shape is not: T1 and F1, or 12-true and 12-false.
        yield Feature(field, VALUE, _values([_DIGITS.sub("#", text or "") for text in texts], groups))
    else:
        yield Feature(field, VALUE, _values(texts, groups))
    if all(text and _NUMBER.fullmatch(text) for text in texts):
        numbers = [float(text or 0) for text in texts]
        yield from (Feature(field, VALUE, _bins(numbers, count, field)) for count in (2, 5))
    elif field == "claim" or any(text and " " in text for text in texts):
        words = [list(dict.fromkeys(_WORD.findall((text or "").casefold())))[:_MOST_WORDS] for text in texts]
        yield Feature(field, WORDS, words)


def _values(texts: Sequence[str | None], groups: Sequence[int]) -> list[list[str]]:
    """Where some rows leave the field empty, unique values count as one: merely having a note can be a leak."""
    holders = defaultdict(set)
    for text, group in zip(texts, groups, strict=True):
        holders[text].add(group)
    fewest = 2 if None in holders else 1
    return [["(empty)" if text is None else text if len(holders[text]) >= fewest else "(filled)"] for text in texts]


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
