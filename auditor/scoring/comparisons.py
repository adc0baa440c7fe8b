"""Paired tests between the arms of each model, and between the models on each arm."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb, erfc, sqrt

import numpy as np
from numpy.typing import NDArray

from auditor.results.rates import amount
from auditor.results.rescore import Between, PairedTest
from auditor.scoring.cells import Cell
from auditor.scoring.clusters import Shares
from auditor.scoring.codes import Mask
from auditor.scoring.item_marks import ItemMarks
from auditor.scoring.significance import ALPHA, holm, sign_flip


@dataclass
class Comparison:
    marks: tuple[ItemMarks, ItemMarks]
    # Over the items that both sides have a mark for.
    n: int
    clusters: int
    both_right: float
    only_first: float
    only_second: float
    p: float
    p_holm: float = 1.0
    # The same test with every unread reply counted as right. None when neither side has one.
    if_unread_right: "Comparison | None" = None

    @property
    def first(self) -> Cell:
        return self.marks[0].cell

    @property
    def second(self) -> Cell:
        return self.marks[1].cell

    @property
    def outcome(self) -> tuple[Cell | None, bool]:
        return self.leader, self.significant

    @property
    def gaps(self) -> Shares:
        """By how much each item favours the first side."""
        one, other = self.marks
        return np.round(one.right - other.right, 9) * (one.scored & other.scored)

    @property
    def between(self) -> Between:
        return Between.ARMS if self.first.model == self.second.model else Between.MODELS

    @property
    def leader(self) -> Cell | None:
        if self.only_first == self.only_second:
            return None
        return self.first if self.only_first > self.only_second else self.second

    @property
    def significant(self) -> bool:
        return self.p_holm < ALPHA

    @property
    def providers_differ(self) -> bool:
        first, second = self.first, self.second
        served = first.providers and second.providers and not (first.is_baseline or second.is_baseline)
        return bool(served) and first.providers != second.providers

    @cached_property
    def other_prompts(self) -> Mask:
        """The facts for which the two sides were sent different prompts."""
        first, second = self.first, self.second
        # A run folder keeps a hash of its own making, which says nothing beside a harness's prompt.
        alike = len({log.path.is_dir() for cell in (first, second) for log in cell.logs}) == 1
        differ: Mask = (first.prompts != second.prompts) & (first.prompts != 0) & (second.prompts != 0) & alike
        return differ

    @cached_property
    def prompts_differ(self) -> bool:
        """Arms differ in their prompts on purpose. Models should not."""
        first, second = self.first, self.second
        if self.between is Between.ARMS or first.is_baseline or second.is_baseline or not self.n:
            return False
        if first.sheet.prompts and second.sheet.prompts:
            return bool(self.other_prompts.any())
        return bool(first.templates and second.templates) and first.templates != second.templates

    def other(self, cell: Cell) -> Cell:
        return self.second if cell is self.first else self.first

    def side(self, cell: Cell) -> str:
        return cell.arm if self.between is Between.ARMS else cell.model

    def right(self, cell: Cell) -> float:
        return amount(self.both_right + (self.only_first if cell is self.first else self.only_second))

    def result(self) -> PairedTest:
        return PairedTest(
            n=self.n,
            first_right=self.right(self.first),
            second_right=self.right(self.second),
            only_first=self.only_first,
            only_second=self.only_second,
            p=self.p,
            p_holm=self.p_holm,
            significant=self.significant,
            leader=self.side(self.leader) if self.leader else None,
            clusters=self.clusters,
        )


def compare(marks: Sequence[ItemMarks]) -> list[Comparison]:
    """Every pair, always in the same order. Holm's correction covers all that have an item in common."""
    comparisons = _test_all(marks)
    if unread := {own.cell for own in marks if own.unread.any()}:
        for pair, hoped in zip(comparisons, _test_all([own.with_unread_right() for own in marks]), strict=True):
            pair.if_unread_right = hoped if unread & {pair.first, pair.second} else None
    return comparisons


def _test_all(marks: Sequence[ItemMarks]) -> list[Comparison]:
    comparisons = [_test(*pair) for pair in _pairs(marks)]
    tested = [comparison for comparison in comparisons if comparison.n]
    for comparison, adjusted in zip(tested, holm([comparison.p for comparison in tested]), strict=True):
        comparison.p_holm = adjusted
    return comparisons


def _test(first: ItemMarks, second: ItemMarks) -> Comparison:
    common = np.flatnonzero(first.scored & second.scored)
    one, other = first.right[common], second.right[common]
    both = np.minimum(one, other).sum()
    gaps, clusters = one - other, first.cell.index.clusters
    if clusters is not None:
        gaps = np.bincount(clusters[common], gaps)[np.bincount(clusters[common]) > 0].astype(np.float64)
    p = sign_flip(gaps)
    trials = first.trials[common], second.trials[common]
    if not first.counting.vote and (trials[0] != trials[1]).any():
        p = max(p, _unequal_repeats(one, other, trials, gaps))
    only_first, only_second = amount(one.sum() - both), amount(other.sum() - both)
    return Comparison((first, second), len(common), len(gaps), amount(both), only_first, only_second, p)


def _unequal_repeats(
    first: Shares, second: Shares, trials: tuple[NDArray[np.intp], NDArray[np.intp]], gaps: Shares
) -> float:
    """The p-value of the gap between two sides' mean marks, were each item's trials dealt out between them anew.

    A mean of nine trials often falls a little short of one trial, and seldom far exceeds it. So the signs of such gaps
    are not even when the sides are, and `sign_flip` alone would find a difference. `gaps` are those of the clusters.
    """
    one, other = trials
    pooled = (first * one + second * other) / (one + other)
    dealt = pooled * (1 - pooled) * (one + other) ** 2 / ((one + other - 1) * one * other)
    variance = max(float(np.where(one == other, (first - second) ** 2, dealt).sum()), float(gaps @ gaps))
    # Less half of what one trial can add, since the normal curve is smooth and the total is not.
    total = abs(float(gaps.sum())) - 0.5 / min(one.min(), other.min())
    return erfc(total / sqrt(2 * variance)) if total > 0 else 1.0


def rivals(comparisons: list[Comparison], between: Between) -> dict[str, list[Comparison]]:
    """The pairs of each model's arms, or of each arm's models, where they all have answers in common.

    A side with no valid answer takes no part. Nor is one task set against another.
    """
    tested = [pair for pair in comparisons if pair.between is between and pair.n]
    if between is Between.MODELS:
        tested = [pair for pair in tested if not (pair.first.is_baseline or pair.second.is_baseline)]
    groups: dict[str, list[Comparison]] = {}
    for pair in tested:
        groups.setdefault(pair.first.model if between is Between.ARMS else pair.first.arm, []).append(pair)
    return {name: own for name, own in groups.items() if len(own) == comb(len(sides(own)), 2)}


def sides(comparisons: list[Comparison]) -> list[Cell]:
    return list(dict.fromkeys(cell for pair in comparisons for cell in (pair.first, pair.second)))


def contenders(comparisons: list[Comparison]) -> dict[str, list[Cell]]:
    """For each model with several arms: the one that beats every other, or else those still in the running."""
    return {model: _contenders(own) for model, own in rivals(comparisons, Between.ARMS).items()}


def _contenders(comparisons: list[Comparison]) -> list[Cell]:
    arms = sides(comparisons)
    wins = {(pair.leader, pair.other(pair.leader)) for pair in comparisons if pair.leader and pair.significant}
    beaten = {loser for _, loser in wins}
    unbeaten = [arm for arm in arms if arm not in beaten] or arms
    if len(unbeaten) > 1:
        return unbeaten
    return [arm for arm in arms if (unbeaten[0], arm) not in wins]


def _pairs(marks: Sequence[ItemMarks]) -> Iterator[tuple[ItemMarks, ItemMarks]]:
    for shared in ("model", "arm"):
        groups: dict[str, list[ItemMarks]] = {}
        for own in marks:
            groups.setdefault(getattr(own.cell, shared), []).append(own)
        for group in groups.values():
            yield from combinations(group, 2)
