"""Rank the keys that saved answers dispute, for a person to review. No label is changed."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from msgspec.structs import astuple

from auditor.answers.base import show_answer
from auditor.answers.choice import letter
from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Record
from auditor.datasets.dataset import Dataset
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.files.atomic import refuse_to_overwrite
from auditor.results.rescore import Unit
from auditor.results.suspects import Suspect, SuspectsOutput
from auditor.runs.folder import TRIALS
from auditor.runs.importers.options import LogOptions
from auditor.scoring.cells import Cell, FactIndex, gather_cells, set_old_labels
from auditor.scoring.codes import LEFT_OUT, UNKNOWN
from auditor.scoring.controls import CHOICES_ONLY, NO_PASSAGE
from auditor.scoring.misgraded import misgraded
from auditor.scoring.suspects import Poll
from auditor.workflows.key_review import Reviewer, review_keys
from auditor.workflows.named_rows import correct_with, named_rows
from auditor.workflows.scored_logs import JoinedRuns, Run, join_runs, open_labelled
from auditor.workflows.sheets import check_sheet, write_sheet

TOP = 50
_ENOUGH_MODELS = 3
_MOST_MISGRADED = 1000
# These withhold part of the item, so their answers say nothing about its key.
_BLIND_ARMS = (CHOICES_ONLY, NO_PASSAGE)
_SHEET_COLUMNS = ("id", "decision", "reason", "question", "choices", "answer", "proposed", "votes", "score")
_REVIEW_COLUMNS = ("reviewer_fault", "reviewer_quote", "reviewer_proposed", "reviewer_reason")


def find_suspects(
    runs: Run | Iterable[Run],
    facts: Dataset | TableSource,
    *,
    top: int | None = TOP,
    out: Path | None = None,
    rules: Sequence[Run] = (),
    data: Mapping[str, Path] = {},
    reading: ReadOptions | None = None,
    log_options: LogOptions | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
    reviewer: Reviewer | None = None,
) -> SuspectsOutput:
    """`top` limits the list, and None lifts the limit. `out` is a sheet that `audit correct --decisions` reads."""
    if top is not None and top < 1:
        raise AuditError(f"top must be at least 1, not {top}")
    runs = [runs] if isinstance(runs, str | PathLike) else list(runs)
    if not runs and reviewer is None:
        raise AuditError("name the runs whose answers may dispute the keys, or a model to read them with --reviewer")
    check_sheet(out, [])
    joined, inputs = None, [*map(Path, rules), *data.values()]
    if runs:
        joined = join_runs(
            runs,
            facts,
            rules=rules,
            data=data,
            reading=reading,
            log_options=replace(log_options or LogOptions(), replies=True),
            allow_mismatch=allow_mismatch,
            keep_going=keep_going,
        )
        inputs += (log.path / TRIALS if log.path.is_dir() else log.path for log in joined.logs)
        inputs += (Path(each.path) for each in joined.skipped)
    current = joined.current if joined else open_labelled(facts, reading, rules, data)
    if current.unit is Unit.TASK:
        raise AuditError(f"{current.dataset.name} holds tasks, which have no key to dispute")
    inputs += current.dataset.table.paths
    # Before any call is paid for, and again after the calls, during which somebody may have filled the sheet in.
    check_sheet(out, inputs)
    if reviewer and reviewer.journal:
        refuse_to_overwrite(reviewer.journal, inputs)
    result = SuspectsOutput(dataset=current.dataset.identify(), unit=current.unit)
    if joined:
        _count_votes(result, joined, top)
    if reviewer:
        review_keys(result, current, reviewer, out, top, every_item=joined is None)
    result.rows = named_rows(current.dataset, (each.id for each in result.suspects))
    result.correct_with = correct_with(current.dataset.table.path, reading, rules, data)
    if out and not (reviewer and reviewer.dry_run):
        check_sheet(out, inputs)
        write_sheet(out, _sheet_rows(result.suspects, current.dataset.fingerprint), (*_SHEET_COLUMNS, "fingerprint"))
        result.sheet = str(out)
    return result


def _count_votes(result: SuspectsOutput, joined: JoinedRuns, top: int | None) -> None:
    index, warnings, listed = FactIndex(joined.current, joined.logs), joined.warnings, list(joined.facts.values())
    cells = gather_cells(joined.logs, index, warnings)
    set_old_labels(cells, index, None)
    voters = [cell for cell in cells if _has_a_say(cell)]
    if silent := [cell.name for cell in cells if cell not in voters]:
        warnings.append(f"no vote for a baseline, an arm that hides part of the item, or no answer: {abridge(silent)}")
    poll = Poll(voters, index, listed) if voters else None
    if poll:
        result.checked, result.disputed, result.suspects = poll.checked, poll.disputed, poll.suspects(top)
        result.models, result.categories = poll.voters(), poll.categories()
    on_form = [each for cell in cells if not cell.is_baseline for each in misgraded(cell, listed)]
    result.misgraded_count, result.misgraded = len(on_form), on_form[:_MOST_MISGRADED]
    result.notices, result.warnings = [*joined.notices, *_weakness(poll)], warnings
    result.logs, result.skipped = joined.described, joined.skipped


def _has_a_say(cell: Cell) -> bool:
    answered = ((cell.verdicts > UNKNOWN) & (cell.index.labels != LEFT_OUT)).any()
    return bool(answered) and not cell.is_baseline and cell.arm not in _BLIND_ARMS


def _weakness(poll: Poll | None) -> list[str]:
    if poll is None:
        return ["No model's answer to any key could be read, so nothing was checked."]
    models = poll.models_for_most_keys()
    if models >= _ENOUGH_MODELS:
        return []
    limit = (
        "this is no more than a list of its mistakes: nothing tells a wrong key from a wrong answer"
        if models == 1
        else "one mistake that they share looks just like a wrong key"
    )
    return [
        f"Weak evidence: most keys have answers from only {counted(models, 'model')}, so {limit}. "
        f"Use at least {_ENOUGH_MODELS} models, from different makers."
    ]


def _sheet_rows(suspects: Sequence[Suspect], fingerprint: str) -> list[Record]:
    """The decision is left empty: a suspicion is never written as a label."""
    passages = any(each.context for each in suspects)
    rows = []
    for each in suspects:
        choices = "\n".join(f"{letter(at)}. {text}" for at, text in enumerate(each.choices))
        votes = "; ".join(f"{answer}: {count}" for answer, count in each.votes.items())
        answers = show_answer(each.answer), "" if each.proposed is None else show_answer(each.proposed)
        cells = (each.id, "", "", each.question, choices, *answers, votes, each.score or "")
        row: Record = {**dict(zip(_SHEET_COLUMNS, cells, strict=True)), "looks_like": str(each.looks_like)}
        if each.review_status:
            opinion = astuple(each.review) if each.review else (f"({each.review_status})", "", "", "")
            row.update(zip(_REVIEW_COLUMNS, map(str, opinion), strict=True))
        rows.append(row | ({"context": each.context or ""} if passages else {}) | {"fingerprint": fingerprint})
    return rows
