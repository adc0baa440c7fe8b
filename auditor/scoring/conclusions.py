"""What the scores support, in plain sentences."""

from collections import Counter
from collections.abc import Iterable, Iterator

from auditor.core.errors import abridge, counted
from auditor.results.rescore import BestArm, Between, CellScores, Conclusion, ConclusionType, Unit
from auditor.scoring.cells import BASELINE_PREFIX, Cell
from auditor.scoring.comparisons import Comparison, contenders, rivals, sides
from auditor.scoring.controls import control_sentences
from auditor.scoring.scores import SMALL_CELL
from auditor.scoring.wording import caveat_sentence, gap, named, setting

_REMOVED = "removed"


def best_arms(comparisons: list[Comparison]) -> list[BestArm]:
    found, pairs = [], rivals(comparisons, Between.ARMS)
    for model, cells in contenders(comparisons).items():
        arms = [cell.arm for cell in cells]
        best = arms[0] if len(arms) == 1 else None
        if best:
            message = f"For {model}, the best arm is `{best}`: it beats each of the others significantly."
            own = (pair for pair in pairs[model] if cells[0] in (pair.first, pair.second))
            message += next(filter(None, map(caveat_sentence, own)), "")
        else:
            message = f"For {model}, {_standing(pairs[model])}"
        found.append(BestArm(model, best, arms, message))
    return found


def conclusions(
    cells: list[CellScores], comparisons: list[Comparison], best: list[BestArm], unit: Unit
) -> list[Conclusion]:
    scored = [cell for cell in cells if cell.accuracy.n]
    by_arm = rivals(comparisons, Between.MODELS)
    controls = list(control_sentences(scored, comparisons)) if unit is Unit.ITEM else []
    ranked = [] if controls else best  # A control is no rival of the arm that it controls.
    sentences = {
        ConclusionType.CONTROL: controls,
        ConclusionType.BEST_ARM: [entry.message for entry in ranked if not entry.model.startswith(BASELINE_PREFIX)],
        ConclusionType.BEST_MODEL: [f"On {arm}, {_standing(pairs)}" for arm, pairs in by_arm.items()],
        ConclusionType.DIFFERENCE: _between_models(comparisons),
        ConclusionType.TENSE: _tenses(scored),
        ConclusionType.CONSTANT: _no_better_than_constant(scored),
        ConclusionType.UNSCORED: [*_empty(cells), *_unscored(scored)],
        ConclusionType.SMALL: _small(scored, unit),
    }
    return [Conclusion(kind, message) for kind, messages in sentences.items() for message in messages]


def _standing(pairs: list[Comparison]) -> str:
    """Which side scores highest, and which of the others the data cannot set below it."""
    cells, side = sides(pairs), pairs[0].side
    # Where sides answered different facts, only a pair's common ones can rank it.
    losses = Counter(pair.other(pair.leader) for pair in pairs if pair.leader)
    highest = [cell for cell in cells if not losses[cell]]
    top = highest[0] if highest else min(cells, key=losses.__getitem__)
    own = {pair.other(top): pair for pair in pairs if top in (pair.first, pair.second)}
    close = [
        cell for cell, pair in own.items() if cell not in highest and not (pair.significant and pair.leader is top)
    ]
    size = counted(min(pair.n for pair in own.values()), top.index.unit)
    caution = next(filter(None, map(caveat_sentence, own.values())), "")
    # Then the order may differ from that of the accuracies.
    if len({int(cell.marks(cell.index.labels)[0].sum()) for cell in cells}) > 1:
        caution = f" Each pair is compared on the {top.index.unit}s that both answered.{caution}"
    if not highest:
        return f"{size} cannot separate {_listed(map(side, [top, *close]))}.{caution}"
    if len(highest) > 1:
        rest = f", and {size} cannot separate them from {_listed(map(side, close))}" if close else ""
        return f"{_listed(map(side, highest))} tie for the highest score{rest}.{caution}"
    if close:
        return f"`{side(top)}` scores highest, but {size} cannot separate it from {_listed(map(side, close))}.{caution}"
    return f"`{side(top)}` scores highest, and beats each of the others significantly.{caution}"


def _listed(names: Iterable[str]) -> str:
    *others, last = quoted = [f"`{name}`" for name in names]
    return abridge(quoted) if len(quoted) > 10 or not others else f"{', '.join(others)} and {last}"


def _empty(cells: list[CellScores]) -> Iterator[str]:
    if names := [cell.name for cell in cells if not cell.accuracy.n]:
        yield f"No answer could be scored, so nothing is concluded about: {abridge(names)}."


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
        if cell.constant.n and not cell.baseline and not cell.beats_constant
    ]
    if weak:
        yield f"No better than always giving the commoner answer: {abridge(weak)}."


def _unscored(cells: list[CellScores]) -> Iterator[str]:
    """Accuracy over the trials that worked can flatter a model that mostly fails."""
    lost = [
        f"{cell.name} ({cell.errors + cell.invalid + cell.blocked}/{cell.trials})"
        for cell in cells
        if 10 * (cell.errors + cell.invalid + cell.blocked) > cell.trials
    ]
    if lost:
        yield f"Over a tenth of the trials failed or were invalid, and the score leaves them out: {abridge(lost)}."


def _small(cells: list[CellScores], unit: Unit) -> Iterator[str]:
    if small := [cell.name for cell in cells if cell.small]:
        yield f"Too small to support a claim, with fewer than {SMALL_CELL} {unit}s scored: {abridge(small)}."
