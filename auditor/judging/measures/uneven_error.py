"""Whether a grader errs more under one condition than another, which can hide or invent an effect."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from auditor.core.facts import Document
from auditor.judging.measures.agreement import headline, positive_rates
from auditor.judging.measures.differences import baseline_first, fisher
from auditor.judging.measures.dimensions import Dimension, Pair
from auditor.judging.measures.wording import percent, points
from auditor.scoring.rates import Rate
from auditor.scoring.significance import ALPHA, holm

_ERRORS = {"error_rate": "error rate", "false_positive_rate": "false-positive rate", "miss_rate": "miss rate"}


def by_group(dimension: Dimension, column: str, groups: Sequence[str], positive: Sequence[str]) -> Document:
    members: dict[str, list[Pair]] = defaultdict(list)
    for pair in dimension.compared:
        members[groups[pair.row]].append(pair)
    rows = [_group(name, members[name], dimension.labels, positive) for name in baseline_first(members)]
    uneven = _uneven(rows)
    effects = _effects(rows) if positive else []
    distorted = [effect["message"] for effect in effects if effect["distortion"]]
    return {
        "column": column,
        "groups": rows,
        "error_differs": bool(uneven) if len(rows) > 1 else None,
        "effects": effects,
        "conclusions": (uneven or [_no_difference(column, len(rows))]) + distorted,
    }


def _group(name: str, pairs: Sequence[Pair], labels: Sequence[str], positive: Sequence[str]) -> Document:
    errors = Rate(sum(pair.reference != pair.judge for pair in pairs), len(pairs))
    rates = positive_rates(pairs, positive) if positive else {}
    return {"group": name, **headline(pairs, set(labels)), "error_rate": errors.to_json(), **rates}


def _no_difference(column: str, groups: int) -> str:
    if groups < 2:
        return f"'{column}' has one value among the compared rows, so there are no conditions to compare."
    return f"These rows show no difference in the grader's error by {column}; a small sample can miss one."


def _uneven(rows: Sequence[Document]) -> list[str]:
    """Each group against all the others, on each kind of error."""
    tests = []
    for measure in (measure for measure in _ERRORS if measure in rows[0]):
        k, n = (sum(row[measure][count] for row in rows) for count in "kn")
        # With two groups, the second test would repeat the first.
        for row in rows[1:] if len(rows) == 2 else rows:
            own = Rate(row[measure]["k"], row[measure]["n"])
            rest = Rate(k - own.k, n - own.n)
            if own.n and rest.n:
                tests.append((row["group"], _ERRORS[measure], own, rest))
    others = f"under {rows[0]['group']}" if len(rows) == 2 else "elsewhere"
    return [
        f"The grader's {measure} is {percent(own.value)} ({own}) under {group} and {percent(rest.value)} ({rest}) "
        f"{others} (p = {p_value:.2g})."
        for (group, measure, own, rest), p_value in zip(tests, holm([fisher(*test[2:]) for test in tests]), strict=True)
        if p_value < ALPHA
    ]


def _effects(rows: Sequence[Document]) -> list[Document]:
    """Each group's difference from the first, as the reference sees it and as the grader does."""
    baseline, others = rows[0], rows[1:]
    seen = {}
    for side in ("reference", "judge"):
        before, *after = (Rate(row[f"{side}_rate"]["k"], row[f"{side}_rate"]["n"]) for row in rows)
        p_values = holm([fisher(before, rate) for rate in after])
        seen[side] = [
            {"difference": rate.k / rate.n - before.k / before.n, "p": p_value}
            for rate, p_value in zip(after, p_values, strict=True)
        ]
    effects = []
    for row, reference, judge in zip(others, seen["reference"], seen["judge"], strict=True):
        distortion = _distortion(reference, judge)
        message = (
            f"From {baseline['group']} to {row['group']} the rate moves by {points(reference['difference'])} in the "
            f"reference (p = {reference['p']:.2g}) and by {points(judge['difference'])} for the grader "
            f"(p = {judge['p']:.2g})" + (f": the grader {distortion}." if distortion else ".")
        )
        sides = {"group": row["group"], "baseline": baseline["group"], "reference": reference, "judge": judge}
        effects.append({**sides, "distortion": distortion, "message": message})
    return effects


def _distortion(reference: Mapping[str, float], judge: Mapping[str, float]) -> str | None:
    real, reported = reference["p"] < ALPHA, judge["p"] < ALPHA
    if real and reported:
        return "reverses the effect" if reference["difference"] * judge["difference"] < 0 else None
    if real:
        return "hides the effect"
    return "shows an effect that the reference does not" if reported else None
