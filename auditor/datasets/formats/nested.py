"""Rows that are not a file's own records: nested in them, joined to others, or with fields that were computed."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import permutations, zip_longest
from typing import Any, NamedTuple

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.cells import replaced
from auditor.datasets.columns import hint, is_among, usual_names
from auditor.datasets.table import Edits, Steps, Table, WrappedTable, fold
from auditor.files.atomic import Content

_SAMPLED_ROWS = 20
# Added where the ids of questions start again under each parent.
_PARENT_ID = "parent_id"


class Origin(NamedTuple):
    """Where a row comes from."""

    # The position of the record that is the row, or holds it.
    record: int
    # From that record to the row. None for a row that the file does not hold as such.
    steps: Steps | None
    # The row as the file has it.
    own: Record
    parent: Record | None
    # From 0, in its parent or in its file.
    position: int


class NestedTable(WrappedTable):
    # Why a derived cell, or a row that the file does not hold as such, cannot be changed.
    no_place = ""

    def __init__(
        self,
        outer: Table,
        rows: Mapping[str, Sequence[tuple[Origin, Record]]],
        derived: Collection[str] = (),
        sources: Collection[str] = (),
        by_position: bool = False,
    ) -> None:
        """`rows` go by the stem of their file. The `derived` columns are not in it, and are made from its `sources`.

        `by_position` says that ids change when a row is taken out.
        """
        super().__init__(outer)
        self.derived, self.sources, self.by_position = derived, sources, by_position
        self.origins = [origin for own in rows.values() for origin, _ in own]
        self.records = [record for own in rows.values() for _, record in own]
        self._parts: dict[str, Table] = {stem: WrappedTable(outer.parts[stem]) for stem in rows}
        for stem, part in self._parts.items():
            part.records = [record for _, record in rows[stem]]

    @property
    def parts(self) -> Mapping[str, Table]:
        return self._parts

    @property
    def nesting(self) -> str:
        steps = next((origin.steps for origin in self.origins if origin.steps and origin.steps[1:]), ())
        return ".".join(step for step in steps if isinstance(step, str))

    def place(self, row: int) -> tuple[str, int | None]:
        record, steps, *_ = self.origins[row]
        return self.inner.place_within(record, steps) if steps else self.inner.place(record)

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> Content:
        outer_edits, outer_dropped = self._in_records(edits, dropped)
        return self.inner.rewrite(outer_edits, meta, outer_dropped)

    def edited_records(self, edits: Edits, dropped: Collection[int] = ()) -> list[Record]:
        return self.inner.edited_records(*self._in_records(edits, dropped))

    def _in_records(self, edits: Edits, dropped: Collection[int]) -> tuple[Edits, set[int]]:
        outer: dict[tuple[int, str], Any] = {}
        for (row, column), value in edits.items():
            if column in self.derived:
                raise AuditError(
                    f"{self.where(row)}: '{column}' is no cell of this file, so it cannot be changed; "
                    + (self.no_place or "name the column that it is made from")
                )
            record, steps = self._way_to(row)
            first, *rest = (*steps, column)
            cell = (record, str(first))
            outer[cell] = replaced(outer.get(cell, self.inner.records[record].get(cell[1])), rest, value)
        # From the end, so that the steps to the others stay true.
        ways = sorted(map(self._way_to, dropped), reverse=True)
        for record, steps in (way for way in ways if way[1][1:]):
            cell = (record, str(steps[0]))
            outer[cell] = _without(outer.get(cell, self.inner.records[record][cell[1]]), steps[1:])
        return outer, {record for record, steps in ways if not steps[1:]}

    def _way_to(self, row: int) -> tuple[int, Steps]:
        record, steps, *_ = self.origins[row]
        if steps is None:
            why = self.no_place or "this row is made by the layout, so the file has no place to change"
            raise AuditError(f"{self.where(row)}: {why}")
        return record, steps


def origins(table: Table) -> Iterator[Origin]:
    """Of each row of any table."""
    if isinstance(table, NestedTable):
        return iter(table.origins)
    placed = (pair for part in table.parts.values() for pair in enumerate(part.records))
    return (Origin(row, (), record, None, position) for row, (position, record) in enumerate(placed))


def _without(value: Any, steps: Steps) -> Any:
    """A copy of a nested value, less the element at the end of the steps."""
    step, rest = steps[0], steps[1:]
    if rest:
        return replaced(value, [step], _without(value[step], rest))
    if isinstance(value, dict):
        return {key: each for key, each in value.items() if key != step}
    return [each for at, each in enumerate(value) if at != step]


def flattened(table: Table) -> Table:
    """The table itself, unless its questions are nested. Each then has the plain fields of the records around it."""
    if not isinstance(table, NestedTable) and _is_keyed_by_line(table):
        return _unwrapped_lines(table)
    if not isinstance(table, NestedTable) and (lists := _parallel_lists(table)):
        return _paired(table, *lists)
    sample = (record for part in table.parts.values() for record in part.records[:_SAMPLED_ROWS])
    if isinstance(table, NestedTable) or not any(each.steps for record in sample for each, _ in _rows(record, 0, 0)):
        return table
    numbers = iter(range(len(table.records)))
    rows = {
        stem: [each for at, record in enumerate(part.records) for each in _rows(record, next(numbers), at)]
        for stem, part in table.parts.items()
    }
    ids = [str(record["id"]) for own in rows.values() for _, record in own if "id" in record]
    if len(set(ids)) >= 0.9 * len(ids):
        return NestedTable(table, rows)
    for origin, record in (row for own in rows.values() for row in own if row[0].parent):
        record[_PARENT_ID] = (origin.parent or {}).get(
            "id",
            ".".join(map(str, (origin.record, *(step for step in (origin.steps or ())[:-1] if isinstance(step, int))))),
        )
    return NestedTable(table, rows, [_PARENT_ID])


def _parallel_lists(table: Table) -> tuple[str, str] | None:
    """The list of a row's questions and the list of their keys, which are as long as each other row after row."""
    sample = table.records[:_SAMPLED_ROWS]
    lists = [name for name in sample[0] if all(isinstance(each.get(name), list) for each in sample)] if sample else []
    found = [
        (asked, keys)
        for asked, keys in permutations(lists, 2)
        if hint(asked, "question") is not None and hint(keys, "answer") is not None
        if all(len(each[asked]) == len(each[keys]) and set(map(type, each[asked])) == {str} for each in sample)
        if sum(len(each[asked]) for each in sample) > 1.5 * len(sample)
    ]
    # Turns build on each other.
    if len(found) != 1 or "turns" in found[0][0] or {"question", "answer"} & {*table.columns} - {*found[0]}:
        return None
    return found[0]


def _paired(table: Table, asked: str, keys: str) -> Table:
    rows: dict[str, list[tuple[Origin, Record]]] = {stem: [] for stem in table.parts}
    stems = (stem for stem, part in table.parts.items() for _ in part.records)
    for number, (stem, record) in enumerate(zip(stems, table.records, strict=True)):
        around = {name: cell for name, cell in record.items() if name not in (asked, keys, "id")}
        lists = [cell if isinstance(cell := record.get(name), list) else [cell] for name in (asked, keys)]
        for position, (question, key) in enumerate(zip_longest(*lists)):
            own = {name: cell[position] if _is_beside(cell, lists[0]) else cell for name, cell in around.items()}
            own |= {"question": question, "answer": key}
            rows[stem].append((Origin(number, None, own, record, position), own))
    paired = NestedTable(table, rows)
    paired.remarks = [*table.remarks, f"Each question in '{asked}' is an item, with its key from '{keys}'."]
    paired.no_place = f"its question and key are entries of '{asked}' and '{keys}'; change them in the file itself"
    return paired


def _is_beside(cell: Any, questions: list[Any]) -> bool:
    """Whether it has a list for each question, as of its choices."""
    return isinstance(cell, list) and len(cell) == len(questions) and set(map(type, cell)) == {list}


def _is_keyed_by_line(table: Table) -> bool:
    """Whether each record is `{ID: {...}}`."""
    is_wrapped = all(len(record) == 1 and _asks(*record.values()) for record in table.records)
    return is_wrapped and len(table.columns) > max(1, len(table.records) / len(table.parts) / 2)


def _unwrapped_lines(table: Table) -> Table:
    rows: dict[str, list[tuple[Origin, Record]]] = {stem: [] for stem in table.parts}
    placed = ((stem, position) for stem, part in table.parts.items() for position in range(len(part.records)))
    for number, ((stem, position), record) in enumerate(zip(placed, table.records, strict=True)):
        ((name, own),) = record.items()
        rows[stem].append((Origin(number, (name,), own, None, position), {"id": name, **own}))
    return NestedTable(table, rows, ["id"])


def _rows(record: Record, number: int, position: int) -> list[tuple[Origin, Record]]:
    whole = [(Origin(number, (), record, None, position), record)]
    if _asks(record):
        return whole
    # A record that has a prompt or a key of its own may well hold queries, as the arguments of calls.
    is_item = any(
        hint(str(name), meaning) is not None
        for name, cell in record.items()
        if not _holds_objects(cell)
        for meaning in ("question", "answer")
    )
    found = list(_questions(record, number, (), {}, not is_item))
    # An article with no question adds no row. Any other record stays, so that it is reported.
    return found or ([] if list in map(type, record.values()) else whole)


def _holds_objects(cell: Any) -> bool:
    return isinstance(cell, list) and dict in map(type, cell[:1])


def _asks(record: Any, loosely: bool = False) -> bool:
    names = list(map(str, record)) if isinstance(record, dict) else []
    if any(fold(name) in usual_names("signs")["asks"] for name in names):
        return True
    return loosely and all(any(hint(name, meaning) is not None for name in names) for meaning in ("question", "answer"))


def _is_inherited(name: str, cell: Any) -> bool:
    """The id of a passage is not that of its questions."""
    if isinstance(cell, list | dict):
        is_passage = is_among(name, [*usual_names("items")["context"], *usual_names("parts")["passage"]])
        if not is_passage:
            return isinstance(cell, list) and set(map(type, cell)) == {str} and hint(name, "id") is None
        return not (_holds_objects(cell) and ("text" not in cell[0] or list in map(type, cell[0].values())))
    return name != "id"


def _questions(
    record: Record, number: int, steps: Steps, around: Record, loosely: bool
) -> Iterator[tuple[Origin, Record]]:
    plain = {**around, **{name: cell for name, cell in record.items() if _is_inherited(name, cell)}}
    for name, cell in record.items():
        if isinstance(cell, dict) and loosely:
            yield from _questions(
                cell, number, (*steps, name), {key: each for key, each in plain.items() if key != name}, loosely
            )
        inner = [(at, each) for at, each in enumerate(cell) if isinstance(each, dict)] if isinstance(cell, list) else []
        are_questions = any(_asks(each, loosely) for _, each in inner)
        for position, each in inner:
            if are_questions:
                yield Origin(number, (*steps, name, position), each, record, position), {**plain, **each}
            else:
                yield from _questions(each, number, (*steps, name, position), plain, loosely)
