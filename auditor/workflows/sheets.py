"""Rows exported for people, who will open them in a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.escape import spreadsheet_cell
from auditor.core.rows import Record
from auditor.datasets.writer import SUFFIXES, serialize, workbook
from auditor.files.atomic import check_output, write_output

_DELIMITERS = {".csv": ",", ".tsv": "\t"}
_WORKBOOK = ".xlsx"


def check_sheet(path: Path | None, inputs: Sequence[Path | None]) -> None:
    if path is None:
        return
    if path.suffix.lower() not in (suffixes := (*SUFFIXES, _WORKBOOK)):
        raise AuditError(f"{path}: cannot tell which format to write; end the name in {', '.join(suffixes)}")
    check_output(path, filter(None, inputs))


def write_sheet(path: Path, records: Sequence[Record], columns_if_empty: Sequence[str]) -> None:
    delimiter = _DELIMITERS.get(path.suffix.lower())
    if path.suffix.lower() == _WORKBOOK:
        content = workbook(path, records, columns_if_empty)
    elif delimiter and not records:
        content = (delimiter.join(columns_if_empty) + "\r\n").encode()
    elif delimiter:
        rows = [{str(spreadsheet_cell(name)): spreadsheet_cell(cell) for name, cell in row.items()} for row in records]
        content = serialize(path, rows)
    else:
        content = serialize(path, records)
    write_output(path, content)
