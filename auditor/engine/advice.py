"""What to do about a fact that is not confirmed."""

from auditor.core.observations import AMBIGUOUS, UNVERIFIABLE, Observation
from auditor.relations.code import AMBIGUITIES

_WHEN_UNVERIFIABLE = {
    "no-rule": "give the fact `relation`, `value` and `subject`, or write a rule for it (`audit init` starts one)",
    "no-subject": "give the fact a `subject`, or the subject map a `_default`",
    "subject-not-found": "correct the subject, or map its name to files with --subjects",
    "partial-path": "write the whole path, or map the short one with --subjects (`audit init` does)",
    "symbol-not-found": "correct the name after `::`",
    "missing-field": "fill in the field",
    "missing-object": "fetch the missing objects, or audit a full clone",
    "shallow-history": "run `git fetch --unshallow` in the repository",
    "no-history": "point --repo at a git repository",
    "no-analyser": "state the fact with `contains` or `matches`, which read any language",
    "other-language": "narrow the subject to Python files, or state the fact with `contains` or `matches`",
    "not-a-name": "give the value as code spells it, such as `sklearn` for scikit-learn",
    "unknown-relation": "correct the relation",
}


def advice(seen: Observation, stale: str | None = None) -> str:
    if seen.outcome == UNVERIFIABLE:
        return _WHEN_UNVERIFIABLE.get(seen.reason, "check it yourself, then waive it with a reason in a rule file")
    if stale:
        return "audit the pinned commit, or run `audit correct` to move the dataset to this one"
    if seen.outcome == AMBIGUOUS:
        setting = f", or settle the case with `options: {{{seen.reason}: true}}` (or false) in a rule file"
        return "label it null (`audit correct` does)" + (setting if seen.reason in AMBIGUITIES else "")
    return f"label it {seen.outcome} (`audit correct` does)"
