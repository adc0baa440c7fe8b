"""Paired tests between the arms of each model, and between the models on each arm."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb

import numpy as np

from auditor.results.rescore import Between, PairedTest
from auditor.scoring.cells import Cell
from auditor.scoring.codes import Codes, Mask
from auditor.scoring.significance import ALPHA, holm, mcnemar


@dataclass
class Comparison:
    first: Cell
    second: Cell
    # Over the labelled facts that both answered.
    n: int
    both_right: int
    only_first: int
    only_second: int
    p: float
    p_holm: float = 1.0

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

    def right(self, cell: Cell) -> int:
        return self.both_right + (self.only_first if cell is self.first else self.only_second)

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
        )


def compare(cells: list[Cell], labels_of: Callable[[Cell], Codes]) -> list[Comparison]:
    """Every pair, always in the same order. Holm's correction covers all that have a fact in common."""
    marks = {cell: tuple(map(_bits, cell.marks(labels_of(cell)))) for cell in cells}
    comparisons = []
    for first, second in _pairs(cells):
        common = marks[first][0] & marks[second][0]
        one, other = marks[first][1] & common, marks[second][1] & common
        both = (one & other).bit_count()
        only = one.bit_count() - both, other.bit_count() - both
        comparisons.append(Comparison(first, second, common.bit_count(), both, *only, mcnemar(*only)))
    tested = [comparison for comparison in comparisons if comparison.n]
    for comparison, adjusted in zip(tested, holm([comparison.p for comparison in tested]), strict=True):
        comparison.p_holm = adjusted
    return comparisons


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


def _pairs(cells: list[Cell]) -> Iterator[tuple[Cell, Cell]]:
    for shared in ("model", "arm"):
        groups: dict[str, list[Cell]] = {}
        for cell in cells:
            groups.setdefault(getattr(cell, shared), []).append(cell)
        for group in groups.values():
            yield from combinations(group, 2)


def _bits(mask: Mask) -> int:
    """A set of facts as an integer, on which the work for each pair is a few machine words."""
    return int.from_bytes(np.packbits(mask).tobytes())
