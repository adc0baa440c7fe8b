"""CSV and TSV, with any of the usual delimiters."""

import csv
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, islice
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.formats.grid import HEADER_SEARCH_ROWS, Row, find_header, read_grid
from auditor.datasets.table import Edits, ReadOptions, Table
from auditor.files.text import Decoded, split_lines

_DELIMITERS = ",;\t|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$')


class DelimitedTable(Table):
    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        csv.field_size_limit(limits.DATA_FILE_BYTES)
        lines = split_lines(source.text)
        hint = _EXCEL_HINT.match(lines[0]) if lines else None
        if hint:
            lines[0] = "\n"
        stated = {"tab": "\t", "\\t": "\t"}.get(options.delimiter or "", options.delimiter)
        self._delimiter = stated or (hint[1] if hint else _detect_delimiter(lines, path))
        if len(self._delimiter) != 1 or self._delimiter in '"\r\n':
            raise AuditError(f"--delimiter takes one character or 'tab', not '{self._delimiter}'")
        self._source = source
        self._grid = read_grid(list(_rows(lines, self._delimiter, path)), str(path), options.header_row)
        super().__init__(path, self._grid.records)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._grid.lines[row]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        text, pieces, done = self._source.text, [], 0
        offsets = [0, *accumulate(map(len, split_lines(text)))]
        delimiter = re.escape(self._delimiter)
        cell = re.compile(rf'( *)(?:(")(?:[^"]|"")*+"|[^{delimiter}\r\n]*)')
        cells = {(self._grid.lines[row], self._grid.positions[column]): new for (row, column), new in edits.items()}
        for (line, position), value in sorted(cells.items()):
            end = offsets[line - 1] - 1
            for _ in range(position + 1):
                found = next(cell.finditer(text, end + 1))  # The pattern also matches an empty cell.
                end = found.end()
            quote = found[2] or ""
            pieces += [text[done : found.end(1)], quote, "" if value is None else str(value), quote]
            done = end
        return self._source.encode("".join([*pieces, text[done:]]))


def _rows(lines: list[str], delimiter: str, path: Path, strict: bool = True) -> Iterator[Row]:
    # Leading spaces are data, unless the file puts one after every delimiter.
    first = next((line for line in lines if line.count(delimiter) > 1), "")
    spaced = bool(first) and first.count(delimiter) == first.count(delimiter + " ")
    reader = csv.reader(lines, delimiter=delimiter, strict=strict, skipinitialspace=spaced)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise AuditError(f"{path}:{line}: broken quoting in this row ({error})") from None


def _detect_delimiter(lines: list[str], path: Path) -> str:
    """The delimiter that splits the header and the most rows into the same number of cells."""

    def fit(delimiter: str) -> tuple[int, int]:
        rows = list(islice(_rows(lines, delimiter, path, strict=False), HEADER_SEARCH_ROWS))
        start = find_header(rows)
        width = len(rows[start][1]) if rows else 0
        return (sum(len(cells) == width for _, cells in rows[start:]), width) if width > 1 else (0, 0)

    fits = {delimiter: fit(delimiter) for delimiter in _DELIMITERS}
    best, second = sorted(fits, key=fits.__getitem__, reverse=True)[:2]
    if fits[best] == fits[second] != (0, 0):
        raise AuditError(f"{path}: {best!r} and {second!r} both split its rows evenly; choose with --delimiter")
    return best
