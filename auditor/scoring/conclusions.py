"""What the scores support, in plain sentences."""

from collections.abc import Iterator

from auditor.core.errors import abridge, counted
from auditor.results.rescore import BestArm, Between, CellScores, Conclusion, ConclusionType
from auditor.scoring.cells import BASELINE_PREFIX, Cell
from auditor.scoring.comparisons import Comparison, contenders
from auditor.scoring.scores import SMALL_CELL
from auditor.scoring.wording import caveat_sentence, gap, named, setting

_REMOVED = "removed"


def best_arms(comparisons: list[Comparison]) -> list[BestArm]:
    found = []
    for model, cells in contenders(comparisons).items():
        arms = [cell.arm for cell in cells]
        best = arms[0] if len(arms) == 1 else None
        if best:
            message = f"For {model}, the best arm is {best}: it beats each of the others significantly."
            own = (
                pair for pair in comparisons if pair.between is Between.ARMS and cells[0] in (pair.first, pair.second)
            )
            message += next(filter(None, map(caveat_sentence, own)), "")
        else:
            message = f"For {model}, the data cannot separate the arms {abridge(arms)}."
        found.append(BestArm(model, best, arms, message))
    return found


def conclusions(cells: list[CellScores], comparisons: list[Comparison], best: list[BestArm]) -> list[Conclusion]:
    sentences = {
        ConclusionType.BEST_ARM: [entry.message for entry in best if not entry.model.startswith(BASELINE_PREFIX)],
        ConclusionType.DIFFERENCE: _between_models(comparisons),
        ConclusionType.TENSE: _tenses(cells),
        ConclusionType.CONSTANT: _no_better_than_constant(cells),
        ConclusionType.UNSCORED: _unscored(cells),
        ConclusionType.SMALL: _small(cells),
    }
    return [Conclusion(kind, message) for kind, messages in sentences.items() for message in messages]


def _between_models(comparisons: list[Comparison]) -> Iterator[str]:
    tested = [pair for pair in comparisons if pair.between is Between.MODELS and pair.n]
    for pair in tested:
        if pair.significant and pair.leader:
            yield _beats(pair, pair.leader)
    if unclear := sum(not pair.significant for pair in tested):
        yield f"In {unclear} of {counted(len(tested), 'comparison')} between models, the data cannot separate the two."


def _beats(pair: Comparison, leader: Cell) -> str:
    names = f"{named(pair, leader)} beats {named(pair, pair.other(leader))}"
    return f"{setting(pair)}, {names} ({gap(pair, leader)}).{caveat_sentence(pair)}"


def _tenses(cells: list[CellScores]) -> Iterator[str]:
    for cell in cells:
        now, past = (cell.tense.get(tense) for tense in ("now", "past"))
        removed = now.categories.get(_REMOVED) if now else None
        if removed and past and removed.false_accept_rate.n and past.accuracy.n:
            yield (
                f"{cell.name} accepts {removed.false_accept_rate} removed facts as true now, "
                f"and is right on {past.accuracy} claims about the past."
            )


def _no_better_than_constant(cells: list[CellScores]) -> Iterator[str]:
    weak = [
        f"{cell.name} ({cell.accuracy} to {cell.constant})"
        for cell in cells
        if cell.accuracy.n and not cell.baseline and cell.accuracy.k <= cell.constant.k
    ]
    if weak:
        yield f"No better than always giving the commoner answer: {abridge(weak)}."


def _unscored(cells: list[CellScores]) -> Iterator[str]:
    """Accuracy over the trials that worked can flatter a model that mostly fails."""
    lost = [
        f"{cell.name} ({cell.errors + cell.invalid}/{cell.trials})"
        for cell in cells
        if 10 * (cell.errors + cell.invalid) > cell.trials
    ]
    if lost:
        yield f"Over a tenth of the trials failed or were invalid, and the score leaves them out: {abridge(lost)}."


def _small(cells: list[CellScores]) -> Iterator[str]:
    if small := [cell.name for cell in cells if cell.small]:
        yield f"Too small to support a claim, with fewer than {SMALL_CELL} facts scored: {abridge(small)}."
