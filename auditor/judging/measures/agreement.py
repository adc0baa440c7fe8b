"""How well a grader's labels match the reference's."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from msgspec.structs import asdict

from auditor.judging.measures.differences import standing
from auditor.judging.measures.dimensions import Dimension, Pair
from auditor.judging.measures.kappa import kappa_over
from auditor.judging.measures.repeats import by_item, rate_over
from auditor.results.agreement import DimensionAgreement, Headline, InvalidReply, PositiveRates
from auditor.results.rates import Rate
from auditor.scoring.significance import sign_flip

# Stands for every reply outside the label set. No label is empty.
_INVALID = ""
_INVALID_SHOWN = 20
_REPLY_CHARACTERS = 120


def headline(pairs: Sequence[Pair], labels: Collection[str]) -> Headline:
    """An invalid reply is a row the grader got wrong: leaving it out would reward failing on the hard rows."""
    cells = _cells(pairs, labels)
    agreed = rate_over((pair.reference == pair.judge, pair.item) for pair in pairs)
    kappa, low, high = kappa_over(cells, [pair.item for pair in pairs]) or (None, None, None)
    return Headline(
        n=len(pairs),
        invalid=sum(judge == _INVALID for _, judge in cells),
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
    cells = Counter(_cells(pairs, known))
    sizes = Counter(pair.reference for pair in pairs)
    rarest_first = sorted((label for label in labels if sizes[label]), key=sizes.__getitem__)
    recovered = recovery(pairs)
    majority = max(labels, key=sizes.__getitem__)
    replies = Counter(pair.judge or "" for pair in pairs if pair.judge not in known)
    gains = by_item(
        ((pair.judge == pair.reference) - (pair.reference == majority) for pair in pairs), (pair.item for pair in pairs)
    )
    p_value = sign_flip(gains)
    return DimensionAgreement(
        **asdict(headline(pairs, known)),
        name=dimension.name,
        items=len(gains),
        notes=list(dimension.notes),
        reference=dimension.reference_column,
        judge=dimension.judge_column,
        base_rate=sizes[majority] / len(pairs),
        majority=majority,
        versus_constant=standing(sum(gains), p_value),
        versus_constant_p=p_value,
        labels=list(labels),
        recovery={label: recovered[label] for label in rarest_first},
        confusion={row: {column: cells[row, column] for column in labels} for row in labels},
        invalid_by_reference={label: cells[label, _INVALID] for label in labels},
        invalid_replies=[
            InvalidReply(reply[:_REPLY_CHARACTERS], count) for reply, count in replies.most_common(_INVALID_SHOWN)
        ],
        valid_only=headline([pair for pair in pairs if pair.judge in known], known) if replies else None,
        no_reference=sum(pair.reference is None for pair in joined_rows),
        no_grade=sum(pair.reference is not None and pair.judge is None for pair in joined_rows),
    )


def recovery(pairs: Sequence[Pair]) -> dict[str, Rate]:
    """For each reference class, the rows that the grader also gave it. Rarest first."""
    classes = defaultdict(list)
    for pair in pairs:
        classes[pair.reference or ""].append((pair.judge == pair.reference, pair.item))
    return {label: rate_over(rows) for label, rows in sorted(classes.items(), key=lambda entry: len(entry[1]))}


def recovered_below(rates: Mapping[str, Rate], least: float) -> list[str]:
    return [f"{label} (recovered {rate})" for label, rate in rates.items() if rate.k / rate.n < least]


def positive_rates(pairs: Sequence[Pair], positive: Sequence[str]) -> PositiveRates:
    rows = [(pair.reference in positive, pair.judge in positive, pair.item) for pair in pairs]
    return PositiveRates(
        labels=list(positive),
        reference_rate=rate_over((real, item) for real, _, item in rows),
        judge_rate=rate_over((called, item) for _, called, item in rows),
        false_positive_rate=rate_over((called, item) for real, called, item in rows if not real),
        over_report_rate=rate_over((not real, item) for real, called, item in rows if called),
        miss_rate=rate_over((not called, item) for real, called, item in rows if real),
    )


def _cells(pairs: Sequence[Pair], labels: Collection[str]) -> list[tuple[str, str]]:
    return [(pair.reference or "", pair.judge if pair.judge and pair.judge in labels else _INVALID) for pair in pairs]
