"""What must hold before a call is paid for: the labels are confirmed, and no prompt gives them away."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from auditor.core.errors import abridge, counted
from auditor.core.findings import Severity
from auditor.core.observations import Status
from auditor.core.rows import FACT_FIELDS, Row
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import QUESTION_FIELDS
from auditor.datasets.table import fold
from auditor.results.findings import FindingReport
from auditor.results.run import Gate
from auditor.results.validate import FactReport, ValidateOutput

_LEAK = "label-leak"
_FEWEST_ROWS = 4
_MOST_OF_A_RULE = 5


def check_gate(validation: ValidateOutput, refusals: Sequence[str], override: bool) -> Gate:
    unconfirmed = [fact for fact in validation.facts if fact.status != Status.CONFIRMED]
    failing = [fact for fact in unconfirmed if fact.is_problem]
    waived = [fact for fact in unconfirmed if not fact.is_problem]
    problems = [_unconfirmed(failing)] if failing else []
    problems += _errors(validation.findings_of(Severity.ERROR))
    overrides = [
        *(problems if override else ()),
        *([f"Waived by a rule file. {_unconfirmed(waived)}"] if waived else ()),
    ]
    return Gate(
        passed=not refusals and (override or not problems),
        overridden=bool(overrides),
        overrides=overrides,
        problems=[] if override else problems,
        refusals=list(refusals),
        unconfirmed=failing,
        summary=validation.summary,
    )


def _errors(findings: Sequence[FindingReport]) -> Iterator[str]:
    """Every report repeats these sentences, and a public benchmark may break one rule hundreds of times."""
    totals, seen = Counter(each.rule for each in findings), Counter[str]()
    for each in findings:
        seen[each.rule] += 1
        if seen[each.rule] <= _MOST_OF_A_RULE:
            yield f"{each.rule}: {each.message}."
        elif seen[each.rule] == totals[each.rule]:
            yield f"{each.rule}: {totals[each.rule] - _MOST_OF_A_RULE} more, which `audit validate` lists."


def _unconfirmed(facts: Sequence[FactReport]) -> str:
    ids = {status: [fact.id for fact in facts if fact.status == status] for status in Status}
    listed = "; ".join(f"{abridge(own)} {status}" for status, own in ids.items() if own)
    return f"{counted(len(facts), 'label')} not confirmed: {listed}."


def gate_warnings(validation: ValidateOutput, controls: Mapping[str, str]) -> Iterator[str]:
    """`controls` gives, for a field, the arm that shows a model nothing else."""
    warnings = validation.findings_of(Severity.WARNING)
    for each in warnings:
        if each.rule == _LEAK and each.field and each.field in controls:
            yield f"{_LEAK}: {each.message}; the arm '{controls[each.field]}' shows how much a model gains from that"
        elif each.rule == _LEAK:
            yield f"{_LEAK}: {each.message}"
    if others := [each.rule for each in warnings if each.rule != _LEAK]:
        rules = abridge(list(dict.fromkeys(others)))
        yield f"`audit validate` has {counted(len(others), 'warning')} on this dataset: {rules}"


def leaking_fields(printed: Collection[str], facts: Sequence[Row], answer_fields: Collection[str]) -> Iterator[str]:
    """Why a template may not print these fields. No waiver or severity applies, since here a model would read them."""
    declared = set(map(fold, answer_fields))
    for field in sorted(set(printed) - set(QUESTION_FIELDS)):
        if fold(field) in declared:
            yield f"The template prints '{field}', which is declared to hold the answer. Take it out."
        elif cause := _predicts_label(field, facts):
            yield f"The template prints '{field}', and {cause}. Take it out."


def leaking_evidence(
    arm: str, evidence: Mapping[str, str], facts: Sequence[Row], warn: Callable[[str], None]
) -> Iterator[str]:
    """Why the user's own evidence may not be shown. A weaker shortcut is a warning."""
    from auditor.experiments.evidence.leaks import evidence_leak

    leak = evidence_leak(facts, evidence)
    if leak and leak.is_plain:
        yield (
            f"{_LEAK}: the evidence of the arm '{arm}' gives the label away: {leak.message}. "
            "Retrieve it without the labels, and give true and false facts the same form of evidence."
        )
    elif leak:
        warn(f"{_LEAK}: the evidence of the arm '{arm}' holds a shortcut: {leak.message}")


def _predicts_label(field: str, facts: Sequence[Row]) -> str | None:
    from auditor.quality.leak_features import ROW_ORDER
    from auditor.quality.leaks import label_leaks

    exempt = {*FACT_FIELDS, *(name for fact in facts for name in fact.claim.extra)} - {field}
    if field == "id":  # Numbered ids show the order in which the facts were written.
        in_order = sorted(facts, key=lambda fact: (len(fact.id), fact.id))
        facts = [fact._replace(position=row) for row, fact in enumerate(in_order)]
    else:
        exempt.add(ROW_ORDER)
    for found in label_leaks(facts, exempt):
        return found.message
    return "each of its values goes with one label" if _separates_labels(field, facts) else None


def _separates_labels(field: str, facts: Sequence[Row]) -> bool:
    """For datasets too small for the statistical test."""
    labels: dict[str | None, list[bool]] = defaultdict(list)
    for fact in facts:
        if fact.label is not None:
            labels[cell_text(fact.field(field))].append(fact.label)
    rows = sum(map(len, labels.values()))
    pure = all(len(set(own)) == 1 for own in labels.values())
    return pure and rows >= max(_FEWEST_ROWS, 2 * len(labels)) and len({own[0] for own in labels.values()}) == 2
