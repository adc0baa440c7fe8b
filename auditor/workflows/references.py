"""`correct` and `drift` for what a document or a dataset cites."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.core.facts import Fact
from auditor.core.findings import Finding, Severity
from auditor.core.observations import Unknowable
from auditor.engine.engine import Progress
from auditor.engine.setting import Place
from auditor.files.text import Decoded
from auditor.grounding.gold import with_texts_replaced
from auditor.quality.cited_rows import Arguments, Cited, Reader
from auditor.quality.row_rules import RowRule, compile_check
from auditor.quality.waivers import Waivers
from auditor.results.base import to_plain
from auditor.results.code import ReferenceDrift, ReferenceStatus
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.workflows.copies import check_target, save_copy
from auditor.workflows.subject import Workspace

_CHECK = "references"


def correct_references(workspace: Workspace, out: Path | None, progress: Progress | None) -> CorrectOutput:
    """Only the characters of a path that has moved are changed. Whatever else is stale is left, and reported."""
    if out is not None:
        check_target(workspace, out)
    waivers, dataset = Waivers(workspace.rules.waivers), workspace.dataset
    edits: dict[tuple[int, str], Any] = {}
    updated: list[Cited] = []
    left: list[Cited] = []
    unread = []
    for name, reader, row in _rows(workspace, progress):
        try:
            cited = reader.resolve(row)
        except Unknowable:
            unread.append(row.id)
            continue
        unread += [row.id] if any(each.resolution.problem for each in cited) else []
        for field in dict.fromkeys(each.field for each in cited):
            if "waived" in waivers.apply(Finding(name, Severity.ERROR, "", (row.id,), {"field": field})).details:
                continue
            in_field = [each for each in cited if each.field == field]
            column = dataset.columns[field]
            column = column if column in dataset.table.columns else column.partition(".")[0]
            cell, moves = dataset.table.records[row.row][column], _moves(in_field)
            new_cell = with_texts_replaced(cell, _new_texts(moves)) if moves else cell
            if new_cell != cell:
                edits[row.row, column] = new_cell
                updated += moves
            done = {id(each) for each in moves} if new_cell != cell else set()
            renamed = {each.citation.path for each in moves if done and each.is_gold and not each.citation.symbol}
            left += [
                each
                for each in in_field
                if each.resolution.status.is_stale
                and id(each) not in done
                and not (each.resolution.new_text and each.citation.path in renamed)
            ]
    changes = [each.reference() for each in updated]
    result = save_copy(workspace, out, edits, to_plain(changes))
    result.ok = not left and not unread
    result.references, result.still_stale = changes, [each.reference() for each in left]
    result.not_checked = list(dict.fromkeys(unread))
    return result


def reference_drift(workspace: Workspace, to: str, progress: Progress | None) -> DriftOutput:
    """The references that went stale, or ceased to be, between each row's own commit and `to`."""
    changed, unread, targets = [], [], {}
    for _, reader, row in _rows(workspace, progress):
        try:
            start = workspace.place(row.claim)
            if start.repo not in targets:
                targets[start.repo] = workspace.engine.observer(start.repo).repository.resolve(to)
            pairs = list(
                zip(reader.resolve(row), reader.resolve(row, Place(start.repo, targets[start.repo])), strict=True)
            )
        except Unknowable:
            unread.append(row.id)
            continue
        unread += [row.id] if any(each.resolution.problem for pair in pairs for each in pair) else []
        changed += [_drift(before, after) for before, after in pairs if _has_drifted(before, after)]
    return DriftOutput(
        ok=not changed and not unread,
        dataset=workspace.dataset.identify(),
        commit=workspace.commit,
        to=next(iter(targets.values())) if len(targets) == 1 else to,
        unverifiable=list(dict.fromkeys(unread)),
        facts=[],
        references=changed,
    )


def _rows(workspace: Workspace, progress: Progress | None) -> Iterator[tuple[str, Reader, Fact]]:
    rules = [loaded for loaded in workspace.rules.active() if _CHECK in (loaded.rule.check or ())]
    if not rules:
        raise AuditError(f"no rule has the check `{_CHECK}`; add --rules code-references")
    for loaded in rules:
        compile_check(loaded)  # It reports a mistake in the arguments with its line.
        rows = RowRule(loaded, workspace).rows
        reader = Reader(workspace, Arguments.model_validate((loaded.rule.check or {})[_CHECK] or {}), rows)
        for done, row in enumerate(rows):
            if progress:
                progress(done, len(rows))
            yield loaded.name, reader, row


def _moves(cited: Sequence[Cited]) -> list[Cited]:
    """A paragraph that also names the new place is telling of the move, and must keep the old name."""
    named = {(each.citation.block, each.resolution.path) for each in cited if _is_current_path(each)}
    movable = (each for each in cited if each.resolution.new_text and each.written)
    return [each for each in movable if each.is_gold or (each.citation.block, each.resolution.path) not in named]


def _is_current_path(cited: Cited) -> bool:
    return bool(cited.citation.path) and cited.resolution.status is ReferenceStatus.FOUND


def _new_texts(moves: Sequence[Cited]) -> dict[str, str]:
    splices = defaultdict(set)
    for each in moves:
        splices[each.written].add((each.citation.start, each.citation.path_end, each.resolution.new_text or ""))
    return {text: Decoded(text).spliced(changes) for text, changes in splices.items()}


def _has_drifted(before: Cited, after: Cited) -> bool:
    """An example that a later file happens to match has not."""
    old, new = before.resolution, after.resolution
    if old.status is new.status:
        return old.status is ReferenceStatus.FOUND and bool(new.misplaced) and not old.misplaced
    return (
        old.status.is_stale
        or new.status.is_stale
        or (old.status is ReferenceStatus.FOUND and bool(before.citation.path))
    )


def _drift(before: Cited, after: Cited) -> ReferenceDrift:
    now = after.resolution
    detail = f"it is now at {now.misplaced.path}:{now.misplaced.line}" if now.misplaced else now.detail
    return ReferenceDrift(
        text=after.citation.text,
        id=after.row.id,
        line=after.line,
        before=before.resolution.status,
        status=now.status,
        commit=now.commit,
        path=now.path,
        detail=detail,
    )
