"""Any table of trials, through a mapping from its columns to fields."""

import re
from collections.abc import Iterable
from math import isfinite
from typing import Any

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.labels import LABEL_WORDS, label_word
from auditor.datasets.table import fold
from auditor.runs.importers.log import FAILED, TRUNCATED, Log
from auditor.runs.importers.options import ABSENT, LOG_FIELDS, LogOptions, follow
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

# In order of preference. `answer`, `label` and `score` are never assumed: each may be the model's or the dataset's.
_COLUMNS = {name: (name,) for name in LOG_FIELDS} | {
    "id": ("fact_id", "id"),
    "reply": ("reply", "response", "completion", "output"),
    "repeat": ("repeat", "epoch"),
}
_STATUSES = {"failed": FAILED, "error": FAILED, "timeout": FAILED, "truncated": TRUNCATED}
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2},\d{3}")
_FORMATS = "a run folder, a progress file, or a log of Inspect AI, promptfoo or lm-evaluation-harness"


def recognises(source: Source) -> bool:
    return True


def read(source: Source, log: Log, replies: Replies) -> None:
    options = source.options
    if isinstance(source.document, dict) and not any(isinstance(value, list) for value in source.document.values()):
        raise AuditError(f"{source.path}: not a recognised log: neither {_FORMATS}, nor a list of trials")
    layouts: dict[tuple[str, ...], dict[str, str]] = {}
    unseen = set(options.fields.values())
    for index, (line, row) in enumerate(source.rows()):
        columns = tuple(row)
        if columns == ("_meta",):
            continue
        if columns not in layouts:
            layouts[columns] = _layout(columns, options)
        trial = {
            name: value
            for name, column in layouts[columns].items()
            if (value := row[column] if column in row else follow(row, column)) is not ABSENT
        }
        if unseen:
            unseen -= trial.keys()
        if not log.sheets:
            _require_fields(source, trial, columns)
        try:
            _add(trial, source, log, replies)
        except (ValueError, OverflowError) as error:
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


def _add(trial: Record, source: Source, log: Log, replies: Replies) -> None:
    fact = _name(trial, "id", None)
    model = _name(trial, "model", None if "model" in trial else source.options.model or source.path.stem)
    sheet = log.sheet(model, _name(trial, "arm", None if "arm" in trial else source.options.arm or "default"))
    repeat, cost = _number(trial, "repeat"), _number(trial, "cost")
    sheet.add(fact, _outcome(trial, replies), int(repeat or 0), cost, cell_text(trial.get("provider")))
    if "truth" in trial:
        replies.store_label(sheet, fact, trial["truth"])
    log.asked(fact, trial.get("claim"), message_texts(trial["prompt"]) if "prompt" in trial else [])
    if fingerprint := cell_text(trial.get("fingerprint")):
        log.fingerprints.add(fingerprint)


def _name(trial: Record, name: str, default: str | None) -> str:
    text = cell_text(trial.get(name)) or default
    if text is None:
        raise ValueError(f"this trial has no {name}")
    return text


def _outcome(trial: Record, replies: Replies) -> int:
    error = trial.get("error")
    if error and LABEL_WORDS.get(label_word(error), True):
        return FAILED
    if "verdict" not in trial and "reply" not in trial:
        raise ValueError(
            "this trial has no verdict, reply or error; the row is cut short, or needs --log-field COLUMN=verdict"
        )
    verdict = cell_text(trial.get("verdict"))
    if verdict is None:
        return replies.outcome(trial.get("reply"))
    return _STATUSES.get(verdict.lower()) or replies.outcome(verdict)


def _number(trial: Record, name: str) -> float | None:
    value: Any = trial.get(name)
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
