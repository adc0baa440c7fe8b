"""From a grid of cells to records: finding the header under any title rows."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.datasets.table import fold

# A row's line number, and its cells.
Row = tuple[int, Sequence[Any]]

HEADER_SEARCH_ROWS = 50


@dataclass(frozen=True)
class Grid:
    records: list[Record]
    lines: list[int]
    positions: dict[str, int]


def filled(cells: Sequence[Any]) -> int:
    return sum(1 for cell in cells if cell is not None and str(cell).strip())


def find_header(rows: Sequence[Row]) -> int:
    """The index of the header: a title fills fewer cells than the table below it."""
    head = [cells for _, cells in rows[:HEADER_SEARCH_ROWS]]
    for index, cells in enumerate(head):
        if filled(cells) > 2 and "id" in {fold(str(cell)) for cell in cells}:
            return index
    widths = Counter(filled(cells) for cells in head if filled(cells))
    usual = max(widths, key=lambda width: (widths[width], width), default=0)
    for index, cells in enumerate(head):
        # A data frame's index column has no name.
        unnamed_index = len(cells) > 2 and not filled(cells[:1])
        if filled(cells) and filled(cells) + unnamed_index >= usual:
            return index
    return 0


def read_grid(rows: Sequence[Row], name: str, header_row: int | None) -> Grid:
    if not any(filled(cells) for _, cells in rows):
        raise AuditError(f"{name}: the file is empty")
    if header_row is None:
        start = find_header(rows)
    else:
        start = next((index for index, (line, cells) in enumerate(rows) if line == header_row and filled(cells)), -1)
        if start < 0:
            raise AuditError(f"{name}: --header-row {header_row} names no row with text in it")
    header_line, header = rows[start]
    body = [(line, cells) for line, cells in rows[start + 1 :] if any(filled((cell,)) for cell in cells)]
    positions: dict[str, int] = {}
    for position, cell in enumerate(header):
        column = "" if cell is None else str(cell).strip()
        if column in positions:
            raise AuditError(
                f"{name}:{header_line}: the column '{column}' appears twice; "
                "rename one, or pass --header-row if this line is not the header"
            )
        if column or any(filled(cells[position : position + 1]) for _, cells in body):
            positions[column or f"column_{position + 1}"] = position
    records = []
    for line, cells in body:
        if len(cells) > len(header) and filled(cells[len(header) :]):
            raise AuditError(
                f"{name}:{line}: {len(cells)} cells under the {len(header)} columns of line {header_line}; "
                "quote cells that hold the delimiter, or pass --delimiter or --header-row"
            )
        records.append({column: cells[position] for column, position in positions.items() if position < len(cells)})
    return Grid(records, [line for line, _ in body], positions)
