"""New files of records, in the format that the file name asks for."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.core.escape import printable
from auditor.core.rows import Record
from auditor.files.strict_yaml import dump_yaml

_WITH_META = (".json", ".yaml", ".yml")
SUFFIXES = (*_WITH_META, ".jsonl", ".csv", ".tsv")
# What a spreadsheet keeps of a cell's text, and of a whole number's digits.
_CELL_CHARACTERS, _CELL_NUMBER = 32_767, 10**15
_WIDEST_COLUMN = 60


def holds_meta(path: Path) -> bool:
    """Whether the format has room for `_meta`. Refuses a format that cannot be written."""
    if path.suffix.lower() not in SUFFIXES:
        raise AuditError(f"{path}: cannot tell which format to write; end the name in {', '.join(SUFFIXES)}")
    return path.suffix.lower() in _WITH_META


def serialize(path: Path, records: Sequence[Record], meta: Mapping[str, Any] | None = None) -> bytes:
    suffix = path.suffix.lower()
    if holds_meta(path):
        document = list(records) if meta is None else {"_meta": dict(meta), "facts": list(records)}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n" if suffix == ".json" else dump_yaml(document)
    elif suffix == ".jsonl":
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        text = _delimited(records, "\t" if suffix == ".tsv" else ",")
    return text.encode()


def workbook(path: Path, records: Sequence[Record], columns_if_empty: Sequence[str]) -> bytes:
    """One xlsx sheet in which text stays text: no cell is a formula, and `12:30` typed in an empty one is no time."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment

    book, wrapped = Workbook(), Alignment(wrap_text=True, vertical="top")
    sheet = book.worksheets[0]
    sheet.freeze_panes = "A2"
    for position, column in enumerate(_columns(records) or columns_if_empty, 1):
        values = [_workbook_value(value) for value in (column, *(record.get(column) for record in records))]
        longest = max(len(str(value)) for value in values)
        if longest > _CELL_CHARACTERS:
            raise AuditError(
                f"{path}: a cell of '{column}' has {longest:,} characters, and a workbook holds {_CELL_CHARACTERS:,}; "
                "write the sheet as .jsonl"
            )
        for line, value in enumerate(values, 1):
            cell = sheet.cell(line, position, value)
            cell.alignment = wrapped
            if value is None:
                cell.number_format = "@"
            elif isinstance(value, str):
                cell.data_type = "s"
        sheet.column_dimensions[cell.column_letter].width = min(max(longest, 10) + 2, _WIDEST_COLUMN)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def _workbook_value(value: Any) -> str | float | None:
    if value is None or (isinstance(value, int | float) and abs(value) < _CELL_NUMBER):
        return value
    text = value.replace("\r\n", "\n") if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return printable(text) or None


def _columns(records: Sequence[Record]) -> list[str]:
    return list(dict.fromkeys(column for record in records for column in record))


def _delimited(records: Sequence[Record], delimiter: str) -> str:
    buffer = io.StringIO()
    columns = _columns(records)
    writer = csv.writer(buffer, delimiter=delimiter)
    writer.writerow(columns)
    for record in records:
        cells = (record.get(column) for column in columns)
        writer.writerow(
            cell if cell is None or isinstance(cell, str) else json.dumps(cell, ensure_ascii=False) for cell in cells
        )
    return buffer.getvalue()
