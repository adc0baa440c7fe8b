"""Records that each gain their record of another file, such as a question and its gold."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError, abridge
from auditor.core.observations import Unknowable
from auditor.core.rows import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.formats.nested import NestedTable
from auditor.datasets.table import Edits, Table, WrappedTable
from auditor.files.atomic import Content

BY_POSITION = "position"


@dataclass
class Join:
    """One of a dataset's files, and the file that is joined to it."""

    name: str
    # Where the other file belongs, as the layout writes it.
    template: str
    own: Table
    # The positions of its records in the whole dataset.
    span: range
    other: Table | Unknowable
    # The column that matches, on each side.
    by: tuple[str, str]
    takes_many: bool

    def __post_init__(self) -> None:
        # For each of its own records, their positions in the other file.
        self.partners: list[list[int]] = [[] for _ in self.span]
        if isinstance(other := self.other, Table):
            if self.by[0] != BY_POSITION:
                self.by = self.own.column(self.by[0]), other.column(self.by[1])
            self.partners = self._by_position(other) if self.by[0] == BY_POSITION else self._by_key(other)

    def _by_position(self, other: Table) -> list[list[int]]:
        if len(other.records) != len(self.span):
            raise AuditError(
                f"{self.own.name} has {len(self.span)} records and {other.name} has {len(other.records)}, "
                "so they cannot be joined by position"
            )
        return [[row] for row in range(len(self.span))]

    def _by_key(self, other: Table) -> list[list[int]]:
        theirs: dict[str | None, list[int]] = defaultdict(list)
        for row, record in enumerate(other.records):
            theirs[cell_text(record.get(self.by[1]))].append(row)
        keys = [cell_text(record.get(self.by[0])) for record in self.own.records]
        if keys and theirs.keys().isdisjoint(filter(None, keys)):
            some = abridge(list(map(str, theirs)), 3)
            raise AuditError(f"no {self.by[0]} of {self.own.name} is in {other.name}, which has {some}")
        found = [theirs.get(key, []) if key else [] for key in keys]
        for key, rows in (
            {} if self.takes_many else {key: theirs[key] for key in keys if key and theirs[key][1:]}.items()
        ):
            if keys.count(key) == len(rows):
                # Both files repeat the id, which is a finding of its own. They go in the same order.
                for own, row in zip((at for at, each in enumerate(keys) if each == key), rows, strict=True):
                    found[own] = [row]
            elif any(other.records[row] != other.records[rows[0]] for row in rows):
                raise AuditError(
                    f"{other.where(rows[1])}: the {self.by[1]} '{key}' is used twice, so the files cannot be joined"
                )
        return found

    def cell(self, position: int) -> Record:
        """What a record gains. One with no partner lacks the key, which a rule can ask for with has()."""
        if not (isinstance(self.other, Table) and (rows := self.partners[position])):
            return {}
        return {
            self.name: [self.other.records[row] for row in rows] if self.takes_many else self.other.records[rows[0]]
        }

    def strays(self) -> Iterator[tuple[str, str]]:
        """The id and place of each record of the other file that nothing is joined to."""
        taken = {row for rows in self.partners for row in rows}
        for row, record in enumerate(self.other.records) if isinstance(self.other, Table) else ():
            if row not in taken and isinstance(self.other, Table):
                yield cell_text(record.get(self.by[1])) or "", self.other.where(row)

    def place_for(self, path: Path) -> Path:
        """Where the other file belongs, for a file at this path."""
        return path.parent / filled_in(self.template, path)

    def rewrite(self, edits: Edits, dropped: Collection[int]) -> Content | None:
        """The other file with these changes to the joined records, or None where they leave it as it is."""
        if not isinstance(other := self.other, Table):
            return None
        partners = dict(zip(self.span, self.partners, strict=True))
        gone = {row for record in dropped for row in partners.get(record, ())}
        gone -= {row for record, rows in partners.items() if record not in dropped for row in rows}
        cells: dict[tuple[int, str], Any] = {}
        for (record, column), value in edits.items():
            rows = partners.get(record, [])
            if column == self.by[0]:
                cells |= {(row, self.by[1]): value for row in rows}
            elif column == self.name and record in partners:
                new = value if self.takes_many else [value] * (len(rows) or 1)
                left = [row for row in rows if other.records[row] not in new]
                changed = [each for each in new if all(each != other.records[row] for row in rows)]
                if len(changed) > len(left) or not all(isinstance(each, dict) for each in changed):
                    raise AuditError(f"a record of {other.name} can be changed or dropped, but none can be added")
                gone |= set(left[len(changed) :])
                for row, now in zip(left, changed, strict=False):
                    was = other.records[row]
                    cells |= {(row, key): now.get(key) for key in {**was, **now} if now.get(key) != was.get(key)}
        cells = {cell: value for cell, value in cells.items() if cell[0] not in gone}
        return other.rewrite(cells, None, gone) if cells or gone else None


def filled_in(template: str, path: Path) -> str:
    return template.replace("{name}", path.name).replace("{stem}", path.stem)


class JoinedTable(WrappedTable):
    def __init__(self, inner: Table, joins: Sequence[Join]) -> None:
        super().__init__(inner)
        self.joins, self.records = joins, list(inner.records)
        for join in joins:
            for position, row in enumerate(join.span):
                self.records[row] = {**self.records[row], **join.cell(position)}
        if others := [each.other.document for each in joins if isinstance(each.other, Table)]:
            self.document = {"records": inner.document, "joined": others}

    @property
    def parts(self) -> Mapping[str, Table]:
        return self.inner.parts

    @property
    def meta(self) -> Mapping[str, Any]:
        return self.inner.meta

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> Content:
        names = {each.name for each in self.joins if isinstance(each.other, Table)}
        return self.inner.rewrite({cell: value for cell, value in edits.items() if cell[1] not in names}, meta, dropped)


class JoinedRows(NestedTable):
    """The rows of a JoinedTable."""

    @property
    def meta(self) -> Mapping[str, Any]:
        return self.inner.meta

    def rewrite_joined(self, edits: Edits, dropped: Collection[int]) -> list[tuple[Join, Content | None]]:
        """Each file that was joined, with its new content if that changes."""
        in_records = self._in_records(edits, dropped)
        return [(each, each.rewrite(*in_records)) for each in joins_of(self) if isinstance(each.other, Table)]


def joins_of(table: Table) -> Sequence[Join]:
    while isinstance(table, WrappedTable) and not isinstance(table, JoinedTable):
        table = table.inner
    return table.joins if isinstance(table, JoinedTable) else ()
