"""Whether two sides that answered the same items really differ."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from math import comb, exp, lcm, lgamma, log, sqrt
from operator import mul
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

ALPHA = 0.05
# Means of up to 16 repeats are whole multiples of this step.
_STEPS = lcm(*range(1, 17))
# Weights are rounded more coarsely when there are many, which bounds the work.
_MANY, _FINE, _COARSE = 200, 840, 120
# A sum of signed weights lies within this many standard deviations, but for a chance of 1e-13.
_REACH = 8


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the number of items that only one side got right."""
    if only_first == only_second:
        return 1.0
    # Importing SciPy for this would take longer than scoring most logs does.
    fewer, trials = min(only_first, only_second), only_first + only_second
    if trials <= _MANY:
        return min(1.0, 2 * sum(comb(trials, k) for k in range(fewer + 1)) / (1 << trials))
    last = exp(lgamma(trials + 1) - lgamma(fewer + 1) - lgamma(trials - fewer + 1) - trials * log(2))
    terms = accumulate((k / (trials - k + 1) for k in range(fewer, 0, -1)), mul, initial=1.0)
    return min(1.0, 2 * last * sum(takewhile(lambda term: term > 1e-17, terms)))


def sign_flip(gaps: "ArrayLike") -> float:
    """The exact two-sided chance of so large a total, were each cluster's gap as likely to favour the other side.

    With gaps of one size this is McNemar's test. Sizes are rounded to whole weights, which leaves the test exact,
    since the rounding ignores their signs.
    """
    import numpy as np

    steps = np.rint(np.asarray(gaps, np.float64) * _STEPS).astype(np.int64)
    steps = steps[steps != 0]
    if not len(steps):
        return 1.0
    weights = np.abs(steps)
    if weights.min() == weights.max():
        return mcnemar(int((steps > 0).sum()), int((steps < 0).sum()))
    weights //= np.gcd.reduce(weights)
    if weights.max() > (heaviest := _FINE if len(steps) <= _MANY else _COARSE):
        weights = np.maximum(1, np.rint(weights * heaviest / weights.max())).astype(np.int64)
    total, spread = abs(int(np.sign(steps) @ weights)), sqrt(weights @ weights)
    # The distribution of the total, from its characteristic function, which is soon 0 at most angles.
    size = 1 << int(2 * _REACH * spread).bit_length()
    transform, live = np.ones(size // 2 + 1), np.arange(size // 2 + 1)
    for weight, count in zip(*np.unique(weights, return_counts=True), strict=True):
        transform[live] *= np.cos(2 * np.pi * weight * live / size) ** count
        live = live[np.abs(transform[live]) > 1e-20]
    tail = 2 * float(np.fft.irfft(transform, size)[total : size // 2].sum())
    # Below the transform's rounding error, Hoeffding's bound takes over.
    return min(1.0, max(tail, 1e-12), 2 * exp(-((total / spread) ** 2) / 2))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for being tested together, in the order given."""
    adjusted, largest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = largest
    return adjusted
