"""Rows about one item are not independent. These say how much they are worth."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean

from auditor.results.rates import Rate

# An estimate of how alike repeats are is weighed against this many imaginary items whose repeats are identical.
_IMAGINARY_ITEMS = 4


def design_effect(values: Sequence[float], items: Sequence[int]) -> float:
    """How many rows are worth one independent row, for the mean of `values`. It is 1 when no item repeats."""
    sizes = Counter(items)
    if len(sizes) == len(items):
        return 1.0
    if_identical = sum(size**2 for size in sizes.values()) / len(items)
    centre = fmean(values)
    deviations = [value - centre for value in values]
    squares = by_item((deviation**2 for deviation in deviations), items)
    if sum(squares) < 1e-12:
        return if_identical
    seen = sum(total**2 for total in by_item(deviations, items)) / sum(squares)
    # Where a few items hold all the variation, only they show how alike repeats are.
    informative = sum(squares) ** 2 / sum(square**2 for square in squares)
    trust = informative / (informative + _IMAGINARY_ITEMS)
    return trust * max(1.0, seen) + (1 - trust) * if_identical


def by_item(values: Iterable[float], items: Iterable[int]) -> list[float]:
    """Each item's total."""
    totals: dict[int, float] = defaultdict(float)
    for value, item in zip(values, items, strict=True):
        totals[item] += value
    return list(totals.values())


def rate_over(outcomes: Iterable[tuple[bool, int]]) -> Rate:
    """From each row's outcome and item."""
    rows = list(outcomes)
    values = [outcome for outcome, _ in rows]
    effect = design_effect(values, [item for _, item in rows])
    return Rate(sum(values), len(rows), independent=max(min(1, len(rows)), round(len(rows) / effect)))
