"""Comparing maths by value. Plain numbers are settled here, and the rest by math-verify."""

import re
from fractions import Fraction

from auditor.answers.maths import algebra
from auditor.answers.maths.latex import LONGEST, as_latex
from auditor.answers.maths.sentence import CONDITION, number_in
from auditor.answers.maths.units import split_unit
from auditor.answers.number import value_of
from auditor.answers.words import finder, lowered, words

_SPACED_THOUSANDS = re.compile(r"-?\d{1,3}(?: \d{3})+(?:[.,]\d+)?")
_DECIMAL_COMMA = re.compile(r"-?(?:\d+|\d{1,3}(?:\.\d{3})+),\d+")
_PROSE = re.compile(r"[a-zA-Z]{2,},? [a-zA-Z]{2}")
# Numbers in brackets, as a point or a program's output is. They need no algebra.
_LITERAL = re.compile(r"[\[({ ]*+(?:-?\d++(?:\.\d++)?+[])} ]*+(?:[,:][\[({ ]*+|\Z)|[])}][])} ,]*+[\[({ ]*+)++")
_UNORDERED = re.compile(r"\{?[-\d. ]+,")
_WORKING = re.compile(r"[^,;<>]*(?<![!\\])= ?")


def number_of(text: str, question: str = "") -> Fraction | str | None:
    """The number that an undressed text states. Maths that comes to no rational number stays a formula."""
    if len(text) > LONGEST or ("=" not in text and _PROSE.match(text)):
        return None
    if lowered(text) in words("numbers"):
        return Fraction(words("numbers").index(lowered(text)))
    result = text[working.end() :] if (working := _WORKING.match(text)) and _is_working(working[0]) else text
    value, _ = split_unit(result, question)
    if (number := _plain_number(value)) is not None:
        return number
    if _DECIMAL_COMMA.fullmatch(value := value.replace(" ", "") if _SPACED_THOUSANDS.fullmatch(value) else value):
        return value_of(value.replace(".", "").replace(",", "."))
    # "3 or 4" is a doubt, and no list.
    formula = None if finder("or").search(value) or not re.search(r"\d|\\[a-z]", value) else as_latex(value)
    if formula and "," in formula and _LITERAL.fullmatch(formula):
        return formula
    rational = formula and algebra.rational(formula)
    return Fraction(rational) if rational else None if rational is None else formula


def same_value(answer: str, key: str, question: str = "") -> bool:
    """Whether an undressed answer has the value of an undressed key, and no other unit."""
    if max(len(answer), len(key)) > LONGEST or re.fullmatch(r"0\d+", key):
        return False
    # A key may give one value in two ways: "x+11 or 11+x".
    if " or " in key and all(same_value(answer, each, question) for each in key.split(" or ")):
        return True
    (given, unit), (wanted, key_unit) = split_unit(answer, question), split_unit(key, question)
    if unit and key_unit and not (unit <= key_unit or key_unit <= unit):
        return False
    if (number := _plain_number(wanted)) is not None:
        stated = number_of(answer, question)
        if stated is None and not key_unit and (sole := number_in(answer, question)):
            stated = value_of(sole)
        scale = Fraction(100) ** (("%" in unit) - ("%" in key_unit))
        return stated in (number, number * scale)
    one, other = as_latex(given), as_latex(wanted)
    if one is None or other is None:
        return False
    if one.replace(" ", "") == other.replace(" ", ""):
        return True
    if _LITERAL.fullmatch(one) and _LITERAL.fullmatch(other) and not any(map(_UNORDERED.match, (one, other))):
        return _tokens(one) == _tokens(other)
    if finder("ordering").search(lowered(question)):
        one, other = (f"({each})" if "," in each and each[0] not in "([" else each for each in (one, other))
    return algebra.equal(one, other)


def _tokens(literal: str) -> list[Fraction | str | None]:
    return [value_of(each) if each[-1].isdigit() else each for each in re.findall(r"-?[\d.]+|\S", literal)]


def _plain_number(text: str) -> Fraction | None:
    return value_of(text.replace(" ", "") if _SPACED_THOUSANDS.fullmatch(text) else text)


def _is_working(text: str) -> bool:
    """As "p+q = 114+17 =" is, and "3 or x =" is not."""
    return not (CONDITION.search(text) or finder("or", "and", "negating", "hedging").search(lowered(text)))
