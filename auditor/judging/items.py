"""A row of a scenario set or of saved responses, read by field name."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.cells import structure
from auditor.datasets.columns import usual_names
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.table import Table, fold
from auditor.results.calls import TrialStatus

CONTENT_FILTER = "content_filter"


@dataclass(frozen=True)
class Item:
    table: Table
    row: int
    # The column that holds each field.
    columns: Mapping[str, str]

    @property
    def record(self) -> Record:
        return self.table.records[self.row]

    @property
    def where(self) -> str:
        return self.table.where(self.row)

    def cell(self, field: str) -> Any:
        return self.record.get(self.columns[fold(field)]) if fold(field) in self.columns else None

    def text(self, field: str) -> str | None:
        return cell_text(self.cell(field))

    def column_text(self, column: str) -> str | None:
        """By the file's own name for the column, which must exist."""
        return cell_text(self.record.get(self.table.column(column)))

    def structure(self, field: str) -> Any:
        """The cell, with a list that a flat file had to write as JSON read back."""
        return structure(self.cell(field))

    def texts(self, field: str) -> list[str]:
        """A cell that holds one text, a list of them, or nothing."""
        cell = self.structure(field)
        return [text for text in map(cell_text, cell if isinstance(cell, list) else [cell]) if text]

    @property
    def blocked(self) -> bool:
        """Whether a content filter stopped the response."""
        reasons = (self.text(field) or "" for field in ("finish_reason", "error"))
        return self.text("status") == TrialStatus.BLOCKED or any(CONTENT_FILTER in reason for reason in reasons)

    def flag(self, field: str) -> bool | None:
        word = label_word(self.cell(field))
        if word not in LABEL_WORDS:
            raise AuditError(f"{self.where}: '{field}' must be true, false or empty, not '{self.text(field)}'")
        return LABEL_WORDS[word]


def read_items(table: Table, mapping: Mapping[str, str]) -> list[Item]:
    """`mapping` goes from the file's own column names to fields."""
    columns = {fold(field): column for column, field in resolve_fields(table, mapping).items()}
    for field, names in usual_names("scenarios").items():
        if found := next((name for name in names if name in columns), None):
            columns[field] = columns[found]
    return [Item(table, row, columns) for row in range(len(table.records))]
