"""The keys that saved answers dispute, likeliest wrong first."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from auditor.answers.base import show_answer
from auditor.core.rows import Answer, Row
from auditor.results.rates import Rate
from auditor.results.suspects import CategoryRate, LooksLike, Suspect, Vote, Voter
from auditor.scoring.cells import Cell, FactIndex
from auditor.scoring.codes import LEFT_OUT, UNKNOWN, Codes
from auditor.scoring.key_doubt import Ballots, Floats, weigh


class Poll:
    """Every cell's answer to every key. The arms of one model share one vote, since they share its mistakes."""

    def __init__(self, cells: list[Cell], index: FactIndex, facts: Sequence[Row]) -> None:
        self._cells, self._index, self._facts = cells, index, facts
        verdicts = np.stack([cell.verdicts for cell in cells], axis=1)
        self.rows = np.flatnonzero((index.labels != LEFT_OUT) & (verdicts > UNKNOWN).any(axis=1))
        self._verdicts, keys = verdicts[self.rows], index.labels[self.rows]
        self._answered = self._verdicts > UNKNOWN
        self._right = np.stack([index.codes.right(own, keys) for own in self._verdicts.T], axis=1)
        names = [cell.model for cell in cells]
        same_model = np.array([[one == other for other in names] for one in names], float)
        self._weights: Floats = self._answered / np.maximum(self._answered @ same_model, 1)
        self._kinds, self._categories = _numbered([index.group_names[at][0] for at in index.groups[self.rows].tolist()])
        self._rivals, self.ballots = self._ballots()
        self._doubt = weigh(self.ballots)

    @property
    def checked(self) -> int:
        return len(self.rows)

    @property
    def disputed(self) -> int:
        return len(self._doubt.ranked)

    def models_for_most_keys(self) -> int:
        """Logs of different files may each name a model of their own, and yet no key has two votes."""
        return round(float(np.median(self._weights.sum(axis=1))))

    def suspects(self, top: int | None) -> list[Suspect]:
        chosen = self._doubt.ranked[:top]
        replies = [_replies(cell, self.rows[chosen]) for cell in self._cells]
        return [self._suspect(row, replies) for row in chosen.tolist()]

    def voters(self) -> list[Voter]:
        figures = zip(self._right.sum(axis=0), self._answered.sum(axis=0), self._doubt.abilities, strict=True)
        return [
            Voter(cell.model, cell.arm, Rate(int(right), int(answered)), round(float(ability), 3))
            for cell, (right, answered, ability) in zip(self._cells, figures, strict=True)
        ]

    def categories(self) -> list[CategoryRate]:
        for_key, for_rival = self.ballots.for_key.sum(axis=1), self.ballots.for_rival.sum(axis=1)
        outvoted = np.bincount(self._categories, for_rival >= for_key)
        one_sided, sizes = np.bincount(self._categories, self._doubt.one_sided), np.bincount(self._categories)
        rates = [
            CategoryRate(kind, Rate(int(outvoted[at]), int(sizes[at])), round(float(one_sided[at] / sizes[at]), 4))
            for at, kind in enumerate(self._kinds)
        ]
        return sorted(rates, key=lambda rate: -rate.prior)

    def _ballots(self) -> tuple[Codes, Ballots]:
        """Each key's rival is the other answer with the most votes. Among equals, the abler voters decide."""
        rows, columns = np.nonzero(self._answered & ~self._right)
        slots, of_vote = np.unique((rows << 32) | self._verdicts[rows, columns], return_inverse=True)
        weights, agreement = self._weights[rows, columns], self._right.sum(axis=0) / (self._answered.sum(axis=0) + 1)
        slot_rows = slots >> 32
        order = np.lexsort((-np.bincount(of_vote, weights * agreement[columns]), slot_rows))
        best = order[np.unique(slot_rows[order], return_index=True)[1]]
        rivals = np.full(len(self.rows), LEFT_OUT, np.int32)
        rivals[slot_rows[best]] = slots[best] & 0xFFFFFFFF
        for_key, for_rival = self._weights * self._right, self._weights * (self._verdicts == rivals[:, None])
        return rivals, Ballots(self._weights, for_key, for_rival, self._categories)

    def _suspect(self, row: int, replies: list[dict[int, str | None]]) -> Suspect:
        position = int(self.rows[row])
        fact, key = self._facts[position], self._answer(int(self._index.labels[position]))
        answers, models = [], set()
        for column in np.flatnonzero(self._answered[row]).tolist():
            cell, answer = self._cells[column], self._answer(int(self._verdicts[row, column]))
            answers.append(Vote(cell.model, cell.arm, answer, replies[column].get(position)))
            models.add((show_answer(key if self._right[row, column] else answer), cell.model))
        return replace(
            suspect_of(fact, LooksLike.WRONG_KEY if self._doubt.one_sided[row] else LooksLike.UNCLEAR),
            proposed=self._answer(int(self._rivals[row])),
            score=round(float(self._doubt.scores[row]), 4),
            votes=dict(Counter(answer for answer, _ in sorted(models)).most_common()),
            answers=answers,
        )

    def _answer(self, code: int) -> Answer:
        answer = self._index.codes.decode(code)
        assert answer is not None
        return answer


def suspect_of(fact: Row, looks_like: LooksLike) -> Suspect:
    """The whole item, with nothing yet said against it."""
    return Suspect(
        id=fact.id,
        answer=fact.accepted[0],
        accepted=list(fact.accepted),
        looks_like=looks_like,
        kind=fact.kind,
        question=fact.claim.text,
        choices=list(fact.claim.choices),
        context=fact.claim.context,
        solution=fact.key.solution if fact.key else None,
    )


def _numbered(names: list[str]) -> tuple[list[str], NDArray[np.intp]]:
    numbers: dict[str, int] = {}
    places = np.array([numbers.setdefault(name, len(numbers)) for name in names], np.intp)
    return list(numbers), places


def _replies(cell: Cell, positions: NDArray[np.intp]) -> dict[int, str | None]:
    """For each of these facts, the first reply that gave the cell's answer."""
    trials = np.flatnonzero(np.isin(cell.facts, positions) & (cell.answers == cell.verdicts[cell.facts]))
    return {int(cell.facts[trial]): cell.sheet.exchanges[trial].reply for trial in reversed(trials.tolist())}
