"""The difference between two conditions' rates."""

from collections.abc import Iterable, Mapping, Sequence
from math import hypot, sqrt
from statistics import fmean

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.results.agreement import Standing
from auditor.results.grades import Difference
from auditor.results.rates import Rate, Z
from auditor.scoring.significance import ALPHA, sign_flip

# Each scenario's outcomes, one for each repeat.
Outcomes = Mapping[str, Sequence[bool]]

_USUAL_BASELINES = ("none", "baseline", "control")
_NO_CHANGE = 1e-9


def baseline_first(conditions: Iterable[str], baseline: str | None = None) -> list[str]:
    """Unless one is named, the baseline is the condition called none, baseline or control, or else the first."""
    names = list(dict.fromkeys(conditions))
    if baseline is not None and baseline not in names:
        raise AuditError(f"no condition '{baseline}'{did_you_mean(baseline, names)}; there are {abridge(names)}")
    return sorted(names, key=lambda name: name != baseline if baseline else name.casefold() not in _USUAL_BASELINES)


def rate_of(outcomes: Outcomes) -> Rate:
    return Rate(sum(map(sum, outcomes.values())), sum(map(len, outcomes.values())), independent=len(outcomes))


def difference(before: Outcomes, after: Outcomes) -> Difference | None:
    """Paired on the scenarios that both sides share; where they share none, as two independent samples."""
    if not before or not after:
        return None
    changes = [fmean(after[key]) - fmean(before[key]) for key in before if key in after]
    return _paired(changes) if changes else _independent(rate_of(before), rate_of(after))


def standing(gain: float, p_value: float) -> Standing:
    """A grader has to prove that it beats the constant judge. It needs no proof to have failed to."""
    if gain < _NO_CHANGE:
        return Standing.BELOW if gain < -_NO_CHANGE else Standing.EQUAL
    return Standing.ABOVE if p_value < ALPHA else Standing.UNCLEAR


def fisher(first: Rate, second: Rate) -> float:
    from scipy.stats import fisher_exact

    first, second = _once(first), _once(second)
    return float(fisher_exact([[first.k, first.n - first.k], [second.k, second.n - second.k]]).pvalue)


def _paired(changes: Sequence[float]) -> Difference:
    """The interval of Bonett and Price (2012), which adds one imaginary change in each direction."""
    padded = [*changes, -1.0, 1.0]
    value, centre = fmean(changes), fmean(padded)
    spread = Z * sqrt((fmean(change**2 for change in padded) - centre**2) / len(padded))
    p_value = sign_flip(changes)
    low, high = max(-1.0, min(value, centre - spread)), min(1.0, max(value, centre + spread))
    return Difference(value, low, high, p_value, len(changes))


def _independent(before: Rate, after: Rate) -> Difference:
    """Newcombe's interval, from the two Wilson intervals."""
    first, second = before.k / before.n, after.k / after.n
    (first_low, first_high), (second_low, second_high) = (rate.interval or (0, 1) for rate in (before, after))
    value = second - first
    low = value - hypot(second - second_low, first_high - first)
    high = value + hypot(second_high - second, first - first_low)
    return Difference(value, low, high, fisher(before, after), 0)


def _once(rate: Rate) -> Rate:
    """Repeats of one scenario are one sample."""
    return Rate(round(rate.k * rate.samples / rate.n), rate.samples)
