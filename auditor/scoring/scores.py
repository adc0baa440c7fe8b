"""The scores of one cell: overall, by category, and by tense."""

from collections.abc import Sequence

import numpy as np

from auditor.core.facts import Document
from auditor.runs.importers.log import FAILED, FALSE, OUTCOMES, TRUE, TRUNCATED, UNKNOWN, UNPARSABLE
from auditor.scoring.cells import LEFT_OUT, NO_ANSWER, Cell, Codes, FactIndex, Mask
from auditor.scoring.rates import Rate

# Below this many facts, a 95% interval around one half is wider than 40 points.
SMALL_CELL = 20
_MOST_IDS_LISTED = 1000
_LABELS, _VERDICTS = LEFT_OUT + 1, NO_ANSWER + 1


def describe_cell(cell: Cell, index: FactIndex) -> Document:
    in_dataset = np.arange(len(index.ids)) < index.count
    asked, old = cell.asked(), cell.old_labels
    return {
        "model": cell.model,
        "arm": cell.arm,
        "baseline": cell.is_baseline,
        "logs": [str(log.path) for log in cell.logs],
        "providers": cell.providers,
        **_Tally(cell, index, index.labels).breakdown(),
        "repeats": _repeats(cell, index),
        "missing": _listed(in_dataset & ~asked, index),
        "extra": _listed(~in_dataset & asked, index),
        "repeated": _listed(cell.asked_twice(), index),
        "before": None if old is None else _Tally(cell, index, old).breakdown(with_extra=True),
    }


class _Tally:
    """Counts for each group of facts, from which any union of groups is scored."""

    def __init__(self, cell: Cell, index: FactIndex, labels: Codes) -> None:
        self._names = index.group_names
        size, of_trial = len(self._names) + 1, index.groups[cell.facts]
        slots = (index.groups * _LABELS + labels) * _VERDICTS + cell.verdicts
        self._facts = np.bincount(slots, minlength=size * _LABELS * _VERDICTS).reshape(size, _LABELS, _VERDICTS)
        slots = of_trial * len(OUTCOMES) + cell.outcomes
        self._trials = np.bincount(slots, minlength=size * len(OUTCOMES)).reshape(size, -1)
        priced = np.isfinite(cell.costs)
        self._priced = np.bincount(of_trial[priced], minlength=size)
        self._cost = np.bincount(of_trial[priced], cell.costs[priced], minlength=size)

    def breakdown(self, with_extra: bool = False) -> Document:
        groups = range(len(self._names))
        tenses = dict(sorted(self._by(1, groups).items()))
        return {
            **self._score(range(len(groups) + with_extra)),
            "categories": self._categories(groups),
            "tense": {name: {**self._score(own), "categories": self._categories(own)} for name, own in tenses.items()},
        }

    def _by(self, part: int, groups: Sequence[int]) -> dict[str, list[int]]:
        split: dict[str, list[int]] = {}
        for group in groups:
            split.setdefault(self._names[group][part], []).append(group)
        return split

    def _categories(self, groups: Sequence[int]) -> Document:
        return {kind: self._score(own) for kind, own in self._by(0, groups).items()}

    def _score(self, groups: Sequence[int]) -> Document:
        chosen = list(groups)
        on_true, on_false, left_out = (row[:NO_ANSWER] for row in self._facts[chosen].sum(axis=0).tolist())
        trials, priced = self._trials[chosen].sum(axis=0).tolist(), int(self._priced[chosen].sum())
        true, false = sum(on_true), sum(on_false)
        answered, right, unknown = true + false, on_true[TRUE] + on_false[FALSE], on_true[UNKNOWN] + on_false[UNKNOWN]
        return {
            "trials": sum(trials),
            "errors": trials[FAILED],
            "invalid": trials[UNPARSABLE] + trials[TRUNCATED],
            "truncated": trials[TRUNCATED],
            "ambiguous": sum(left_out),
            "small": answered < SMALL_CELL,
            "accuracy": Rate(right, answered).to_json(),
            "accuracy_decided": Rate(right, answered - unknown).to_json(),
            "recall": Rate(on_true[TRUE], true).to_json(),
            "precision": Rate(on_true[TRUE], on_true[TRUE] + on_false[TRUE]).to_json(),
            "unknown_rate": Rate(unknown, answered).to_json(),
            "false_accepts": on_false[TRUE],
            "false_accept_rate": Rate(on_false[TRUE], false).to_json(),
            "missed_true": true - on_true[TRUE],
            "missed_true_rate": Rate(true - on_true[TRUE], true).to_json(),
            "constant": {"answer": true >= false if answered else None, **Rate(max(true, false), answered).to_json()},
            "cost": round(float(self._cost[chosen].sum()), 10) if priced else None,
            "priced_trials": priced,
        }


def _repeats(cell: Cell, index: FactIndex) -> Document | None:
    if cell.most_repeats < 2:
        return None
    votes, labelled = cell.votes(), index.labels != LEFT_OUT
    answers = votes.sum(axis=1)
    right = int(votes[labelled, index.labels[labelled]].sum())
    each = Rate(right, int(answers[labelled].sum()), independent=int((answers[labelled] > 0).sum()))
    flipped = Rate(int((votes.max(axis=1) < answers).sum()), int((answers > 1).sum()))
    return {"most": cell.most_repeats, "flipped": flipped.to_json(), "trial_accuracy": each.to_json()}


def _listed(mask: Mask, index: FactIndex) -> Document:
    return {"count": int(mask.sum()), "ids": index.named(mask, _MOST_IDS_LISTED)}
