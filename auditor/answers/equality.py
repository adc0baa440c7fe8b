"""Comparing two answers whose type nobody has stated."""

from auditor.answers.base import is_blank
from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.answers.text import TEXT


def same_answer(a: object, b: object) -> bool:
    """Whether two numbers, texts, truth values or lists of them are equal, as scoring compares an answer with a key."""
    if is_blank(a) or is_blank(b):
        return is_blank(a) and is_blank(b)
    if isinstance(a, list | tuple) and isinstance(b, list | tuple):
        return len(a) == len(b) and all(map(same_answer, a, b))
    if isinstance(a, bool) or isinstance(b, bool):
        return LABEL_WORDS.get(label_word(a)) is LABEL_WORDS.get(label_word(b))
    one, other = _written(a), _written(b)
    return a == b or TEXT.same(one, other) or TEXT.same(other, one)


def _written(value: object) -> str:
    """A float's last digits are noise: 0.1 + 0.2 is 0.3."""
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else f"{value:.15g}"
    return str(value).strip()
