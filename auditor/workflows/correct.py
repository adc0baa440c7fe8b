"""`audit correct`: a copy with the labels that the subject bears out, and a record of each change."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import structs

from auditor.answers.boolean import label_spellings
from auditor.core.errors import AuditError
from auditor.core.observations import CONFIRMED, LABEL_OF, Observation, Status
from auditor.datasets.dataset import Dataset
from auditor.datasets.table import Edits
from auditor.engine.engine import Engine, Progress
from auditor.quality.waivers import Waivers
from auditor.results.base import to_plain
from auditor.results.correct import CorrectOutput, Disagreement, LabelChange, SecondOpinion
from auditor.results.findings import witness_lines
from auditor.workflows.copies import check_target, save_copy
from auditor.workflows.subject import Workspace
from auditor.workflows.validate import Assessment, fact_report, judge_labels


def correct_dataset(workspace: Workspace, out: Path | None, progress: Progress | None = None) -> CorrectOutput:
    """With no `out`, nothing is written and the result holds the corrected `records`."""
    dataset = workspace.dataset
    if workspace.kind and not workspace.rules.labelled:
        return workspace.kind.correct(workspace, out, progress)
    if not workspace.rules.labelled:
        raise AuditError("these rules derive no labels, so there is nothing to correct")
    if out is not None:
        check_target(workspace, out)
    tasks = [workspace.own_task(fact) for fact in dataset.facts]
    assessments = judge_labels(
        workspace, workspace.engine.observe_all(tasks, progress), Waivers(workspace.rules.waivers)
    )
    open_assessments = [
        assessment for assessment in assessments if assessment.status != CONFIRMED and assessment.waived is None
    ]
    proposed = [each for each in open_assessments if each.status != Status.UNVERIFIABLE]
    with Engine(replace(workspace.engine.setting, exact=True), workspace.workers) as second_reader:
        opinions = second_reader.observe_all([tasks[each.fact.row] for each in proposed], progress)
    pairs = list(zip(proposed, opinions, strict=True))
    agreed = [each for each, opinion in pairs if opinion.outcome == each.seen.outcome]
    disputed = [_dispute(workspace, each, opinion) for each, opinion in pairs if opinion.outcome != each.seen.outcome]
    unverifiable = [
        fact_report(workspace, assessment)
        for assessment in open_assessments
        if assessment.status == Status.UNVERIFIABLE
    ]
    changes, edits = [_change(each) for each in agreed], _edits(dataset, agreed)
    result = save_copy(workspace, out, edits, to_plain(changes))
    result.ok = not disputed and not unverifiable
    result.changes, result.disagreements, result.unverifiable = changes, disputed, unverifiable
    return result


def _change(assessment: Assessment) -> LabelChange:
    fact, rule, seen, *_ = assessment
    witnesses = witness_lines(seen.witnesses)
    return LabelChange(fact.id, fact.claim.text, fact.label, LABEL_OF[seen.outcome], seen.reason, rule, witnesses)


def _dispute(workspace: Workspace, assessment: Assessment, opinion: Observation) -> Disagreement:
    second = SecondOpinion(opinion.outcome, opinion.reason, opinion.detail)
    return Disagreement(**structs.asdict(fact_report(workspace, assessment)), second_reader=second)


def _edits(dataset: Dataset, assessments: Sequence[Assessment]) -> Edits:
    column = dataset.columns["truth"]
    spellings = label_spellings(record[column] for record in dataset.table.records)
    return {(assessment.fact.row, column): spellings[LABEL_OF[assessment.seen.outcome]] for assessment in assessments}
