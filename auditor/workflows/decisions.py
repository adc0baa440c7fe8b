"""`audit correct --decisions`: a copy with what a person decided, recorded as decisions and never as proofs."""

from collections.abc import Sequence
from pathlib import Path

from auditor.answers.base import show_answer
from auditor.answers.number import NUMBER
from auditor.core.facts import Answer, Record
from auditor.datasets.cells import follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.decisions import CHANGE, DROP, KEEP, Decision, edits_for, read_decisions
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
    dropped = {each.fact.row for each in decisions if each.action == DROP}
    decisions = [each for each in decisions if each.action == DROP or each.fact.row not in dropped]
    changing = [each for each in decisions if _changes_something(each, dataset)]
    edits = edits_for(changing, dataset)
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
    if decision.action != CHANGE:
        return decision.action == DROP
    if decision.key is None:
        return bool(follow(dataset.table.records[fact.row], decision.column or "") != decision.cell)
    wanted = tuple(answer for answer in decision.key.answers if answer is not None)
    if (
        fact.key
        and len({any("%" in str(each) for each in texts) for texts in (decision.key.written, fact.key.written)}) > 1
    ):
        return fact.answer_type == NUMBER.name or fact.accepted != wanted
    keys = filter(None, (fact.key, fact.key and fact.key.restated))
    # Deciding on the key that an item has still mends a second column, a stray spelling or an offset.
    flawed = any(key.strays or key.accepted != wanted for key in keys) or (wanted and _is_misplaced(decision))
    return fact.accepted != wanted or bool(flawed) or (not wanted and bool(fact.key and fact.key.written))


def _is_misplaced(decision: Decision) -> bool:
    key, passage = decision.fact.key, decision.fact.claim.context or ""
    placed = zip(key.written, key.offsets, strict=False) if key else ()
    return any(at is not None and not passage.startswith(text, at) for text, at in placed)


def _shown(answers: Sequence[Answer | None]) -> Answer | None:
    return " | ".join(map(show_answer, answers)) if len(answers) > 1 else next(iter(answers), None)


def _change(decision: Decision, dataset: Dataset) -> LabelChange:
    fact = decision.fact
    before = _shown(fact.accepted[:1] or (fact.key.strays[:1] if fact.key else ()))
    after = before if decision.action == KEEP else _shown(decision.key.written if decision.key else ())
    if decision.column is not None:
        before, after = cell_text(follow(dataset.table.records[fact.row], decision.column)), cell_text(decision.cell)
    change = LabelChange(fact.id, fact.claim.text, before, after, decision.reason, None, [], Basis.DECISION)
    change.decision = decision.action
    if decision.column is not None:
        change.field = decision.column
    return change
