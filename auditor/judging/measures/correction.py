"""The true rate from many grader labels and a few reference labels: prediction-powered inference.

The estimator is PPI++ (Angelopoulos, Duchi and Zrnic, 2023) for a proportion. The grader's rate on the unlabelled
rows is corrected by its error on the labelled ones, and is weighted by how much it helps, so a useless grader
leaves the reference sample's own estimate.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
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
    labelled = Counter(items)
    shared = sum(labelled[row.item] for row in rows if row.real is None) / (len(sample) * others.n or 1)
    return corrected_rate({cell: count / effect for cell, count in cells.items()}, others, shared)


def correct_strata(strata: Sequence[Sequence[Graded]], use_grader: bool = True) -> CorrectedRate | None:
    """Each stratum was sampled on its own, and counts by its size. One with no label could have any rate."""
    sampled = [rows for rows in strata if any(row.real is not None for row in rows)]
    if len(strata) == 1 or not sampled:
        return correct_rows(strata[0])
    # Each labelled row, and the rows that it stands for. A stratum is too small to have a grader's weight of its own.
    sample: list[tuple[Graded, float]] = []
    for rows in sampled:
        own = [row for row in rows if row.real is not None]
        sample += ((row, len(rows) / len(own)) for row in own)
    covered = rate_over((row.called, row.item) for rows in sampled for row in rows)
    shares: dict[tuple[bool, bool], float] = defaultdict(float)
    for row, stands_for in sample:
        shares[bool(row.real), row.called] += stands_for / covered.n

    def correct(size: float) -> CorrectedRate:
        cells = {cell: share * size for cell, share in shares.items()}
        return corrected_rate(cells, covered if use_grader else Rate(0, 0), 1 / covered.samples)

    weight = correct(len(sample)).weight
    found = correct(min(_effective_size(sample, each) for each in (0, weight)))
    total = sum(map(len, strata))
    share, called_elsewhere = covered.n / total, sum(row.called for rows in strata for row in rows) - covered.k
    return CorrectedRate(
        share * found.rate + called_elsewhere / total,
        share * found.low,
        _clip(share * found.high + 1 - share),
        found.weight,
    )


def _effective_size(sample: Sequence[tuple[Graded, float]], weight: float) -> float:
    """The simple random sample that would be as precise. It is never taken to be larger than Kish's."""
    total, items = sum(stands_for for _, stands_for in sample), [row.item for row, _ in sample]
    shares = [stands_for / total for _, stands_for in sample]
    values = [bool(row.real) - weight * row.called for row, _ in sample]
    centre = sum(share * value for share, value in zip(shares, values, strict=True))
    parts = [share * (value - centre) for share, value in zip(shares, values, strict=True)]
    variance = sum(part**2 / share for part, share in zip(parts, shares, strict=True))
    size = 1 / sum(share**2 for share in shares)
    if variance > 1e-12:
        size = min(size, variance / sum(part**2 for part in parts))
    return size / design_effect([part * len(parts) for part in parts], items)


def corrected_rate(labelled: Mapping[tuple[bool, bool], float], unlabelled: Rate, shared: float = 0.0) -> CorrectedRate:
    """`labelled` counts a random sample by (reference, grader); `unlabelled` is the grader's rate on the other rows.

    `shared` is the chance that a row of each is about the same item, which makes the two err together.
    """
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
    together = 2 * weight * max(0.0, covariance - weight * graded_variance) * shared
    spread = Z * sqrt(residual_variance / size + weight**2 * rest_variance / rest_size + together)
    centre = truth + weight * (rest - graded)
    sample_truth, sample_graded = _means(observed)
    rate = _clip(sample_truth + weight * ((unlabelled.rate or 0.0) - sample_graded))
    return CorrectedRate(rate, min(rate, _clip(centre - spread)), max(rate, _clip(centre + spread)), weight)


def _means(counts: Mapping[tuple[bool, bool], float]) -> tuple[float, float]:
    size = sum(counts.values())
    return (counts[True, True] + counts[True, False]) / size, (counts[True, True] + counts[False, True]) / size


def _clip(share: float) -> float:
    return min(1.0, max(0.0, share))
