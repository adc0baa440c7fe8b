"""Whether two sides that answered the same items really differ."""

from collections.abc import Sequence
from math import erfc, exp, lcm, sqrt

import numpy as np
from numpy.typing import NDArray

ALPHA = 0.05
# Means of up to 16 repeats are whole multiples of this step.
_STEPS = lcm(*range(1, 17))
_HEAVIEST = 200
# A sum of signed weights lies within this many standard deviations, but for a chance of 1e-13.
_REACH = 8


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the number of items that only one side got right."""
    if only_first == only_second:
        return 1.0
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def sign_flip(gaps: NDArray[np.float64]) -> float:
    """The exact two-sided chance of so large a total, were each cluster's gap as likely to favour the other side.

    With gaps of one size this is McNemar's test. Sizes are rounded to whole weights, which leaves the test exact,
    since the rounding ignores their signs.
    """
    steps = np.rint(gaps[np.abs(gaps) * _STEPS > 0.5] * _STEPS).astype(np.int64)
    if not len(steps):
        return 1.0
    weights = np.abs(steps)
    if weights.min() == weights.max():
        return mcnemar(int((steps > 0).sum()), int((steps < 0).sum()))
    weights //= np.gcd.reduce(weights)
    if weights.max() > _HEAVIEST:
        weights = -(-weights * _HEAVIEST // weights.max())
    total, spread = abs(int(np.sign(steps) @ weights)), sqrt(weights @ weights)
    # The distribution of the total, from its characteristic function.
    size = 2 * int(_REACH * spread) + 1
    angles = 2 * np.pi * np.arange(size // 2 + 1) / size
    transform = np.ones_like(angles)
    for weight, count in zip(*np.unique(weights, return_counts=True), strict=True):
        transform *= np.cos(weight * angles) ** count
    tail = 2 * float(np.fft.irfft(transform, size)[total : size // 2 + 1].sum())
    # Below the transform's rounding error, Hoeffding's bound takes over.
    return min(1.0, max(tail, 1e-12), 2 * exp(-((total / spread) ** 2) / 2))


def unequal_repeats(
    first: NDArray[np.float64],
    second: NDArray[np.float64],
    trials: tuple[NDArray[np.intp], NDArray[np.intp]],
    gaps: NDArray[np.float64],
) -> float:
    """The p-value of the gap between two sides' mean marks, were each item's trials dealt out between them anew.

    A mean of nine trials often falls a little short of one trial, and seldom far exceeds it. So the signs of such gaps
    are not even when the sides are, and `sign_flip` alone would find a difference. `gaps` are those of the clusters.
    """
    one, other = trials
    pooled = (first * one + second * other) / (one + other)
    dealt = pooled * (1 - pooled) * (one + other) ** 2 / ((one + other - 1) * one * other)
    variance = max(float(np.where(one == other, (first - second) ** 2, dealt).sum()), float(gaps @ gaps))
    # Less half of what one trial can add, since the normal curve is smooth and the total is not.
    total = abs(float(gaps.sum())) - 0.5 / min(one.min(), other.min())
    return erfc(total / sqrt(2 * variance)) if total > 0 else 1.0


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for being tested together, in the order given."""
    adjusted, largest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = largest
    return adjusted
