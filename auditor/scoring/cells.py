"""Each model and arm's trials, lined up with the facts."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from auditor.core.rows import Row
from auditor.results.rescore import CellName, Unit
from auditor.runs.importers.log import Log, Sheet
from auditor.scoring.codes import NO_ANSWER, UNKNOWN, Codes, Mask, key_of
from auditor.scoring.fact_index import FactIndex as FactIndex
from auditor.scoring.stored_keys import stored_keys

BASELINE_PREFIX = "baseline/"


class Cell:
    def __init__(self, model: str, arm: str, sheet: Sheet, index: FactIndex, logs: list[Log]) -> None:
        self.model, self.arm, self.logs = model, arm, logs
        self.providers = sorted(sheet.providers)
        self.index, self.sheet = index, sheet
        self.served_models, self.templates = sorted(sheet.served_models), sheet.templates
        self.published = sheet.published if len(logs) == 1 else None
        # The keys that its harness scored with, and those that count as the old ones.
        self.stored_codes: Codes | None = None
        self.old_labels: Codes | None = None
        self._size = len(index.ids)
        # One entry for each trial.
        self.facts = np.fromiter(map(index.positions.__getitem__, sheet.ids), np.intp, len(sheet.ids))
        self.answers = index.codes.encode(sheet.answers)
        self.repeats = np.frombuffer(sheet.repeats, np.int64)
        self.costs = np.frombuffer(sheet.costs, np.float64)
        self.grades = np.asarray(sheet.grades, np.float64)

    @property
    def name(self) -> str:
        return f"{self.model} on {self.arm}"

    @property
    def is_baseline(self) -> bool:
        return self.model.startswith(BASELINE_PREFIX)

    def identity(self) -> CellName:
        return CellName(self.model, self.arm)

    def answer_counts(self) -> NDArray[np.intp]:
        """How many of each fact's trials are scored."""
        return np.bincount(self.facts[self.answers >= UNKNOWN], minlength=self._size)

    @cached_property
    def most_repeats(self) -> int:
        return int(self.answer_counts().max())

    @cached_property
    def verdicts(self) -> Codes:
        """Each fact's most frequent answer. A tie goes to the earliest repeat, which favours no answer."""
        chosen = np.flatnonzero(self.answers >= UNKNOWN)
        if self.most_repeats > 1:
            chosen = chosen[np.argsort(self.repeats[chosen], kind="stable")]
            votes = self.facts[chosen] * (int(self.answers.max()) + 1) + self.answers[chosen]
            _, first, counts = np.unique(votes, return_index=True, return_counts=True)
            chosen = chosen[first[np.lexsort((first, -counts))]]
            chosen = chosen[np.unique(self.facts[chosen], return_index=True)[1]]
        verdicts = np.full(self._size, NO_ANSWER, np.int32)
        verdicts[self.facts[chosen]] = self.answers[chosen]
        return verdicts

    @cached_property
    def prompts(self) -> NDArray[np.int64]:
        """A hash of each fact's prompt, or 0."""
        known, hashes = self.sheet.prompts, np.zeros(self._size, np.int64)
        hashes[[self.index.positions[key] for key in known]] = list(known.values())
        return hashes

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

    def overlaps(self, other: Sheet, unit: Unit) -> bool:
        """A benchmark's files may share a few items without being two runs of one thing."""
        own = set(other.ids)
        return len(own & self.ids) > (min(len(own), len(self.ids)) // 2 if unit is Unit.ITEM else 0)


def gather_cells(logs: list[Log], index: FactIndex, warnings: list[str]) -> list[Cell]:
    """Logs that share out the facts make one cell. Logs that overlap stay apart: their settings may differ."""
    pooled: dict[tuple[str, str], _Pooled] = {}
    for log in logs:
        for (model, arm), sheet in log.sheets.items():
            name, number = arm, 1
            while (model, name) in pooled and pooled[model, name].overlaps(sheet, index.unit):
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


def set_old_labels(cells: list[Cell], index: FactIndex, baseline: Mapping[str, Row] | None) -> None:
    """From the baseline, or else from what each cell's log stored."""
    earlier = None
    if baseline is not None:
        earlier = index.codes.encode(key_of(baseline[key]) if key in baseline else None for key in index.ids)
    # The cells of a run folder share one set of labels.
    distinct = {id(cell.sheet.labels): cell.sheet for cell in cells}
    coded = {key: stored_keys(sheet, index, earlier) for key, sheet in distinct.items()}
    for cell in cells:
        cell.stored_codes = coded.get(id(cell.sheet.labels))
        cell.old_labels = cell.stored_codes if earlier is None else earlier
