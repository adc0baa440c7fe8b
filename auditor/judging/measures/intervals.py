"""95% intervals for means and coefficients, over items that may each have several rows."""

from collections.abc import Callable, Sequence
from math import atanh, sqrt, tanh
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.results.rates import CONFIDENCE

Rows = NDArray[np.intp]
Values = NDArray[np.float64]

_MOST_BLOCKS = 50
_FEWEST_ITEMS = 5


class Figure(NamedTuple):
    value: float
    low: float
    high: float


def mean_with_interval(values: Values, items: Sequence[int], extremes: tuple[float, float]) -> Figure:
    """One imaginary item at each extreme keeps the interval open where every row has the same value."""
    _, item = np.unique(items, return_inverse=True)
    totals, sizes = np.bincount(item, values), np.bincount(item).astype(float)
    usual = sizes.mean()
    totals, sizes = np.append(totals, np.multiply(extremes, usual)), np.append(sizes, [usual, usual])
    centre, count = totals.sum() / sizes.sum(), len(sizes)
    error = sqrt(((totals - centre * sizes) ** 2).sum() * count / (count - 1)) / sizes.sum()
    value, spread = float(values.mean()), _quantile(count - 2) * error
    return Figure(value, float(min(value, centre) - spread), float(max(value, centre) + spread))


def coefficient_with_interval(statistic: Callable[[Rows], float | None], items: Sequence[int]) -> Figure | None:
    """A jackknife over blocks of items, on Fisher's scale, for a coefficient that is at most 1.

    `statistic` takes the rows to use, and gives None where it is undefined.
    """
    value = statistic(np.arange(len(items)))
    if value is None:
        return None
    distinct, item = np.unique(items, return_inverse=True)
    count = len(distinct)
    blocks = min(count, _MOST_BLOCKS)
    block = (np.random.default_rng(0).permutation(count) % blocks)[item]
    without = [statistic(np.flatnonzero(block != left_out)) for left_out in range(blocks)]
    defined = [each for each in without if each is not None]
    if count < _FEWEST_ITEMS or len(defined) < blocks:
        return Figure(value, min(value, -1.0), 1.0)
    # A sample of this size cannot tell a coefficient beyond `edge` from a perfect one.
    edge = 1 - 1 / count
    scaled = np.arctanh(np.clip(defined, -edge, edge))
    error = sqrt((blocks - 1) * scaled.var())
    if abs(value) >= edge or error < 1e-9:
        error = max(error, 1 / sqrt(count - 3))
    centre, spread = atanh(min(edge, max(-edge, value))), _quantile(blocks - 1) * error
    low = min(value, -1.0) if value <= -edge else tanh(centre - spread)
    return Figure(value, low, 1.0 if value >= edge else tanh(centre + spread))


def _quantile(degrees: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(max(1, degrees), (1 + CONFIDENCE) / 2))
