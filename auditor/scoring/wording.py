"""Phrases that conclusions and changes share."""

from auditor.core.errors import counted
from auditor.results.rates import Rate
from auditor.results.rescore import Between, Unit
from auditor.scoring.cells import Cell
from auditor.scoring.comparisons import Comparison
from auditor.scoring.likeness import caveats


def setting(comparison: Comparison) -> str:
    first = comparison.first
    return f"For {first.model}" if comparison.between is Between.ARMS else f"On {first.arm}"


def named(comparison: Comparison, cell: Cell) -> str:
    return (
        f"the baseline {cell.model}"
        if cell.is_baseline and comparison.between is Between.MODELS
        else comparison.side(cell)
    )


def gap(comparison: Comparison, cell: Cell) -> str:
    """Such as `44/50 to 42/50; not significant, p = 0.77`, from the side of `cell`."""
    if not comparison.n:
        return f"no {cell.index.unit} in common"
    own, other = (Rate(comparison.right(side), comparison.n) for side in (cell, comparison.other(cell)))
    counts = f"{own} to {other}{in_clusters(comparison)}"
    return f"{counts}; {'significant' if comparison.significant else 'not significant'}, {p_values(comparison)}"


def in_clusters(comparison: Comparison) -> str:
    return f" in {counted(comparison.clusters, 'cluster')}" if comparison.clusters < comparison.n else ""


def unread_ones(unit: Unit) -> str:
    """A log of tasks holds marks, and no reply."""
    return "unevaluated tasks" if unit is Unit.TASK else "unread replies"


def unread_sentence(comparison: Comparison, labels: str = "") -> str:
    """Empty unless the leader or the significance rests on replies that could not be read."""
    hoped = comparison.if_unread_right
    if hoped is None or hoped.outcome == comparison.outcome:
        return ""
    standing = f"{named(hoped, hoped.leader)} would lead" if hoped.leader else "they would tie"
    unread = unread_ones(comparison.first.index.unit)
    return f" If the {unread} were right, {standing}{labels} ({gap(hoped, hoped.leader or hoped.first)})."


def p_values(comparison: Comparison) -> str:
    raw, adjusted = ("< 1e-10" if p < 1e-10 else f"= {p:.3g}" for p in (comparison.p, comparison.p_holm))
    return f"p {raw}" if raw == adjusted else f"p {raw}, Holm-adjusted p {adjusted}"


def caveat_sentence(comparison: Comparison) -> str:
    found = caveats(comparison)
    return f" Caution: {'; '.join(found)}." if found else ""
