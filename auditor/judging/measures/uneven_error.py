"""Whether a grader errs more under one condition than another, which can hide or invent an effect."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec.structs import asdict

from auditor.judging.measures.agreement import headline, positive_rates
from auditor.judging.measures.differences import baseline_first, fisher
from auditor.judging.measures.dimensions import Dimension, Pair
from auditor.judging.measures.repeats import rate_over
from auditor.judging.measures.wording import percent, points
from auditor.results.agreement import ByGroup, Distortion, Effect, Group, Shift
from auditor.results.rates import Rate
from auditor.scoring.significance import ALPHA, holm


def by_group(dimension: Dimension, column: str, groups: Sequence[str], positive: Sequence[str]) -> ByGroup:
    members: dict[str, list[Pair]] = defaultdict(list)
    for pair in dimension.compared:
        members[groups[pair.row]].append(pair)
    rows = [_group(name, members[name], dimension.labels, positive) for name in baseline_first(members)]
    uneven = _uneven(rows)
    effects = _effects(rows) if positive else []
    distorted = [effect.message for effect in effects if effect.distortion]
    differs = bool(uneven) if len(rows) > 1 else None
    return ByGroup(column, rows, differs, effects, (uneven or [_no_difference(column, len(rows))]) + distorted)


def _group(name: str, pairs: Sequence[Pair], labels: Sequence[str], positive: Sequence[str]) -> Group:
    errors = rate_over((pair.reference != pair.judge, pair.item) for pair in pairs)
    rates = asdict(positive_rates(pairs, positive)) if positive else {}
    return Group(group=name, **asdict(headline(pairs, set(labels))), error_rate=errors, **rates)


def _no_difference(column: str, groups: int) -> str:
    if groups < 2:
        return f"'{column}' has one value among the compared rows, so there are no conditions to compare."
    return f"These rows show no difference in the grader's error by {column}; a small sample can miss one."


def _uneven(rows: Sequence[Group]) -> list[str]:
    """Each group against all the others, on each kind of error."""
    errors = {
        "error rate": [row.error_rate for row in rows],
        "false-positive rate": [row.false_positive_rate for row in rows if row.false_positive_rate],
        "miss rate": [row.miss_rate for row in rows if row.miss_rate],
    }
    tests = []
    for measure, rates in errors.items():
        k, n = sum(rate.k for rate in rates), sum(rate.n for rate in rates)
        samples = sum(rate.samples for rate in rates)
        # With two groups, the second test would repeat the first.
        for row, own in list(zip(rows, rates, strict=False))[len(rows) == 2 :]:
            rest = Rate(k - own.k, n - own.n, independent=samples - own.samples)
            if own.n and rest.n:
                tests.append((row.group, measure, own, rest))
    others = f"under {rows[0].group}" if len(rows) == 2 else "elsewhere"
    return [
        f"The grader's {measure} is {percent(own.rate)} ({own}) under {group} and {percent(rest.rate)} ({rest}) "
        f"{others} (p = {p_value:.2g})."
        for (group, measure, own, rest), p_value in zip(tests, holm([fisher(*test[2:]) for test in tests]), strict=True)
        if p_value < ALPHA
    ]


def _effects(rows: Sequence[Group]) -> list[Effect]:
    baseline = rows[0].group
    real = _shifts([row.reference_rate for row in rows if row.reference_rate])
    reported = _shifts([row.judge_rate for row in rows if row.judge_rate])
    effects = []
    for row, reference, judge in zip(rows[1:], real, reported, strict=True):
        distortion = _distortion(reference, judge)
        message = (
            f"From {baseline} to {row.group} the rate moves by {points(reference.difference)} in the "
            f"reference (p = {reference.p:.2g}) and by {points(judge.difference)} for the grader "
            f"(p = {judge.p:.2g})" + (f": the grader {distortion}." if distortion else ".")
        )
        effects.append(Effect(row.group, baseline, reference, judge, distortion, message))
    return effects


def _shifts(rates: Sequence[Rate]) -> list[Shift]:
    """Each later rate's difference from the first."""
    before, *after = rates
    p_values = holm([fisher(before, rate) for rate in after])
    return [Shift(rate.k / rate.n - before.k / before.n, p) for rate, p in zip(after, p_values, strict=True)]


def _distortion(reference: Shift, judge: Shift) -> Distortion | None:
    real, reported = reference.p < ALPHA, judge.p < ALPHA
    if real and reported:
        return Distortion.REVERSES if reference.difference * judge.difference < 0 else None
    return Distortion.HIDES if real else Distortion.INVENTS if reported else None
