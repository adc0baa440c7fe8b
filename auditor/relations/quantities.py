"""Whether a number in code is a claimed amount, such as "10 minutes" or "64 KiB"."""

import math
import re
from functools import cache
from typing import NamedTuple

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Outcome
from auditor.relations.words import parts_of, word_lists

# People say 64 KB of 65,535.
_ROUNDING = 0.02


class Unit(NamedTuple):
    measure: str
    size: float


class Amount(NamedTuple):
    number: float
    # None where the code gives a bare number.
    unit: Unit | None = None


@cache
def _units() -> dict[str, Unit]:
    listed = word_lists()["units"].items()
    return {word: Unit(measure, size) for measure, units in listed for size, words in units for word in words.split()}


def unit_named(word: str) -> Unit | None:
    return _units().get(word.lower())


def claimed_amount(text: str) -> Amount | None:
    found = re.fullmatch(r"([-+]?\d[\d_]{0,40}(?:\.\d+)?) ?([^\W\d]+|%)", text)
    unit = found and unit_named(found[2])
    return Amount(float(found[1].replace("_", "")), unit) if found and unit else None


def is_near(one: float, other: float) -> bool:
    return one == other if isinstance(one, int) and isinstance(other, int) else math.isclose(one, other, rel_tol=1e-12)


def compare_amounts(actual: Amount, claimed: Amount, name: str, comments: str, language: str) -> Outcome:
    """A bare number's unit comes from its name, the comments beside it, or the language's habit.

    Only the first is sure. Without it, the claim is false only if no unit would make it true.
    """
    assert claimed.unit is not None
    measure = claimed.unit.measure

    def fits(unit: Unit, tolerance: float = 1e-12) -> bool:
        assert claimed.unit is not None
        # A kilobyte is also 1000 bytes.
        decimal = [1000 ** round(math.log(each.size, 1024)) for each in (unit, claimed.unit)]
        scales = [(unit.size, claimed.unit.size), *([decimal] if measure == "size" else [])]
        return any(
            math.isclose(actual.number * own, claimed.number * other, rel_tol=tolerance) for own, other in scales
        )

    def spelt(words: list[str]) -> set[Unit]:
        return {unit for unit in map(unit_named, words) if unit and unit.measure == measure}

    units = [unit for unit in _units().values() if unit.measure == measure]
    if actual.unit:
        is_unsure = actual.unit.measure != measure or fits(actual.unit, _ROUNDING)
        return TRUE if actual.unit.measure == measure and fits(actual.unit) else UNVERIFIABLE if is_unsure else FALSE
    # `HOUR = 3600`, `FIVE_MINUTES`, `MS_PER_DAY` and `RETRY_MIN` do not give their own unit.
    parts, amounts = parts_of(name), word_lists()["amounts in names"].split()
    is_an_amount = any(part.isdecimal() or part in amounts for part in parts)
    is_suffixed = len(parts) > 1 and not is_an_amount and parts[-1].endswith(("s", "sec", "b"))
    named = spelt(parts[-1:] if is_suffixed else [])
    if any(map(fits, named)):
        return TRUE
    # A name may also say what its value is worked out from, as `KEEP_DAYS = 7 * 86400` does.
    if not any(fits(unit, _ROUNDING) for unit in [each for each in named if each.size <= 1] or units):
        return FALSE
    if named:
        return UNVERIFIABLE
    usual = word_lists()["usual times"].get(language, "").split() if measure == "time" else ["bytes", "ratio", "pct"]
    hinted = spelt(
        [word for word in re.findall(r"(?<![\w.])[A-Za-z][a-z]*\b", comments) if word not in ("s", "us", "min", "h")]
    )
    # A comment such as "10 minutes" restates the value, and so may the claim.
    is_restated = re.search(rf"\b{claimed.number:g} ?[a-z]", comments) and claimed.unit in hinted
    return TRUE if is_restated or any(map(fits, hinted or spelt(usual))) else UNVERIFIABLE
