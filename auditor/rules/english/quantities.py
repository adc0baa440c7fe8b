"""Values and versions as a sentence gives them: "10,000", "two minutes", "disabled", "3.10 or later"."""

import re
from collections.abc import Iterator
from decimal import Decimal

from auditor.relations.quantities import unit_named
from auditor.rules.english import words
from auditor.rules.english.names import Name, NameReader, Names
from auditor.rules.english.words import Tokens, end_of, singular, word_at

_NUMBER = re.compile(r"([-+]?\d[\d_,]{0,40}(?:\.\d{1,40})?)-?([A-Za-z%]*)")
_VERSION = re.compile(r"(>=|≥|\^|~|==?)? ?[vV]?(\d{1,9}(?:\.\d{1,9})*)(?:\.[x*])?(\+)?")
_OPERATORS = ("*", "+", "<<", "**")


def expressions(reader: NameReader, start: int) -> Iterator[Names]:
    """A number, a word such as `true`, or anything in quotes."""
    tokens = reader.tokens
    start = end_of(tokens, start, ("the string", "the integer", "the number")) or start
    for said, meant in words.SPELT_VALUES.items():
        if end := end_of(tokens, start, [said]):
            yield Names((Name(meant, True),), end)
    for text, end in _quantities(tokens, start):
        yield Names((Name(text, True),), end)
    for token in tokens[start : start + 1]:
        if token.text and (not token.word or token.word in words.VALUE_WORDS):
            yield Names((Name(token.text if token.is_code else re.sub("[“”]", '"', token.text), True),), start + 1)


def _quantities(tokens: Tokens, start: int) -> Iterator[tuple[str, int]]:
    """Each as digits, with any unit after a space."""
    if start >= len(tokens):
        return
    found = _NUMBER.fullmatch(words.NUMBERS.get(tokens[start].word, tokens[start].text))
    if found is None or (found[2] and not unit_named(found[2])):
        return
    number, end = found[1].replace(",", ""), start + 1
    while word_at(tokens, end) in _OPERATORS and word_at(tokens, end + 1).isdecimal():
        number, end = f"{number} {tokens[end].text} {tokens[end + 1].text}", end + 2
    if word_at(tokens, end) in words.MULTIPLES and end == start + 1:
        number, end = f"{(Decimal(number.replace('_', '')) * words.MULTIPLES[tokens[end].word]).normalize():f}", end + 1
    if found[2]:
        yield f"{number} {found[2]}", end
    elif word_at(tokens, end) and unit_named(tokens[end].text):
        yield f"{number} {tokens[end].text}", end + 1
    else:
        yield from [(number, end + 1)] if singular(word_at(tokens, end)) in words.COUNTED_THINGS else []
        yield number, end


def counts(reader: NameReader, start: int) -> Iterator[Names]:
    start += word_at(reader.tokens, start) == "exactly"
    end = end_of(reader.tokens, start, ["a single"]) or start + 1
    word = word_at(reader.tokens, end - 1)
    number = {**words.NUMBERS, "no": "0", "single": "1"}.get(word, word)
    if number.isdecimal() and len(number) < 5:
        yield Names((Name(number, True),), end)


def versions(reader: NameReader, start: int) -> Iterator[Names]:
    """`3.10`, or `3.10+` where the sentence makes it the lowest."""
    tokens = reader.tokens
    at = end_of(tokens, start, words.BEFORE_A_LOWEST_VERSION) or start
    is_lowest, at = at > start, at + (word_at(tokens, at) == "version")
    if at < len(tokens) and (found := _VERSION.fullmatch(tokens[at].text.strip("\"'"))):
        end = end_of(tokens, at + 1, words.AFTER_A_LOWEST_VERSION)
        is_lowest = is_lowest or bool(end or found[3]) or found[1] in (">=", "≥")
        yield Names((Name(found[2] + "+" * is_lowest, True),), end or at + 1)
