"""Rank the keys that saved answers dispute, for a person to review. No label is changed."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from auditor.answers.base import show_answer
from auditor.answers.choice import letter
from auditor.core.errors import AuditError, abridge, counted
from auditor.core.facts import Record
from auditor.datasets.dataset import Dataset
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.results.rescore import Unit
from auditor.results.suspects import Suspect, SuspectsOutput
from auditor.runs.folder import TRIALS
from auditor.runs.importers.options import LogOptions
from auditor.scoring.cells import Cell, FactIndex, gather_cells, set_old_labels
from auditor.scoring.codes import LEFT_OUT, UNKNOWN
from auditor.scoring.controls import CHOICES_ONLY, NO_PASSAGE
from auditor.scoring.misgraded import misgraded
from auditor.scoring.suspects import Poll
from auditor.workflows.scored_logs import Run, join_runs
from auditor.workflows.sheets import check_sheet, write_sheet

TOP = 50
_ENOUGH_MODELS = 3
_MOST_MISGRADED = 1000
# These withhold part of the item, so their answers say nothing about its key.
_BLIND_ARMS = (CHOICES_ONLY, NO_PASSAGE)
_SHEET_COLUMNS = ("id", "decision", "reason", "question", "choices", "answer", "proposed", "votes", "score")


def find_suspects(
    runs: Run | Iterable[Run],
    facts: Dataset | TableSource,
    *,
    top: int | None = TOP,
    out: Path | None = None,
    rules: Sequence[Run] = (),
    reading: ReadOptions | None = None,
    log_options: LogOptions | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
) -> SuspectsOutput:
    """`top` limits the list, and None lifts the limit. `out` is a sheet that `audit correct --decisions` reads."""
    if top is not None and top < 1:
        raise AuditError(f"top must be at least 1, not {top}")
    check_sheet(out, [])
    options = replace(log_options or LogOptions(), replies=True)
    joined = join_runs(
        runs,
        facts,
        rules=rules,
        reading=reading,
        log_options=options,
        allow_mismatch=allow_mismatch,
        keep_going=keep_going,
    )
    if joined.current.unit is Unit.TASK:
        raise AuditError(f"{joined.dataset.name} holds tasks, which have no key to dispute")
    index, warnings, listed = FactIndex(joined.current, joined.logs), joined.warnings, list(joined.facts.values())
    cells = gather_cells(joined.logs, index, warnings)
    set_old_labels(cells, index, None)
    voters = [cell for cell in cells if _has_a_say(cell)]
    if silent := [cell.name for cell in cells if cell not in voters]:
        warnings.append(f"no vote for a baseline, an arm that hides part of the item, or no answer: {abridge(silent)}")
    poll = Poll(voters, index, listed) if voters else None
    suspects = poll.suspects(top) if poll else []
    on_form = [each for cell in cells if not cell.is_baseline for each in misgraded(cell, listed)]
    if out:
        logs = [log.path / TRIALS if log.path.is_dir() else log.path for log in joined.logs]
        unread = [Path(each.path) for each in joined.skipped]
        check_sheet(out, [*joined.dataset.table.paths, *logs, *unread, *map(Path, rules)])
        write_sheet(out, _sheet_rows(suspects, joined.dataset.fingerprint), (*_SHEET_COLUMNS, "fingerprint"))
    return SuspectsOutput(
        dataset=joined.dataset.identify(),
        unit=index.unit,
        checked=poll.checked if poll else 0,
        disputed=poll.disputed if poll else 0,
        suspects=suspects,
        misgraded_count=len(on_form),
        misgraded=on_form[:_MOST_MISGRADED],
        models=poll.voters() if poll else [],
        categories=poll.categories() if poll else [],
        notices=[*joined.notices, *_weakness(poll)],
        warnings=warnings,
        logs=joined.described,
        skipped=joined.skipped,
        sheet=str(out) if out else None,
    )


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
        answers = show_answer(each.answer), show_answer(each.proposed)
        row: Record = dict(
            zip(_SHEET_COLUMNS, (each.id, "", "", each.question, choices, *answers, votes, each.score), strict=True)
        )
        rows.append(row | ({"context": each.context or ""} if passages else {}) | {"fingerprint": fingerprint})
    return rows
