"""The scores of one cell: overall, by category, and by tense."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from auditor.answers.boolean import BOOLEAN
from auditor.results.rates import Rate
from auditor.results.rescore import (
    Breakdown,
    CategoryScores,
    CellScores,
    Constant,
    Listed,
    Repeats,
    Score,
    Unit,
    UnreadReply,
)
from auditor.runs.importers.log import UNREAD_SAMPLES, NoAnswer
from auditor.scoring.cells import Cell, FactIndex
from auditor.scoring.codes import LEFT_OUT, UNKNOWN, Codes, Mask
from auditor.scoring.harness import harness_score

# Below this many facts, a 95% interval around one half is wider than 40 points.
SMALL_CELL = 20
_MOST_IDS_LISTED = 1000
_SAMPLE_END = 100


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
        served_models=cell.served_models,
        unread=[UnreadReply(key, _clipped(reply)) for reply, key in cell.sheet.unread.items()][:UNREAD_SAMPLES],
        harness=harness_score(cell),
    )


class _Tally:
    """Counts for each group of facts, from which any union of groups is scored."""

    def __init__(self, cell: Cell, index: FactIndex, labels: Codes) -> None:
        self._names, self._index, codes = index.group_names, index, index.codes
        size, of_trial = len(self._names) + 1, index.groups[cell.facts]

        def count(mask: Mask, groups: NDArray[np.intp] = index.groups) -> list[int]:
            return list(np.bincount(groups[mask], minlength=size).tolist())

        scored, right = cell.marks(labels)
        answered = cell.verdicts >= UNKNOWN
        self._scored, self._right, self._left_out = count(scored), count(right), count(answered & ~scored)
        self._unknown = count(scored & (cell.verdicts == UNKNOWN))
        invalid = np.isin(cell.answers, [codes[NoAnswer.UNPARSABLE], codes[NoAnswer.TRUNCATED]])
        unread = np.bincount(cell.facts[invalid], minlength=len(labels)) > 0
        self._unread = count(unread & ~answered & (labels != LEFT_OUT))
        # How often true and false each met each answer.
        self._met = {
            (key, answer): count(scored & (labels == codes[key]) & (cell.verdicts == codes[given]))
            for key in (True, False)
            for answer, given in ((True, True), (False, False), (None, NoAnswer.UNKNOWN))
        }
        order = np.argsort(index.groups[scored], kind="stable")
        self._keys = np.split(labels[scored][order], np.cumsum(self._scored)[:-1])
        self._trials = np.bincount(of_trial, minlength=size).tolist()
        self._ended = {why: count(cell.answers == codes[why], of_trial) for why in NoAnswer}
        priced = np.isfinite(cell.costs)
        self._priced = count(priced, of_trial)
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
        def total(counts: list[int]) -> int:
            return sum(counts[group] for group in groups)

        answered, right, unknown, priced = map(total, (self._scored, self._right, self._unknown, self._priced))
        ended = {why: total(counts) for why, counts in self._ended.items()}
        met = {pair: total(counts) for pair, counts in self._met.items()}
        own = {name: Rate(*share) for name, share in BOOLEAN.scores(met).items()}
        return Score(
            trials=total(self._trials),
            errors=ended[NoAnswer.FAILED],
            invalid=ended[NoAnswer.UNPARSABLE] + ended[NoAnswer.TRUNCATED],
            truncated=ended[NoAnswer.TRUNCATED],
            blocked=ended[NoAnswer.BLOCKED],
            ambiguous=total(self._left_out),
            small=answered < SMALL_CELL,
            accuracy=Rate(right, answered),
            accuracy_decided=Rate(right, answered - unknown),
            accuracy_strict=Rate(right, answered + total(self._unread)),
            unknown_rate=Rate(unknown, answered),
            recall=own["recall"],
            precision=own["precision"],
            false_accepts=own["false_accept_rate"].k,
            false_accept_rate=own["false_accept_rate"],
            missed_true=own["missed_true_rate"].k,
            missed_true_rate=own["missed_true_rate"],
            constant=self._constant(groups) if answered else Constant(0, 0, answer=None),
            cost=round(float(self._cost[list(groups)].sum()), 10) if priced else None,
            priced_trials=priced,
        )

    def _constant(self, groups: Sequence[int]) -> Constant:
        if self._index.unit is Unit.TASK:  # No answer resolves a task unread.
            return Constant(0, 0, answer=None)
        codes = self._index.codes
        keys, counts = np.unique(np.concatenate([self._keys[group] for group in groups]), return_counts=True)
        commonest = keys[counts == counts.max()].tolist()
        answer = codes.decode(codes[True] if codes[True] in commonest else commonest[0])
        return Constant(int(counts.max()), int(counts.sum()), answer=answer)


def _repeats(cell: Cell, index: FactIndex) -> Repeats | None:
    if cell.most_repeats < 2:
        return None
    answers, labelled, answered = cell.answer_counts(), index.labels != LEFT_OUT, cell.answers >= UNKNOWN
    right = int(index.codes.right(cell.answers, index.labels[cell.facts]).sum())
    each = Rate(right, int(answers[labelled].sum()), independent=int((answers[labelled] > 0).sum()))
    dissenting = cell.facts[answered & (cell.answers != cell.verdicts[cell.facts])]
    return Repeats(cell.most_repeats, Rate(len(np.unique(dissenting)), int((answers > 1).sum())), each)


def _clipped(reply: str) -> str:
    return reply if len(reply) <= 2 * _SAMPLE_END else f"{reply[:_SAMPLE_END]} … {reply[-_SAMPLE_END:]}"


def _listed(mask: Mask, index: FactIndex) -> Listed:
    return Listed(int(mask.sum()), index.named(mask, _MOST_IDS_LISTED))
