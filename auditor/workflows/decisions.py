"""`audit correct --decisions`: a copy with what a person decided, recorded as decisions and never as proofs."""

from pathlib import Path
from typing import Any

from auditor.core.facts import Answer, Record
from auditor.datasets.cells import follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.decisions import DROP, KEEP, Decision, read_decisions
from auditor.datasets.fields import cell_text
from auditor.datasets.items import ANSWER_FORM, ItemSet
from auditor.datasets.reader import TableSource, read_table
from auditor.files.atomic import refuse_to_overwrite
from auditor.results.base import to_plain
from auditor.results.correct import Basis, CorrectOutput, LabelChange
from auditor.workflows.copies import save_copy
from auditor.workflows.subject import Workspace


def apply_decisions(workspace: Workspace, sheet: TableSource, out: Path | None) -> CorrectOutput:
    dataset, table = workspace.dataset, read_table(sheet)
    if out is not None:
        refuse_to_overwrite(out, table.paths)
    decisions = read_decisions(table, dataset)
    changing = [each for each in decisions if _changes_something(each, dataset)]
    dropped = {each.fact.row for each in changing if each.stated == DROP}
    answers = {each.fact.row: each.value for each in changing if each.column is None and each.stated != DROP}
    edits: dict[tuple[int, str], Any] = dict(dataset.edits(answers)) if answers else {}
    for each in changing:
        if each.column is not None and each.fact.row not in dropped:
            dataset.table.edit(edits, each.fact.row, each.column, each.value)
    changes = [_change(each, dataset) for each in changing]
    kept = [_change(each, dataset) for each in decisions if not _changes_something(each, dataset)]
    step: Record = {"commit": dataset.pinned_commit, "basis": Basis.DECISION.value, "kept": to_plain(kept)}
    if isinstance(dataset, ItemSet) and dataset.index_form:
        step[ANSWER_FORM] = dataset.index_form.value
    result = save_copy(workspace, out, edits, to_plain(changes), dropped, step if decisions else None)
    result.changes, result.kept = changes, kept
    return result


def _changes_something(decision: Decision, dataset: Dataset) -> bool:
    fact = decision.fact
    if decision.stated == KEEP:
        return False
    if decision.column is not None:
        return bool(follow(dataset.table.records[fact.row], decision.column) != decision.value)
    if decision.stated == DROP:
        return True
    wanted = () if decision.value is None else (decision.value,)
    keys = filter(None, (fact.key, fact.key and fact.key.restated))
    # Deciding on the key that an item has still mends a second column, a stray spelling or an offset.
    flawed = any(key.strays or key.accepted != wanted for key in keys) or (wanted and _is_misplaced(decision))
    return fact.accepted != wanted or bool(flawed) or (not wanted and bool(fact.key and fact.key.written))


def _is_misplaced(decision: Decision) -> bool:
    key, passage = decision.fact.key, decision.fact.claim.context or ""
    placed = zip(key.written, key.offsets, strict=False) if key else ()
    return any(at is not None and not passage.startswith(text, at) for text, at in placed)


def _change(decision: Decision, dataset: Dataset) -> LabelChange:
    fact = decision.fact
    before: Answer | None = fact.answer
    if before is None and fact.key and fact.key.strays:
        before = fact.key.strays[0]
    after = before if decision.stated == KEEP else decision.value
    if decision.column is not None:
        before, after = cell_text(follow(dataset.table.records[fact.row], decision.column)), cell_text(after)
    change = LabelChange(fact.id, fact.claim.text, before, after, decision.reason, None, [], Basis.DECISION)
    change.decision = decision.stated if decision.stated in (KEEP, DROP) else "change"
    if decision.column is not None:
        change.field = decision.column
    return change
