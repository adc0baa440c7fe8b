"""Which column of a table of trials holds each field."""

import re
from collections.abc import Collection, Sequence
from typing import Any

from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.table import fold
from auditor.runs.importers.batches import column
from auditor.runs.importers.options import ITEM_COLUMNS, LOG_FIELDS, LogOptions

# In order of preference. `answer`, `label` and `score` are never assumed: each may be the model's or the dataset's.
_COLUMNS = {name: (name,) for name in LOG_FIELDS} | {
    "id": ("fact_id", "id"),
    "model": ("model", "model_name", "model_id"),
    "arm": ("arm", "condition"),
    "verdict": ("verdict", "prediction", "predicted", "pred"),
    "reply": (
        *("reply", "response", "model_output", "model_outputs", "model_response", "generated_text", "generation"),
        *("completion", "output"),
    ),
    "repeat": ("repeat", "epoch"),
    "cost": ("cost", "cost_usd"),
    "correct": ("correct", "is_correct", "exact_match"),
}
_FROM_THE_DATASET = ("id", "claim", "truth", "choices", "context")
_NEVER_A_TRIALS = ("truth", "answer_index", "solution", "claim", "context", "choices")
_NOT_MODELS = ("", "index", "idx", "row", "kind", "category", "subject", "split", "source", "topic", "notes", "seed")
_NOT_A_MODEL = re.compile(r"(?:^|_)(?:answers?$|label|gold|target|truth|correct|score|id$|tokens|latency|unnamed)")


class Layout:
    """The column or dotted path of each field. Rows of JSON Lines need not all have the same keys."""

    def __init__(self, columns: Collection[str], options: LogOptions) -> None:
        folded = {fold(title): title for title in columns}
        paths = {name: folded.get(fold(title), title) for title, name in options.fields.items()}
        # A column that the user calls the reply is not overruled by one that happens to be called `verdict`.
        settled = {*paths, *(["verdict"] if "reply" in paths else [])}
        # A harness may copy the dataset's row, whose key is then no reply, whatever its column is called.
        copied = (options.dataset_columns.get(name, "") for name in _NEVER_A_TRIALS)
        taken = {fold(path.partition(".")[0]) for path in copied}
        self.passed_over: list[str] = []
        for name, usual in _COLUMNS.items():
            if name not in _FROM_THE_DATASET and name != "prompt":
                self.passed_over += (
                    folded[key] for key in usual if key in taken and key in folded and name in ("verdict", "reply")
                )
                usual = tuple(key for key in usual if key not in taken)
            own = options.dataset_columns.get(name) if name in _FROM_THE_DATASET else None
            # Beside no question, `answer` may as well be the model's.
            if options.items and name == "truth" and own and fold(own) == "answer" and "claim" not in paths:
                own = None
            more = ITEM_COLUMNS.get(name, ()) if options.items else ()
            found = [folded[key] for key in (*usual, *([fold(own)] if own else ()), *more) if key in folded]
            found += [own] if own and "." in own and own.partition(".")[0] in columns else []
            if name not in settled and found and found[0] not in paths.values():
                paths[name] = found[0]
        self.paths, self._columns, self._options = paths, list(columns), options

    def present(self, row: Record) -> set[str]:
        return {name for name, path in self.paths.items() if follow(row, path) is not ABSENT}

    def values(self, rows: Sequence[Record], name: str, default: object = None) -> list[Any]:
        path = self.paths.get(name)
        if path is None:
            return [default] * len(rows)
        if path in self._columns:
            return column(rows, path, default)
        return [default if (value := follow(row, path)) is ABSENT else value for row in rows]

    def unexplained(self) -> list[str]:
        """The columns that may each hold one model's answers."""
        own = set(self._options.dataset_columns.values())
        # A dataset's choices `A` and `B` are not the models `a` and `b`.
        known = {*map(fold, self.paths.values()), *(fold(name) for name in own if len(name) > 1), *_NOT_MODELS}
        others = (name for name in self._columns if name not in own and fold(name) not in known)
        return [name for name in others if not _NOT_A_MODEL.search(fold(name))]
