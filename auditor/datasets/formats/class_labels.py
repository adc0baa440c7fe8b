"""Hugging Face stores a `ClassLabel` as its position among the names, so 0 may well mean true."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from auditor.core.errors import AuditError, abridge
from auditor.datasets.table import Edits, Table, WrappedTable
from auditor.files.atomic import Content

_NO_CLASS = -1


class ClassLabelled(WrappedTable):
    """Its records hold the names of classes, where its file holds their numbers."""

    def __init__(self, inner: Table, class_names: Mapping[str, Sequence[str]]) -> None:
        super().__init__(inner)
        self.class_names, self.unpacked_size = class_names, inner.unpacked_size
        for column, names in class_names.items():
            named = {str(number): name for number, name in [(_NO_CLASS, None), *enumerate(names)]}
            self.records = [
                {**record, column: named.get(str(record[column]), record[column])} if column in record else record
                for record in self.records
            ]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> Content:
        return self.inner.rewrite({place: self._stored(*place, cell) for place, cell in edits.items()}, meta, dropped)

    def _stored(self, row: int, column: str, cell: Any) -> Any:
        names = self.class_names.get(column)
        if names and cell is None:
            return None if self.inner.records[row].get(column) is None else _NO_CLASS
        if not names or not isinstance(cell, str):
            return cell
        if cell not in names:
            raise AuditError(f"{self.name}: '{cell}' is none of its classes, which are {abridge(names)}")
        return names.index(cell)


def with_class_names(table: Table, stated: Mapping[str, Sequence[str]]) -> Table:
    """Only a column of whole numbers is renamed. `datasets` takes the names themselves too."""
    numbered = {column: names for column, names in stated.items() if _is_numbered(table, column)}
    return ClassLabelled(table, numbered) if numbered else table


def _is_numbered(table: Table, column: str) -> bool:
    cells = {str(record[column]) for record in table.records if record.get(column) not in (None, "")}
    return column in table.columns and all(cell.removeprefix("-").isdecimal() for cell in cells)
