"""Each model and arm's answers, lined up with the facts: one verdict a fact, however often it was asked."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from auditor.core.facts import Fact, Label
from auditor.runs.importers.log import FALSE, TRUE, UNKNOWN, Log, Sheet

Codes = NDArray[np.int8]
Mask = NDArray[np.bool_]

# Labels share the codes of verdicts, so that a right answer equals its label.
LEFT_OUT = 2
NO_ANSWER = 3
LABEL_CODES: dict[Label, int] = {True: TRUE, False: FALSE, None: LEFT_OUT}
UNCATEGORISED = "(none)"
BASELINE_PREFIX = "baseline/"
_ANSWERS = UNKNOWN + 1


class FactIndex:
    """The dataset's facts, then any other id that a log holds. The old labels may have counted those."""

    def __init__(self, facts: Mapping[str, Fact], logged: Iterable[str]) -> None:
        self.count = len(facts)
        self.ids = [*facts, *sorted(set(logged) - facts.keys())]
        self.positions = {key: position for position, key in enumerate(self.ids)}
        extra = len(self.ids) - self.count
        self.labels: Codes = np.array([LABEL_CODES[f.label] for f in facts.values()] + [LEFT_OUT] * extra, np.int8)
        numbers: dict[tuple[str, str], int] = {}
        groups = [numbers.setdefault((f.kind or UNCATEGORISED, f.claim.tense), len(numbers)) for f in facts.values()]
        # The category and tense of each group. The other ids make one more group, which has neither.
        self.group_names = list(numbers)
        self.groups = np.array(groups + [len(numbers)] * extra, np.intp)

    def relabel(self, labels: Mapping[str, Label], otherwise: Codes) -> Codes:
        codes, known = otherwise.copy(), [key for key in labels if key in self.positions]
        codes[[self.positions[key] for key in known]] = [LABEL_CODES[labels[key]] for key in known]
        return codes

    def named(self, mask: Mask, most: int | None = None) -> list[str]:
        return [self.ids[position] for position in np.flatnonzero(mask)[:most].tolist()]


class Cell:
    def __init__(self, model: str, arm: str, sheet: Sheet, index: FactIndex, logs: list[Log]) -> None:
        self.model, self.arm, self.logs = model, arm, logs
        self.providers = sorted(sheet.providers)
        self.stored_labels = sheet.labels
        self.old_labels: Codes | None = None
        self._size = len(index.ids)
        # One entry for each trial.
        self.facts = np.fromiter(map(index.positions.__getitem__, sheet.ids), np.intp, len(sheet.ids))
        self.outcomes = np.frombuffer(sheet.outcomes, np.int8)
        self.repeats = np.frombuffer(sheet.repeats, np.int64)
        self.costs = np.frombuffer(sheet.costs, np.float64)

    @property
    def name(self) -> str:
        return f"{self.model} on {self.arm}"

    @property
    def is_baseline(self) -> bool:
        return self.model.startswith(BASELINE_PREFIX)

    def votes(self) -> NDArray[np.intp]:
        """How often each fact was answered true, false and unknown."""
        answered = self.outcomes < _ANSWERS
        slots = self.facts[answered] * _ANSWERS + self.outcomes[answered]
        return np.bincount(slots, minlength=self._size * _ANSWERS).reshape(-1, _ANSWERS)

    @cached_property
    def most_repeats(self) -> int:
        return int(self.votes().sum(axis=1).max())

    @cached_property
    def verdicts(self) -> Codes:
        """Each fact's most frequent answer. A tie goes to the earliest repeat, which favours no verdict."""
        order = np.argsort(self.repeats, kind="stable")
        order = order[self.outcomes[order] < _ANSWERS]
        first = np.full((self._size, _ANSWERS), len(order))
        np.minimum.at(first, (self.facts[order], self.outcomes[order]), np.arange(len(order)))
        votes = self.votes()
        winners = (votes * (len(order) + 1) - first).argmax(axis=1)
        return np.where(votes.any(axis=1), winners, NO_ANSWER).astype(np.int8)

    def asked(self) -> Mask:
        return np.bincount(self.facts, minlength=self._size) > 0

    def asked_twice(self) -> Mask:
        """Facts with more than one trial under the same repeat number."""
        order = np.lexsort((self.repeats, self.facts))
        facts, repeats = self.facts[order], self.repeats[order]
        twice = facts[1:][(facts[1:] == facts[:-1]) & (repeats[1:] == repeats[:-1])]
        return np.bincount(twice, minlength=self._size) > 0


@dataclass
class _Pooled:
    sheet: Sheet
    logs: list[Log]

    @cached_property
    def ids(self) -> set[str]:
        return set(self.sheet.ids)


def gather_cells(logs: list[Log], index: FactIndex, warnings: list[str]) -> list[Cell]:
    """Logs that share out the facts make one cell. Logs that overlap stay apart: their settings may differ."""
    pooled: dict[tuple[str, str], _Pooled] = {}
    for log in logs:
        for (model, arm), sheet in log.sheets.items():
            name, number = arm, 1
            while (model, name) in pooled and not pooled[model, name].ids.isdisjoint(sheet.ids):
                number += 1
                name = f"{arm} #{number}"
            if part := pooled.get((model, name)):
                part.ids.update(sheet.ids)
                part.sheet.extend(sheet)
                part.logs.append(log)
            else:
                pooled[model, name] = _Pooled(sheet, [log])
            if number > 1:
                first = pooled[model, arm].logs[0].path
                warnings.append(f"{log.path}: {first} also holds {model} on {arm}, so this run is shown as '{name}'")
    # Arms keep the order of their run, which is often a ladder.
    arms = {arm: rank for rank, arm in enumerate(dict.fromkeys(arm for _, arm in pooled))}
    cells = [Cell(model, arm, part.sheet, index, part.logs) for (model, arm), part in pooled.items()]
    return sorted(cells, key=lambda cell: (cell.is_baseline, cell.model, arms[cell.arm]))


def set_old_labels(cells: list[Cell], index: FactIndex, baseline: Mapping[str, Fact] | None) -> None:
    """From the baseline, or else from what each cell's log stored."""
    if baseline is not None:
        codes = index.relabel({key: fact.label for key, fact in baseline.items()}, np.full_like(index.labels, LEFT_OUT))
        for cell in cells:
            cell.old_labels = codes
        return
    # The cells of a run folder share one set of labels.
    distinct = {id(cell.stored_labels): cell.stored_labels for cell in cells if cell.stored_labels}
    coded = {key: index.relabel(labels, index.labels) for key, labels in distinct.items()}
    for cell in cells:
        cell.old_labels = coded.get(id(cell.stored_labels))
