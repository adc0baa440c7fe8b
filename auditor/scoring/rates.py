"""A proportion that keeps its counts and says how uncertain it is."""

from math import sqrt
from statistics import NormalDist
from typing import NamedTuple

from auditor.core.facts import Document

CONFIDENCE = 0.95
Z = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Rate(NamedTuple):
    k: int
    n: int
    # The independent samples behind `n`, when that is fewer: repeats of one fact are one sample.
    independent: int | None = None

    @property
    def value(self) -> float | None:
        return self.k / self.n if self.n else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% Wilson interval. In closed form, because importing scipy.stats takes a second."""
        if not self.n:
            return None
        share, size = self.k / self.n, self.independent or self.n
        centre = share + Z**2 / (2 * size)
        spread = Z * sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
        scale = 1 + Z**2 / size
        return 0.0 if self.k == 0 else (centre - spread) / scale, 1.0 if self.k == self.n else (centre + spread) / scale

    def __str__(self) -> str:
        return f"{self.k}/{self.n}" if self.n else "n/a"

    def to_json(self) -> Document:
        """`rate`, `low` and `high` are null when there was nothing to count."""
        low, high = self.interval or (None, None)
        counts = {"k": self.k, "n": self.n, "rate": self.value, "low": low, "high": high}
        return counts if self.independent in (None, self.n) else {**counts, "independent": self.independent}
