"""Answers as small integers, so that NumPy can count them. No code leaves this package."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from auditor.results.rescore import Key
from auditor.runs.importers.log import Given, NoAnswer

Codes = NDArray[np.int32]
Mask = NDArray[np.bool_]

# What is scored has a code from 0 up. A key shares the code of the answer that equals it.
UNKNOWN = 0
LEFT_OUT = -1
NO_ANSWER = -2


class Codebook(dict[Given | None, int]):
    """Gives each new answer the next code."""

    def __init__(self) -> None:
        unscored = [reason for reason in NoAnswer if reason is not NoAnswer.UNKNOWN]
        super().__init__({reason: NO_ANSWER - 1 - number for number, reason in enumerate(unscored)})
        self.update({NoAnswer.UNKNOWN: UNKNOWN, None: LEFT_OUT})
        self._answers: list[Key] = [None]

    def __missing__(self, answer: bool | str) -> int:
        code = self[answer] = len(self._answers)
        self._answers.append(answer)
        return code

    @property
    def size(self) -> int:
        """One more than the highest code."""
        return len(self._answers)

    def encode(self, answers: Iterable[Given | None]) -> Codes:
        return np.fromiter(map(self.__getitem__, answers), np.int32)

    def decode(self, code: int) -> Key:
        """None for "unknown", and for a key that is left out."""
        return self._answers[code] if code > UNKNOWN else None
