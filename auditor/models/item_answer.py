"""Reading the answer to a question out of a model's reply: choices, a number or a short text."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial

from auditor.answers.base import NotAnAnswer, answer_types
from auditor.answers.boolean import BOOLEAN, LABEL_WORDS
from auditor.answers.choice import CHOICE, by_letter, by_text, letter, position_of
from auditor.answers.choice_set import CHOICE_SET
from auditor.answers.maths.compare import number_of
from auditor.answers.maths.latex import undressed
from auditor.answers.maths.sentence import formula_in, number_in
from auditor.answers.number import NUMBER, PLAINEST, spelt, value_of
from auditor.answers.text import TEXT
from auditor.answers.words import any_of, finder, word_lists, words
from auditor.core.rows import Answer
from auditor.models.final_answer import ReadReply
from auditor.models.verdict import read_verdicts

_TRUTHS = {word: label for word, label in LABEL_WORDS.items() if label is not None}
LETTERED = (CHOICE.name, CHOICE_SET.name)
_PLAIN_LETTER = re.compile(r"\s*+(?i:(?:the )?answer(?: is|:) ?)?\(?([A-Z])\)?\.?\s*+")
# "A" alone may be the article, so a letter with other words after it needs a bracket.
_MARKED_LETTER = re.compile(r"\(?([A-Z])\)(?!.*(?:[.!;…] \S|—))")
_ANOTHER_LETTER = re.compile(r"[\s*,]*(?:or|and|/|&|,)[\s*]*(?:\(?[A-Z]\b|$)|.*[ (][A-Z]\)|.*\b(?:or|and) [A-Z]\b")
# A short answer, and then a sentence about it. "St. Louis" and "Prof. Olm" are one.
_TWO_SENTENCES = re.compile(
    r"(?:(?:\S+ ){0,3}\S*(?:[a-z]{4}|[\d*\"])|.*[$})\]])\.[*\"]* [A-Z][a-z']*,? [a-z]"
    r"|(?:\$[^$]+\$|\\\(.*\\\)), [a-z]{2,} [a-z]"
)


def read_answer(reply: str, answer_type: str, choices: Sequence[str] = (), question: str = "") -> Answer | None:
    """The reply's final answer, or None. A choice is given by its letter among `choices`."""
    if (plain := plain_letter(reply)) and position_of(plain) < len(choices):
        return plain
    found = read_reply(reply, answer_type, choices, question)
    answer = found.answer()
    return unmarked_answer(found, answer_type, question) if answer is None else answer


def plain_letter(reply: str) -> str | None:
    """The letter of a reply that says nothing else. Most do, and need no closer reading."""
    found = _PLAIN_LETTER.fullmatch(reply)
    return found[1] if found else None


def read_reply(reply: str, answer_type: str, choices: Sequence[str] = (), question: str = "") -> ReadReply[Answer]:
    if answer_type == BOOLEAN.name:
        return read_verdicts(reply, _TRUTHS)
    read: Callable[[str], Answer | None] = partial(_marked, answer_type=answer_type, choices=choices, question=question)
    lettered = answer_type in LETTERED
    names = words("answer", "option") if lettered else words("answer")
    # Any line at all would pass for a text.
    return ReadReply(reply, read, names, alone=answer_type != TEXT.name, closed=False, lettered=lettered)


def unmarked_answer(found: ReadReply[Answer], answer_type: str, question: str = "") -> Answer | None:
    """For a reply that marks no answer: the choice that it approves, its only line, or its closing number."""
    if found.mentioned or answer_type == BOOLEAN.name:
        return None
    if answer_type in LETTERED:
        return found.asserted()
    sentence = found.closing_sentence()
    result = formula_in(sentence)
    if result is None and answer_type == TEXT.name and "\n" not in found.text:
        return TEXT.parse(found.text)
    result = result or number_in(undressed(sentence), question)
    return result and stated_answer(result, answer_type, question=question)


def stated_answer(text: str, answer_type: str, choices: Sequence[str] = (), question: str = "") -> Answer | None:
    """One stated value, which may have a unit after its number, or a choice's words after its letter."""
    if answer_type == NUMBER.name:
        if PLAINEST.fullmatch(text):
            return text
        number = value_of(text)
        value = number_of(undressed(text), question) if number is None else number
        return spelt(value) if isinstance(value, Fraction) else value
    if answer_type == CHOICE.name and len(text) < 4 and (position := by_letter(text, choices)) is not None:
        return letter(position)
    with suppress(NotAnAnswer):
        answer: Answer | None = answer_types()[answer_type].parse(text, choices)
        return answer
    if answer_type not in LETTERED:
        return None
    text = _option().sub("", undressed(text))
    if answer_type == CHOICE.name:
        return _choice(word_lists()["letters"].get(text, text), choices)
    with suppress(NotAnAnswer):
        return CHOICE_SET.parse(text.upper() if re.fullmatch(r"\w(?:, ?\w)+", text) else text, choices)
    return None


def _marked(text: str, answer_type: str, choices: Sequence[str], question: str) -> Answer | None:
    if answer_type == TEXT.name and _TWO_SENTENCES.match(text):
        return None
    if not text.isascii() and text.endswith(words("closer")):
        text = re.sub(rf"\s*{any_of('closer')}$", "", text)
    return stated_answer(text, answer_type, choices, question)


def _choice(text: str, choices: Sequence[str]) -> str | None:
    position = by_letter(text, choices)
    if position is None and (found := _MARKED_LETTER.match(text)):
        position = None if _ANOTHER_LETTER.match(text, found.end()) else by_letter(found[1], choices)
        # A letter beside the words of another choice could mean either.
        rest = text[found.end() :].strip(" *.")
        if finder("rejecting").match(rest):
            return None
        if position is not None and rest != choices[position].strip(" .") and rest in map(str.strip, choices):
            return None
    elif position is None:
        bare = [undressed(choice) for choice in choices]
        position = by_text(text, bare)
        if position is None and (at := by_letter(text[:2], choices)) is not None:
            position = at if by_text(text[2:].strip(), bare) == at else None
    return None if position is None else letter(position)


@cache
def _option() -> re.Pattern[str]:
    return re.compile(rf"^(?:the )?{any_of('option')} ?", re.IGNORECASE)
