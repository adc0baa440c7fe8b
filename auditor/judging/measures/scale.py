"""Ratings as numbers, and as the few classes that a table can show."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.datasets.cells import cell_list
from auditor.judging.labels import label_key, label_number
from auditor.results.agreement import Scale

_MOST_STEPS = 20
_BANDS = 5
_FEWEST_FOR_DOUBT = 4


def scale_named(name: str | None) -> Scale:
    try:
        return Scale(name or Scale.NOMINAL)
    except ValueError:
        raise AuditError(f"no scale '{name}'{did_you_mean(name or '', Scale)}; use {', '.join(Scale)}") from None


def scale_hint(column: str, labels: Collection[str]) -> list[str]:
    """Two numbers are as likely to be yes and no."""
    if all(map(cell_list, labels)):
        return [
            f"'{column}' holds lists, each read as one class; for several people's labels, use `audit judge raters`"
        ]
    if len(labels) < 3 or None in map(label_number, labels):
        return []
    return [
        f"'{column}' holds numbers, read as {len(labels)} unordered classes, so a near miss counts as a whole one; "
        "for ratings, pass --scale ordinal or --scale interval"
    ]


@dataclass(frozen=True)
class RatingReader:
    """Numbers stand for themselves. Words count from 1, in the order of `--labels`."""

    words: Sequence[str] = ()
    lowest: float = -math.inf
    highest: float = math.inf

    @classmethod
    def of(cls, labels: Sequence[str]) -> Self:
        numbers = [number for label in labels if (number := label_number(label)) is not None]
        if len(numbers) < len(labels):
            return cls(labels, 1, len(labels))
        return cls((), min(numbers), max(numbers)) if numbers else cls()

    def __call__(self, label: str | None) -> float | None:
        """None for what is no rating on this scale."""
        if label is None:
            return None
        if self.words:
            keys = list(map(label_key, self.words))
            return keys.index(label_key(label)) + 1 if label_key(label) in keys else None
        number = label_number(label)
        return number if number is not None and self.lowest <= number <= self.highest else None

    def refusal(self, label: str, place: str) -> AuditError:
        if label.startswith("["):
            advice = "for a list of ratings, use `audit judge raters`, or a path to one of them such as COLUMN.0"
        elif self.words:
            advice = f"--labels has {abridge(self.words)}"
        elif label_number(label) is None:
            advice = "for words, give them from lowest to highest with --labels"
        else:
            advice = f"--labels runs from {self.lowest:g} to {self.highest:g}"
        return AuditError(f"{place}: '{label:.60}' is not a rating; {advice}")

    def doubts(self, column: str, ratings: Sequence[float]) -> list[str]:
        """With no stated ends, a totals row or a 99 for "no answer" would silently become a rating."""
        used = sorted(set(ratings))
        if math.isfinite(self.lowest) or len(used) < _FEWEST_FOR_DOUBT:
            return []
        below, above = max(pairwise(used), key=lambda step: step[1] - step[0])
        few, most = sorted(
            ([each for each in ratings if each <= below], [each for each in ratings if each >= above]), key=len
        )
        if len(few) > len(most) / 4 or not 0 < max(most) - min(most) < above - below:
            return []
        return [
            f"'{column}' holds {abridge(list(map(self.show, sorted(set(few)))), 5)}, far from its other ratings; "
            "remove a totals row or a placeholder, or state the scale with --labels LOWEST,HIGHEST"
        ]

    def ends(self, ratings: Collection[float]) -> tuple[float, float]:
        """The stated ends of the scale, or else those that were used."""
        return (self.lowest, self.highest) if math.isfinite(self.lowest) else (min(ratings), max(ratings))

    def show(self, rating: float) -> str:
        return self.words[round(rating) - 1] if self.words else f"{rating:g}"

    def classes(self, ratings: Iterable[float]) -> dict[float, str]:
        """Each rating's class, lowest first: itself, the nearest whole number, or one of five equal bands."""
        used = sorted(set(ratings))
        low, span = used[0], used[-1] - used[0]
        whole = all(rating % 1 == 0 for rating in used)
        if self.words or (whole and len(used) <= _MOST_STEPS) or (len(used) <= _BANDS and span < 2):
            return {rating: self.show(rating) for rating in used}
        if 2 <= span <= _MOST_STEPS:
            return {rating: str(math.floor(rating + 0.5)) for rating in used}
        edges = [f"{low + span * band / _BANDS:.6g}" for band in range(_BANDS + 1)]
        bands = {rating: min(_BANDS - 1, int((rating - low) / span * _BANDS)) for rating in used}
        return {rating: f"{edges[band]} to {edges[band + 1]}" for rating, band in bands.items()}
