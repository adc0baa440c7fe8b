"""One mark for each item, from the marks of its trials. Every score, rank and test counts these."""

from copy import copy
from typing import NamedTuple, Self

import numpy as np

from auditor.runs.importers.log import NoAnswer
from auditor.scoring.cells import Cell
from auditor.scoring.clusters import Shares
from auditor.scoring.codes import NO_ANSWER, Codes, Mask
from auditor.scoring.marks import trial_marks


class Counting(NamedTuple):
    # Count an item's repeats by their most frequent answer, and not by their mean.
    vote: bool = False
    # Mark by our own reading, whatever marks the log holds.
    reread: bool = False


class ItemMarks:
    """A cell's marks under one set of keys. Each array has an entry for every item of the index."""

    def __init__(self, cell: Cell, labels: Codes, counting: Counting) -> None:
        self.cell, self.labels, self.counting = cell, labels, counting
        marks = trial_marks(cell, labels, counting.reread)
        self.marked_trials: Mask = ~np.isnan(marks)
        self.trial_marks: Shares = np.nan_to_num(marks)
        self._counted = self.marked_trials
        if counting.vote:
            winners = cell.verdicts[cell.facts]
            self._counted = self._counted & ((cell.answers == winners) | (winners == NO_ANSWER))
        self.trials = np.bincount(cell.facts[self._counted], minlength=len(labels))
        self.scored: Mask = self.trials > 0
        self.right = self.mean(self.trial_marks)
        invalid = np.isin(cell.answers, [cell.index.codes[why] for why in (NoAnswer.UNPARSABLE, NoAnswer.TRUNCATED)])
        # A reply that its harness could give a mark for is not lost.
        self.unread = self.mean(invalid & (marks == 0))

    def mean(self, of_trials: Shares | Mask) -> Shares:
        """Over each item's counted trials; 0 where it has none."""
        totals = np.bincount(self.cell.facts, of_trials * self._counted, len(self.labels))
        return np.asarray(totals / np.maximum(self.trials, 1), np.float64)

    def accepted(self) -> Shares:
        """How often each claim was called true."""
        return self.mean(self.cell.answers == self.cell.index.codes[True])

    @property
    def accuracy(self) -> float:
        return round(float(self.right.sum()) / max(1, int(self.scored.sum())), 12)

    def with_unread_right(self) -> Self:
        other = copy(self)
        other.right = self.right + self.unread
        return other
