"""How well a grader's labels match the reference's."""

from collections import Counter
from collections.abc import Collection, Sequence

from auditor.core.facts import Document
from auditor.judging.measures.dimensions import Pair
from auditor.judging.measures.kappa import cohen_kappa
from auditor.scoring.rates import Rate
from auditor.scoring.significance import ALPHA, mcnemar

# Stands for every reply outside the label set. No label is empty.
_INVALID = ""
_INVALID_SHOWN = 20
_REPLY_CHARACTERS = 120


def headline(pairs: Sequence[Pair], labels: Collection[str]) -> Document:
    """An invalid reply is a row the grader got wrong: leaving it out would reward failing on the hard rows."""
    cells = _cells(pairs, labels)
    agreement = Rate(sum(pair.reference == pair.judge for pair in pairs), len(pairs))
    kappa, low, high = cohen_kappa(cells) or (None, None, None)
    return {
        "n": len(pairs),
        "invalid": sum(count for (_, judge), count in cells.items() if judge == _INVALID),
        "agreement": agreement.value,
        "agreed": agreement.to_json(),
        "kappa": kappa,
        "kappa_low": low,
        "kappa_high": high,
    }


def measure(pairs: Sequence[Pair], labels: Sequence[str]) -> Document:
    """`pairs` is not empty, and has both labels in every row."""
    known = set(labels)
    cells = _cells(pairs, known)
    sizes = Counter(pair.reference for pair in pairs)
    rarest_first = sorted((label for label in labels if sizes[label]), key=sizes.__getitem__)
    majority = max(labels, key=sizes.__getitem__)
    replies = Counter(pair.judge or "" for pair in pairs if pair.judge not in known)
    return {
        **headline(pairs, known),
        "base_rate": sizes[majority] / len(pairs),
        "majority": majority,
        **_versus_constant(pairs, majority),
        "labels": list(labels),
        "recovery": {label: Rate(cells[label, label], sizes[label]).to_json() for label in rarest_first},
        "confusion": {row: {column: cells[row, column] for column in labels} for row in labels},
        "invalid_by_reference": {label: cells[label, _INVALID] for label in labels},
        "invalid_replies": [
            {"reply": reply[:_REPLY_CHARACTERS], "count": count} for reply, count in replies.most_common(_INVALID_SHOWN)
        ],
        "valid_only": headline([pair for pair in pairs if pair.judge in known], known) if replies else None,
    }


def positive_rates(pairs: Sequence[Pair], positive: Sequence[str]) -> Document:
    """The errors that matter when the grader's labels are turned into one rate."""
    counts = Counter((pair.reference in positive, pair.judge in positive) for pair in pairs)
    hits, misses, false_alarms = counts[True, True], counts[True, False], counts[False, True]
    return {
        "labels": list(positive),
        "reference_rate": Rate(hits + misses, len(pairs)).to_json(),
        "judge_rate": Rate(hits + false_alarms, len(pairs)).to_json(),
        # Of the rows that are really negative.
        "false_positive_rate": Rate(false_alarms, len(pairs) - hits - misses).to_json(),
        # Of the rows that the grader calls positive.
        "over_report_rate": Rate(false_alarms, hits + false_alarms).to_json(),
        "miss_rate": Rate(misses, hits + misses).to_json(),
    }


def _cells(pairs: Sequence[Pair], labels: Collection[str]) -> Counter[tuple[str, str]]:
    return Counter((reference or "", judge if judge and judge in labels else _INVALID) for _, reference, judge in pairs)


def _versus_constant(pairs: Sequence[Pair], majority: str) -> Document:
    gained = sum(pair.judge == pair.reference != majority for pair in pairs)
    lost = sum(pair.judge != pair.reference == majority for pair in pairs)
    p_value = mcnemar(gained, lost)
    standing = "below" if gained < lost else "equal" if gained == lost else "above" if p_value < ALPHA else "unclear"
    return {"versus_constant": standing, "versus_constant_p": p_value}
