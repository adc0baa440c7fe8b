"""A number as a reviewer typed it. `2,125` and `1.500` each have two readings, a thousand times apart."""

import re
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from auditor.answers.base import NotAnAnswer
from auditor.answers.number import NUMBER, value_of

_WITH_COMMA = re.compile(r"\D*(?:[1-9]\d{0,2}(?:[.\s]\d{3})+|\d+)(?:,\d+)?\D*")
# What a harness that compares texts would trip over, unless the other keys have it too.
_DRESSING = re.compile(r"[$€£¥,+eE\s\\]|[^\x00-\x7f]|\.0*$")


class Style(NamedTuple):
    """How a file writes numbers."""

    # The decimal mark, where some number can only be read with it.
    mark: str | None
    # Whether it was saved as spreadsheets save where that mark is a comma.
    may_be_comma: bool

    @classmethod
    def of(cls, cells: Iterable[Any], may_be_comma: bool) -> "Style":
        marks = {next(iter(each)) for cell in cells if isinstance(cell, str) and len(each := _readings(cell)) == 1}
        return cls(marks.pop() if len(marks) == 1 else None, may_be_comma)


def with_point(typed: str, sheet: Style, keys: Style) -> str:
    readings = _readings(typed)
    if len({value_of(text) for text in readings.values()}) < 2:
        if "." not in readings and readings and not (sheet.may_be_comma or keys.may_be_comma):
            raise NotAnAnswer(f"'{typed}' is not a number; with a decimal point it is {readings[',']}")
        return next(iter(readings.values()), typed)
    if sheet.mark and sheet.mark in typed:
        return readings[sheet.mark]
    own = keys.mark or (sheet.mark if keys.may_be_comma else ".")
    # A sign that is not the dataset's decimal mark parts thousands only if the sheet is written in the same way.
    if own and (sheet.mark or (own if own in typed else ".,"[sheet.may_be_comma])) == own:
        return readings[own]
    small, large = sorted((str(NUMBER.parse(text)) for text in readings.values()), key=float)
    raise NotAnAnswer(f"'{typed}' may be {small} or {large}; write {typed}0 or {large}")


def as_key(number: str, cells: Sequence[Any]) -> str:
    """The text to write among these keys. A per cent sign or a fraction is part of the answer."""
    plain = str(NUMBER.parse(number))
    if not any(isinstance(cell, str) for cell in cells):
        if "%" in number:
            raise NotAnAnswer(f"the keys are plain numbers, so write '{number}' as {plain}, or as a share of 1")
        if "/" in plain:
            raise NotAnAnswer(f"the keys are plain numbers, so write '{number}' in decimals")
        return plain
    foreign = (
        sign for sign in _DRESSING.findall(number) if not any(sign in _DRESSING.findall(str(cell)) for cell in cells)
    )
    return plain + "%" * ("%" in number) if any(foreign) else number


def _readings(typed: str) -> dict[str, str]:
    """Its text with a decimal point, by each decimal mark with which it is a number."""
    as_comma = re.sub(r"(?<=\d)[.\s](?=\d)", "", typed).replace(",", ".") if _WITH_COMMA.fullmatch(typed) else ""
    return {mark: text for mark, text in ((".", typed), (",", as_comma)) if value_of(text) is not None}
