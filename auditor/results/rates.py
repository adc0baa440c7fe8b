"""A proportion that keeps its counts and says how uncertain it is."""

from math import sqrt
from statistics import NormalDist

from msgspec import UNSET, UnsetType

from auditor.results.base import Part

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Rate(Part, gc=False):
    """Made as `Rate(k, n)`. `rate`, `low` and `high` follow from the counts, and are None when `n` is 0."""

    k: int
    n: int
    rate: float | None = None
    low: float | None = None
    high: float | None = None
    # The independent samples behind `n`, when that is fewer: repeats of one fact are one sample.
    independent: int | UnsetType = UNSET

    def __post_init__(self) -> None:
        if not 0 <= self.k <= self.n or self.samples < 0:
            raise ValueError(f"{self.k} of {self.n} is not a rate")
        if self.independent == self.n:
            self.independent = UNSET
        self.rate = self.k / self.n if self.n else None
        self.low, self.high = self.interval or (None, None)

    @property
    def samples(self) -> int:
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
        return f"{self.k}/{self.n}" if self.n else "n/a"
