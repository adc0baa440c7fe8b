"""Reference labels beside a grader's, from one table or from two joined by key."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Record
from auditor.datasets.fields import cell_text, sheet_text
from auditor.datasets.ids import respelling_note, respelt_ids
from auditor.datasets.table import Table

Key = tuple[str, ...]

# The first that a table has is its key, unless one is named. `audit judge grade` writes `response_id`.
_USUAL_KEYS = ("response_id", "id")
# Rows that share a value in one of these are about one item.
_USUAL_ITEMS = ("id", "item_id", "scenario_id", "question_id", "prompt_id", "sample_id", "doc_id", "item")
_REPEAT_COUNTERS = ("repeat", "epoch")
_NO_ITEM = "none"


@dataclass(frozen=True)
class Joined:
    graded: Table
    references: Table
    # For each row of `graded`, its row in `references`.
    partners: Sequence[int | None]
    # Keys that only one of the two tables has.
    only_graded: Sequence[str] = ()
    only_reference: Sequence[str] = ()
    respellings: Sequence[str] = ()
    # The column whose values repeat where rows are about one item.
    item_column: str | None = None

    @cached_property
    def items(self) -> Sequence[int]:
        """A number for each graded row, shared by the rows about one item."""
        if self.item_column is None:
            return range(len(self.partners))
        first: dict[str, int] = {}
        return [first.setdefault(name, row) if name else row for row, name in enumerate(self.texts(self.item_column))]

    @cached_property
    def unmatched_references(self) -> list[int]:
        """The reference rows that no graded row answers."""
        return sorted(set(range(len(self.references.records))).difference(self.partners))

    def has(self, column: str) -> bool:
        return bool(self.graded.find_column(column) or self.references.find_column(column))

    def with_items(self, column: str | None, fields: Mapping[str, str]) -> "Joined":
        """Unless `column` says, the item is in the first usual column whose values repeat."""
        if column:
            return self if column == _NO_ITEM and not self.has(column) else replace(self, item_column=column)
        for name in filter(self.has, [*(own for own, field in fields.items() if field == "id"), *_USUAL_ITEMS]):
            filled = list(filter(None, self.texts(name)))
            if 1 < len(set(filled)) < len(filled):
                return replace(self, item_column=name)
        return self

    def repeat_warnings(self) -> list[str]:
        counters = [name for name in _REPEAT_COUNTERS if self.has(name) and len(set(self.texts(name))) > 1]
        if self.item_column or not counters:
            return []
        return [f"'{counters[0]}' suggests repeats, yet every row counts as independent; name their item with --item"]

    def reference_cells(self, column: str) -> list[object]:
        return [None if row is None else self.references.records[row].get(column) for row in self.partners]

    def groups(self, column: str) -> list[str]:
        return [text or "(empty)" for text in self.texts(column)]

    def texts(self, column: str) -> list[str | None]:
        """Each row's value in a column of either table."""
        if self.graded.find_column(column) or not self.references.find_column(column):
            name = self.graded.column(column)
            cells = [record.get(name) for record in self.graded.records]
        else:
            cells = self.reference_cells(self.references.column(column))
        return list(map(cell_text, cells))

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
        ] + list(self.respellings)


def join(graded: Table, references: Table | None, keys: Sequence[str] = ()) -> Joined:
    """Each key is a column of both tables, or `GRADED=REFERENCE` where they name it differently."""
    if references is None:
        if keys:
            raise AuditError("--key joins two files; name the second with --reference-file")
        return Joined(graded, graded, range(len(graded.records)))
    names = [key.partition("=") for key in keys or default_key(graded, references)]
    left = index_rows(graded, [own for own, _, _ in names])
    right = index_rows(references, [other or own for own, _, other in names])
    notes = []
    for place in range(len(names)):
        if respelt := respelt_ids({key[place] for key in right}, {key[place] for key in left}):
            right = {
                (*key[:place], respelt.get(key[place], key[place]), *key[place + 1 :]): row
                for key, row in right.items()
            }
            notes.append(respelling_note(respelt))
    only_left, only_right = ([_shown(key) for key in a if key not in b] for a, b in ((left, right), (right, left)))
    if len(only_left) == len(left):
        raise AuditError(
            f"no key joins the two files: {graded.name} has {abridge(only_left, 3)}, "
            f"while {references.name} has {abridge(only_right, 3)}; check --key"
        )
    return Joined(graded, references, [right.get(key) for key in left], only_left, only_right, notes)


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
        key = tuple(sheet_text(record.get(column)) for column in columns)
        if not all(key):
            raise AuditError(f"{table.where(row)}: the key '{columns[key.index('')]}' is empty")
        if rows.setdefault(key, row) != row:
            raise AuditError(
                f"{table.where(row)}: the key {_shown(key)} is used twice (also at {table.where(rows[key])}); "
                "repeat --key until the columns identify one row"
            )
    return rows


def _shown(key: Key) -> str:
    return "/".join(key)
