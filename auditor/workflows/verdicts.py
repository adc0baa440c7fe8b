"""The one place where a label meets its observation."""

from typing import NamedTuple

from auditor.core.observations import CONFIRMED, UNVERIFIABLE, Observation, Proof, Status, status_of
from auditor.core.rows import Row
from auditor.engine.planned_facts import BY_READING, PlannedFacts
from auditor.engine.proofs import proof_of_row, prove
from auditor.engine.setting import Place


class Verdict(NamedTuple):
    status: Status
    proof: Proof | None
    # Of a sentence with several parts, the one that has the proof speaks.
    seen: Observation


def weigh_label(planned: PlannedFacts, fact: Row, seen: Observation, place: Place | None = None) -> Verdict:
    """`place` is where it was seen, if not the fact's own. Only a contradiction pays for the search for a proof."""
    status, plan = status_of(fact.label, seen.outcome), planned.plans[fact.position]
    if status == CONFIRMED or seen.outcome == UNVERIFIABLE:
        return Verdict(status, None, seen)
    if plan.is_sentence or plan.rule == BY_READING:
        place = place or planned.repositories.place(fact.claim)
        proof, seen = prove(planned.engine.observer(place.repo), plan.check, place.commit, seen)
    else:
        proof = proof_of_row(seen)
    return Verdict(status_of(fact.label, seen.outcome, proof), proof, seen)
