"""Rows exported for people, who will open them in a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.escape import spreadsheet_cell
from auditor.core.facts import Record
from auditor.datasets.writer import holds_meta, serialize
from auditor.files.atomic import refuse_to_overwrite, write_atomically

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


def check_sheet(path: Path | None, inputs: Sequence[Path | None], keep_existing: bool = False) -> None:
    if path is None:
        return
    holds_meta(path)
    refuse_to_overwrite(path, filter(None, inputs))
    if keep_existing and path.exists():
        raise AuditError(f"{path} exists, and may hold somebody's labels; choose another path")


def write_sheet(path: Path, records: Sequence[Record], columns_if_empty: Sequence[str]) -> None:
    delimiter = _DELIMITERS.get(path.suffix.lower())
    if delimiter and not records:
        write_atomically(path, (delimiter.join(columns_if_empty) + "\r\n").encode())
        return
    if delimiter:
        records = [
            {str(spreadsheet_cell(name)): spreadsheet_cell(cell) for name, cell in row.items()} for row in records
        ]
    write_atomically(path, serialize(path, records))
