"""The question that the tense arms ask: is a removed fact accepted now, by a model that gets the past right?"""

from collections.abc import Collection, Iterable

from auditor.results.rates import Rate
from auditor.results.rescore import CellScores
from auditor.results.run import TenseContrast

_REMOVED = "removed"


def tense_contrasts(cells: Iterable[CellScores], arms: Collection[str]) -> list[TenseContrast]:
    return [_contrast(cell) for cell in cells if cell.arm in arms]


def _contrast(cell: CellScores) -> TenseContrast:
    nothing, now, past = Rate(0, 0), cell.tense.get("now"), cell.tense.get("past")
    removed = now and now.categories.get(_REMOVED)
    return TenseContrast(
        cell.model,
        cell.arm,
        cell.baseline,
        removed_accepted_now=removed.false_accept_rate if removed else nothing,
        accuracy_now=now.accuracy if now else nothing,
        accuracy_past=past.accuracy if past else nothing,
    )
