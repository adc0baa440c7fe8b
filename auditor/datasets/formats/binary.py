"""Parquet and xlsx. Their libraries are slow to import, so only these formats pay for them."""

import io
import json
import warnings
import zipfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.formats.grid import filled, read_grid
from auditor.datasets.table import Edits, ReadOptions, Table
from auditor.files.text import read_bytes

_WORKBOOK_PROPERTIES = "docProps/core.xml"


class ParquetTable(Table):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        import polars as pl

        data = read_bytes(path)
        try:
            rows = pl.scan_parquet(io.BytesIO(data)).select(pl.len()).collect().item()
            if rows > limits.PARQUET_ROWS:
                raise AuditError(f"{path}: more rows than the limit of {limits.PARQUET_ROWS:,}")
            self._frame = pl.read_parquet(io.BytesIO(data))
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
            raise AuditError(f"{path}: not a readable Parquet file ({error})") from None
        # Dates and decimals become text, as in every other format.
        super().__init__(path, json.loads(json.dumps(self._frame.to_dicts(), default=str)))

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        import polars as pl

        frame, records = self._frame, self.edited_records(edits)
        for column in {column for _, column in edits}:
            values = pl.Series(column, [record[column] for record in records], strict=False)
            kept = frame.schema[column]
            frame = frame.with_columns(values if kept in (pl.Null, pl.Enum) else values.cast(kept))
        buffer = io.BytesIO()
        frame.write_parquet(buffer)
        return buffer.getvalue()


class WorkbookTable(Table):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._data = read_bytes(path)
        sheets = _read_sheets(self._data, path)
        if options.sheet is None and len(sheets) > 1:
            raise AuditError(f"{path}: has data on the sheets {', '.join(sheets)}; choose one with --sheet")
        self._sheet = options.sheet or next(iter(sheets), "")
        if options.sheet and options.sheet not in sheets:
            raise AuditError(f"{path}: no data on a sheet '{self._sheet}'{did_you_mean(self._sheet, sheets)}")
        self._grid = read_grid(sheets.get(self._sheet, []), str(path), options.header_row)
        super().__init__(path, self._grid.records)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._grid.lines[row]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        import openpyxl

        if not edits:
            return self._data
        workbook = openpyxl.load_workbook(io.BytesIO(self._data))
        sheet = workbook[self._sheet]
        # Saving drops the stored results of formulas, so the table's cells keep the values that were audited.
        for record, line in zip(self.records, self._grid.lines, strict=True):
            for column, value in record.items():
                cell = sheet.cell(line, self._grid.positions[column] + 1)
                if cell.data_type == "f":
                    cell.value = value
                    cell.data_type = "s" if isinstance(value, str) else cell.data_type
        for (row, column), value in edits.items():
            sheet.cell(self._grid.lines[row], self._grid.positions[column] + 1).value = value
        return workbook_bytes(workbook)


def workbook_bytes(workbook: Any) -> bytes:
    """Save without the current time, so that the same inputs give the same bytes."""
    from openpyxl.xml.functions import tostring

    saved, repeatable = io.BytesIO(), io.BytesIO()
    workbook.save(saved)
    workbook.properties.created = workbook.properties.modified = datetime(1980, 1, 1)
    with zipfile.ZipFile(saved) as source, zipfile.ZipFile(repeatable, "w") as target:
        for name in source.namelist():
            data = tostring(workbook.properties.to_tree()) if name == _WORKBOOK_PROPERTIES else source.read(name)
            target.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return repeatable.getvalue()


def _read_sheets(data: bytes, path: Path) -> dict[str, list[tuple[int, list[Any]]]]:
    """The rows of each sheet that has any."""
    import openpyxl

    sheets = {}
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise AuditError(f"{path}: unpacks past the limit of {limits.UNPACKED_BYTES // limits.MIB} MiB")
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                # Some writers record a wrong size for the sheet, which would cut rows off.
                sheet.reset_dimensions()
                numbered = enumerate(sheet.iter_rows(values_only=True), 1)
                rows = [(line, [_plain(cell) for cell in cells]) for line, cells in numbered if filled(cells)]
                width = max((len(cells) for _, cells in rows), default=0)
                sheets[sheet.title] = [(line, cells + [None] * (width - len(cells))) for line, cells in rows]
    except (AuditError, MemoryError):
        raise
    except Exception as error:  # openpyxl lets the errors of zipfile, zlib and its XML parser through.
        raise AuditError(f"{path}: not a readable xlsx workbook ({error})") from None
    return {title: rows for title, rows in sheets.items() if rows}


def _plain(cell: Any) -> Any:
    return cell if cell is None or isinstance(cell, str | int | float) else str(cell)
