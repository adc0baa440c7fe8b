"""The value of a sum, in exact fractions. Nothing is ever handed to `eval`."""

import operator
from collections.abc import Iterator, Sequence
from fractions import Fraction

# A number, an operator, a bracket or a percent sign.
Term = Fraction | str

OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}

_FRACTION = 3
# How tightly each operator binds: by the book; as read aloud, left to right; and with `1/2` as one number.
_PRECEDENCES = (
    {"+": 1, "-": 1, "*": 2, "/": 2},
    {"+": 1, "-": 1, "*": 1, "/": 1},
    {"+": 1, "-": 1, "*": 2, "/": _FRACTION},
)


class _Unreadable(Exception):
    pass


def readings(terms: Sequence[Term]) -> Iterator[Fraction]:
    """Each value that a writer may have meant, that of the book first. There is none when the terms are no sum."""
    for precedence in _PRECEDENCES:
        parser = _Parser(terms, precedence)
        try:
            value = parser.sum(1)
        except _Unreadable:
            return
        except ZeroDivisionError:
            continue
        if parser.ahead is not None:
            return
        yield value


class _Parser:
    def __init__(self, terms: Sequence[Term], precedence: dict[str, int]) -> None:
        self._terms, self._precedence, self._at = terms, precedence, 0

    @property
    def ahead(self) -> Term | None:
        return self._terms[self._at] if self._at < len(self._terms) else None

    def sum(self, tightest: int) -> Fraction:
        value = self._operand()
        while isinstance(sign := self.ahead, str) and self._precedence.get(sign, 0) >= tightest:
            self._at += 1
            # In `3 / 1/4` the fraction comes first.
            from_left = self._precedence[sign] < _FRACTION
            value = OPERATORS[sign](value, self.sum(self._precedence[sign] + from_left))
        return value

    def _operand(self) -> Fraction:
        term = self.ahead
        self._at += 1
        if isinstance(term, Fraction):
            value = term + self._mixed_part(term)
        elif term == "-":
            return -self._operand()
        elif term == "(":
            value = self.sum(1)
            if not self._take(")"):
                raise _Unreadable
        else:
            raise _Unreadable
        return value / 100 if self._take("%") else value

    def _mixed_part(self, whole: Fraction) -> Fraction:
        """The fraction of `1 1/2`."""
        match self._terms[self._at : self._at + 3]:
            case [Fraction() as top, "/", Fraction() as bottom] if whole.denominator == 1 and top < bottom:
                self._at += 3
                return top / bottom
        return Fraction(0)

    def _take(self, sign: str) -> bool:
        found = self.ahead == sign
        self._at += found
        return found
