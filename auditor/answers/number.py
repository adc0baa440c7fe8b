"""A number. An answer is its plainest exact spelling, so `$4.00` and `4` are one answer."""

import re
from collections.abc import Iterable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from auditor.answers.base import FULL_WIDTH, AnswerType, NotAnAnswer, Textual, is_blank

# Digits, perhaps in thousands, and perhaps with decimals.
UNSIGNED = r"(?:(?:[1-9]\d{0,2}(?:,\d{3}){1,20}(?!\d)|\d{1,60})(?:\.\d{1,60})?|\.\d{1,60})"
# A whole number that has no plainer spelling.
PLAINEST = re.compile(r"0|[1-9][0-9]{0,59}")
_NUMBER = re.compile(
    rf"(?P<sign>[-+]?)[$€£¥]?\s?(?P<inner>-?)(?P<top>{UNSIGNED}(?:[eE][-+]?\d{{1,2}})?)"
    rf"(?:\s?/\s?(?P<bottom>{UNSIGNED}))?\s?[%$€£]?\.?",
    re.ASCII,
)
_LATEX_FRACTION = re.compile(r"(?<![\d.])\\[dt]?frac\{([^{}]*)\}\{([^{}]*)\}(?!\d)")
_MIXED = re.compile(r"(-?)(\d{1,60})\\[dt]?frac\{(\d{1,60})\}\{([1-9]\d{0,60})\}")
_LATEX_SIGNS = {"\\$": "$", "\\%": "%", "{,}": ",", "\\!": "", "−": "-"}
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\xa0\u2009\u202f](?=\d{3})")
_EXACT = Context(prec=400)


class Number(Textual):
    name = "number"

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> str | None:
        if is_blank(cell):
            return None
        value = value_of(str(cell)) if isinstance(cell, str | int | float) else None
        if value is None:
            raise NotAnAnswer(f"{cell!r:.80} is not a number")
        return spelt(value)

    def spell(self, answer: str | None, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        model = next(iter(like), None)
        if answer is None or not isinstance(model, int | float) or "/" in answer:
            return answer
        return float(answer) if "." in answer or isinstance(model, float) else int(answer)


NUMBER: AnswerType[str] = Number()
ANSWER_TYPE = NUMBER


def value_of(text: str) -> Fraction | None:
    if text.isascii() and text.isdecimal() and len(text) <= 60:
        return Fraction(int(text))
    text = text.strip() if text.isascii() else _SPACE_IN_THOUSANDS.sub("", text).translate(FULL_WIDTH).strip()
    if len(text) > 2 and text[0] == text[-1] == "$":
        text = text[1:-1]
    for sign, meaning in _LATEX_SIGNS.items():
        text = text.replace(sign, meaning)
    if mixed := _MIXED.fullmatch(text):
        return (int(mixed[2]) + Fraction(int(mixed[3]), int(mixed[4]))) * (-1 if mixed[1] else 1)
    found = _NUMBER.fullmatch(_LATEX_FRACTION.sub(r"\1/\2", text))
    if found is None:
        return None
    top, bottom = (Fraction((found[part] or "1").replace(",", "")) for part in ("top", "bottom"))
    if not bottom:
        return None
    return -top / bottom if (found["sign"] + found["inner"]).count("-") == 1 else top / bottom


def spelt(value: Fraction) -> str:
    """In decimals where they end, and otherwise as a fraction."""
    if value.denominator == 1:
        return str(value)
    decimal = _EXACT.divide(Decimal(value.numerator), Decimal(value.denominator))
    return f"{decimal:f}" if Fraction(decimal) == value else str(value)
