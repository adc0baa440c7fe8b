"""The plots of a rescoring, and what its arms and measures mean. Only a page shows them."""

from collections.abc import Callable, Iterable, Sequence

from auditor.experiments.meanings import ARM_MEANINGS
from auditor.reporting.blocks import Block, Blocks, Caption, Glossary
from auditor.reporting.builders.score_tables import (
    ACCURACY,
    FALSE_ACCEPTS,
    Measure,
    has_truths,
    in_rank_order,
    row_names,
    share_one_arm,
    small_note,
)
from auditor.reporting.figures import DIAMOND, HOLLOW, INTERVALS, SOLID, Plotted, plot
from auditor.results.rates import Rate
from auditor.results.rescore import CellScores, ConclusionType, RescoreOutput, Unit

_CAPTIONS = (ConclusionType.CONTROL, ConclusionType.BEST_ARM, ConclusionType.BEST_MODEL)
_MOST_CAPTIONS = 6
_MEANINGS = {
    "accuracy": "Right answers, of the {unit}s asked. The interval is where the rate may lie on more such {unit}s.",
    "balanced": "The mean of the accuracies on true and on false keys. Any constant answer gets 50%.",
    "constant": "What always giving the commonest answer would score. A useful model beats it.",
    "old labels": "The same answers, marked by the labels from before the correction.",
    "failed": "Calls that returned no reply. They are not scored.",
    "blocked": "Calls that a content filter refused. They are not scored.",
    "invalid": "Replies that were cut off, or in which no final answer can be read.",
    "strict": "Accuracy with invalid replies counted as wrong.",
    "recall": "True claims that the model accepted, of all true claims.",
    "false accepts": "False claims that the model accepted, of all false claims.",
    "missed true": "True claims that the model did not accept, of all true claims.",
    "precision": "Accepted claims that are true, of all accepted claims.",
    "unknown": 'Claims that the model answered with "unknown". Accuracy counts them as wrong.',
    "when decided": "Accuracy over the claims answered true or false.",
    "p": "How often two equally good sides would differ this much by chance.",
    "Holm p": "The same, allowing for the number of comparisons made.",
}


def plots(result: RescoreOutput) -> Blocks:
    cells, corrected = _in_ladder_order(result.cells), bool(result.relabelled)

    def rows(rates: Callable[[CellScores], list[Rate | None]], with_constant: bool = False) -> Iterable[Plotted]:
        for cell in cells:
            group, name = row_names(cell, cells)
            sides = [cell.before, cell] if corrected and cell.before else [cell]
            if own := rates(cell):
                yield Plotted(name, own, group, [side.constant.rate for side in sides if with_constant])

    has_constant = result.unit is not Unit.TASK
    series = {"old labels": HOLLOW, "corrected labels": SOLID} if corrected else {"accuracy": SOLID}
    constant = f"always giving the commoner answer{', by the same labels' * corrected}" * has_constant
    title = f"Accuracy by {'model' if share_one_arm(cells) else 'arm'}{', old labels against new' * corrected}"
    ladder = rows(lambda cell: _old_and_new(cell, ACCURACY)[not corrected :], has_constant)
    if accuracy := plot(title, series, ladder, constant, INTERVALS + small_note(result, cells)):
        captions = [Caption(each.message) for each in result.conclusions if each.type in _CAPTIONS]
        yield from (accuracy, *captions[:_MOST_CAPTIONS])
        yield glossary(result, ["accuracy", "constant"][: 1 + has_constant], arms=True)
    if corrected and has_truths(result):
        accepted = rows(lambda cell: _old_and_new(cell, FALSE_ACCEPTS))
        if shown := plot(
            "False accepts, old labels against new", series, accepted, "", f"{INTERVALS} Lower is better."
        ):
            yield from (shown, glossary(result, ["false accepts"]))
    series = {"right about now": SOLID, "right about the past": HOLLOW, "removed, yet accepted as true now": DIAMOND}
    yield plot("Now against past", series, rows(_by_tense))


def glossary(
    result: RescoreOutput, measures: Iterable[str], arms: bool = False, but: Sequence[str] = ()
) -> Block | None:
    # Another harness's arm may have the name of one of ours, and mean something else.
    ours = {log.path for log in result.logs if log.format == "auditor"}
    named = [cell.arm for cell in _in_ladder_order(result.cells) if arms and ours.issuperset(cell.logs)]
    items = {name: _MEANINGS[name].format(unit=result.unit) for name in measures if name in _MEANINGS.keys() - but}
    items = {**{arm: ARM_MEANINGS[arm] for arm in named if arm in ARM_MEANINGS}, **items}
    return Glossary(items) if items else None


def _in_ladder_order(cells: Sequence[CellScores]) -> list[CellScores]:
    """Models by rank, and their arms from the least evidence to the most. Other harnesses' arms keep their order."""
    models = list(dict.fromkeys(cell.model for cell in in_rank_order(cells)))
    rungs = {arm: rung for rung, arm in enumerate(ARM_MEANINGS)}
    return sorted(cells, key=lambda cell: (models.index(cell.model), rungs.get(cell.arm, len(rungs))))


def _old_and_new(cell: CellScores, measure: Measure) -> list[Rate | None]:
    return [measure.of(cell.before) if cell.before else None, measure.of(cell)]


def _by_tense(cell: CellScores) -> list[Rate | None]:
    if not {"now", "past"} <= cell.tense.keys():
        return []
    now, past = cell.tense["now"], cell.tense["past"]
    removed = now.categories.get("removed")
    return [now.accuracy, past.accuracy, removed.false_accept_rate if removed else None]
