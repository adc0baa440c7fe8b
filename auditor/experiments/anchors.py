"""From what a rule checks about a claim to what the evidence is built around."""

from auditor.core.observations import Unknowable
from auditor.core.rows import Claim
from auditor.experiments.evidence.anchor import Anchor
from auditor.languages.naming import subject_patterns
from auditor.relations.registry import relation_named
from auditor.rules.plan import Check
from auditor.subjects.patterns import Pattern, SubjectMap


def anchor_of(claim: Claim, check: Check, subjects: SubjectMap) -> Anchor:
    leaves = list(check.leaves())
    inside = [leaf for leaf in leaves if not leaf.is_about_a_path]
    if inside:
        first = inside[0]
        relation = relation_named(first.op)
        patterns = tuple(dict.fromkeys(each for leaf in inside for each in _patterns(leaf.subject, subjects)))
        shared = relation if all(leaf.op == first.op for leaf in inside) else None
        return Anchor(shared, relation.search_term(first.value, first.options), patterns)
    # A rule may rest a claim about code on a file's existence. Only true facts tend to have such a file, so the
    # evidence goes by the claim's own subject and value, as it does for their false neighbours.
    if leaves and not (claim.subject and claim.value and claim.value != leaves[0].value):
        return Anchor(leaves[0].relation, leaves[0].value, _patterns(leaves[0].value, subjects))
    stated = relation_named(claim.relation) if claim.relation and not leaves else None
    return Anchor(stated, claim.value or "", _patterns(claim.subject, subjects))


def _patterns(subject: str | None, subjects: SubjectMap) -> tuple[Pattern, ...]:
    try:
        return subject_patterns(subject, subjects)
    except Unknowable:
        return ()
