"""What several reviewers' sheets agree on, and how often they do."""

from collections.abc import Hashable, Mapping, Sequence

from auditor.datasets.decisions import KEEP, Decision
from auditor.results.agreement import Scale
from auditor.results.rates import Rate
from auditor.results.reviewers import Dispute, Opinion, Reviewers


def reconcile(sheets: Mapping[str, Sequence[Decision]]) -> tuple[list[Decision], Reviewers]:
    """A row is decided as a whole, since a new key may rest on a new question. An empty decision is no objection."""
    rows: dict[int, dict[str, list[Decision]]] = {}
    for name, decisions in sheets.items():
        for each in decisions:
            rows.setdefault(each.fact.position, {}).setdefault(name, []).append(each)
    agreed, disputes, once, verdicts = [], [], [], []
    for _, by_sheet in sorted(rows.items()):
        first, own = next(iter(by_sheet.values())), [_verdict(each) for each in by_sheet.values()]
        fact = first[0].fact
        if len(own) > 1:
            verdicts.append(own)
        else:
            once.append(fact.id)
        if len(set(own)) > 1:
            opinions = [_opinion(name, each) for name, decisions in by_sheet.items() for each in decisions]
            disputes.append(Dispute(fact.id, fact.claim.text, opinions))
            continue
        reasons = dict.fromkeys(each.reason for decisions in by_sheet.values() for each in decisions if each.reason)
        agreed += [each._replace(reason="; ".join(reasons)) for each in first] if len(own) > 1 else first
    alpha, low, high = _alpha(verdicts)
    return agreed, Reviewers(
        sheets=list(sheets),
        agreement=Rate(len(verdicts) - len(disputes), len(verdicts)),
        alpha=alpha,
        alpha_low=low,
        alpha_high=high,
        disputes=disputes,
        decided_once=once,
    )


def _verdict(decisions: Sequence[Decision]) -> Hashable:
    return frozenset((each.column, each.outcome) for each in decisions if each.action != KEEP)


def _opinion(sheet: str, decision: Decision) -> Opinion:
    return Opinion(
        sheet, f"{decision.column}: {decision.stated}" if decision.column else decision.stated, decision.reason
    )


def _alpha(verdicts: Sequence[Sequence[Hashable]]) -> tuple[float | None, float | None, float | None]:
    import numpy as np

    from auditor.judging.measures.intervals import coefficient_with_interval
    from auditor.judging.measures.panel import Coding, Panel
    from auditor.judging.measures.reliability import Reliability

    if not verdicts:
        return None, None, None
    codes: dict[Hashable, int] = {}
    ratings = [
        (row, at, codes.setdefault(each, len(codes))) for row, own in enumerate(verdicts) for at, each in enumerate(own)
    ]
    unit, rater, value = np.array(ratings).T
    rows = range(len(verdicts))
    panel = Panel(Coding(Scale.NOMINAL, (), {}), (), rows, rows, rows, unit, rater, value.astype(float), 0, ())
    return coefficient_with_interval(Reliability(panel).alpha, rows) or (None, None, None)
