"""Cohen's kappa, with an interval that stays honest on small and perfect samples."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from math import sqrt
from typing import NamedTuple

from auditor.judging.measures.repeats import design_effect
from auditor.results.rates import Z

# Counts by reference label and judge label.
Cells = Mapping[tuple[str, str], float]


class Kappa(NamedTuple):
    value: float
    low: float
    high: float


def kappa_over(rows: Sequence[tuple[str, str]], items: Sequence[int]) -> Kappa | None:
    """From each row's two labels and its item. Repeats narrow the interval only as far as they differ."""
    cells = Counter(rows)
    kappa = cohen_kappa(cells)
    if kappa is None or len(set(items)) == len(items):
        return kappa
    references, judged = (Counter(side) for side in zip(*rows, strict=True))
    # Each row's first-order share in kappa.
    influence = [
        (one == other) - (judged[one] + references[other]) / len(rows) * (1 - kappa.value) for one, other in rows
    ]
    effect = design_effect(influence, items)
    wider = cohen_kappa({cell: count / effect for cell, count in cells.items()}) or kappa
    return Kappa(kappa.value, wider.low, wider.high)


def cohen_kappa(cells: Cells) -> Kappa | None:
    """None when the reference has a single class: agreement beyond chance then has no meaning."""
    classes = sorted({reference for reference, _ in cells})
    if len(classes) < 2:
        return None
    # The large-sample variance is 0 for a perfect or a constant judge, however few the rows.
    # As in the Agresti-Coull interval, about four imaginary rows cure that: half agree, half do not.
    padded = dict(cells)
    for reference in classes:
        for judge in classes:
            share = 1 / len(classes) if reference == judge else 1 / (len(classes) * (len(classes) - 1))
            padded[reference, judge] = padded.get((reference, judge), 0) + share * Z**2 / 2
    # They also move the centre, so the interval spans the plain one as well.
    estimates = [_estimate(cells), _estimate(padded)]
    low = min(centre - Z * error for centre, error in estimates)
    high = max(centre + Z * error for centre, error in estimates)
    return Kappa(estimates[0][0], max(-1.0, low), min(1.0, high))


def _estimate(cells: Cells) -> tuple[float, float]:
    """Kappa, and the standard error of Fleiss, Cohen and Everitt (1969)."""
    total = sum(cells.values())
    rows: dict[str, float] = defaultdict(float)
    columns: dict[str, float] = defaultdict(float)
    for (reference, judge), count in cells.items():
        rows[reference] += count
        columns[judge] += count
    agreed = sum(count for (reference, judge), count in cells.items() if reference == judge)
    by_chance = sum(rows[label] * columns[label] for label in list(rows))
    kappa = (agreed * total - by_chance) / (total**2 - by_chance)
    chance = by_chance / total**2
    spread = sum(
        count / total * ((reference == judge) - (columns[reference] + rows[judge]) / total * (1 - kappa)) ** 2
        for (reference, judge), count in cells.items()
    )
    variance = (spread - (kappa - chance * (1 - kappa)) ** 2) / (total * (1 - chance) ** 2)
    return kappa, sqrt(max(0.0, variance))
