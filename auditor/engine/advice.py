"""What to do about a fact that is not confirmed."""

from auditor.core.observations import AMBIGUOUS, UNVERIFIABLE, Observation, Reason, Status
from auditor.languages.registry import titles
from auditor.relations.registry import ambiguities, built_in_relations

_WHEN_UNVERIFIABLE: dict[str, str] = {
    Reason.NO_RULE: "give the fact `relation`, `value` and `subject`, or write a rule for it (`audit init` starts one)",
    Reason.NO_SUBJECT: "give the fact a `subject`, or the subject map a `_default`",
    Reason.SUBJECT_NOT_FOUND: "correct the subject, or map its name to files with --subjects",
    Reason.PARTIAL_PATH: "write the whole path, or map the short one with --subjects (`audit init` does)",
    Reason.SEVERAL_SUBJECTS: "name the file too, as in `path::Symbol`",
    Reason.OTHER_SPELLING: "spell the name as the code does",
    Reason.SYMBOL_NOT_FOUND: "correct the name after `::`",
    Reason.MISSING_FIELD: "fill in the field",
    Reason.MISSING_OBJECT: "fetch the missing objects, or audit a full clone",
    Reason.SHALLOW_HISTORY: "run `git fetch --unshallow` in the repository",
    Reason.NO_HISTORY: "point --repo at a git repository",
    Reason.NO_ANALYSER: "state the fact with `contains` or `matches`, which read any language",
    Reason.OTHER_LANGUAGE: f"narrow the subject to {titles()} files, or state the fact with `contains` or `matches`",
    Reason.NOT_A_NAME: "give the value as code spells it, such as `sklearn` for scikit-learn",
    Reason.UNKNOWN_RELATION: "correct the relation",
    **{reason: text for relation in built_in_relations().values() for reason, text in relation.advice.items()},
}


def advice(seen: Observation, status: Status, stale: str | None = None) -> str:
    if seen.outcome == UNVERIFIABLE:
        return _WHEN_UNVERIFIABLE.get(seen.reason, "check it yourself, then waive it with a reason in a rule file")
    if status == Status.UNSUPPORTED:
        return (
            "nothing proves the label wrong, so check it yourself (`audit correct --review` writes a sheet); "
            "or give the row `relation` and `value` to have its words taken exactly"
        )
    setting = f", or settle the case with `options: {{{seen.reason}: true}}` (or false) in a rule file"
    setting = setting if seen.reason in ambiguities() else ""
    if status == Status.UNVERIFIABLE:
        return f"check it yourself, then waive it{setting}"
    if stale:
        return "audit the pinned commit, or run `audit correct` to move the dataset to this one"
    if seen.outcome == AMBIGUOUS:
        return f"label it null (`audit correct` does){setting}"
    return f"label it {seen.outcome} (`audit correct` does)"
