"""`audit correct`: a copy with the labels that the subject bears out, and a record of each change."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from msgspec import UNSET, structs

from auditor.answers.boolean import label_spellings
from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.core.observations import CONFIRMED, LABEL_OF, Observation, Status
from auditor.core.version import __version__
from auditor.datasets import lineage
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.table import Edits, ReadOptions
from auditor.engine.engine import Engine, Progress
from auditor.files.atomic import Content, refuse_to_overwrite, write_together
from auditor.files.text import read_bytes
from auditor.quality.waivers import Waivers
from auditor.results.base import to_plain
from auditor.results.correct import CorrectOutput, Disagreement, LabelChange, SecondOpinion
from auditor.results.findings import witness_lines
from auditor.workflows.subject import Workspace
from auditor.workflows.validate import Assessment, fact_report, judge_labels

_SAME_FORMAT = ({".yaml", ".yml"}, {".jsonl", ".ndjson"})


def correct_dataset(workspace: Workspace, out: Path | None, progress: Progress | None = None) -> CorrectOutput:
    """With no `out`, nothing is written and the result holds the corrected `records`."""
    dataset = workspace.dataset
    if not workspace.rules.labelled:
        raise AuditError("these rules derive no labels, so there is nothing to correct")
    if out is not None:
        _check_target(workspace, out)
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
    meta = lineage.extend(dataset.meta, _lineage_step(workspace, changes)) if changes else None
    if out is None:
        records = dataset.table.edited_records(edits)
        corrected = load_dataset(records, ReadOptions(fields=workspace.reading.fields))
    else:
        sidecar = _write(workspace, out, edits, meta)
        corrected = load_dataset(out, workspace.reading)
    return CorrectOutput(
        ok=not disputed and not unverifiable,
        commit=workspace.commit,
        dataset=dataset.identify(),
        corrected=corrected.identify(),
        sidecar=UNSET if out is None else sidecar,
        records=records if out is None else UNSET,
        lineage=meta if out is None else UNSET,
        changes=changes,
        disagreements=disputed,
        unverifiable=unverifiable,
    )


def _check_target(workspace: Workspace, out: Path) -> None:
    source = workspace.dataset.table.path
    if source is None:
        raise AuditError("records from memory have no file format to keep; leave out `out` to get records back")
    for target in (out, lineage.sidecar_path(out)):
        refuse_to_overwrite(target, workspace.inputs)
    if out.is_dir() and (not source.is_dir() or any(out.iterdir())):
        raise AuditError(f"{out} is a folder that already exists; --out names the copy itself")
    own, wanted = source.suffix.lower(), out.suffix.lower()
    usual = workspace.dataset.table.suffixes
    # A name must not promise another dialect: a copy of a.csv is no TSV file.
    renamed = wanted in usual and (own not in usual or {own, wanted} in _SAME_FORMAT)
    if usual and wanted != own and not renamed:
        raise AuditError(f"the copy keeps the format of {source}, so end --out in {own if own in usual else usual[0]}")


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


def _lineage_step(workspace: Workspace, changes: Sequence[LabelChange]) -> Record:
    dataset = workspace.dataset
    return {
        "corrected_from": dataset.fingerprint,
        "label_fingerprint": dataset.label_fingerprint,
        "claim_fingerprint": dataset.claim_fingerprint,
        "commit": workspace.commit,
        "rules_hash": workspace.rules.hash,
        "auditor": __version__,
        # The original still states the claims when the copy is validated, so it must stay out of scope.
        "left_out": workspace.left_out_of_repository(),
        "changes": to_plain(changes),
    }


def _write(workspace: Workspace, out: Path, edits: Edits, meta: Record | None) -> str | None:
    """Returns the sidecar's path, if the copy has one."""
    table = workspace.dataset.table
    assert table.path is not None
    old_sidecar, sidecar = lineage.sidecar_path(table.path), lineage.sidecar_path(out)
    embeds = table.embeds_meta and not old_sidecar.is_file()
    outputs: dict[Path, Content] = {}
    if meta is not None and not embeds:
        kept = {key: value for key, value in workspace.dataset.meta.items() if key not in table.meta}
        outputs[sidecar] = json.dumps({**kept, **meta}, indent=2, ensure_ascii=False).encode() + b"\n"
    elif meta is None and old_sidecar.is_file():
        outputs[sidecar] = read_bytes(old_sidecar)
    if meta is None and table.path.is_file():
        outputs[out] = read_bytes(table.path)
    else:
        outputs[out] = table.rewrite(edits, {**table.meta, **meta} if meta and embeds else None)
    write_together(outputs)
    if sidecar not in outputs:
        sidecar.unlink(missing_ok=True)  # It described the file that has just been replaced.
    return str(sidecar) if sidecar in outputs else None
