"""Rates and counts as text, as cells and as plots."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from msgspec import UnsetType

from auditor.reporting.blocks import Cell, Interval, Plot, PlotRow
from auditor.results.rates import Rate

# Shapes differ as well as colours, for print and for colour-blind readers.
SOLID, HOLLOW, DIAMOND = "solid", "hollow", "diamond"
INTERVALS = "Lines are 95% intervals."
_DARKEST = 4

_Figure = float | UnsetType | None


class Estimate(Protocol):
    """A share with its interval: a `Rate`, or one that has no counts."""

    @property
    def rate(self) -> float | None: ...
    @property
    def low(self) -> float | None: ...
    @property
    def high(self) -> float | None: ...


class _Share(NamedTuple):
    rate: float
    low: float
    high: float


class Plotted(NamedTuple):
    """One row of a plot: an estimate, or None, in each series."""

    name: str
    estimates: Iterable[Estimate | None]
    group: str = ""
    references: Sequence[float | None] = ()


def share_text(rate: Rate) -> str:
    """Such as `43/48 90%`."""
    return f"{rate} {_percent(rate.k / rate.n)}%" if rate.n else "n/a"


def rate_text(rate: Rate) -> str:
    """Such as `43/48 90% [78-95]`."""
    return f"{rate} {percent_text(rate)}" if rate.n else "n/a"


def percent_text(share: Estimate | None) -> str:
    """Such as `90% [78-95]`."""
    if share is None or share.rate is None or share.low is None or share.high is None:
        return "n/a"
    return f"{_percent(share.rate)}% [{_percent(share.low)}-{_percent(share.high)}]"


def coefficient_text(value: _Figure, low: _Figure, high: _Figure) -> str:
    return f"{value:.4f}  [{low:.2f}, {high:.2f}]" if isinstance(value, float) else "undefined"


def share_of_span(value: float, low: float, high: float, span: float) -> Estimate:
    """A distance on a plot that runs from 0 to 100%."""
    return _Share(*(min(1.0, each / span) for each in (value, low, high)))


def matrix_cell(count: int, row_total: float, agrees: bool) -> Cell:
    """Shaded by its share of the row, so that a rare class shows as clearly as a common one."""
    if not count:
        return Cell(0, "muted")
    return Cell(count, "good" if agrees else "bad", math.ceil(_DARKEST * count / row_total))


def plot(
    title: str, symbols: Mapping[str, str], rows: Iterable[Plotted], reference: str = "", note: str = INTERVALS
) -> Plot | None:
    """`symbols` names the series. None when no row has anything to draw."""
    groups: dict[str, list[PlotRow]] = {}
    for row in rows:
        intervals = list(filter(None, map(_interval, symbols, row.estimates)))
        references = [_position(share) for share in row.references if share is not None]
        groups.setdefault(row.group, []).append(PlotRow(row.name, intervals, references))
    drawn = {each.series for own in groups.values() for row in own for each in row.intervals}
    series = {name: symbol for name, symbol in symbols.items() if name in drawn}
    return Plot(groups, series, title, reference, note) if drawn else None


def _interval(series: str, rate: Estimate | None) -> Interval | None:
    if rate is None or rate.rate is None or rate.low is None or rate.high is None:
        return None
    text = (
        rate_text(rate) if isinstance(rate, Rate) else f"{rate.rate:.1%} [{100 * rate.low:.1f}-{100 * rate.high:.1f}]"
    )
    return Interval(series, _position(rate.rate), _position(rate.low), _position(rate.high), text)


def _position(share: float) -> float:
    return round(100 * min(1.0, max(0.0, share)), 2)


def _percent(share: float) -> int:
    """Only all or none rounds to 100 or 0."""
    return round(100 * share) if share in (0, 1) else min(99, max(1, round(100 * share)))
