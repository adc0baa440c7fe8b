"""The number that a piece of source works out to: `10 * 60`, `64 << 10`, `5 * time.Second`. Nothing is run."""

import ast
import operator
import re
import warnings
from collections.abc import Callable
from typing import Any

from auditor.relations.quantities import Amount, Unit, unit_named
from auditor.relations.words import parts_of

_LONGEST = 200
_LARGEST = 2**128
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
    ast.LShift: operator.lshift,
}
_TYPED = re.compile(r"(?<=\d)_?(?:[lL]|[iuf](?:8|16|32|64|128|size))\b| as [iuf]\w+")
_SECONDS = Unit("time", 1)


class _NotANumber(Exception):
    pass


def evaluate(text: str, language: str, value_of: Callable[[str], Amount | None]) -> Amount | None:
    """`value_of` gives a name's. None for anything that is not sure to come out so in the language."""
    plain = _TYPED.sub("", " ".join(text.split())).replace("::", ".")
    if language == "go" and "<<" in plain:  # A shift binds as tightly as a product does.
        plain = "" if re.search("[*/]", plain) else re.sub(r"[\w.]+ ?<< ?[\w.]+", r"(\g<0>)", plain)
    if len(plain) > _LONGEST or "//" in plain:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(plain, mode="eval").body
        # Java's `int` and JavaScript's shifts have 32 bits.
        is_narrow = (language == "java" and not re.search(r"\d[lL]\b", text)) or ("script" in language and "<<" in text)
        amount = _Evaluator(language, value_of).of(tree)
        return None if is_narrow and not amount.unit and abs(amount.number) >= 2**31 else amount
    except (SyntaxError, ValueError, ArithmeticError, TypeError, RecursionError, _NotANumber):
        return None


class _Evaluator:
    def __init__(self, language: str, value_of: Callable[[str], Amount | None]) -> None:
        self._language, self._value_of = language, value_of

    def of(self, node: ast.expr) -> Amount:
        match node:
            case ast.Constant(value=int() | float() as number) if not isinstance(number, bool):
                return Amount(number)
            case ast.UnaryOp(op=ast.USub()):
                inner = self.of(node.operand)
                return inner._replace(number=-inner.number)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return self._operation(node.op, self.of(node.left), self.of(node.right))
            case ast.Attribute(value=ast.Name(id="time")) if self._language == "go" and (unit := unit_named(node.attr)):
                return Amount(unit.size, _SECONDS)
            case ast.Name() | ast.Attribute() if found := self._value_of(ast.unparse(node)):
                return found
            case ast.Call(func=ast.Name(id="int" | "int32" | "int64" | "uint32" | "uint64"), args=[inner_node]):
                if isinstance((converted := self.of(inner_node)).number, int) and not converted.unit:
                    return converted
            case ast.Call():
                return self._duration(node, ast.unparse(node.func).split("."))
        raise _NotANumber

    def _operation(self, sign: ast.operator, left: Amount, right: Amount) -> Amount:
        is_growing = isinstance(sign, ast.Pow | ast.LShift)
        if isinstance(sign, ast.Add | ast.Sub):
            fits = left.unit == right.unit
        else:
            fits = not right.unit or (isinstance(sign, ast.Mult) and not left.unit)
        if not fits or (is_growing and abs(right.number) > 128):
            raise _NotANumber
        number = _OPERATORS[type(sign)](left.number, right.number)
        # Some languages round a quotient of whole numbers.
        is_whole = isinstance(left.number, int) and isinstance(right.number, int)
        if abs(number) > _LARGEST or isinstance(number, complex) or (is_whole and number != int(number)):
            raise _NotANumber
        return Amount(number, left.unit or right.unit)

    def _duration(self, call: ast.Call, name: list[str]) -> Amount:
        """`timedelta(minutes=5)`, `Duration::from_secs(5)`, `Duration.ofSeconds(5)` and `SECONDS.toMillis(5)`."""
        if name[-1] == "timedelta" and not call.args:
            return Amount(sum(self._seconds(each.value, each.arg or "") for each in call.keywords), _SECONDS)
        parts = parts_of(name[-1])
        if len(call.args) != 1 or len(name) < 2 or len(parts) != 2:
            raise _NotANumber
        if name[-2] == "Duration" and parts[0] in ("from", "of"):
            return Amount(self._seconds(call.args[0], parts[1]), _SECONDS)
        if parts[0] == "to" and name[-2].isupper() and (unit := unit_named(parts[1])):
            number = self._seconds(call.args[0], name[-2]) / unit.size
            if abs(number - round(number)) < 1e-6:
                return Amount(round(number), unit)
        raise _NotANumber

    def _seconds(self, node: ast.expr, word: str) -> float:
        unit, amount = unit_named(word), self.of(node)
        if unit is None or unit.measure != "time" or amount.unit:
            raise _NotANumber
        return amount.number * unit.size
