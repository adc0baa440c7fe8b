"""Any table of trials, through a mapping from its columns to fields."""

from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from auditor.answers.boolean import BOOLEAN, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.key_types import have_decimal_commas, with_point
from auditor.runs.importers.batches import batches, column
from auditor.runs.importers.questions import Question
from auditor.runs.importers.recorder import Recorder
from auditor.runs.importers.source import Source
from auditor.runs.importers.table_layout import Layout
from auditor.runs.importers.table_trials import Trials

_MARKS = {"true", "false", "yes", "no", "correct", "incorrect", "right", "wrong", "pass", "fail", "✓", "✗", "✅", "❌"}
_SAMPLED_ROWS = 100
_LONGEST_NUMBER = 40
_NOT_A_TRIAL = (ValueError, OverflowError, RecursionError)
_FORMATS = "a run folder or the log of a known harness"


def recognises(source: Source) -> bool:
    return True


def read(source: Source, recorder: Recorder) -> None:
    if isinstance(source.document, dict) and not any(isinstance(value, list) for value in source.document.values()):
        raise AuditError(f"{source.path}: not a recognised log: it is not {_FORMATS}, and holds no list of trials")
    table, start = _Table(source, recorder), 0
    with_commas = _columns_with_decimal_commas(source)
    for batch in batches(source.rows()):
        rows, first = list(map(itemgetter(1), batch)), 0
        if with_commas:
            rows = [row | {name: with_point(row[name]) for name in with_commas if name in row} for row in rows]
        for columns, alike in groupby(map(tuple, rows)):
            last = first + len(list(alike))
            try:
                table.add(rows[first:last], columns)
            except _NOT_A_TRIAL:
                for at in range(first, last):
                    table.add_or_explain(rows[at], source.place(batch[at][0], start + at))
                raise
            first = last
        start += len(batch)
    if recorder.log.sheets and table.unseen:
        raise _no_column(source, min(table.unseen), list(dict.fromkeys(name for own in table.layouts for name in own)))


def _columns_with_decimal_commas(source: Source) -> list[str]:
    """Of the columns that may hold answers or keys. Each is judged as a dataset's column of keys is."""
    if not (source.options.items and source.may_have_decimal_commas):
        return []
    cells: dict[str, set[str]] = {}
    for _, row in source.rows():
        for name, cell in row.items():
            cells.setdefault(name, set()).update(
                [cell] if isinstance(cell, str) and len(cell) < _LONGEST_NUMBER else ()
            )
    layout = Layout(cells, source.options)
    names = [*(layout.paths.get(name) for name in ("verdict", "reply", "truth")), *layout.unexplained()]
    return [name for name in names if name and have_decimal_commas(list(cells.get(name, ())))]


class _Table:
    def __init__(self, source: Source, recorder: Recorder) -> None:
        self._source, self._log, self._trials = source, recorder.log, Trials(recorder, source.name)
        # Rows of JSON Lines need not all have the same keys.
        self.layouts: dict[tuple[str, ...], Layout] = {}
        # The fields that the user mapped, and that no row has had yet.
        self.unseen = set(source.options.fields.values())
        self._models: list[str] | None = None

    def add(self, rows: list[Record], columns: tuple[str, ...]) -> None:
        if columns == ("_meta",):
            return
        layout = self.layouts.get(columns) or self.layouts.setdefault(columns, Layout(columns, self._source.options))
        for row in rows if self.unseen else ():
            self.unseen -= layout.present(row)
        if self._models is None:
            self._models = self._model_columns(rows[:_SAMPLED_ROWS], layout)
        if self._models:
            self._trials.add_wide(rows, layout, self._models)
        else:
            self._trials.add(rows, layout)

    def add_or_explain(self, row: Record, place: str) -> None:
        try:
            self.add([row], tuple(row))
        except _NOT_A_TRIAL as error:
            if misnamed := self.unseen & {"verdict", "reply"}:
                raise _no_column(self._source, min(misnamed), list(row)) from None
            raise AuditError(f"{place}: {error}") from None

    def _model_columns(self, rows: list[Record], layout: Layout) -> list[str]:
        """In a table with a column for each model, those. Nothing where each row is one trial."""
        source, options = self._source, self._source.options
        present, answers = layout.present(rows[0]), {"verdict", "reply", "error"}
        _require(source, "id", {"id", "claim", "prompt"} if options.items else {"id"}, present, list(rows[0]))
        if not answers & {*present, *options.fields.values()} and "model" not in present:
            with suppress(ValueError):
                questions = self._trials.questions(rows, layout)
                models = [
                    name for name in layout.unexplained() if self._trials.holds_answers(column(rows, name), questions)
                ]
                marks = [name for name in models if self._may_be_marks(column(rows, name), questions)]
                if len(models) > 1 and marks == models:
                    raise AuditError(_only_marks(source, marks))
                if len(models) > 1:
                    models = [name for name in models if name not in marks]
                    others = f"; these hold only marks, and were passed over: {abridge(marks, 30)}" if marks else ""
                    self._log.warnings.append(
                        f"each of these columns was read as one model's answers: {abridge(models, 30)}{others}"
                    )
                    return models
        if layout.passed_over and not answers & {*present, *options.fields.values()}:
            name = layout.passed_over[0]
            raise AuditError(
                f"{source.path}: its '{name}' is named as a column of the dataset, and may be a copy of that. Name the "
                "column of the model's own words with --log-field COLUMN=reply "
                f"(its columns are {abridge(list(rows[0]), 30)})"
            )
        _require(source, "prediction" if options.items else "verdict", answers, present, list(rows[0]))
        return []

    def _may_be_marks(self, cells: list[object], questions: list[Question]) -> bool:
        """Whether a column may say that each answer was right or wrong, and not what it was."""
        words = {label_word(cell) for cell in cells if cell_text(cell)} - {"none", "nan"}
        if words <= {"0", "1", "0.0", "1.0"}:
            return not {"0", "1"} & set(map(label_word, self._source.options.verdicts))
        if all(question.type == BOOLEAN.name for question in questions):
            return False
        offered = {label_word(text) for question in questions for text in question.shown}
        keys = self._source.options.items
        return words <= _MARKS and not words & offered and not (keys and any(map(keys.is_a_key, words)))


def _only_marks(source: Source, columns: list[str]) -> str:
    as_verdicts = "" if source.options.items else "--verdict 1=true --verdict 0=false says that they are answers; "
    return (
        f"{source.path}: its columns {abridge(columns, 30)} may hold marks for being right, which do not say what was "
        f"answered; {as_verdicts}--log-field COLUMN=prediction reads one column as answers"
    )


def _require(source: Source, name: str, alternatives: set[str], present: set[str], columns: list[str]) -> None:
    if not alternatives & present:
        if mapped := sorted(alternatives & set(source.options.fields.values())):
            raise _no_column(source, mapped[-1], columns)
        raise AuditError(
            f"{source.path}: not a recognised log: it is not {_FORMATS}, and has no column for '{name}' "
            f"(its columns are {abridge(columns, 30)}). Map yours with --log-field COLUMN={name}, or --log-layout FILE"
        )


def _no_column(source: Source, name: str, columns: list[str]) -> AuditError:
    title = source.options.column_for(name) or name
    hint = did_you_mean(title, columns)
    return AuditError(f"{source.path}: no column '{title}'{hint}; its columns are {abridge(columns, 30)}")
