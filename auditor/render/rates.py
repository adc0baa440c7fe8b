"""A rate as text."""

from auditor.results.rates import Rate
from auditor.results.rescore import Balanced


def fraction(rate: Rate) -> str:
    return str(rate)


def share_text(rate: Rate) -> str:
    """Such as `43/48 90%`."""
    return f"{rate} {_percent(rate.k / rate.n)}%" if rate.n else "n/a"


def rate_text(rate: Rate) -> str:
    """Such as `43/48 90% [78-95]`."""
    if not rate.interval:
        return "n/a"
    low, high = rate.interval
    return f"{share_text(rate)} [{_percent(low)}-{_percent(high)}]"


def balanced_text(score: Balanced | None) -> str:
    return f"{_percent(score.rate)}% [{_percent(score.low)}-{_percent(score.high)}]" if score else "n/a"


def _percent(share: float) -> int:
    """Only all or none rounds to 100 or 0."""
    return round(100 * share) if share in (0, 1) else min(99, max(1, round(100 * share)))
