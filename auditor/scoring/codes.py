"""Answers as small integers, so that NumPy can count them. No code leaves this package."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from auditor.answers.base import answer_types
from auditor.answers.choice_set import CHOICE_SET
from auditor.answers.text import TEXT
from auditor.core.rows import Answer, Row
from auditor.runs.importers.log import Given, NoAnswer

Codes = NDArray[np.int32]
Mask = NDArray[np.bool_]

# What is scored has a code from 0 up. A key shares the code of the answer that equals it.
UNKNOWN = 0
LEFT_OUT = -1
NO_ANSWER = -2

_DIGIT = re.compile(r"\d")


class Accepted(NamedTuple):
    """A key that other answers than its equal may meet: one of several, a text, or a set of choices."""

    type: str
    answers: tuple[Answer, ...]
    # Only for a text with a number in it, since the question may name what that number counts.
    question: str = ""


def key_of(fact: Row) -> Answer | Accepted | None:
    accepted = fact.accepted
    if fact.answer_type == TEXT.name and any(_DIGIT.search(str(answer)) for answer in accepted):
        return Accepted(TEXT.name, accepted, " ".join(fact.claim.text.split()))
    loose = len(accepted) > 1 or (accepted and fact.answer_type in (TEXT.name, CHOICE_SET.name))
    return Accepted(fact.answer_type, accepted) if loose else fact.answer


class Codebook(dict[Given | Accepted | None, int]):
    """Gives each new answer or key the next code."""

    def __init__(self) -> None:
        unscored = [reason for reason in NoAnswer if reason is not NoAnswer.UNKNOWN]
        super().__init__({reason: NO_ANSWER - 1 - number for number, reason in enumerate(unscored)})
        self.update({NoAnswer.UNKNOWN: UNKNOWN, None: LEFT_OUT})
        self._values: list[Answer | Accepted | None] = [None]
        self._loose: list[int] = []
        self._meets: dict[int, bool] = {}

    def __missing__(self, value: Answer | Accepted) -> int:
        code = self[value] = len(self._values)
        self._values.append(value)
        if isinstance(value, Accepted):
            self._loose.append(code)
        return code

    def encode(self, values: Iterable[Given | Accepted | None]) -> Codes:
        return np.fromiter(map(self.__getitem__, values), np.int32)

    def decode(self, code: int) -> Answer | None:
        """None for "unknown", and for a key that is left out."""
        value = self._values[code] if code > UNKNOWN else None
        return value.answers[0] if isinstance(value, Accepted) else value

    def right(self, answers: Codes, keys: Codes) -> Mask:
        """Whether each answer meets its key."""
        right: Mask = (answers == keys) & (answers > UNKNOWN)
        if self._loose:
            open_ = np.flatnonzero(~right & (answers > UNKNOWN) & np.isin(keys, self._loose))
            pairs = (answers[open_].astype(np.int64) << 32) | keys[open_]
            right[open_] = list(map(self._meet, pairs.tolist()))
        return right

    def _meet(self, pair: int) -> bool:
        if (known := self._meets.get(pair)) is None:
            answer, key = self.decode(pair >> 32), self._values[pair & 0xFFFFFFFF]
            assert isinstance(key, Accepted)
            same = answer_types()[key.type].same
            known = self._meets[pair] = any(
                type(own) is type(answer) and same(answer, own, key.question) for own in key.answers
            )
        return known
