"""The program that algebra.py starts. It answers each line of JSON with one, and exits when a line takes too long."""

import faulthandler
import json
import re
import sys
from dataclasses import replace
from functools import lru_cache
from typing import Any

import sympy
from math_verify import LatexExtractionConfig, parse, verify

_USUAL = LatexExtractionConfig()
# It would drop any words after a number, "million" among them.
_READING = [replace(_USUAL, normalization_config=replace(_USUAL.normalization_config, units=False))]
_DECIMAL = re.compile(r"(\d*)\.(\d*)(?:\\overline\{(\d+)\}|(?<=\d))")
_DIGITS = 40
_MOST_BITS = 1000


def equal(answer: str, key: str) -> bool:
    given, wanted = _parsed(answer), _parsed(key)
    if given is None or wanted is None or _differ(given, wanted) or _other_shape(answer, key):
        return False
    return bool(verify(wanted, given, numeric_precision=_DIGITS, allow_set_relation_comp=True, timeout_seconds=None))


def rational(formula: str) -> str | None:
    value = _parsed(formula)
    if not isinstance(value, sympy.Expr) or value.free_symbols:
        return None if value is None else ""
    value = value.doit()
    value = value if value.is_Rational or value.is_rational is False else sympy.simplify(value)
    return str(value) if value.is_Rational and max(abs(value.p), value.q).bit_length() < _MOST_BITS else ""


@lru_cache(maxsize=4096)
def _parsed(formula: str) -> Any:
    """Decimals become fractions first, or they would be compared to six places."""
    found = parse(f"$${_DECIMAL.sub(_as_fraction, formula)}$$", _READING, "no_fallback", "first_match", None)
    return found[0] if found else None


def _as_fraction(decimal: re.Match[str]) -> str:
    whole, places, repeating = decimal.groups("")
    value = sympy.Rational(int(whole + places or 0), 10 ** len(places))
    if repeating:
        value += sympy.Rational(int(repeating), 10 ** len(places) * (10 ** len(repeating) - 1))
    fraction = rf"\frac{{{value.p}}}{{{value.q}}}"
    return f"({fraction})" if decimal.string.startswith("^", decimal.end()) else fraction


def _differ(one: Any, other: Any) -> bool:
    """Tries them at one point. That is quick, and tells 1/40! from 1/41!, whose difference math-verify calls 0."""
    if not (isinstance(one, sympy.Expr) and isinstance(other, sympy.Expr)) or one.is_Matrix or other.is_Matrix:
        return False
    names = sorted({symbol.name for symbol in one.free_symbols | other.free_symbols})
    point = {
        each: sympy.Rational(23 + 6 * names.index(each.name), 17) for each in one.free_symbols | other.free_symbols
    }
    a, b = (each.doit().subs(point).evalf(_DIGITS) for each in (one, other))
    # Digits that cancel leave a tiny number with none that is significant.
    known = all(part.is_comparable and part.is_finite for each in (a, b) for part in each.as_real_imag())
    return known and bool(abs(a - b) > (abs(a) + abs(b)) / 10 ** (_DIGITS - 5))


def _other_shape(answer: str, key: str) -> bool:
    """math-verify takes a set for a point, and drops what a list repeats."""
    if {answer[0], key[0]} == {"(", "\\"} and (answer.startswith("\\{") or key.startswith("\\{")):
        return True
    return answer.count(",") != key.count(",") and all(re.fullmatch(r"-?\d+(?:, -?\d+)*", x) for x in (answer, key))


def main() -> None:
    print(flush=True)
    for line in sys.stdin:
        seconds, *formulas = json.loads(line)
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            result = equal(*formulas) if len(formulas) == 2 else rational(*formulas)
        except Exception:  # SymPy raises all kinds on a formula that it cannot work with.
            result = None
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(result), flush=True)


if __name__ == "__main__":
    main()
