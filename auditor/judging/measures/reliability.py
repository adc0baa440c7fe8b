"""How far a panel agrees beyond chance. Each function takes the items to use, for the jackknife."""

import numpy as np

from auditor.judging.measures.intervals import Rows, Values
from auditor.judging.measures.panel import Panel
from auditor.judging.measures.ratings import midranks
from auditor.results.agreement import Scale

# Krippendorff's own guide: rely on data from the first, and draw only tentative conclusions from the second.
RELIABLE, TENTATIVE = 0.8, 0.667


class Reliability:
    def __init__(self, panel: Panel) -> None:
        self._panel = panel
        _, self._class = np.unique(panel.value, return_inverse=True)
        _, cell, counts = np.unique(
            panel.unit * (self._class.max() + 1) + self._class, return_inverse=True, return_counts=True
        )
        self._weight = 1 / panel.sizes[panel.unit]
        # For each rating, the share of its item's other ratings that differ from it.
        self._differing = 1 - (counts[cell] - 1) / (panel.sizes[panel.unit] - 1)

    def alpha(self, units: Rows) -> float | None:
        """Krippendorff's. The ordinal form is the interval one on the ratings' ranks."""
        panel, kept = self._panel, self._ratings_of(units)
        values, count = panel.value[kept], len(kept)
        if not count or not np.ptp(values):
            return None
        if panel.coding.scale is Scale.NOMINAL:
            expected = (count**2 - (np.bincount(self._class[kept]) ** 2).sum()) / (count * (count - 1))
            return float(1 - self._differing[kept].mean() / expected)
        values = midranks(values) if panel.coding.scale is Scale.ORDINAL else values
        unit = panel.unit[kept]
        sizes = panel.sizes[unit]
        within: Values = (values - np.bincount(unit, values)[unit] / sizes) ** 2 * sizes / (sizes - 1)
        return float(1 - within.mean() / values.var(ddof=1))

    def fleiss_kappa(self, units: Rows) -> float | None:
        """Each item counts once, however many ratings it has."""
        kept = self._ratings_of(units)
        if not len(kept) or not np.ptp(self._class[kept]):
            return None
        weight = self._weight[kept] / len(units)
        return float(
            1 - (self._differing[kept] * weight).sum() / (1 - (np.bincount(self._class[kept], weight) ** 2).sum())
        )

    def _ratings_of(self, units: Rows) -> Rows:
        return np.flatnonzero(np.isin(self._panel.unit, units))
