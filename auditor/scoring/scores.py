"""The scores of one cell: overall, by category, and by tense."""

from collections.abc import Sequence
from functools import cache
from math import hypot

import numpy as np
from msgspec.structs import asdict
from numpy.typing import NDArray

from auditor.results.rates import Rate, amount
from auditor.results.rescore import (
    Balanced,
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
from auditor.scoring.clusters import Shares, independent_samples
from auditor.scoring.codes import LEFT_OUT, UNKNOWN, Mask
from auditor.scoring.fact_index import FactIndex
from auditor.scoring.harness import harness_score
from auditor.scoring.item_marks import ItemMarks

# Below this many facts, a 95% interval around one half is wider than 40 points.
SMALL_CELL = 20
_MOST_IDS_LISTED = 1000
_SAMPLE_END = 100


def describe_cell(marks: ItemMarks, old: ItemMarks) -> CellScores:
    cell, index = marks.cell, marks.cell.index
    in_dataset, asked = np.arange(len(index.ids)) < index.count, cell.asked()
    scores = _Tally(marks).breakdown()
    return CellScores(
        model=cell.model,
        arm=cell.arm,
        baseline=cell.is_baseline,
        logs=[str(log.path) for log in cell.logs],
        providers=cell.providers,
        **asdict(scores),
        repeats=_repeats(marks, scores.accuracy),
        missing=_listed(in_dataset & ~asked, index),
        extra=_listed(~in_dataset & asked, index),
        repeated=_listed(cell.asked_twice(), index),
        before=None if cell.old_labels is None else _Tally(old).breakdown(with_extra=True),
        served_models=cell.served_models,
        unread=[UnreadReply(key, _clipped(reply)) for reply, key in cell.sheet.unread.items()][:UNREAD_SAMPLES],
        harness=harness_score(cell),
    )


class _Tally:
    """What each item adds to each rate, from which any union of groups is scored."""

    def __init__(self, marks: ItemMarks) -> None:
        cell, index = marks.cell, marks.cell.index
        self._marks, self._index, self._names, codes = marks, index, index.group_names, index.codes
        size, of_trial = len(self._names) + 1, index.groups[cell.facts]

        def count(mask: Mask, groups: NDArray[np.intp] = of_trial) -> list[int]:
            return list(np.bincount(groups[mask], minlength=size).tolist())

        scored, right, lost = marks.scored, marks.right, 1 - marks.trial_marks
        by_group = np.flatnonzero(scored)[np.argsort(index.groups[scored], kind="stable")]
        self._members = np.split(by_group, np.cumsum(count(scored, index.groups))[:-1])
        true, false = (marks.labels == codes[key] for key in (True, False))
        unknown = marks.mean((cell.answers == UNKNOWN) * lost)
        wrongly_accepted = marks.mean((cell.answers == codes[True]) * lost) * false
        # For each rate, an item's part in its k and in its n.
        self._parts: dict[str, tuple[Shares, Shares | Mask]] = {
            "accuracy": (right, scored),
            "decided": (right, np.maximum(right, 1 - unknown - marks.unread)),
            "unknown": (unknown, scored),
            "unread": (marks.unread, scored),
            "recall": (right * true, true),
            "missed": ((1 - right) * true, true),
            "rejected": (right * false, false),
            "false_accepts": (wrongly_accepted, false),
            "precision": (right * true, right * true + wrongly_accepted),
        }
        ended = {why: cell.answers == codes[why] for why in NoAnswer}
        replied = np.bincount(cell.facts[~ended[NoAnswer.FAILED] & ~ended[NoAnswer.BLOCKED]], minlength=len(scored))
        self._left_out = count((replied > 0) & (marks.labels == LEFT_OUT), index.groups)
        self._trials = np.bincount(of_trial, minlength=size).tolist()
        self._ended = {why: count(mask) for why, mask in ended.items()}
        priced = np.isfinite(cell.costs)
        self._priced = count(priced)
        self._cost = np.bincount(of_trial[priced], cell.costs[priced], minlength=size)
        self._score = cache(self._score_of)

    def breakdown(self, with_extra: bool = False) -> Breakdown:
        groups = range(len(self._names))
        tenses = {
            name: CategoryScores(**asdict(self._score(tuple(own))), categories=self._categories(own))
            for name, own in sorted(self._by(1, groups).items())
        }
        whole = self._score(tuple(range(len(groups) + with_extra)))
        return Breakdown(**asdict(whole), categories=self._categories(groups), tense=tenses)

    def _by(self, part: int, groups: Sequence[int]) -> dict[str, list[int]]:
        split: dict[str, list[int]] = {}
        for group in groups:
            split.setdefault(self._names[group][part], []).append(group)
        return split

    def _categories(self, groups: Sequence[int]) -> dict[str, Score]:
        return {kind: self._score(tuple(own)) for kind, own in self._by(0, groups).items()}

    def _score_of(self, groups: tuple[int, ...]) -> Score:
        def total(counts: list[int]) -> int:
            return sum(counts[group] for group in groups)

        items = np.concatenate([np.zeros(0, np.intp), *(self._members[group] for group in groups)])
        rates = {name: self._rate(hits[items], counted[items], items) for name, (hits, counted) in self._parts.items()}
        ended, priced = {why: total(counts) for why, counts in self._ended.items()}, total(self._priced)
        return Score(
            trials=total(self._trials),
            errors=ended[NoAnswer.FAILED],
            invalid=ended[NoAnswer.UNPARSABLE] + ended[NoAnswer.TRUNCATED],
            truncated=ended[NoAnswer.TRUNCATED],
            blocked=ended[NoAnswer.BLOCKED],
            ambiguous=total(self._left_out),
            small=len(items) < SMALL_CELL,
            accuracy=rates["accuracy"],
            accuracy_decided=rates["decided"],
            accuracy_strict=rates["accuracy"],
            balanced_accuracy=_balanced(
                rates["recall"], rates["rejected"], len(items), self._index.clusters is not None
            ),
            unknown_rate=rates["unknown"],
            unread_rate=rates["unread"],
            recall=rates["recall"],
            precision=rates["precision"],
            false_accepts=rates["false_accepts"].k,
            false_accept_rate=rates["false_accepts"],
            missed_true=rates["missed"].k,
            missed_true_rate=rates["missed"],
            constant=self._constant(items),
            cost=round(float(self._cost[list(groups)].sum()), 10) if priced else None,
            priced_trials=priced,
        )

    def _rate(self, hits: Shares, counted: Shares | Mask, items: NDArray[np.intp]) -> Rate:
        size, clusters = amount(counted.sum()), self._index.clusters
        if clusters is None or not size:
            return Rate(hits.sum(), size)
        samples = independent_samples(hits, counted.astype(np.float64), clusters[items])
        return Rate(hits.sum(), size, independent=min(size, amount(round(samples, 2))))

    def _constant(self, items: NDArray[np.intp]) -> Constant:
        if self._index.unit is Unit.TASK or not len(items):  # No answer resolves a task unread.
            return Constant(0, 0, answer=None)
        codes, labels = self._index.codes, self._marks.labels[items]
        keys, counts = np.unique(labels, return_counts=True)
        commonest = keys[counts == counts.max()].tolist()
        key = codes[True] if codes[True] in commonest else commonest[0]
        rate = self._rate((labels == key).astype(np.float64), np.ones(len(items)), items)
        return Constant(**asdict(rate), answer=codes.decode(key))


def _balanced(true: Rate, false: Rate, items: int, clustered: bool) -> Balanced | None:
    """The interval combines those of the two rates, as Newcombe's does. In clusters, their errors may add up."""
    if not (true.interval and false.interval) or true.n + false.n < items:
        return None
    shares = true.k / true.n, false.k / false.n
    margins = [
        (abs(one - shares[0]), abs(other - shares[1])) for one, other in zip(true.interval, false.interval, strict=True)
    ]
    below, above = (sum(own) if clustered else hypot(*own) for own in margins)
    return Balanced(sum(shares) / 2, max(0.0, sum(shares) - below) / 2, min(2.0, sum(shares) + above) / 2)


def _repeats(marks: ItemMarks, accuracy: Rate) -> Repeats | None:
    cell = marks.cell
    if cell.most_repeats < 2:
        return None
    trials = int(marks.marked_trials.sum())
    each = Rate(marks.trial_marks.sum(), trials, independent=accuracy.samples)
    dissenting = cell.facts[(cell.answers >= UNKNOWN) & (cell.answers != cell.verdicts[cell.facts])]
    return Repeats(cell.most_repeats, Rate(len(np.unique(dissenting)), int((cell.answer_counts() > 1).sum())), each)


def _clipped(reply: str) -> str:
    return reply if len(reply) <= 2 * _SAMPLE_END else f"{reply[:_SAMPLE_END]} … {reply[-_SAMPLE_END:]}"


def _listed(mask: Mask, index: FactIndex) -> Listed:
    return Listed(int(mask.sum()), index.named(mask, _MOST_IDS_LISTED))
