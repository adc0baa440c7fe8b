"""What the scores support, in plain sentences."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from auditor.core.errors import abridge, counted
from auditor.results.rescore import BestArm, Between, CellScores, Conclusion, ConclusionType, Unit
from auditor.scoring.cells import BASELINE_PREFIX, Cell
from auditor.scoring.comparisons import Comparison, contenders, rivals
from auditor.scoring.controls import control_sentences
from auditor.scoring.scores import SMALL_CELL
from auditor.scoring.wording import caveat_sentence, gap, in_clusters, named, setting, unread_ones, unread_sentence

_REMOVED = "removed"
_MOST_UPSETS = 3


def best_arms(comparisons: list[Comparison]) -> list[BestArm]:
    found, pairs = [], rivals(comparisons, Between.ARMS)
    for model, cells in contenders(comparisons).items():
        arms = [cell.arm for cell in cells]
        best = arms[0] if len(arms) == 1 else None
        if best:
            message = f"For {model}, the best arm is `{best}`: it beats each of the others significantly."
            own = (pair for pair in pairs[model] if cells[0] in (pair.first, pair.second))
            message += _if_unread_right(pairs[model]) + next(filter(None, map(caveat_sentence, own)), "")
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
        ConclusionType.DIFFERENCE: _between_models(comparisons, unit),
        ConclusionType.TENSE: _tenses(scored),
        ConclusionType.CONSTANT: _no_better_than_constant(scored),
        ConclusionType.UNSCORED: [*_empty(cells), *_unscored(scored)],
        ConclusionType.SMALL: _small(scored, unit),
    }
    return [Conclusion(kind, message) for kind, messages in sentences.items() for message in messages]


class _Standing(NamedTuple):
    highest: list[Cell]
    # Those that the data cannot set below the highest.
    close: list[Cell]


def _rank(pairs: list[Comparison]) -> _Standing:
    """By each side's own accuracy, as the tables and the plot give it."""
    accuracy = {own.cell: own.accuracy for pair in pairs for own in pair.marks}
    ranked = sorted(accuracy, key=lambda cell: -accuracy[cell])
    highest = [cell for cell in ranked if accuracy[cell] == accuracy[ranked[0]]]
    beaten = {pair.other(ranked[0]) for pair in pairs if pair.outcome == (ranked[0], True)}
    return _Standing(highest, [cell for cell in ranked if cell not in highest and cell not in beaten])


def _standing(pairs: list[Comparison]) -> str:
    """Which side scores highest, and which of the others the data cannot set below it."""
    (highest, close), side = _rank(pairs), pairs[0].side
    top = highest[0]
    own = [pair for pair in pairs if top in (pair.first, pair.second)]
    fewest = min(own, key=lambda pair: pair.n)
    size = counted(fewest.n, top.index.unit) + in_clusters(fewest)
    # A side that was scored on other items may trail on those that it shares.
    upset = [pair for pair in own if pair.leader not in (top, None)]
    close = [cell for cell in close if not any(pair.outcome == (cell, True) for pair in upset)]
    if len(highest) > 1:
        rest = f", and {size} cannot separate them from {_listed(map(side, close))}" if close else ""
        sentence = f"{_listed(map(side, highest))} tie for the highest score{rest}."
    elif close:
        sentence = f"`{side(top)}` scores highest, but {size} cannot separate it from {_listed(map(side, close))}."
    else:
        sentence = f"`{side(top)}` scores highest{'' if upset else ', and beats each of the others significantly'}."
    for pair in upset[:_MOST_UPSETS]:
        other = pair.other(top)
        sentence += (
            f" On the {top.index.unit}s that both have a mark for, `{side(other)}` leads it ({gap(pair, other)})."
        )
    return sentence + _if_unread_right(pairs) + next(filter(None, map(caveat_sentence, own)), "")


def _if_unread_right(pairs: list[Comparison]) -> str:
    now, hoped = _rank(pairs), _rank([pair.if_unread_right or pair for pair in pairs])
    if list(map(set, now)) == list(map(set, hoped)):
        return ""
    side = pairs[0].side
    place = "tie for the highest score" if len(hoped.highest) > 1 else "score highest"
    if hoped.close:
        place += f", with no significant lead over {_listed(map(side, hoped.close))}"
    elif len(hoped.highest) == 1:
        place += ", and beat each of the others significantly"
    unread = unread_ones(pairs[0].first.index.unit)
    return f" If the {unread} were right, {_listed(map(side, hoped.highest))} would {place}."


def _listed(names: Iterable[str]) -> str:
    *others, last = quoted = [f"`{name}`" for name in names]
    return abridge(quoted) if len(quoted) > 10 or not others else f"{', '.join(others)} and {last}"


def _empty(cells: list[CellScores]) -> Iterator[str]:
    if names := [cell.name for cell in cells if not cell.accuracy.n]:
        yield f"No answer could be scored, so nothing is concluded about: {abridge(names)}."


def _between_models(comparisons: list[Comparison], unit: Unit) -> Iterator[str]:
    tested = [pair for pair in comparisons if pair.between is Between.MODELS and pair.n]
    for pair in sorted(tested, key=lambda pair: sorted(-own.accuracy for own in pair.marks)):
        if pair.significant and pair.leader:
            yield _beats(pair, pair.leader)
    if unclear := sum(not pair.significant for pair in tested):
        hoped = sum(not pair.significant and (pair.if_unread_right or pair).significant for pair in tested)
        yield (
            f"In {unclear} of {counted(len(tested), 'comparison')} between models, the data cannot separate the two."
            + (f" If the {unread_ones(unit)} were right, it would separate them in {hoped}." if hoped else "")
        )


def _beats(pair: Comparison, leader: Cell) -> str:
    names = f"{named(pair, leader)} beats {named(pair, pair.other(leader))}"
    return f"{setting(pair)}, {names} ({gap(pair, leader)}).{unread_sentence(pair)}{caveat_sentence(pair)}"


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
        f"{cell.name} ({cell.accuracy} to {cell.constant}{_hope(cell)})"
        for cell in cells
        if cell.constant.n and not cell.baseline and not cell.beats_constant
    ]
    if weak:
        yield f"No better than always giving the commoner answer: {abridge(weak)}."


def _hope(cell: CellScores) -> str:
    return "; better if its unread replies were right" if cell.most_right > cell.constant.k else ""


def unread_notice(cells: list[CellScores], unit: Unit) -> Iterator[str]:
    unread = [f"{cell.name} ({cell.unread_rate})" for cell in cells if cell.many_unread]
    if unread and unit is Unit.TASK:
        yield f"Over a fifth of the tasks were not evaluated by the harness, and count as failed: {abridge(unread)}."
    elif unread:
        yield (
            f"Over a fifth of the replies are unread or cut off, and count as wrong: {abridge(unread)}. "
            "`audit show --invalid` prints them."
        )


def _unscored(cells: list[CellScores]) -> Iterator[str]:
    """Accuracy over the trials that worked can flatter a model that mostly fails."""
    lost = [
        f"{cell.name} ({cell.errors + cell.blocked}/{cell.trials})"
        for cell in cells
        if 10 * (cell.errors + cell.blocked) > cell.trials
    ]
    if lost:
        yield f"Over a tenth of the trials failed or were blocked, and the score leaves them out: {abridge(lost)}."


def _small(cells: list[CellScores], unit: Unit) -> Iterator[str]:
    if small := [cell.name for cell in cells if cell.small]:
        yield f"Too small to support a claim, with fewer than {SMALL_CELL} {unit}s scored: {abridge(small)}."
