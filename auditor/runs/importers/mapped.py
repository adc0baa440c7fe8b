"""Any table of trials, through a mapping from its columns to fields."""

import re
from collections.abc import Iterable
from math import isfinite

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.runs.importers.log import FAILED, TRUNCATED, Given, Log
from auditor.runs.importers.options import LOG_FIELDS, LogOptions
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

# In order of preference. `answer`, `label` and `score` are never assumed: each may be the model's or the dataset's.
_COLUMNS = {name: (name,) for name in LOG_FIELDS} | {
    "id": ("fact_id", "id"),
    "model": ("model", "model_name", "model_id"),
    "arm": ("arm", "condition"),
    "verdict": ("verdict", "prediction", "predicted"),
    "reply": ("reply", "response", "completion", "output"),
    "repeat": ("repeat", "epoch"),
    "cost": ("cost", "cost_usd"),
}
_STATUSES = {"failed": FAILED, "error": FAILED, "timeout": FAILED, "truncated": TRUNCATED}
_NO_ERROR = {"ok", "success", "-", *(word for word, label in LABEL_WORDS.items() if not label)}
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
_FORMATS = "a run folder, a progress file, or a log of Inspect AI, promptfoo or lm-evaluation-harness"


def recognises(source: Source) -> bool:
    return True


def read(source: Source, log: Log, replies: Replies) -> None:
    options = source.options
    if isinstance(source.document, dict) and not any(isinstance(value, list) for value in source.document.values()):
        raise AuditError(f"{source.path}: not a recognised log: neither {_FORMATS}, nor a list of trials")
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    table = _Table(source, log, replies)
    unseen = set(options.fields.values())
    for index, (line, row) in enumerate(source.rows()):
        columns = tuple(row)
        if columns == ("_meta",):
            continue
        layout = layouts.get(columns) or layouts.setdefault(columns, _layout(columns, options))
        trial = {
            name: value
            for name, column in layout.items()
            if (value := row[column] if column in row else follow(row, column)) is not ABSENT
        }
        if unseen:
            unseen -= trial.keys()
        if not log.sheets:
            _require_fields(source, trial, columns)
        try:
            table.add(trial)
        except (ValueError, OverflowError, RecursionError) as error:
            if misnamed := unseen & {"verdict", "reply"}:
                raise _no_column(source, min(misnamed), list(columns)) from None
            raise AuditError(f"{source.place(line, index)}: {error}") from None
    if log.sheets and unseen:
        raise _no_column(source, min(unseen), list(dict.fromkeys(column for keys in layouts for column in keys)))


def _layout(columns: Iterable[str], options: LogOptions) -> dict[str, str]:
    """The column or dotted path of each field. Rows of JSON Lines need not all have the same keys."""
    folded = {fold(column): column for column in columns}
    layout = {name: folded.get(fold(column), column) for column, name in options.fields.items()}
    # A column that the user calls the reply is not overruled by one that happens to be called `verdict`.
    settled = {*layout, *(["verdict"] if "reply" in layout else [])}
    for name, usual in _COLUMNS.items():
        own = options.dataset_columns.get(name) if name in ("id", "claim", "truth") else None
        found = [folded[key] for key in (*usual, fold(own or name)) if key in folded]
        if name not in settled and found and found[0] not in layout.values():
            layout[name] = found[0]
    return layout


def _require_fields(source: Source, trial: Record, columns: tuple[str, ...]) -> None:
    for name, alternatives in (("id", {"id"}), ("verdict", {"verdict", "reply", "error"})):
        if not alternatives & trial.keys():
            if mapped := sorted(alternatives & set(source.options.fields.values())):
                raise _no_column(source, mapped[-1], list(columns))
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

    def __init__(self, source: Source, log: Log, replies: Replies) -> None:
        self._log, self._replies = log, replies
        self._model, self._arm = source.options.model or source.name, source.options.arm or "default"
        self._plain = {} if source.options.verdict_pattern else replies.words
        # Each id as one string, with the claim last seen under it.
        self._facts: dict[str, tuple[str, object]] = {}

    def add(self, trial: Record) -> None:
        log, get = self._log, trial.get
        key, model, arm, claim = get("id"), get("model", self._model), get("arm", self._arm), get("claim")
        known = self._facts.get(key) if type(key) is str else None
        fact = known[0] if known else _name(key, "id")
        if not known or known[1] != claim or "prompt" in trial:
            self._facts[fact] = (fact, claim)
            log.asked(fact, claim, message_texts(get("prompt")))
        sheet = log.sheets.get((model, arm)) if type(model) is type(arm) is str else None
        sheet = sheet or log.sheet(_name(model, "model"), _name(arm, "arm"))
        repeat, cost, provider = get("repeat", 0), get("cost"), get("provider")
        sheet.add(
            fact,
            self._answer(trial),
            repeat if type(repeat) is int else int(_number(repeat, "repeat") or 0),
            cost if cost is None or type(cost) is float else _number(cost, "cost"),
            provider and cell_text(provider),
        )
        if "truth" in trial:
            self._replies.store_label(sheet, fact, trial["truth"])
        if "fingerprint" in trial and (fingerprint := cell_text(trial["fingerprint"])):
            log.fingerprints.add(fingerprint)

    def _answer(self, trial: Record) -> Given:
        error, status, verdict = trial.get("error"), trial.get("status"), trial.get("verdict")
        if status and status != "ok" and (word := label_word(status)) in _STATUSES:
            graded = word == "failed" and (cell_text(verdict) or cell_text(trial.get("reply")))
            if not graded:  # Beside an answer, "failed" only says that it was marked wrong.
                return _STATUSES[word]
        if error and label_word(error) not in _NO_ERROR:
            return FAILED
        if type(verdict) is str and verdict in self._plain:
            return self._plain[verdict]
        if "verdict" not in trial and "reply" not in trial:
            raise ValueError(
                "this trial has no verdict, reply or error; the row is cut short, or needs --log-field COLUMN=verdict"
            )
        text = cell_text(verdict)
        if text is None:
            return self._replies.answer(trial.get("reply"))
        return _STATUSES.get(text.lower()) or self._replies.answer(text)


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
