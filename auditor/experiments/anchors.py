"""From what a rule checks about a claim to what the evidence is built around."""

import re

from auditor.core.facts import Claim
from auditor.core.observations import Unknowable
from auditor.experiments.evidence.anchor import Anchor
from auditor.rules.plan import Check
from auditor.subjects.patterns import Pattern, SubjectMap, subject_patterns

_EXISTS = "exists"
# Not an escape such as `\b`, nor a variable such as `$NAME`.
_LITERAL_RUN = re.compile(r"\\[A-Za-z]|\$+\w*|([^\W\d]\w*(?:\\?\.[^\W\d]\w*)*)")


def anchor_of(claim: Claim, check: Check, subjects: SubjectMap) -> Anchor:
    leaves = list(check.anchors())
    inside = [leaf for leaf in leaves if leaf.op != _EXISTS]
    if inside:
        relations = {leaf.op for leaf in inside}
        patterns = tuple(dict.fromkeys(each for leaf in inside for each in _patterns(leaf.subject, subjects)))
        return Anchor(relations.pop() if len(relations) == 1 else None, _searchable(inside[0]), patterns)
    # A rule may rest a claim about code on a file's existence. Only true facts tend to have such a file, so the
    # evidence goes by the claim's own subject and value, as it does for their false neighbours.
    if leaves and not (claim.subject and claim.value and claim.value != leaves[0].value):
        return Anchor(_EXISTS, leaves[0].value, _patterns(leaves[0].value, subjects))
    return Anchor(None if leaves else claim.relation, claim.value or "", _patterns(claim.subject, subjects))


def _patterns(subject: str | None, subjects: SubjectMap) -> tuple[Pattern, ...]:
    try:
        return subject_patterns(subject, subjects)
    except Unknowable:
        return ()


def _searchable(leaf: Check) -> str:
    """A regular expression or a code pattern is looked up by its longest literal name."""
    if leaf.op != "matches" and not leaf.options.get("regex"):
        return leaf.value
    runs: list[str] = _LITERAL_RUN.findall(leaf.value)
    return max(runs, key=len, default="").replace("\\", "") or leaf.value
