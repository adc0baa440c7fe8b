"""A proportion that keeps its counts and says how uncertain it is."""

from math import sqrt
from statistics import NormalDist

from msgspec import UNSET, UnsetType

from auditor.results.base import Part

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


def amount(total: float) -> int | float:
    """A sum of marks without its rounding error, so that equal sums tie and a whole one is an integer."""
    rounded = round(float(total), 9)
    return int(rounded) if rounded.is_integer() else rounded


def amount_text(total: float) -> str:
    return f"{total:.2f}".rstrip("0").rstrip(".")


class Rate(Part, gc=False):
    """Made as `Rate(k, n)`. `rate`, `low` and `high` follow from the counts, and are None when `n` is 0."""

    # A fraction where repeats are averaged, or marks give partial credit.
    k: int | float
    n: int | float
    rate: float | None = None
    low: float | None = None
    high: float | None = None
    # The independent samples behind `n`, when that is fewer: repeats of one item, or items on one passage.
    independent: int | float | UnsetType = UNSET

    def __post_init__(self) -> None:
        self.k, self.n = amount(self.k), amount(self.n)
        if not 0 <= self.k <= self.n or self.samples < 0:
            raise ValueError(f"{self.k} of {self.n} is not a rate")
        if self.independent == self.n:
            self.independent = UNSET
        self.rate = self.k / self.n if self.n else None
        self.low, self.high = self.interval or (None, None)

    @property
    def samples(self) -> float:
        return self.n if self.independent is UNSET else self.independent or self.n

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval. In closed form, because importing scipy.stats takes a second."""
        if not self.n:
            return None
        share, size = self.k / self.n, self.samples
        centre = share + Z**2 / (2 * size)
        spread = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
        scale = 1 + Z**2 / size
        return 0.0 if self.k == 0 else (centre - spread) / scale, 1.0 if self.k == self.n else (centre + spread) / scale

    def __str__(self) -> str:
        return f"{amount_text(self.k)}/{amount_text(self.n)}" if self.n else "n/a"
