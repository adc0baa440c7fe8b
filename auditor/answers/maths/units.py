"""What may follow a number without changing it: a known unit, or words that the question itself uses."""

import re
from functools import cache, lru_cache

from auditor.answers.words import LETTER, finder, lowered, word_lists, words

_CURRENCY = re.compile(r"(-?)([$€£¥₹]) ?(?=[-\d.\\])")
# A value, then words, with no other digit than the power of a unit.
_VALUE_AND_WORDS = re.compile(r"(.*?(?:[\d})\]]|\\pi))((?:[^\d\\{}()\[\]=<>+*^,;:!_|&]|\^\{?[23]\}?(?!\d))+)")
_BASE = re.compile(r"([0-9A-F]+)_\{? ?(\d+) ?\}?")
_POWER = re.compile(r"\^\{?([23])\}?")
_WORD = re.compile(r"[%°²³]|[^\s/.%°²³]+")
_STEM = 5

Unit = frozenset[str]


def split_unit(text: str, question: str = "") -> tuple[str, Unit]:
    """An undressed answer's value and its unit. Words that may be anything else stay with the value."""
    unit: set[str] = set()
    if based := _BASE.fullmatch(text):
        return based[1], frozenset({f"base {based[2]}"})
    if currency := _CURRENCY.match(text):
        text, unit = currency[1] + text[currency.end() :], {currency[2]}
    found = _VALUE_AND_WORDS.fullmatch(text)
    # The m of 2m is a variable, and so is the h of \pi h.
    if found and not re.match(r"[a-zA-Z](?![a-zA-Z])" if found[1][-1].isdigit() else r" ?[a-zA-Z]$", found[2]):
        named = unit_of(found[2], question)
        if named is not None:
            return found[1], named | unit
    return text, frozenset(unit)


def unit_of(text: str, question: str) -> Unit | None:
    """The units and things that the words after a number name. None if any word may do more."""
    if text.strip() == "M":  # Millions, more often than metres.
        return None
    text, question = _POWER.sub(lambda power: " ²³"[int(power[1]) - 1], lowered(text)), lowered(question)
    named = set()
    for word in _WORD.findall(re.sub(r"(?<=°) ?[cf]\b", "", text).replace("per cent", "%")):
        if unit := _units().get(word) or (len(word) > 2 and _units().get(word.removesuffix("s"))):
            named.add(unit)
        elif not _is_named(word, question):
            if word not in words("filler") or text.strip() == "a":
                return None
        elif word not in words("filler"):
            named.add(_stem(word))
    # A power with no unit before it is the number's own.
    return None if text.lstrip().startswith(("²", "³")) or named in ({"²"}, {"³"}) else frozenset(named)


def changes_a_number(text: str, question: str) -> bool:
    """Whether words such as "million" are there, other than as what the question asks for."""
    asked = lowered(question)
    return any(
        not re.search(rf"\b(?:many|in|of) {word.removesuffix('s')}", asked)
        for word in finder("changing").findall(lowered(text))
    )


def _is_named(word: str, question: str) -> bool:
    if changes_a_number(word, question) or finder("or", "and", "negating").fullmatch(word):
        return False
    if not re.match(LETTER, word):
        return word[0].isalpha() and word in question
    return len(word) > 2 and _stem(word) in _stems(question)


def _stem(word: str) -> str:
    return re.sub(r"(?:'s|ies|es|[sye])$", "", word)[:_STEM]


@lru_cache(maxsize=256)
def _stems(question: str) -> frozenset[str]:
    return frozenset(map(_stem, re.findall(f"{LETTER}+", question)))


@cache
def _units() -> dict[str, str]:
    lines = (line.split(", ") for line in word_lists()["units"].splitlines())
    return {spelling: line[0] for line in lines for spelling in line}
