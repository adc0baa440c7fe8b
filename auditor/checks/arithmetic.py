"""Sums: the value of one, and whether those that a text states are right. Nothing is ever handed to `eval`."""

import ast
import operator
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

from auditor.answers.number import UNSIGNED
from auditor.checks.calculations import slips_in
from auditor.core import limits
from auditor.core.findings import Finding, fault
from auditor.rules.expressions import Runaway
from auditor.rules.variables import as_number

_NUMBER = re.compile(rf"[$€£¥]?({UNSIGNED}(?:[eE][-+]?\d{{1,3}})?)\.?(%(?!\s*[\d(]))?")
_SIGNS = str.maketrans({"×": "*", "x": "*", "·": "*", "÷": "/", "–": "-", "−": "-", "^": "**", "[": "(", "]": ")"})
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_LONGEST = 10_000


def calc(text: str | float) -> int | float | str:
    """The value of an arithmetic expression, worked out in exact fractions."""
    return as_number(exact_value(str(text)))


def exact_value(text: str) -> Fraction:
    """Raises ValueError for a text that is no sum."""
    if len(text) > _LONGEST:
        raise Runaway(f"calc takes at most {_LONGEST:,} characters")
    numbers: list[Fraction] = []

    def numbered(found: re.Match[str]) -> str:
        numbers.append(Fraction(found[1].replace(",", "")) / (100 if found[2] else 1))
        return f" {len(numbers) - 1} "

    shape = " ".join(_NUMBER.sub(numbered, text).translate(_SIGNS).split())
    try:
        return _value(ast.parse(shape, mode="eval").body, numbers)
    except (SyntaxError, KeyError, RecursionError, MemoryError):
        raise ValueError("it is no arithmetic expression") from None
    except ZeroDivisionError:
        raise ValueError("it divides by zero") from None


def _value(node: ast.expr, numbers: list[Fraction]) -> Fraction:
    """Each constant is a position in `numbers`."""
    match node:
        case ast.Constant(value=int(position)) if type(position) is int:
            return numbers[position]
        case ast.UnaryOp(op=sign, operand=operand):
            return Fraction(_OPERATORS[type(sign)](_value(operand, numbers)))
        case ast.BinOp(left=left, op=sign, right=right):
            first, second = _value(left, numbers), _value(right, numbers)
            bits = (_bits(first) - 1) * abs(second) if isinstance(sign, ast.Pow) else _bits(first) + _bits(second)
            if bits > limits.CALC_BITS:
                raise Runaway(f"calc meets a number past the limit of {limits.CALC_BITS:,} bits")
            return Fraction(_OPERATORS[type(sign)](first, second))
    raise SyntaxError


def _bits(number: Fraction) -> int:
    return max(number.numerator.bit_length(), number.denominator.bit_length())


def calculations_hold(text: str | None, name: str = "solution") -> Iterator[Finding]:
    """Each calculation that a text states is right, under some reading."""
    if slips := slips_in(text or ""):
        yield fault(
            f"its {name} says " + "; ".join(f"'{each.stated}', but the left side is {each.shown}" for each in slips)
        )
