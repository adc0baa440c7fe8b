"""The number that a sentence gives as a result."""

import re

from auditor.answers.maths.units import changes_a_number, unit_of
from auditor.answers.number import UNSIGNED
from auditor.answers.words import finder, lowered

_NUMBER = re.compile(rf"(?<![\w.)])(?:-(?=\S))?[$€£¥]?-?(?:{UNSIGNED}(?:/\d+)?|\d*\\frac\{{\d+\}}\{{\d+\}})", re.ASCII)
_OPERATOR = r"[-+*/^_<>:{}()\\]"


def number_in(sentence: str, question: str) -> str | None:
    """The only number of an undressed sentence that is no working and no part of the question."""
    text = lowered(sentence).replace("**", "")
    if "?" in text or finder("negating", "hedging", "or").search(text):
        return None
    text = text.rpartition("=")[2]
    numbers = list(_NUMBER.finditer(text))
    if len(numbers) > 1:
        given = {each.lstrip("$€£¥") for each in _NUMBER.findall(question)}
        numbers = [each for each in numbers if each[0].lstrip("$€£¥") not in given]
    if len(numbers) != 1:
        return None
    before, after = text[: numbers[0].start()].rstrip(), text[numbers[0].end() :].rstrip(".!。")
    leading, following = before.split()[-2:], re.split(r"[,;]\s", after)[0].split()
    bound = any(before.endswith(word) for word in finder("bounding", "changing", "and").findall(" ".join(leading)))
    if bound or re.search(rf"(?!:){_OPERATOR}$|\d[ :]?$", before) or re.match(rf" ?(?:{_OPERATOR}|\d)|[a-z]\b", after):
        return None
    if changes_a_number(" ".join(following[:3]), question):
        return None
    return numbers[0][0] if not following or unit_of(following[0], question) is not None else None
