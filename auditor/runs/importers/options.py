"""What a log may leave unsaid."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.table import ReadOptions
from auditor.files.patterns import search
from auditor.models.verdict import VERDICTS

LOG_FIELDS = (
    *("id", "verdict", "reply", "error", "status", "model", "arm", "repeat", "provider", "cost"),
    *("claim", "prompt", "truth", "fingerprint"),
)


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
    # The dataset's column for each field. Harnesses copy whole dataset rows into their logs.
    dataset_columns: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for column, name in self.fields.items():
            if name not in LOG_FIELDS:
                raise AuditError(
                    f"--log-field {column}={name}: no field '{name}'{did_you_mean(name, LOG_FIELDS)}; "
                    f"write COLUMN=FIELD, where FIELD is one of {', '.join(LOG_FIELDS)}"
                )
            if list(self.fields.values()).count(name) > 1:
                raise AuditError(f"--log-field: more than one column is mapped to '{name}'")
        for word, verdict in self.verdicts.items():
            if verdict not in VERDICTS:
                raise AuditError(f"--verdict {word}={verdict}: a verdict is one of {', '.join(VERDICTS)}")
        if self.verdict_pattern:
            search(self.verdict_pattern, "")

    def column_for(self, name: str) -> str | None:
        return next((column for column, target in self.fields.items() if target == name), None)

    def pick(self, row: object, name: str, default: Any = None) -> Any:
        """A field of the dataset row that a harness kept."""
        for column in (self.column_for(name), self.dataset_columns.get(name), name):
            if column and (value := follow(row, column)) is not ABSENT:
                return value
        return default

    def cell(self, row: object, model: str, arm: str) -> tuple[str, str]:
        """The harness's own model and arm, unless the user mapped a field of the dataset row to either."""
        if self.column_for("model"):
            model = cell_text(self.pick(row, "model")) or model
        if self.column_for("arm"):
            arm = cell_text(self.pick(row, "arm")) or arm
        return model, arm
