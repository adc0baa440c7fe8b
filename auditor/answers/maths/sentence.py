"""The number or formula that a sentence gives as a result."""

import re

from auditor.answers.maths.units import changes_a_number, unit_of
from auditor.answers.number import UNSIGNED
from auditor.answers.words import finder, lowered

_NUMBER = re.compile(rf"(?<![\w.)])(?:-(?=\S))?[$€£¥]?-?(?:{UNSIGNED}(?:/\d+)?|\d*\\frac\{{\d+\}}\{{\d+\}})", re.ASCII)
# In "12 when x = 3", what follows the equals sign is no result.
CONDITION = re.compile(r"\d.*\b[a-z]{2,},? [a-z] ?=")
_SIGN_BEFORE = re.compile(r"(?:[^\w:,，≈\"']|_|\d:?|\\(?!approx)[a-z]+)$")
_SIGN_AFTER = re.compile(r" ?(?:[-–+*/^_<>{}()\\]|:?\d)|[a-z]\b")
_CLOSING_FORMULA = re.compile(r"[^$]*\b(?:is|are|equals|get):? (\$[^$]+\$|\\\(((?!\\\)).)+\\\))\.?")


def formula_in(sentence: str) -> str | None:
    """The formula that ends a sentence such as "So the area is $2\\pi$."."""
    found = _CLOSING_FORMULA.fullmatch(sentence)
    return found[1] if found and not _is_doubtful(sentence[: found.start(1)]) else None


def number_in(sentence: str, question: str) -> str | None:
    """The only number of an undressed sentence that is no working and no part of the question."""
    text = sentence.replace("**", "").rpartition("=")[2]
    numbers = list(_NUMBER.finditer(text))
    if len(numbers) > 1:
        given = {each.lstrip("$€£¥") for each in _NUMBER.findall(question)}
        numbers = [each for each in numbers if each[0].lstrip("$€£¥") not in given]
    # In "Step 2" or "Apollo 11" it is part of a name.
    if len(numbers) != 1 or _is_doubtful(sentence) or re.fullmatch(r" ?[A-Z][a-z]+ \d+\W*", sentence):
        return None
    before, after = lowered(text[: numbers[0].start()]).rstrip(), text[numbers[0].end() :]
    after = re.sub(r"^ [-–—] (?=\w{3})", ", ", after if after == "!" else after.rstrip(".!。"))
    if _SIGN_BEFORE.search(before) or _SIGN_AFTER.match(after):
        return None
    leading = " ".join(before.removesuffix(" of").split()[-2:])
    if any(map(leading.endswith, finder("bounding", "changing", "and").findall(leading))):
        return None
    if changes_a_number(" ".join(after.split()[:3]), question):
        return None
    following = re.split(r"[,;]\s", after)[0].replace(" a ", " per ").split()
    return numbers[0][0] if not following or unit_of(following[0], question) is not None else None


def _is_doubtful(sentence: str) -> bool:
    return "?" in sentence or bool(
        CONDITION.search(sentence) or finder("negating", "hedging", "or").search(lowered(sentence))
    )
