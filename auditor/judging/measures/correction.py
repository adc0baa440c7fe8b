"""The true rate from many grader labels and a few reference labels: prediction-powered inference.

The estimator is PPI++ (Angelopoulos, Duchi and Zrnic, 2023) for a proportion. The grader's rate on the unlabelled
rows is corrected by its error on the labelled ones, and is weighted by how much it helps, so a useless grader
leaves the reference sample's own estimate.
"""

from collections.abc import Mapping
from math import sqrt

from auditor.results.estimate import CorrectedRate
from auditor.results.rates import Rate, Z

_CELLS = ((False, False), (False, True), (True, False), (True, True))


def corrected_rate(labelled: Mapping[tuple[bool, bool], int], unlabelled: Rate) -> CorrectedRate:
    """`labelled` counts a random sample by (reference, grader); `unlabelled` is the grader's rate on the other rows."""
    observed = {cell: float(labelled.get(cell, 0)) for cell in _CELLS}
    # A small sample often shows no error at all, and the textbook interval then has no width to speak of.
    # About one imaginary row in each cell restores its coverage, as in the Agresti-Coull interval.
    padded = {cell: count + Z**2 / 4 for cell, count in observed.items()}
    size = sum(padded.values())
    truth, graded = _means(padded)
    covariance = padded[True, True] / size - truth * graded
    rest_size = unlabelled.n + Z**2
    rest = (unlabelled.k + Z**2 / 2) / rest_size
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
