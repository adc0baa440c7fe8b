"""Rates and counts, placed on a scale from 0 to 100."""

import math
from collections.abc import Iterable, Mapping
from typing import NamedTuple, Protocol

from auditor.render.html.blocks import Cell, Mark, Plot, PlotRow, Share, Shares, Tone
from auditor.render.rates import rate_text
from auditor.results.rates import Rate

# Shapes differ as well as colours, for print and for colour-blind readers.
SOLID, HOLLOW, DIAMOND = "solid", "hollow", "diamond"
_DARKEST = 4


class Estimate(Protocol):
    """A share with its interval: a `Rate`, or one that has no counts."""

    @property
    def rate(self) -> float | None: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


class Rates(NamedTuple):
    """One row of a plot: a rate, or None, for each series."""

    group: str
    name: str
    rates: Iterable[Estimate | None]
    reference: float | None = None
    # For the first series, when it has a reference of its own.
    first_reference: float | None = None


def interval_plot(series: Mapping[str, str], rows: Iterable[Rates], reference: str = "", note: str = "") -> Plot | None:
    """`series` gives each one's style. None when no row has anything to draw."""
    groups: dict[str, list[PlotRow]] = {}
    drawn = set()
    for row in rows:
        pairs = zip(series.items(), row.rates, strict=True)
        marks = [mark for (name, style), rate in pairs if rate and (mark := _mark(name, style, rate))]
        drawn |= {mark.series for mark in marks}
        lines = (None if share is None else _position(share) for share in (row.reference, row.first_reference))
        groups.setdefault(row.group, []).append(PlotRow(row.name, marks, *lines))
    # A lone series is named by the heading, unless there is a reference line to tell it from.
    named = len(series) > 1 or reference
    legend = {name: style for name, style in series.items() if named and name in drawn}
    return Plot(groups, legend, reference, note) if drawn else None


def shares(counts: Iterable[tuple[str, int, Tone]]) -> Shares:
    present = [part for part in counts if part[1]]
    total, start, parts = sum(size for _, size, _ in present), 0.0, []
    for name, size, tone in present:
        width = _position(size / total)
        parts.append(Share(name, size, tone, round(start, 2), width))
        start += width
    return Shares(parts)


def matrix_cell(count: int, row_total: float, agrees: bool) -> Cell:
    """Shaded by its share of the row, so that a rare class shows as clearly as a common one."""
    if not count:
        return Cell("·")
    return Cell(count, "good" if agrees else "bad", math.ceil(_DARKEST * count / row_total))


def _mark(series: str, style: str, rate: Estimate) -> Mark | None:
    if rate.rate is None or rate.low is None or rate.high is None:
        return None
    value, low, high = map(_position, (rate.rate, rate.low, rate.high))
    text = rate_text(rate) if isinstance(rate, Rate) else f"{value:.1f}% [{low:.1f}-{high:.1f}]"
    return Mark(series, style, value, low, high, text)


def _position(share: float) -> float:
    if not -1e-9 <= share <= 1 + 1e-9:
        raise ValueError(f"{share} is not a rate")
    return round(100 * share, 2)
