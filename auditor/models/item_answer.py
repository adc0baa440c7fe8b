"""Reading the answer to a question out of a model's reply: a choice, a number or a short text."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from auditor.answers.base import NotAnAnswer, answer_types
from auditor.answers.boolean import BOOLEAN, LABEL_WORDS
from auditor.answers.choice import CHOICE, by_letter, letter, position_of
from auditor.answers.number import NUMBER, UNSIGNED
from auditor.answers.text import TEXT
from auditor.core.facts import Answer
from auditor.models.final_answer import ReadReply
from auditor.models.verdict import read_verdicts

_TRUTHS = {word: label for word, label in LABEL_WORDS.items() if label is not None}
_NAMES = ("answer",)
_CHOICE_NAMES = ("answer", "choice", "option")
_PLAIN_LETTER = re.compile(r"\s*+(?i:(?:the )?answer(?: is|:) ?)?\(?([A-Z])\)?\.?\s*+")
_CALLED = re.compile(r"(?:option|choice|letter) +", re.IGNORECASE)
# "A" alone may be the article, so a letter with more after it needs a bracket or a stop.
_MARKED_LETTER = re.compile(r"\(([A-Z])\)|([A-Z])(?:\)|[.:](?=\s))")
_ANOTHER_LETTER = re.compile(r"[\s*,]*(?:or|and|/|&|,)[\s*]*(?:\(?[A-Z]\b|$)")
_QUANTITY = re.compile(rf"(?:[a-z] ?= ?)?(-?\\?[$€£¥]?-?{UNSIGNED}(?:/\d+)?)\\?[%°]?((?:\s[^\W\d][^\d]{{0,40}})?)")
_CHANGES_A_NUMBER = re.compile(
    r"\b(?:hundred|thousand|[mb]illion|trillion|dozen|half|third|quarter|and|or|pi|squared|times)s?\b", re.IGNORECASE
)


def read_answer(reply: str, answer_type: str, choices: Sequence[str] = ()) -> Answer | None:
    """The reply's final answer, or None. A choice is given by its letter among `choices`."""
    if (plain := plain_letter(reply)) and position_of(plain) < len(choices):
        return plain
    found = read_reply(reply, answer_type, choices)
    answer = found.answer()
    return whole_text(found, answer_type) if answer is None else answer


def plain_letter(reply: str) -> str | None:
    """The letter of a reply that says nothing else. Most do, and need no closer reading."""
    found = _PLAIN_LETTER.fullmatch(reply)
    return found[1] if found else None


def read_reply(reply: str, answer_type: str, choices: Sequence[str] = ()) -> ReadReply[Answer]:
    if answer_type == BOOLEAN.name:
        return read_verdicts(reply, _TRUTHS)
    read: Callable[[str], Answer | None] = partial(stated_answer, answer_type=answer_type, choices=choices)
    # Any line at all would pass for a text.
    alone = answer_type != TEXT.name
    return ReadReply(reply, read, _CHOICE_NAMES if choices else _NAMES, alone, closed=False)


def whole_text(found: ReadReply[Answer], answer_type: str) -> Answer | None:
    """A text needs no label when the reply is nothing else."""
    alone = answer_type == TEXT.name and not found.mentioned and "\n" not in found.text
    return TEXT.parse(found.text) if alone else None


def stated_answer(text: str, answer_type: str, choices: Sequence[str] = ()) -> Answer | None:
    """One stated value, which may have a unit after its number, or a choice's words after its letter."""
    try:
        answer: Answer | None = answer_types()[answer_type].parse(text, choices)
    except NotAnAnswer:
        if answer_type == CHOICE.name:
            return _leading_letter(_CALLED.sub("", text, count=1), choices)
        return _quantity(text) if answer_type == NUMBER.name else None
    return answer


def _leading_letter(text: str, choices: Sequence[str]) -> str | None:
    position = by_letter(text, choices)
    if position is None and (found := _MARKED_LETTER.match(text)) and not _ANOTHER_LETTER.match(text, found.end()):
        position = by_letter(found[1] or found[2], choices)
        # A letter beside the words of another choice could mean either.
        words = text[found.end() :].strip(" *.")
        if position is not None and words != choices[position].strip(" .") and words in map(str.strip, choices):
            return None
    return None if position is None else letter(position)


def _quantity(text: str) -> str | None:
    found = _QUANTITY.fullmatch(text)
    try:
        return NUMBER.parse(found[1]) if found and not _CHANGES_A_NUMBER.search(found[2]) else None
    except NotAnAnswer:
        return None
