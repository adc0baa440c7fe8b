"""Any table of trials, through a mapping from its columns to fields."""

import re
from collections.abc import Collection
from contextlib import suppress
from itertools import chain, islice
from math import isfinite

from auditor.answers.boolean import BOOLEAN, LABEL_WORDS, label_word
from auditor.answers.text import TEXT
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.runs.exchanges import Exchange, turns
from auditor.runs.importers.log import BLOCKED, FAILED, TRUNCATED, UNGRADED, UNPARSABLE, Given, Sheet
from auditor.runs.importers.options import ITEM_COLUMNS, LOG_FIELDS, LogOptions
from auditor.runs.importers.questions import Asked, Question
from auditor.runs.importers.recorder import Recorder, grade_of
from auditor.runs.importers.replies import message_texts
from auditor.runs.importers.source import Source

# In order of preference. `answer`, `label` and `score` are never assumed: each may be the model's or the dataset's.
_COLUMNS = {name: (name,) for name in LOG_FIELDS} | {
    "id": ("fact_id", "id"),
    "model": ("model", "model_name", "model_id"),
    "arm": ("arm", "condition"),
    "verdict": ("verdict", "prediction", "predicted", "pred"),
    "reply": ("reply", "response", "completion", "output", "model_output", "model_outputs", "generated_text"),
    "repeat": ("repeat", "epoch"),
    "cost": ("cost", "cost_usd"),
    "correct": ("correct", "is_correct", "exact_match"),
}
_FROM_THE_DATASET = ("id", "claim", "truth", "choices", "context")
_NOT_MODELS = ("", "index", "idx", "row", "kind", "category", "subject", "split", "source", "topic", "notes", "seed")
_NOT_A_MODEL = re.compile(r"(?:^|_)(?:answers?$|label|gold|target|truth|correct|score|id$|tokens|latency|unnamed)")
_MARKS = {"0", "1", "0.0", "1.0", "", "none", "nan"}
_SAMPLED_ROWS = 100
_STATUSES = {"failed": FAILED, "error": FAILED, "timeout": FAILED, "truncated": TRUNCATED, "blocked": BLOCKED}
_NO_ERROR = {"ok", "success", "-", *(word for word, label in LABEL_WORDS.items() if not label)}
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
_FORMATS = "a run folder, a progress file, or a log of Inspect AI, promptfoo, lm-evaluation-harness or HELM"


def recognises(source: Source) -> bool:
    return True


def read(source: Source, recorder: Recorder) -> None:
    options, log = source.options, recorder.log
    if isinstance(source.document, dict) and not any(isinstance(value, list) for value in source.document.values()):
        raise AuditError(f"{source.path}: not a recognised log: neither {_FORMATS}, nor a list of trials")
    layouts: dict[tuple[str, ...], _Layout] = {}
    table, rows = (
        _Table(source, recorder),
        (pair for pair in source.rows() if len(pair[1]) != 1 or "_meta" not in pair[1]),
    )
    head = list(islice(rows, _SAMPLED_ROWS))
    models = _model_columns(source, table, [row for _, row in head]) if head else []
    unseen = set(options.fields.values())
    for index, (line, row) in enumerate(chain(head, rows)):
        columns = tuple(row)
        layout = layouts.get(columns) or layouts.setdefault(columns, _Layout(columns, options))
        trial = layout.fields(row)
        if unseen:
            unseen -= trial.keys()
        try:
            if not models:
                table.add(trial, row)
                continue
            for model in models:
                if cell_text(cell := row.get(model)) is not None:
                    table.add(trial | {"model": model, "verdict": cell}, row)
        except (ValueError, OverflowError, RecursionError) as error:
            if misnamed := unseen & {"verdict", "reply"}:
                raise _no_column(source, min(misnamed), list(columns)) from None
            raise AuditError(f"{source.place(line, index)}: {error}") from None
    if log.sheets and unseen:
        raise _no_column(source, min(unseen), list(dict.fromkeys(column for keys in layouts for column in keys)))


class _Layout:
    """The column or dotted path of each field. Rows of JSON Lines need not all have the same keys."""

    def __init__(self, columns: Collection[str], options: LogOptions) -> None:
        folded = {fold(column): column for column in columns}
        paths = {name: folded.get(fold(column), column) for column, name in options.fields.items()}
        # A column that the user calls the reply is not overruled by one that happens to be called `verdict`.
        settled = {*paths, *(["verdict"] if "reply" in paths else [])}
        for name, usual in _COLUMNS.items():
            own = options.dataset_columns.get(name) if name in _FROM_THE_DATASET else None
            # Beside no question, `answer` may as well be the model's.
            if options.items and name == "truth" and own and fold(own) == "answer" and "claim" not in paths:
                own = None
            more = ITEM_COLUMNS.get(name, ()) if options.items else ()
            found = [folded[key] for key in (*usual, fold(own or name), *more) if key in folded]
            found += [own] if own and "." in own and own.partition(".")[0] in columns else []
            if name not in settled and found and found[0] not in paths.values():
                paths[name] = found[0]
        self.columns = set(paths.values())
        self._plain = [(name, column) for name, column in paths.items() if column in columns]
        self._nested = [(name, path) for name, path in paths.items() if path not in columns]

    def fields(self, row: Record) -> Record:
        trial = {name: row[column] for name, column in self._plain}
        for name, path in self._nested:
            if (value := follow(row, path)) is not ABSENT:
                trial[name] = value
        return trial


def _model_columns(source: Source, table: "_Table", rows: list[Record]) -> list[str]:
    """In a table with a column for each model, those. Nothing where each row is one trial."""
    options, columns = source.options, list(dict.fromkeys(column for row in rows for column in row))
    layout = _Layout(columns, options)
    first = _Layout(rows[0], options).fields(rows[0])
    _require(source, "id", {"id", "claim", "prompt"} if options.items else {"id"}, first, list(rows[0]))
    answers = {"verdict", "reply", "error"}
    if not answers & {*first, *options.fields.values()} and "model" not in first:
        known = {*map(fold, (*layout.columns, *options.dataset_columns.values())), *_NOT_MODELS}
        others = [name for name in columns if fold(name) not in known and not _NOT_A_MODEL.search(fold(name))]
        with suppress(ValueError):
            questions = [table.question(layout.fields(row), row) for row in rows]
            models = [name for name in others if table.holds_answers([row.get(name) for row in rows], questions)]
            marks = {label_word(row.get(name)) for row in rows for name in models} <= _MARKS
            if len(models) > 1 and not (marks and any(question.type != BOOLEAN.name for question in questions)):
                caution = ", where 1 is the answer true and not a mark for being right" if marks else ""
                table.warn(f"each of these columns was read as one model's answers{caution}: {abridge(models, 30)}")
                return models
    _require(source, "prediction" if options.items else "verdict", answers, first, list(rows[0]))
    return []


def _require(source: Source, name: str, alternatives: set[str], trial: Record, columns: list[str]) -> None:
    if not alternatives & trial.keys():
        if mapped := sorted(alternatives & set(source.options.fields.values())):
            raise _no_column(source, mapped[-1], columns)
        raise AuditError(
            f"{source.path}: not a recognised log: it is not {_FORMATS}, and has no column for '{name}' "
            f"(its columns are {abridge(columns, 30)}). Map yours with --log-field COLUMN={name}"
        )


def _no_column(source: Source, name: str, columns: list[str]) -> AuditError:
    column = source.options.column_for(name) or name
    hint = did_you_mean(column, columns)
    return AuditError(f"{source.path}: no column '{column}'{hint}; its columns are {abridge(columns, 30)}")


class _Table:
    """Adds trials to a log. A million rows pass through here, so what is usual is tested for first."""

    def __init__(self, source: Source, recorder: Recorder) -> None:
        options = source.options
        self._recorder, self._log, self._replies = recorder, recorder.log, recorder.replies
        self._model, self._arm = options.model or source.name, options.arm or "default"
        self._items = options.items
        self._plain = {} if options.verdict_pattern else recorder.replies.words
        # By id, or else by wording: the question, and what the row said of it when it was last seen.
        self._known: dict[object, tuple[Question, tuple[object, ...]]] = {}

    def warn(self, message: str) -> None:
        self._log.warnings.append(message)

    def holds_answers(self, cells: list[object], questions: list[Question]) -> bool:
        filled = [pair for pair in zip(questions, cells, strict=True) if cell_text(pair[1]) is not None]
        return 10 * sum(self._predicted(*pair, None) is not UNPARSABLE for pair in filled) > len(filled)

    def question(self, trial: Record, row: Record) -> Question:
        get = trial.get
        key = get("id")
        asked: tuple[object, ...] = (get("claim"), get("choices"), get("prompt"), get("context"))
        if self._items and self._items.choice_columns:
            asked += tuple(map(row.get, self._items.choice_columns))
        name = key if type(key) is str or type(key) is int else repr(key or asked)
        known = self._known.get(name)
        if known and known[1] == asked:
            return known[0]
        claim, context = (text if isinstance(text, str) and text.strip() else None for text in (asked[0], asked[3]))
        messages = message_texts(asked[2])
        key = cell_text(key) if self._items and (claim or messages) else _name(key, "id")
        choices = self._recorder.choices(row, asked[1]) if self._items else ()
        question = self._recorder.question(Asked(key, None, claim, choices, (), context, messages))
        self._known[name] = question, asked
        return question

    def add(self, trial: Record, row: Record) -> None:
        log, recorder, get = self._log, self._recorder, trial.get
        question, model, arm = self.question(trial, row), get("model", self._model), get("arm", self._arm)
        sheet = log.sheets.get((model, arm)) if type(model) is type(arm) is str else None
        sheet = sheet or log.sheet(_name(model, "model"), _name(arm, "arm"))
        repeat, cost, provider, served = get("repeat", 0), get("cost"), get("provider"), get("served_model")
        repeat = repeat if type(repeat) is int else int(_number(repeat, "repeat") or 0)
        if question.twins:
            question = recorder.next_twin(question, sheet, repeat)
        answer = self._answer(trial, question)
        sheet.add(
            question.id,
            answer,
            repeat,
            cost if cost is None or type(cost) is float else _number(cost, "cost"),
            provider and cell_text(provider),
            served and cell_text(served),
            grade_of(trial["correct"]) if "correct" in trial and answer is not FAILED else UNGRADED,
        )
        if recorder.keeps_words or answer is UNPARSABLE:
            self._keep(sheet, question, answer, trial, repeat)
        if "prompt" in trial and question.id not in sheet.prompts and (prompt := turns(trial["prompt"])):
            sheet.prompts[question.id] = hash(prompt)
        if "truth" in trial:
            self._replies.store_label(sheet, question, trial["truth"])
        if "fingerprint" in trial and (fingerprint := cell_text(trial["fingerprint"])):
            log.fingerprints.add(fingerprint)

    def _keep(self, sheet: Sheet, question: Question, answer: Given, trial: Record, repeat: int) -> None:
        recorder, verdict = self._recorder, trial.get("verdict")
        reply = trial.get("reply") or verdict
        recorder.note(sheet, question, answer, reply, verdict, repeat)
        if recorder.keeps_words:
            failure = Exchange(error=cell_text(trial.get("error"))) if answer is FAILED else None
            recorder.keep_words(sheet, reply, trial.get("prompt"), failure)

    def _answer(self, trial: Record, question: Question) -> Given:
        error, status, verdict = trial.get("error"), trial.get("status"), trial.get("verdict")
        if status and status != "ok" and (word := label_word(status)) in _STATUSES:
            graded = word == "failed" and (cell_text(verdict) or cell_text(trial.get("reply")))
            if not graded:  # Beside an answer, "failed" only says that it was marked wrong.
                return _STATUSES[word]
        if error and label_word(error) not in _NO_ERROR:
            return FAILED
        if type(verdict) is str:
            plain = self._plain if question.type == "boolean" else question.letters
            if verdict in plain:
                return plain[verdict]
        if "verdict" not in trial and "reply" not in trial:
            raise ValueError(
                "this trial has no verdict, reply or error; the row is cut short, or needs --log-field COLUMN=verdict"
            )
        return self._predicted(question, verdict, trial.get("reply"))

    def _predicted(self, question: Question, cell: object, reply: object) -> Given:
        replies, text = self._replies, cell_text(cell)
        if text is None:
            return replies.answer(question, reply)
        if question.type != TEXT.name and (status := _STATUSES.get(text.lower())):
            return status
        if self._items is None:
            return replies.answer(question, text)
        # Some harnesses call the whole reply their prediction.
        answer = replies.value(question, cell) if question.type != TEXT.name or "answer" not in text.lower() else None
        answer = replies.answer(question, text) if answer is None else answer
        return replies.answer(question, reply) if answer is UNPARSABLE and reply else answer


def _name(value: object, name: str) -> str:
    text = cell_text(value)
    if text is None:
        raise ValueError(f"this trial has no {name}")
    return text


def _number(value: object, name: str) -> float | None:
    if value is None or type(value) is int:
        return value
    text = str(value).strip("$ \t\xa0")
    if LABEL_WORDS.get(text.lower(), True) is None:
        return None
    if _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError(f"the comma in the {name} '{text}' may mark decimals or thousands; write it with a point")
    try:
        if isfinite(number := float(text.replace(",", "."))):
            return number
    except ValueError:
        pass
    raise ValueError(f"the {name} '{value}' is not a number")
