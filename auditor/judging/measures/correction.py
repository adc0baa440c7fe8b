"""The true rate from many grader labels and a few reference labels: prediction-powered inference.

The estimator is PPI++ (Angelopoulos, Duchi and Zrnic, 2023) for a proportion. The grader's rate on the unlabelled
rows is corrected by its error on the labelled ones, and is weighted by how much it helps, so a useless grader
leaves the reference sample's own estimate.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import hypot, sqrt
from statistics import fmean
from typing import NamedTuple

from auditor.judging.measures.repeats import design_effect, rate_over
from auditor.results.estimate import CorrectedRate
from auditor.results.rates import Rate, Z

_CELLS = ((False, False), (False, True), (True, False), (True, True))


class Graded(NamedTuple):
    """Whether a row is positive by the reference (None when unlabelled), and by the grader."""

    real: bool | None
    called: bool
    item: int


def correct_rows(rows: Sequence[Graded]) -> CorrectedRate | None:
    """The labelled rows are a random sample of `rows`. None when there are none."""
    sample = [row for row in rows if row.real is not None]
    if not sample:
        return None
    cells = Counter((bool(row.real), row.called) for row in sample)
    others = rate_over((row.called, row.item) for row in rows if row.real is None)
    items = [row.item for row in sample]
    weight = corrected_rate(cells, others).weight
    effect = max(design_effect([bool(row.real) - share * row.called for row in sample], items) for share in (0, weight))
    return corrected_rate({cell: count / effect for cell, count in cells.items()}, others)


def correct_strata(strata: Sequence[Sequence[Graded]], use_grader: bool = True) -> CorrectedRate | None:
    """Each stratum was sampled on its own, and counts by its size. One with no label could have any rate."""
    if len(strata) == 1 or all(row.real is None for rows in strata for row in rows):
        return correct_rows(strata[0])
    total = sum(map(len, strata))
    rate = weight = below = above = open_below = open_above = 0.0
    for rows in strata:
        share, own = len(rows) / total, correct_rows([row for row in rows if use_grader or row.real is not None])
        if own is None:
            called = sum(row.called for row in rows) / total
            rate, open_below, open_above = rate + called, open_below + called, open_above + share - called
        else:
            # Each side's distances add as variances do (Zou and Donner, 2008), which keeps a skewed interval skewed.
            rate, weight = rate + share * own.rate, weight + share * own.weight
            below, above = hypot(below, share * (own.rate - own.low)), hypot(above, share * (own.high - own.rate))
    # Strata that hold the same items err together.
    shared = sqrt(_sharing(strata))
    return CorrectedRate(
        _clip(rate), _clip(rate - shared * below - open_below), _clip(rate + shared * above + open_above), weight
    )


def _sharing(strata: Sequence[Sequence[Graded]]) -> float:
    """The design effect of an item's being labelled in several strata."""
    values: list[float] = []
    items: list[int] = []
    for rows in strata:
        sample = [row for row in rows if row.real is not None]
        centre = fmean(bool(row.real) for row in sample) if sample else 0.0
        totals: dict[int, float] = defaultdict(float)
        for row in sample:
            totals[row.item] += (bool(row.real) - centre) * len(rows) / len(sample)
        values += totals.values()
        items += totals
    return design_effect(values, items)


def corrected_rate(labelled: Mapping[tuple[bool, bool], float], unlabelled: Rate) -> CorrectedRate:
    """`labelled` counts a random sample by (reference, grader); `unlabelled` is the grader's rate on the other rows."""
    observed = {cell: float(labelled.get(cell, 0)) for cell in _CELLS}
    # A small sample often shows no error at all, and the textbook interval then has no width to speak of.
    # About one imaginary row in each cell restores its coverage, as in the Agresti-Coull interval.
    padded = {cell: count + Z**2 / 4 for cell, count in observed.items()}
    size = sum(padded.values())
    truth, graded = _means(padded)
    covariance = padded[True, True] / size - truth * graded
    rest_size = unlabelled.samples + Z**2
    rest = ((unlabelled.rate or 0.0) * unlabelled.samples + Z**2 / 2) / rest_size
    graded_variance, rest_variance = graded * (1 - graded), rest * (1 - rest)
    best = covariance / (graded_variance + rest_variance * size / rest_size)
    weight = _clip(best) if unlabelled.n else 0.0
    residual_variance = truth * (1 - truth) - 2 * weight * covariance + weight**2 * graded_variance
    spread = Z * sqrt(residual_variance / size + weight**2 * rest_variance / rest_size)
    centre = truth + weight * (rest - graded)
    sample_truth, sample_graded = _means(observed)
    rate = _clip(sample_truth + weight * ((unlabelled.rate or 0.0) - sample_graded))
    return CorrectedRate(rate, min(rate, _clip(centre - spread)), max(rate, _clip(centre + spread)), weight)


def _means(counts: Mapping[tuple[bool, bool], float]) -> tuple[float, float]:
    size = sum(counts.values())
    return (counts[True, True] + counts[True, False]) / size, (counts[True, True] + counts[False, True]) / size


def _clip(share: float) -> float:
    return min(1.0, max(0.0, share))
