"""Columns that a file does not have as such: dotted paths into its cells, and values given for all its rows."""

from collections.abc import Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.datasets.cells import ABSENT, follow, structure
from auditor.datasets.table import Table, fold


class Widened(Table):
    """A table with more columns. Its rows keep their places, and its fingerprint stays the file's."""

    def __init__(self, table: Table, added: Mapping[str, Sequence[Any]]) -> None:
        records = [
            {**record, **{name: cells[row] for name, cells in added.items()}}
            for row, record in enumerate(table.records)
        ]
        super().__init__(table.path, records, table.document)
        self._table = table

    def place(self, row: int) -> tuple[str, int | None]:
        return self._table.place(row)


def with_paths(table: Table, names: Iterable[str | None]) -> Table:
    """Each name that is a path into one of the table's columns becomes a column. `*` stands for any key."""
    added: dict[str, list[Any]] = {}
    for name in names:
        if name and "." in name and not table.find_column(name) and (split := _split(table, name)):
            column, steps = split
            added |= _descend(table, name[: -len(steps) - 1], [row.get(column) for row in table.records], steps)
    return Widened(table, added) if added else table


def _split(table: Table, path: str) -> tuple[str, str] | None:
    """The column that a path starts in, whose own name may hold dots, and the rest."""
    for cut in reversed([place for place, character in enumerate(path[:-1]) if character == "."]):
        if column := table.find_column(path[:cut]):
            return column, path[cut + 1 :]
    return None


def _descend(table: Table, reached: str, cells: list[Any], rest: str) -> dict[str, list[Any]]:
    cells = list(map(_nested, cells))
    keys = list(dict.fromkeys(key for cell in cells for key in _keys(cell)))
    # A key may hold dots too, as a model's name does.
    dotted = [key for key in keys if "." in key and f"{rest}.".startswith(f"{key}.")]
    step = max(dotted, key=len, default=rest.partition(".")[0])
    rest = rest[len(step) + 1 :]
    chosen = [step] if step in keys else [key for key in keys if fnmatchcase(fold(key), fold(step).replace("[", "[[]"))]
    if not chosen:
        holds = f"; it holds {abridge(keys, 30)}" if keys else "; it holds no keys or list"
        raise AuditError(f"{table.name}: no row has '{step}' under '{reached}'{did_you_mean(step, keys)}{holds}")
    found: dict[str, list[Any]] = {}
    faults = []
    for key in chosen:
        inner = [None if (value := follow(cell, key)) is ABSENT else value for cell in cells]
        try:
            found |= _descend(table, f"{reached}.{key}", inner, rest) if rest else {f"{reached}.{key}": inner}
        except AuditError as fault:  # Only some of the keys that `*` matches need lead anywhere.
            faults.append(fault)
    if not found:
        raise faults[0]
    return found


def _keys(cell: Any) -> Iterable[str]:
    return cell if isinstance(cell, dict) else map(str, range(len(cell))) if isinstance(cell, list) else ()


def _nested(cell: Any) -> Any:
    """A flat file holds a nested value as text."""
    return found if isinstance(found := structure(cell), list | dict) else None
