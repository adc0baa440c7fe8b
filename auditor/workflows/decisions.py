"""`audit correct --decisions`: a copy with what a person decided, recorded as decisions and never as proofs."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from auditor.answers.base import show_answer
from auditor.answers.number import NUMBER
from auditor.core.errors import abridge
from auditor.core.findings import Finding, Severity
from auditor.core.rows import Answer, Record
from auditor.datasets.cells import follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.decisions import CHANGE, DROP, KEEP, Decision, edits_for, read_decisions
from auditor.datasets.fields import cell_text
from auditor.datasets.items import ANSWER_FORM, ItemSet
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import Table
from auditor.files.atomic import refuse_to_overwrite
from auditor.results.base import to_plain
from auditor.results.correct import Basis, CorrectOutput, LabelChange
from auditor.results.findings import FindingReport
from auditor.results.reviewers import Dispute
from auditor.workflows.copies import save_copy
from auditor.workflows.reviewers import reconcile
from auditor.workflows.subject import Workspace


def apply_decisions(workspace: Workspace, sheets: TableSource, out: Path | None) -> CorrectOutput:
    """`sheets` is one table, or a list with each reviewer's."""
    dataset, tables = workspace.opened.dataset, _read_sheets(sheets)
    if out is not None:
        refuse_to_overwrite(out, (path for table in tables.values() for path in table.paths))
    reviews = {name: _effective(read_decisions(table, dataset), dataset) for name, table in tables.items()}
    decisions, reviewers = reconcile(reviews) if len(reviews) > 1 else (next(iter(reviews.values())), None)
    changing = [each for each in decisions if each.action != KEEP]
    dropped = {each.fact.position for each in changing if each.action == DROP}
    edits = edits_for(changing, dataset)
    changes = [described(each, dataset) for each in changing]
    kept = [described(each, dataset) for each in decisions if each.action == KEEP]
    step: Record = {"commit": dataset.pinned_commit, "basis": Basis.DECISION.value, "kept": to_plain(kept)}
    if isinstance(dataset, ItemSet) and dataset.index_form:
        step[ANSWER_FORM] = dataset.index_form.value
    if reviewers:
        step["disputes"] = to_plain(reviewers.disputes)
    result = save_copy(workspace, out, edits, to_plain(changes), dropped, step if decisions else None)
    result.changes, result.kept = changes, kept
    result.findings += [FindingReport.of(each) for each in _left_behind(dataset, changing)]
    result.findings += map(FindingReport.of, _emptied(dataset.table, dropped))
    if reviewers:
        result.ok, result.reviewers = not reviewers.disputes, reviewers
        result.findings += [FindingReport.of(_disputed(each)) for each in reviewers.disputes]
    return result


def _read_sheets(sheets: TableSource) -> dict[str, Table]:
    """A sheet that is named twice is one reviewer's."""
    listed = list(sheets) if isinstance(sheets, list | tuple) else []
    tables = list(map(read_table, listed if listed and not isinstance(listed[0], Mapping) else [sheets]))
    distinct = {table.path.resolve() if table.path else at: table for at, table in enumerate(tables, 1)}
    return {table.name if table.path else f"sheet {at}": table for at, table in distinct.items()}


def _effective(decisions: Sequence[Decision], dataset: Dataset) -> list[Decision]:
    """A dropped row needs no other change, and to decide on what a row has already is to keep it."""
    dropped = {each.fact.position for each in decisions if each.action == DROP}
    return [
        each if _changes_something(each, dataset) else each._replace(action=KEEP)
        for each in decisions
        if each.action == DROP or each.fact.position not in dropped
    ]


def _disputed(dispute: Dispute) -> Finding:
    said = (f"{each.sheet} has {each.decision!r}{f' ({each.reason})' * bool(each.reason)}" for each in dispute.opinions)
    message = f"{dispute.id} is left unchanged: {'; '.join(said)}"
    return Finding("reviewers-disagree", Severity.ERROR, message, (dispute.id,))


def _emptied(table: Table, dropped: set[int]) -> Iterator[Finding]:
    first = 0
    for stem, part in table.parts.items():
        if part.records and dropped.issuperset(range(first, first + len(part.records))):
            message = f"{stem} has no row left. If it was a whole split, `datasets` cannot load the copy"
            yield Finding("emptied-file", Severity.WARNING, message)
        first += len(part.records)


def _left_behind(dataset: Dataset, changing: Sequence[Decision]) -> Iterator[Finding]:
    """A folder may hold its rows twice: in another format, or in a config that gathers the others."""
    table, rows = dataset.table, {each.fact.position for each in changing}
    if not rows or len(table.parts) + len(table.passed_over) < 2:
        return
    if table.passed_over:
        message = f"{abridge(table.passed_over, 5)} went into the copy unread, so the same rows there are not corrected"
        yield Finding("not-corrected", Severity.WARNING, message)
    decided = {repr(table.records[row]): table.place(row)[0] for row in rows}
    others = (
        fact for fact in dataset.rows if fact.position not in rows and repr(table.records[fact.position]) in decided
    )
    if ids := [
        each.id for each in others if decided[repr(table.records[each.position])] != table.place(each.position)[0]
    ]:
        message = f"rows that were changed or dropped stand in another file too, and stay as they were: {abridge(ids)}"
        yield Finding("not-corrected", Severity.WARNING, message, tuple(ids))


def _changes_something(decision: Decision, dataset: Dataset) -> bool:
    fact = decision.fact
    if decision.action != CHANGE:
        return decision.action == DROP
    if decision.key is None:
        return bool(follow(dataset.table.records[fact.position], decision.column or "") != decision.cell)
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


def described(decision: Decision, dataset: Dataset) -> LabelChange:
    fact = decision.fact
    before = _shown(fact.accepted[:1] or (fact.key.strays[:1] if fact.key else ()))
    after = before if decision.action == KEEP else _shown(decision.key.written if decision.key else ())
    if decision.column is not None:
        before, after = (
            cell_text(follow(dataset.table.records[fact.position], decision.column)),
            cell_text(decision.cell),
        )
    change = LabelChange(fact.id, fact.claim.text, before, after, decision.reason, None, [], Basis.DECISION)
    change.decision = decision.action
    if decision.column is not None:
        change.field = decision.column
    return change
