"""Paired tests between the arms of each model, and between the models on each arm."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from auditor.results.rescore import Between, PairedTest
from auditor.scoring.cells import Cell
from auditor.scoring.codes import LEFT_OUT, NO_ANSWER, Codes, Mask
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
    marks = {cell: tuple(map(_bits, scored_and_right(cell, labels_of(cell)))) for cell in cells}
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


def scored_and_right(cell: Cell, labels: Codes) -> tuple[Mask, Mask]:
    scored = (labels != LEFT_OUT) & (cell.verdicts != NO_ANSWER)
    return scored, scored & (cell.verdicts == labels)


def contenders(comparisons: list[Comparison]) -> dict[str, list[Cell]]:
    """For each model with several arms: the one that beats every other, or else those still in the running."""
    by_model: dict[str, list[Comparison]] = {}
    for comparison in comparisons:
        if comparison.between is Between.ARMS:
            by_model.setdefault(comparison.first.model, []).append(comparison)
    return {model: _contenders(own) for model, own in by_model.items()}


def _contenders(comparisons: list[Comparison]) -> list[Cell]:
    arms = list(dict.fromkeys(cell for pair in comparisons for cell in (pair.first, pair.second)))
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
