"""`audit correct`: a copy with the labels that the subject bears out, and a record of each change."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import UNSET, structs

from auditor.core.errors import AuditError
from auditor.core.findings import Severity
from auditor.core.observations import LABEL_OF, Observation, Status
from auditor.engine.engine import Progress
from auditor.results.base import to_plain
from auditor.results.correct import CorrectOutput, Disagreement, LabelChange, SecondOpinion
from auditor.results.findings import witness_lines
from auditor.workflows.assessment import Assessment, awaits_acceptance, fact_report
from auditor.workflows.copies import check_target, save_copy
from auditor.workflows.doubts import no_subject_found
from auditor.workflows.kinds.base import Kind
from auditor.workflows.review import write_review
from auditor.workflows.sheets import check_sheet
from auditor.workflows.subject import BY_READING, Workspace
from auditor.workflows.validate import audit_dataset


def correct_dataset(
    workspace: Workspace, out: Path | None, progress: Progress | None = None, review: Path | None = None
) -> CorrectOutput:
    """With no `out`, no copy is written and the result holds the `records`. `review` takes what needs a person."""
    check_sheet(review, [*workspace.inputs, out])
    if workspace.rules.labelled:
        result = _correct_labels(workspace, out, progress)
    elif review is not None and not (out and _proves_corrections(workspace)):
        findings = audit_dataset(workspace, progress).findings
        result = save_copy(workspace, out, {}, [])
        result.findings, result.ok = findings, all(each.severity != Severity.ERROR for each in findings)
    elif workspace.kind:
        result = workspace.kind.correct(workspace, out, progress)
    else:
        raise AuditError("these rules derive no labels, so there is nothing to correct")
    if review is not None:
        result.review = write_review(review, workspace.dataset, result)
    return result


def _proves_corrections(workspace: Workspace) -> bool:
    return workspace.kind is not None and type(workspace.kind).correct is not Kind.correct


def _correct_labels(workspace: Workspace, out: Path | None, progress: Progress | None) -> CorrectOutput:
    dataset = workspace.dataset
    if out is not None:
        check_target(workspace, out)
    audited = audit_dataset(workspace, progress)
    _refuse_a_wrong_folder(workspace, audited.assessments)
    problems = [each for each in audited.assessments if each.is_problem]
    proposed = [each for each in problems if each.proof and not awaits_acceptance(workspace, each)]
    unaccepted = [fact_report(workspace, each) for each in problems if awaits_acceptance(workspace, each)]
    opinions = workspace.engine.second_reading([workspace.own_task(each.fact) for each in proposed], progress)
    pairs = list(zip(proposed, opinions, strict=True))
    agreed = [each for each, opinion in pairs if opinion.outcome == each.seen.outcome]
    disputed = [_dispute(workspace, each, opinion) for each, opinion in pairs if opinion.outcome != each.seen.outcome]
    unverifiable = [fact_report(workspace, each) for each in problems if each.status == Status.UNVERIFIABLE]
    unsupported = [
        fact_report(workspace, each)
        for each in problems
        if each.status == Status.UNSUPPORTED and not awaits_acceptance(workspace, each)
    ]
    changes = [_change(workspace, each, opinion) for each, opinion in pairs if opinion.outcome == each.seen.outcome]
    edits = dataset.edits({each.fact.row: LABEL_OF[each.seen.outcome] for each in agreed})
    result = save_copy(workspace, out, edits, to_plain(changes))
    result.ok = not (disputed or unverifiable or unsupported or unaccepted)
    result.changes, result.disagreements, result.unverifiable = changes, disputed, unverifiable
    result.findings, result.unsupported, result.unaccepted = audited.findings, unsupported, unaccepted or UNSET
    return result


def _refuse_a_wrong_folder(workspace: Workspace, assessments: Sequence[Assessment]) -> None:
    """There every `defines` is false, and the copy would be worthless."""
    found = no_subject_found(workspace, assessments)
    if found and workspace.rules.graded(found):
        raise AuditError(
            f"{found.message}. Nothing was written. "
            "If they are really gone, say so in a rule file: `severity: {no-subject-found: off}`"
        )


def _change(workspace: Workspace, assessment: Assessment, opinion: Observation) -> LabelChange:
    fact, rule, seen, *_ = assessment
    witnesses = witness_lines(seen.witnesses)
    reading = workspace.readings[fact.row].text if rule == BY_READING and fact.row in workspace.readings else UNSET
    after = LABEL_OF[seen.outcome]
    return LabelChange(
        fact.id,
        fact.claim.text,
        fact.label,
        after,
        seen.reason,
        rule,
        witnesses,
        reading=reading,
        proof=assessment.proof or UNSET,
        second_reader=opinion.reader or UNSET,
    )


def _dispute(workspace: Workspace, assessment: Assessment, opinion: Observation) -> Disagreement:
    second = SecondOpinion(opinion.outcome, opinion.reason, opinion.detail, opinion.reader or "the second reading")
    return Disagreement(**structs.asdict(fact_report(workspace, assessment)), second_reader=second)
