"""The JSON form of a rate, as text."""

from auditor.core.facts import Document


def fraction(rate: Document) -> str:
    return f"{rate['k']}/{rate['n']}" if rate["n"] else "n/a"


def rate_text(rate: Document) -> str:
    """Such as `43/48 90% [78-95]`."""
    if not rate["n"]:
        return "n/a"
    return f"{fraction(rate)} {_percent(rate['rate'])}% [{_percent(rate['low'])}-{_percent(rate['high'])}]"


def _percent(share: float) -> int:
    """Only all or none rounds to 100 or 0."""
    return round(100 * share) if share in (0, 1) else min(99, max(1, round(100 * share)))
