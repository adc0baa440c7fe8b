"""Whether two sides that answered the same items really differ."""

from collections.abc import Sequence

ALPHA = 0.05


def mcnemar(only_first: int, only_second: int) -> float:
    """The exact two-sided p-value, from the number of items that only one side got right."""
    if only_first == only_second:
        return 1.0
    from scipy.special import bdtr

    return min(1.0, 2 * float(bdtr(min(only_first, only_second), only_first + only_second, 0.5)))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values adjusted for being tested together, in the order given."""
    adjusted, largest = [1.0] * len(p_values), 0.0
    for rank, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        largest = max(largest, min(1.0, (len(p_values) - rank) * p_values[index]))
        adjusted[index] = largest
    return adjusted
