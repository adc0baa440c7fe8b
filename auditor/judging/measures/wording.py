"""Numbers as they appear in the plain-sentence conclusions."""


def percent(share: float | None) -> str:
    return "n/a" if share is None else f"{share:.1%}"


def points(difference: float) -> str:
    return f"{difference * 100:+.1f} points"
