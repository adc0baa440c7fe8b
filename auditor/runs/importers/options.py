"""What a log may leave unsaid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.table import ReadOptions
from auditor.files.patterns import search
from auditor.models.verdict import VERDICTS
from auditor.runs.importers.item_index import ItemIndex

_OVERHEAD = 150
LOG_FIELDS = (
    *("id", "verdict", "reply", "error", "status", "model", "arm", "repeat", "provider", "cost"),
    *("claim", "prompt", "truth", "fingerprint", "choices", "context", "correct", "served_model"),
)
# What an item's log calls the same fields.
_SYNONYMS = {"prediction": "verdict", "question": "claim", "answer": "truth"}
# An id that is a row's position, and the number of the first row.
_POSITIONS = {"position-0": 0, "position-1": 1}
FIELD_NAMES = (*LOG_FIELDS, *_SYNONYMS, *_POSITIONS)
# Where a row of items usually holds a field.
ITEM_COLUMNS = {"claim": ("question",), "choices": ("choices", "options"), "truth": ("target", "gold")}


class Room:
    """How much more text may be kept."""

    def __init__(self) -> None:
        self.left = limits.KEPT_REPLY_CHARACTERS

    def take(self, size: int) -> bool:
        self.left -= size + _OVERHEAD
        return self.left >= 0


@dataclass(frozen=True)
class LogOptions:
    # The log's own columns (or dotted paths), each mapped to one of LOG_FIELDS.
    fields: Mapping[str, str] = field(default_factory=dict)
    # For logs that name none.
    model: str | None = None
    arm: str | None = None
    # The log's own words, each mapped to a verdict.
    verdicts: Mapping[str, str] = field(default_factory=dict)
    verdict_pattern: str | None = None
    # For CSV and the other table formats.
    reading: ReadOptions = field(default_factory=ReadOptions)
    # The name of a shipped layout, or the path of the user's own.
    layout: str | None = None
    # The dataset's column for each field. Harnesses copy whole dataset rows into their logs.
    dataset_columns: Mapping[str, str] = field(default_factory=dict)

    # The dataset's items or tasks, where it holds those and not facts.
    items: ItemIndex | None = None
    tasks: Sequence[str] | None = None
    # Whether to keep each trial's prompt and reply; or else the end of its reply, while there is room.
    transcripts: bool = False
    replies: bool = False
    room: Room = field(default_factory=Room, compare=False)
    first_position: int | None = None

    def __post_init__(self) -> None:
        for name in _POSITIONS.keys() & self.fields.values():
            object.__setattr__(self, "first_position", _POSITIONS[name])
        usual = _SYNONYMS | dict.fromkeys(_POSITIONS, "id")
        object.__setattr__(self, "fields", {column: usual.get(name, name) for column, name in self.fields.items()})
        for column, name in self.fields.items():
            if name not in LOG_FIELDS:
                raise AuditError(
                    f"--log-field {column}={name}: no field '{name}'{did_you_mean(name, FIELD_NAMES)}; "
                    f"write COLUMN=FIELD, where FIELD is one of {', '.join(FIELD_NAMES)}"
                )
            if list(self.fields.values()).count(name) > 1:
                raise AuditError(f"--log-field: more than one column is mapped to '{name}'")
        for word, verdict in self.verdicts.items():
            if verdict not in VERDICTS:
                raise AuditError(f"--verdict {word}={verdict}: a verdict is one of {', '.join(VERDICTS)}")
        if self.verdict_pattern:
            search(self.verdict_pattern, "")

    @property
    def stated_fields(self) -> dict[str, str]:
        """The mapping that gives these options again."""
        key = "id" if self.first_position is None else f"position-{self.first_position}"
        return {column: key if name == "id" else name for column, name in self.fields.items()}

    def column_for(self, name: str) -> str | None:
        return self._columns.get(name)

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {name: column for column, name in self.fields.items()}

    @cached_property
    def _tried(self) -> dict[str, list[str]]:
        """The columns of a dataset row that may hold each field, the likeliest first."""
        usual = ITEM_COLUMNS if self.items else {}
        listed = {
            name: (self.column_for(name), self.dataset_columns.get(name), name, *usual.get(name, ()))
            for name in LOG_FIELDS
        }
        return {name: list(dict.fromkeys(filter(None, columns))) for name, columns in listed.items()}

    def pick(self, row: object, name: str, default: Any = None) -> Any:
        """A field of the dataset row that a harness kept."""
        if not row or row is ABSENT:
            return default
        for column in self._tried[name]:
            if (value := follow(row, column)) is not ABSENT:
                return value
        return default

    def cell(self, row: object, model: str, arm: str) -> tuple[str, str]:
        """The harness's own model and arm, unless the user mapped a field of the dataset row to either."""
        if self.column_for("model"):
            model = cell_text(self.pick(row, "model")) or model
        if self.column_for("arm"):
            arm = cell_text(self.pick(row, "arm")) or arm
        return model, arm
