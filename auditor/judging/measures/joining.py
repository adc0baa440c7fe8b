"""Reference labels beside a grader's, from one table or from two joined by key."""

from collections.abc import Sequence
from dataclasses import dataclass

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.table import Table

Key = tuple[str, ...]

# The first that a table has is its key, unless one is named. `audit judge grade` writes `response_id`.
_USUAL_KEYS = ("response_id", "id")


@dataclass(frozen=True)
class Joined:
    graded: Table
    references: Table
    # For each row of `graded`, its row in `references`.
    partners: Sequence[int | None]
    # Keys that only one of the two tables has.
    only_graded: Sequence[str] = ()
    only_reference: Sequence[str] = ()

    def reference_cells(self, column: str) -> list[object]:
        return [None if row is None else self.references.records[row].get(column) for row in self.partners]

    def groups(self, column: str) -> list[str]:
        """Each row's value in a column of either table."""
        if self.graded.find_column(column) or not self.references.find_column(column):
            name = self.graded.column(column)
            cells = [record.get(name) for record in self.graded.records]
        else:
            cells = self.reference_cells(self.references.column(column))
        return [cell_text(cell) or "(empty)" for cell in cells]

    def record(self, row: int) -> Record:
        """A graded row, with the columns that only the reference table has."""
        partner = self.partners[row]
        own = self.graded.records[row]
        others = {} if partner is None else self.references.records[partner]
        return {**own, **{column: cell for column, cell in others.items() if column not in own}}

    def warnings(self) -> list[str]:
        sides = ((self.only_graded, self.graded, self.references), (self.only_reference, self.references, self.graded))
        return [
            f"{counted(len(keys), 'key')} of {table.name} not found in {other.name}: {abridge(keys, 5)}"
            for keys, table, other in sides
            if keys
        ]


def join(graded: Table, references: Table | None, keys: Sequence[str] = ()) -> Joined:
    """Each key is a column of both tables, or `GRADED=REFERENCE` where they name it differently."""
    if references is None:
        if keys:
            raise AuditError("--key joins two files; name the second with --reference-file")
        return Joined(graded, graded, range(len(graded.records)))
    names = [key.partition("=") for key in keys or default_key(graded, references)]
    left = index_rows(graded, [own for own, _, _ in names])
    right = index_rows(references, [other or own for own, _, other in names])
    only_left, only_right = ([_shown(key) for key in a if key not in b] for a, b in ((left, right), (right, left)))
    if len(only_left) == len(left):
        raise AuditError(
            f"no key joins the two files: {graded.name} has {abridge(only_left, 3)}, "
            f"while {references.name} has {abridge(only_right, 3)}; check --key"
        )
    return Joined(graded, references, [right.get(key) for key in left], only_left, only_right)


def default_key(*tables: Table) -> list[str]:
    for name in _USUAL_KEYS:
        if all(table.find_column(name) for table in tables):
            return [name]
    names = " and ".join(table.name for table in tables)
    common = [column for column in tables[0].columns if all(table.find_column(column) for table in tables)]
    choices = f"; choose from {abridge(common, 30)}" if common else ""
    raise AuditError(f"{names}: name the columns that identify a row with --key{choices}")


def index_rows(table: Table, names: Sequence[str]) -> dict[Key, int]:
    """Each row by its key, which must be filled in and unique."""
    columns = [table.column(name) for name in names]
    rows: dict[Key, int] = {}
    for row, record in enumerate(table.records):
        key = tuple(_key_text(record.get(column)) for column in columns)
        if not all(key):
            raise AuditError(f"{table.where(row)}: the key '{columns[key.index('')]}' is empty")
        if rows.setdefault(key, row) != row:
            raise AuditError(
                f"{table.where(row)}: the key {_shown(key)} is used twice (also at {table.where(rows[key])}); "
                "repeat --key until the columns identify one row"
            )
    return rows


def _key_text(cell: object) -> str:
    text = cell_text(cell) or ""
    # An exported sheet guards formula-like cells with an apostrophe, and its keys must still join.
    return text[1:] if text.startswith(("'=", "'+", "'-", "'@")) else text


def _shown(key: Key) -> str:
    return "/".join(key)
