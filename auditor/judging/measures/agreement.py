"""How well a grader's labels match the reference's."""

from collections import Counter
from collections.abc import Collection, Sequence

from msgspec.structs import asdict

from auditor.judging.measures.dimensions import Dimension, Pair
from auditor.judging.measures.kappa import cohen_kappa
from auditor.results.agreement import DimensionAgreement, Headline, InvalidReply, PositiveRates, Standing
from auditor.results.rates import Rate
from auditor.scoring.significance import ALPHA, mcnemar

# Stands for every reply outside the label set. No label is empty.
_INVALID = ""
_INVALID_SHOWN = 20
_REPLY_CHARACTERS = 120


def headline(pairs: Sequence[Pair], labels: Collection[str]) -> Headline:
    """An invalid reply is a row the grader got wrong: leaving it out would reward failing on the hard rows."""
    cells = _cells(pairs, labels)
    agreed = Rate(sum(pair.reference == pair.judge for pair in pairs), len(pairs))
    kappa, low, high = cohen_kappa(cells) or (None, None, None)
    return Headline(
        n=len(pairs),
        invalid=sum(count for (_, judge), count in cells.items() if judge == _INVALID),
        agreement=agreed.rate,
        agreed=agreed,
        kappa=kappa,
        kappa_low=low,
        kappa_high=high,
    )


def measure(dimension: Dimension, joined_rows: Sequence[Pair]) -> DimensionAgreement:
    """Some row of `dimension` has both labels. `joined_rows` are those that both tables hold."""
    pairs, labels = dimension.compared, dimension.labels
    known = set(labels)
    cells = _cells(pairs, known)
    sizes = Counter(pair.reference for pair in pairs)
    rarest_first = sorted((label for label in labels if sizes[label]), key=sizes.__getitem__)
    majority = max(labels, key=sizes.__getitem__)
    replies = Counter(pair.judge or "" for pair in pairs if pair.judge not in known)
    standing, p_value = _versus_constant(pairs, majority)
    return DimensionAgreement(
        **asdict(headline(pairs, known)),
        name=dimension.name,
        reference=dimension.reference_column,
        judge=dimension.judge_column,
        base_rate=sizes[majority] / len(pairs),
        majority=majority,
        versus_constant=standing,
        versus_constant_p=p_value,
        labels=list(labels),
        recovery={label: Rate(cells[label, label], sizes[label]) for label in rarest_first},
        confusion={row: {column: cells[row, column] for column in labels} for row in labels},
        invalid_by_reference={label: cells[label, _INVALID] for label in labels},
        invalid_replies=[
            InvalidReply(reply[:_REPLY_CHARACTERS], count) for reply, count in replies.most_common(_INVALID_SHOWN)
        ],
        valid_only=headline([pair for pair in pairs if pair.judge in known], known) if replies else None,
        no_reference=sum(pair.reference is None for pair in joined_rows),
        no_grade=sum(pair.reference is not None and pair.judge is None for pair in joined_rows),
    )


def positive_rates(pairs: Sequence[Pair], positive: Sequence[str]) -> PositiveRates:
    counts = Counter((pair.reference in positive, pair.judge in positive) for pair in pairs)
    hits, misses, false_alarms = counts[True, True], counts[True, False], counts[False, True]
    return PositiveRates(
        labels=list(positive),
        reference_rate=Rate(hits + misses, len(pairs)),
        judge_rate=Rate(hits + false_alarms, len(pairs)),
        false_positive_rate=Rate(false_alarms, len(pairs) - hits - misses),
        over_report_rate=Rate(false_alarms, hits + false_alarms),
        miss_rate=Rate(misses, hits + misses),
    )


def _cells(pairs: Sequence[Pair], labels: Collection[str]) -> Counter[tuple[str, str]]:
    return Counter((reference or "", judge if judge and judge in labels else _INVALID) for _, reference, judge in pairs)


def _versus_constant(pairs: Sequence[Pair], majority: str) -> tuple[Standing, float]:
    gained = sum(pair.judge == pair.reference != majority for pair in pairs)
    lost = sum(pair.judge != pair.reference == majority for pair in pairs)
    p_value = mcnemar(gained, lost)
    if gained <= lost:
        return Standing.BELOW if gained < lost else Standing.EQUAL, p_value
    return Standing.ABOVE if p_value < ALPHA else Standing.UNCLEAR, p_value
