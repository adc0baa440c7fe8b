"""Whether an observation may overrule a label. It may only where something names its proof."""

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Observation, Proof, Reason, Unknowable, negate
from auditor.engine.observer import UNFORESEEN, Observer
from auditor.engine.view import NOT_THERE, View
from auditor.relations import depends_on
from auditor.relations.proof import DOUBTS, is_beside_the_product
from auditor.relations.raises import PASSED_ON
from auditor.relations.returns import PART_OF_TYPE, RELATED_TYPE
from auditor.relations.wide import ONLY_CONFIRMING
from auditor.rules import plan
from auditor.rules.plan import Check

# The ambiguous cases in which the analysis cannot tell, as against those that readers see and differ on.
_NOT_KNOWN = DOUBTS | {Reason.STAR_IMPORT, Reason.REBOUND, Reason.NAMESAKE, PASSED_ON, PART_OF_TYPE, RELATED_TYPE}
_MOST_VERSIONS = 100


def proof_of_row(seen: Observation) -> Proof | None:
    """For a check that the row or its rule spells out."""
    if seen.outcome != AMBIGUOUS:
        return Proof.EXACT_RELATION
    return None if seen.reason in _NOT_KNOWN else Proof.TWO_READINGS


def prove(observer: Observer, check: Check, commit: str | None, seen: Observation) -> tuple[Proof | None, Observation]:
    """For a check that was read from a sentence: the proof of what it saw, and the observation that has it."""
    try:
        if check.op in (plan.ALL, plan.ANY):
            return _of_parts(observer, check, commit, seen)
        if check.op == plan.NOT:
            proof, inner = prove(observer, check.parts[0], commit, observer.observe(check.parts[0], commit))
            return proof, negate(inner) if proof and seen.outcome == FALSE else seen
        if check.op == plan.AT:
            then = observer.repository.store.resolve(check.value)
            return prove(observer, check.parts[0], then, seen)[0], seen
        if check.op == plan.EVER:
            return _of_the_past(observer, check.parts[0], commit, seen), seen
        return _of_relation(observer, check, commit, seen), seen
    except (Unknowable, *UNFORESEEN):
        return None, seen


def _of_parts(
    observer: Observer, check: Check, commit: str | None, seen: Observation
) -> tuple[Proof | None, Observation]:
    """One proved part is enough where it decides the whole. Otherwise every part that bears on it needs a proof."""
    answers = ((part, observer.observe(part, commit)) for part in check.parts)
    alike = (prove(observer, part, commit, each) for part, each in answers if each.outcome == seen.outcome)
    if seen.outcome == (FALSE if check.op == plan.ALL else TRUE):
        return next((pair for pair in alike if pair[0]), (None, seen))
    proofs = [proof for proof, _ in alike]
    return (proofs[0] if proofs and all(proofs) else None), seen


def _of_the_past(observer: Observer, check: Check, commit: str | None, seen: Observation) -> Proof | None:
    """What held is proved where it held. That it never did needs a proof for each version of the subject."""
    if seen.outcome == TRUE:
        then = next((each.commit for each in seen.witnesses if each.commit), commit)
        there = observer.observe(check, then)
        return prove(observer, check, then, there)[0] if there.outcome == TRUE else None
    tip = observer.view(commit).snapshot.commit
    if seen.outcome != FALSE or tip is None or check.relation is None:
        return None
    history, proofs = observer.repository.history(tip), []
    for reading in observer.readings(check, commit, ever=True):
        changes = history.changes(observer.timeline.patterns(reading, tip))
        commits = dict.fromkeys(change.commit for change in changes if change.new)
        if len(commits) > _MOST_VERSIONS:
            return None
        for then in commits or [commit]:
            there = observer.observe(reading, then)
            if not commits or there.reason not in (*NOT_THERE, Reason.SYMBOL_NOT_FOUND):
                proofs.append(prove(observer, reading, then, there)[0] if there.outcome == FALSE else None)
                if proofs[-1] is None:
                    return None
    return next(iter(proofs), None)


def _of_relation(observer: Observer, check: Check, commit: str | None, seen: Observation) -> Proof | None:
    view, proofs = observer.view(commit), []
    for reading in observer.readings(check, commit):
        each = view.observe(reading)
        if reading.relation and each.reason != Reason.SYMBOL_NOT_FOUND:
            is_sound = each.outcome == seen.outcome and not _is_only_beside_the_product(view, reading, each)
            proofs.append(reading.relation.proof(view, reading, each) if is_sound else None)
    return proofs[0] if proofs and all(proofs) else None


def _is_only_beside_the_product(view: View, check: Check, seen: Observation) -> bool:
    """ "The project does not use X" is fairly said where only its tests or examples do."""
    if seen.outcome != TRUE or not check.resolves_names or is_beside_the_product(check.subject or ""):
        return False
    members = view.scope(check.subject).members
    if len(members) < 2 or not any(is_beside_the_product(each.path) for each in seen.witnesses[:1]):
        return False
    own = (member for member in members if not is_beside_the_product(member.entry.path))
    answers = (view.observe_file(check, *each) for each in own)
    is_sure = (each.outcome == TRUE and each.reason not in ONLY_CONFIRMING for each in answers)
    return check.op == depends_on.RELATION.name or not any(is_sure)
