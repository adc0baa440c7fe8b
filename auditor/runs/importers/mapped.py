"""Any table of trials, through a mapping from its columns to fields."""

from contextlib import suppress
from itertools import groupby
from operator import itemgetter

from auditor.answers.boolean import BOOLEAN, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Record
from auditor.runs.importers.batches import batches, column
from auditor.runs.importers.recorder import Recorder
from auditor.runs.importers.source import Source
from auditor.runs.importers.table_layout import Layout
from auditor.runs.importers.table_trials import Trials

_MARKS = {"0", "1", "0.0", "1.0", "", "none", "nan"}
_SAMPLED_ROWS = 100
_NOT_A_TRIAL = (ValueError, OverflowError, RecursionError)
_FORMATS = "a run folder, a progress file, or a log of Inspect AI, promptfoo, lm-evaluation-harness or HELM"


def recognises(source: Source) -> bool:
    return True


def read(source: Source, recorder: Recorder) -> None:
    if isinstance(source.document, dict) and not any(isinstance(value, list) for value in source.document.values()):
        raise AuditError(f"{source.path}: not a recognised log: neither {_FORMATS}, nor a list of trials")
    table, start = _Table(source, recorder), 0
    for batch in batches(source.rows()):
        rows, first = list(map(itemgetter(1), batch)), 0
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
                marks = {label_word(row.get(name)) for row in rows for name in models} <= _MARKS
                if len(models) > 1 and not (marks and any(question.type != BOOLEAN.name for question in questions)):
                    caution = ", where 1 is the answer true and not a mark for being right" if marks else ""
                    self._log.warnings.append(
                        f"each of these columns was read as one model's answers{caution}: {abridge(models, 30)}"
                    )
                    return models
        _require(source, "prediction" if options.items else "verdict", answers, present, list(rows[0]))
        return []


def _require(source: Source, name: str, alternatives: set[str], present: set[str], columns: list[str]) -> None:
    if not alternatives & present:
        if mapped := sorted(alternatives & set(source.options.fields.values())):
            raise _no_column(source, mapped[-1], columns)
        raise AuditError(
            f"{source.path}: not a recognised log: it is not {_FORMATS}, and has no column for '{name}' "
            f"(its columns are {abridge(columns, 30)}). Map yours with --log-field COLUMN={name}"
        )


def _no_column(source: Source, name: str, columns: list[str]) -> AuditError:
    title = source.options.column_for(name) or name
    hint = did_you_mean(title, columns)
    return AuditError(f"{source.path}: no column '{title}'{hint}; its columns are {abridge(columns, 30)}")
