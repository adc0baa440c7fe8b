"""Reading a verdict out of a model's reply. A reply that needs guessing has no verdict."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cache, lru_cache
from typing import TypeVar

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.answers.words import words
from auditor.models.final_answer import NAMES, ReadReply
from auditor.models.reasoning import without_reasoning as without_reasoning
from auditor.models.statements import json_objects as json_objects

T = TypeVar("T")


class Verdict(StrEnum):
    """What a model said of a claim."""

    TRUE = "true"
    FALSE = "false"
    UNKNOWN = "unknown"

    @classmethod
    def of(cls, truth: bool) -> "Verdict":
        return cls.TRUE if truth else cls.FALSE


VERDICTS = tuple(Verdict)

VERDICT_WORDS: Mapping[str, Verdict] = {
    **{word: Verdict.of(label) for word, label in LABEL_WORDS.items() if label is not None},
    Verdict.UNKNOWN.value: Verdict.UNKNOWN,
}
_SUBJECTS = ("claim", "statement")
_SHORT_REPLY = 200


def parse_verdict(reply: object) -> Verdict | None:
    """The reply's final verdict. None means that it has none, which is never the same thing as "unknown"."""
    if not isinstance(reply, str):
        return None
    return _parse_short(reply) if len(reply) <= _SHORT_REPLY else _parse(reply)


def read_verdicts(reply: str, meanings: Mapping[str, T]) -> ReadReply[T]:
    """The reply, read for these words."""
    return ReadReply(reply, lambda text: meanings.get(label_word(text)), _names(), subjects=_SUBJECTS)


@cache
def _names() -> tuple[str, ...]:
    return tuple(dict.fromkeys((*NAMES, *words("answer"))))


def _parse(reply: str) -> Verdict | None:
    return read_verdicts(reply, VERDICT_WORDS).answer()


_parse_short = lru_cache(maxsize=4096)(_parse)
