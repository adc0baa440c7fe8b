"""Each label beside its observation, as reports show it."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec import UNSET

from auditor.core.observations import CONFIRMED, UNSUPPORTED, Observation, Proof, Status
from auditor.core.rows import Row
from auditor.datasets import lineage
from auditor.engine.advice import advice
from auditor.engine.planned_facts import BY_READING, PlannedFacts
from auditor.quality.waivers import Waivers
from auditor.results.findings import Location, witness_lines
from auditor.results.validate import ClauseReport, FactReport, ReadingReport
from auditor.workflows.drift import staleness
from auditor.workflows.verdicts import weigh_label


class Assessment(NamedTuple):
    """A label beside its observation."""

    fact: Row
    rule: str | None
    seen: Observation
    status: Status
    # The reason that a waiver gives.
    waived: str | None
    proof: Proof | None = None

    @property
    def is_problem(self) -> bool:
        return self.status != CONFIRMED and self.waived is None


def judge_labels(planned: PlannedFacts, observations: Sequence[Observation], waivers: Waivers) -> list[Assessment]:
    assessments, decided = [], _decided(planned)
    for fact, seen in zip(planned.dataset.rows, observations, strict=False):
        rule, (status, proof, seen) = planned.plans[fact.position].rule, weigh_label(planned, fact, seen)
        waived = None if status == CONFIRMED else waivers.reason_for_fact(fact.id, rule)
        if status == UNSUPPORTED and waived is None:
            waived = decided.get((fact.id, fact.claim.text, repr(fact.label)))
        assessments.append(Assessment(fact, rule, seen, status, waived, proof))
    return assessments


def _decided(planned: PlannedFacts) -> dict[tuple[str, str, str], str]:
    """By id, claim and label, the reasons of a person's decisions. An unsupported label is sent to one only once."""
    steps = lineage.steps(planned.dataset.meta)
    lists = (step.get(key) for step in steps for key in ("changes", "kept"))
    entries = (each for listed in lists if isinstance(listed, list) for each in listed if isinstance(each, dict))
    return {
        (str(each.get("id")), str(each.get("claim")), repr(each.get("after"))): ": ".join(
            filter(None, ("decided in a review", str(each.get("reason") or "")))
        )
        for each in entries
        if each.get("decision")
    }


def awaits_acceptance(planned: PlannedFacts, assessment: Assessment) -> bool:
    """Whether the verdict rests on a reading that no person has accepted."""
    is_read = assessment.rule == BY_READING and assessment.fact.position in planned.readings
    is_settled = assessment.status != Status.UNVERIFIABLE
    return is_read and is_settled and not planned.readings[assessment.fact.position].accepted


def fact_report(planned: PlannedFacts, assessment: Assessment) -> FactReport:
    fact, rule, seen, status, waived, proof = assessment
    claim, witnesses = fact.claim, witness_lines(seen.witnesses)
    report = FactReport(claim.id, claim.text, fact.kind, fact.label, seen.outcome, status, seen.reason, rule, witnesses)
    if seen.detail:
        report.detail = seen.detail
    if seen.meant:
        report.meant = seen.meant
    if planned.plans[fact.position].clauses:
        _add_clauses(planned, fact, report)
    if seen.history:
        report.history = seen.history
    if reading := planned.readings.get(fact.position):
        report.reading = ReadingReport(reading.text, reading.accepted)
    if claim.repo or claim.rev:
        report.repo, report.commit = claim.repo, planned.task(fact)[0].commit
    if status != CONFIRMED or not any(each.path == claim.subject for each in witnesses):
        subjects = dict.fromkeys(leaf.subject for leaf in planned.plans[fact.position].check.leaves())
        report.subjects = list(filter(None, subjects))
    if status != CONFIRMED:
        report.waived = waived
        report.location, report.proof = Location(*planned.dataset.table.place(fact.position)), proof or UNSET
        if stale := staleness(planned, fact, seen):
            report.stale, report.stale_since = stale.phrase, stale.since or UNSET
        report.advice = advice(seen, status, stale.phrase if stale else None)
        if awaits_acceptance(planned, assessment):
            report.advice = (
                f"if the reading is right, mark it accepted in {planned.readings_file}; then {report.advice}"
            )
    return report


def _add_clauses(planned: PlannedFacts, fact: Row, report: FactReport) -> None:
    """Which parts of the sentence were checked, and with what result."""
    clauses = planned.plans[fact.position].clauses
    seen = [check and planned.engine.observe(*planned.repositories.task(fact.claim, check)) for _, check in clauses]
    report.clauses = [
        ClauseReport(words, each and each.outcome) for (words, _), each in zip(clauses, seen, strict=True)
    ]
    if not report.witnesses:
        report.witnesses = witness_lines(witness for each in seen if each for witness in each.witnesses)
