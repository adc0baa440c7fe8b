"""The scores of one cell: overall, by category, and by tense."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import asdict

from auditor.answers.boolean import BOOLEAN
from auditor.results.rates import Rate
from auditor.results.rescore import Breakdown, CategoryScores, CellScores, Constant, Listed, Repeats, Score
from auditor.runs.importers.log import NoAnswer
from auditor.scoring.cells import Cell, FactIndex
from auditor.scoring.codes import LEFT_OUT, UNKNOWN, Codes, Mask

# Below this many facts, a 95% interval around one half is wider than 40 points.
SMALL_CELL = 20
_MOST_IDS_LISTED = 1000


def describe_cell(cell: Cell, index: FactIndex) -> CellScores:
    in_dataset = np.arange(len(index.ids)) < index.count
    asked, old = cell.asked(), cell.old_labels
    return CellScores(
        model=cell.model,
        arm=cell.arm,
        baseline=cell.is_baseline,
        logs=[str(log.path) for log in cell.logs],
        providers=cell.providers,
        **asdict(_Tally(cell, index, index.labels).breakdown()),
        repeats=_repeats(cell, index),
        missing=_listed(in_dataset & ~asked, index),
        extra=_listed(~in_dataset & asked, index),
        repeated=_listed(cell.asked_twice(), index),
        before=None if old is None else _Tally(cell, index, old).breakdown(with_extra=True),
    )


class _Tally:
    """Counts for each group of facts, from which any union of groups is scored."""

    def __init__(self, cell: Cell, index: FactIndex, labels: Codes) -> None:
        self._names, codes = index.group_names, index.codes
        size, of_trial = len(self._names) + 1, index.groups[cell.facts]
        answered = cell.verdicts >= UNKNOWN
        scored = answered & (labels != LEFT_OUT)
        self._left_out = np.bincount(index.groups[answered & ~scored], minlength=size)
        # How often each key met each answer.
        self._met: list[Counter[tuple[Any, Any]]] = [Counter() for _ in range(size)]
        slots = (index.groups[scored] * codes.size + labels[scored]) * codes.size + cell.verdicts[scored]
        for slot, count in zip(*(each.tolist() for each in np.unique(slots, return_counts=True)), strict=True):
            group, pair = divmod(slot, codes.size**2)
            self._met[group][codes.decode(pair // codes.size), codes.decode(pair % codes.size)] = count
        self._trials = np.bincount(of_trial, minlength=size)
        self._ended = {why: np.bincount(of_trial[cell.answers == codes[why]], minlength=size) for why in NoAnswer}
        priced = np.isfinite(cell.costs)
        self._priced = np.bincount(of_trial[priced], minlength=size)
        self._cost = np.bincount(of_trial[priced], cell.costs[priced], minlength=size)

    def breakdown(self, with_extra: bool = False) -> Breakdown:
        groups = range(len(self._names))
        tenses = {
            name: CategoryScores(**asdict(self._score(own)), categories=self._categories(own))
            for name, own in sorted(self._by(1, groups).items())
        }
        whole = self._score(range(len(groups) + with_extra))
        return Breakdown(**asdict(whole), categories=self._categories(groups), tense=tenses)

    def _by(self, part: int, groups: Sequence[int]) -> dict[str, list[int]]:
        split: dict[str, list[int]] = {}
        for group in groups:
            split.setdefault(self._names[group][part], []).append(group)
        return split

    def _categories(self, groups: Sequence[int]) -> dict[str, Score]:
        return {kind: self._score(own) for kind, own in self._by(0, groups).items()}

    def _score(self, groups: Sequence[int]) -> Score:
        chosen = list(groups)
        met: Counter[tuple[Any, Any]] = Counter()
        for group in chosen:
            met.update(self._met[group])
        answered, right = met.total(), met[True, True] + met[False, False]
        unknown = met[True, None] + met[False, None]
        ended = {why: int(counts[chosen].sum()) for why, counts in self._ended.items()}
        own = {name: Rate(*share) for name, share in BOOLEAN.scores(met).items()}
        true, priced = own["recall"].n, int(self._priced[chosen].sum())
        return Score(
            trials=int(self._trials[chosen].sum()),
            errors=ended[NoAnswer.FAILED],
            invalid=ended[NoAnswer.UNPARSABLE] + ended[NoAnswer.TRUNCATED],
            truncated=ended[NoAnswer.TRUNCATED],
            ambiguous=int(self._left_out[chosen].sum()),
            small=answered < SMALL_CELL,
            accuracy=Rate(right, answered),
            accuracy_decided=Rate(right, answered - unknown),
            unknown_rate=Rate(unknown, answered),
            **own,
            false_accepts=own["false_accept_rate"].k,
            missed_true=own["missed_true_rate"].k,
            constant=Constant(max(true, answered - true), answered, answer=2 * true >= answered if answered else None),
            cost=round(float(self._cost[chosen].sum()), 10) if priced else None,
            priced_trials=priced,
            blocked=ended[NoAnswer.BLOCKED],
        )


def _repeats(cell: Cell, index: FactIndex) -> Repeats | None:
    if cell.most_repeats < 2:
        return None
    answers, labelled, answered = cell.answer_counts(), index.labels != LEFT_OUT, cell.answers >= UNKNOWN
    right = int((cell.answers == index.labels[cell.facts]).sum())
    each = Rate(right, int(answers[labelled].sum()), independent=int((answers[labelled] > 0).sum()))
    dissenting = cell.facts[answered & (cell.answers != cell.verdicts[cell.facts])]
    return Repeats(cell.most_repeats, Rate(len(np.unique(dissenting)), int((answers > 1).sum())), each)


def _listed(mask: Mask, index: FactIndex) -> Listed:
    return Listed(int(mask.sum()), index.named(mask, _MOST_IDS_LISTED))
