"""`audit correct`: a copy with the labels that the subject bears out, the rules' fixes, and a record of each."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from msgspec import UNSET, structs

from auditor.core.errors import AuditError
from auditor.core.findings import Finding, Severity
from auditor.core.observations import LABEL_OF, Observation, Status
from auditor.core.rows import Kind
from auditor.datasets.decisions import Decision, edits_for
from auditor.datasets.reader import TableSource
from auditor.datasets.table import Edits
from auditor.engine.engine import Progress
from auditor.engine.planned_facts import BY_READING, PlannedFacts
from auditor.results.base import to_plain
from auditor.results.code import CITED, CodeReference
from auditor.results.correct import CorrectOutput, Disagreement, LabelChange, SecondOpinion
from auditor.results.findings import FindingReport, witness_lines
from auditor.results.validate import FactReport
from auditor.workflows.assessment import Assessment, awaits_acceptance, fact_report
from auditor.workflows.copies import check_target, save_copy
from auditor.workflows.decisions import described
from auditor.workflows.doubts import no_subject_found
from auditor.workflows.fixes import mends
from auditor.workflows.named_rows import correct_with
from auditor.workflows.opening import Opened
from auditor.workflows.review import write_review
from auditor.workflows.sheets import check_sheet
from auditor.workflows.subject import Workspace
from auditor.workflows.validate import Audited, audit_dataset, finding_reports


class _Relabelled(NamedTuple):
    edits: Edits
    changes: list[LabelChange]
    disputed: list[Disagreement]
    unverifiable: list[FactReport]
    unsupported: list[FactReport]
    unaccepted: list[FactReport]


def correct_dataset(
    workspace: Workspace, out: Path | None, progress: Progress | None = None, review: Path | None = None
) -> CorrectOutput:
    """With no `out`, no copy is written and the result holds the `records`. `review` takes what needs a person."""
    check_sheet(review, [*workspace.inputs, out])
    if out is not None:
        check_target(workspace, out)
    audited = audit_dataset(workspace, progress)
    has_fixes = "references_hold" in audited.run.called or any(
        each.rule.fix for each in workspace.opened.rules.active()
    )
    if not (has_fixes or review or workspace.opened.kind is Kind.FACTS):
        name = workspace.opened.dataset.name
        raise AuditError(f"no source can prove a correction to {name}; give yours with --decisions")
    labels = _relabel(workspace.planned, audited.assessments, progress)
    mended = mends(audited.findings, workspace.opened.dataset)
    cells = {(each.fact.position, each.column): (each, finding) for finding, own in mended for each in own}
    edits = {**labels.edits, **edits_for((each for each, _ in cells.values()), workspace.opened.dataset)}
    changes = [*labels.changes, *(_fixed(workspace.opened, *pair) for pair in cells.values() if not _cites(pair[1]))]
    done = {id(each.finding) for each in mended}
    left = [each for each in audited.findings if id(each) not in done]
    moved = _references(audited, [each.finding for each in mended])
    result = save_copy(workspace, out, edits, to_plain([*changes, *moved]))
    result.changes, result.disagreements, result.unverifiable = changes, labels.disputed, labels.unverifiable
    result.unsupported, result.unaccepted = labels.unsupported, labels.unaccepted or UNSET
    if workspace.opened.kind is Kind.FACTS:
        result.ok = not (labels.disputed or labels.unverifiable or labels.unsupported or labels.unaccepted)
        if not result.ok:
            path, options = out or workspace.opened.table.path, workspace.options
            result.correct_with = correct_with(path, workspace.opened.reading, options.rules, options.data)
    elif "references_hold" in audited.run.called:
        result.references, result.still_stale = moved, _references(audited, left)
        result.not_checked, left = audited.run.unchecked, [each for each in left if not _cites(each)]
        result.ok = not (result.still_stale or result.not_checked)
    else:
        left = _findings_in_copy(workspace, out or result.records, progress) if cells else left
        result.ok = all(each.severity != Severity.ERROR for each in left)
    result.findings += finding_reports(workspace.opened, left)
    if review is not None:
        result.review = write_review(review, workspace.opened.dataset, result)
    return result


def _findings_in_copy(workspace: Workspace, source: TableSource, progress: Progress | None) -> list[Finding]:
    """One fix may mend what several rules found, and a wrong one may mend nothing."""
    opened = workspace.opened
    copy = opened.load(source, opened.reading if isinstance(source, Path) else replace(opened.reading, records=None))
    again = replace(opened, table=copy.table)
    again.dataset = copy
    with Workspace(again, workspace.options) as corrected:
        return audit_dataset(corrected, progress).findings


def _fixed(opened: Opened, decision: Decision, finding: Finding) -> LabelChange:
    change = described(decision, opened.dataset)
    witnesses = FindingReport.of(finding).witnesses or []
    return structs.replace(change, rule=finding.rule, witnesses=witnesses, basis=UNSET, decision=UNSET)


def _cites(finding: Finding) -> bool:
    return "reference" in finding.details and "status" in finding.details


def _references(audited: Audited, findings: Sequence[Finding]) -> list[CodeReference]:
    """Those that these findings call stale. The symbols that a map lists under a path only move with it."""
    stale = (each for each in findings if _cites(each) and "waived" not in each.details)
    named = {(*each.ids, each.details["field"], each.details["reference"], bool(each.fixes)) for each in stale}
    return [
        each.reference()
        for each in audited.run.remarks.lists.get(CITED, ())
        if (each.row.id, each.field, each.citation.text, each.is_mended) in named
        and (each.written or not each.is_mended)
    ]


def _relabel(planned: PlannedFacts, assessments: Sequence[Assessment], progress: Progress | None) -> _Relabelled:
    """A label changes only on a proof that a second reading agrees with."""
    if not assessments:
        return _Relabelled({}, [], [], [], [], [])
    _refuse_a_wrong_folder(planned, assessments)
    problems = [each for each in assessments if each.is_problem]
    proposed = [each for each in problems if each.proof and not awaits_acceptance(planned, each)]
    unaccepted = [fact_report(planned, each) for each in problems if awaits_acceptance(planned, each)]
    opinions = planned.engine.second_reading([planned.task(each.fact) for each in proposed], progress)
    pairs = list(zip(proposed, opinions, strict=True))
    agreed = [each for each, opinion in pairs if opinion.outcome == each.seen.outcome]
    disputed = [_dispute(planned, each, opinion) for each, opinion in pairs if opinion.outcome != each.seen.outcome]
    unverifiable = [fact_report(planned, each) for each in problems if each.status == Status.UNVERIFIABLE]
    unsupported = [
        fact_report(planned, each)
        for each in problems
        if each.status == Status.UNSUPPORTED and not awaits_acceptance(planned, each)
    ]
    changes = [_change(planned, each, opinion) for each, opinion in pairs if opinion.outcome == each.seen.outcome]
    edits = planned.dataset.edits({each.fact.position: LABEL_OF[each.seen.outcome] for each in agreed})
    return _Relabelled(edits, changes, disputed, unverifiable, unsupported, unaccepted)


def _refuse_a_wrong_folder(planned: PlannedFacts, assessments: Sequence[Assessment]) -> None:
    """There every `defines` is false, and the copy would be worthless."""
    found = no_subject_found(planned, assessments)
    if found and planned.rules.graded(found):
        raise AuditError(
            f"{found.message}. Nothing was written. "
            "If they are really gone, say so in a rule file: `severity: {no-subject-found: off}`"
        )


def _change(planned: PlannedFacts, assessment: Assessment, opinion: Observation) -> LabelChange:
    fact, rule, seen, *_ = assessment
    witnesses = witness_lines(seen.witnesses)
    reading = (
        planned.readings[fact.position].text if rule == BY_READING and fact.position in planned.readings else UNSET
    )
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


def _dispute(planned: PlannedFacts, assessment: Assessment, opinion: Observation) -> Disagreement:
    second = SecondOpinion(opinion.outcome, opinion.reason, opinion.detail, opinion.reader or "the second reading")
    return Disagreement(**structs.asdict(fact_report(planned, assessment)), second_reader=second)
