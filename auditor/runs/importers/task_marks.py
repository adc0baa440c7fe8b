"""Marks for tasks that have no key. A log says of each trial only whether it passed."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.runs.importers.log import BLOCKED, FAILED, UNPARSABLE, Given, Log
from auditor.runs.importers.recorder import Recorder, grade_of
from auditor.runs.importers.source import Source
from auditor.runs.importers.swe_bench import RESOLVED, UNRESOLVED

# In order of preference.
_COLUMNS = {
    "id": ("id", "task_id", "instance_id", "question_id", "item_id", "query_id", "_id"),
    "correct": (
        *("correct", "is_correct", "passed", "pass", "resolved", "success", "valid", "reward", "score", "mark"),
        *("exact_match", "accuracy", "result", "verdict"),
    ),
    "model": ("model", "model_name", "model_id"),
    "arm": ("arm", "condition"),
    "repeat": ("repeat", "epoch", "trial"),
}
_WORDS = {"pass": 1, "passed": 1, "success": 1, "right": 1, RESOLVED: 1, "✓": 1, "✅": 1}
_WORDS |= {"fail": 0, "failed": 0, "failure": 0, "wrong": 0, UNRESOLVED: 0, "✗": 0, "❌": 0}


class _Trial(NamedTuple):
    id: str
    # None where the trial was never marked.
    grade: float | None
    model: str | None
    arm: str | None = None
    repeat: int = 0


def recognises(source: Source) -> bool:
    return source.options.tasks is not None


def read(source: Source, recorder: Recorder) -> None:
    options, log = source.options, recorder.log
    if source.rows_have_keys("correct_count", "total_count") or source.has_keys("correct_count", "total_count"):
        trials = _of_failures(source)
    else:
        trials = _of_table(source)
    for key, grade, model, arm, repeat in trials:
        sheet = log.sheet(options.model or model or source.name, options.arm or arm or "default")
        sheet.add(key, FAILED if grade is None else _answer(grade), repeat, grade=-1 if grade is None else grade)
        if recorder.keeps_words:
            recorder.keep_words(sheet, None)


def as_marks(log: Log) -> None:
    """Whatever a harness's log says was answered, only its marks count."""
    for sheet in log.sheets.values():
        if not any(grade >= 0 for grade in sheet.grades):
            raise AuditError(f"{log.path}: marks no trial, and these tasks have no key to mark a reply by")
        sheet.answers = [
            _answer(grade) if grade >= 0 else answer if answer in (FAILED, BLOCKED) else UNPARSABLE
            for answer, grade in zip(sheet.answers, sheet.grades, strict=True)
        ]
        sheet.labels = dict.fromkeys(sheet.ids, RESOLVED)
        sheet.markings, sheet.metrics, sheet.accepted, sheet.unread = {}, [], {}, {}
    log.compared.update(log.ids)


def _answer(grade: float) -> Given:
    return RESOLVED if grade == 1 else UNRESOLVED


def _grade(cell: Any) -> float:
    """Below 0 for what is no mark."""
    return _WORDS.get((cell_text(cell) or "").lower(), grade_of(cell))


def _of_failures(source: Source) -> Iterator[_Trial]:
    """BFCL's scores: the totals of one category, and then only the tasks that failed."""
    totals, *failures = [source.document] if source.document else (row for _, row in source.rows())
    failed = {str(each["id"]) for each in failures if not each.get("valid")}
    category = re.sub(r"^BFCL_v\d+_|_score$", "", source.path.stem)
    category = next(iter(failed), f"{category}_").rpartition("_")[0]
    tasks = [key for key in source.options.tasks or () if key.rpartition("_")[0] == category]
    if len(tasks) != totals["total_count"] or len(failed & set(tasks)) != len(tasks) - totals["correct_count"]:
        raise AuditError(
            f"{source.path}: lists only the failures among {counted(totals['total_count'], 'task')} of '{category}', "
            f"and the dataset has {len(tasks)}; pass the dataset that it ran on as --baseline"
        )
    # Every file of a model has one name, whether or not it lists a failure.
    folders = (each.name for each in source.path.absolute().parents)
    model = next(name for name in folders if name not in ("live", "non_live", "multi_turn", "agentic"))
    return (_Trial(key, float(key not in failed), model) for key in tasks)


def _of_table(source: Source) -> Iterator[_Trial]:
    """A row for each trial, or a row for each task and a column for each model."""
    rows = [(source.place(line, at), row) for at, (line, row) in enumerate(source.rows()) if row.keys() != {"_meta"}]
    columns = list(dict.fromkeys(name for _, row in rows for name in row))
    paths = _paths(columns, source)
    others = (name for name in columns if name not in paths.values() and fold(name) not in ("", "index", "unnamed:_0"))
    marks = [paths["correct"]] if "correct" in paths else [name for name in others if _holds_marks(name, rows)]
    if "id" not in paths or not marks or (marks[1:] and "model" in paths):
        wanted = "correct" if "id" in paths else "id"
        raise AuditError(
            f"{source.path}: these tasks have no key, so a log must hold each trial's id and mark. Name the column "
            f"with --log-field COLUMN={wanted} (its columns are {abridge(columns, 30)})"
        )
    if stray := next((path for path in paths.values() if all(follow(row, path) is ABSENT for _, row in rows)), None):
        raise AuditError(f"{source.path}: no column '{stray}'; its columns are {abridge(columns, 30)}")
    for place, row in rows:
        key, model, arm, repeat = (_text(row, paths.get(name)) for name in ("id", "model", "arm", "repeat"))
        if key is None:
            raise AuditError(f"{place}: the row has no id")
        for column in marks:
            grade = None if (cell := _text(row, column)) is None else _grade(cell)
            if grade is not None and grade < 0:
                raise AuditError(f"{place}: '{cell:.60}' under '{column}' is no mark, such as true, fail or 0.5")
            own = model if "correct" in paths or model else column
            if grade is not None or "correct" in paths:
                yield _Trial(key, grade, own, arm, int(repeat) if repeat and repeat.isdecimal() else 0)


def _paths(columns: list[str], source: Source) -> Mapping[str, str]:
    options, folded = source.options, {fold(name): name for name in columns}
    paths = {name: folded.get(fold(column), column) for column, name in options.fields.items()}
    for name, usual in _COLUMNS.items():
        own = fold(options.dataset_columns.get(name, name)) if name == "id" else name
        found = (folded[each] for each in (own, *usual) if each in folded and folded[each] not in paths.values())
        if name not in paths and (column := next(found, None)):
            paths[name] = column
    return paths


def _holds_marks(column: str, rows: list[tuple[str, Record]]) -> bool:
    cells = {_text(row, column) for _, row in rows} - {None}
    return bool(cells) and all(_grade(cell) in (0, 1) for cell in cells)


def _text(row: Record, path: str | None) -> str | None:
    return None if path is None or (cell := follow(row, path)) is ABSENT else cell_text(cell)
