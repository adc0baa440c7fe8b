"""Questions that are nested under their passages, as SQuAD's are, read as one row each."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any

from auditor.core.facts import Record
from auditor.datasets.cells import replaced
from auditor.datasets.table import Edits, Steps, Table, WrappedTable, fold
from auditor.files.atomic import Content

_SAMPLED_ROWS = 20


class NestedTable(WrappedTable):
    """A row has its own fields, and the plain ones of each record around it."""

    def __init__(self, outer: Table) -> None:
        super().__init__(outer)
        self._origins: list[tuple[int, Steps]] = []
        self._parts: dict[str, Table] = {}
        self.records, first = [], 0
        for stem, part in outer.parts.items():
            found = [(row, *each) for row, record in enumerate(part.records, first) for each in _rows(record)]
            self._origins += [(row, steps) for row, steps, _ in found]
            self._parts[stem] = Table(part.path, [record for *_, record in found])
            self.records += self._parts[stem].records
            first += len(part.records)

    @property
    def parts(self) -> Mapping[str, Table]:
        return self._parts

    @property
    def nesting(self) -> str:
        return ".".join(step for step in next(steps for _, steps in self._origins if steps) if isinstance(step, str))

    def place(self, row: int) -> tuple[str, int | None]:
        return self.inner.place_within(*self._origins[row])

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> Content:
        outer: dict[tuple[int, str], Any] = {}
        for (row, column), value in edits.items():
            record, steps = self._origins[row]
            first, *rest = (*steps, column)
            cell = (record, str(first))
            outer[cell] = replaced(outer.get(cell, self.inner.records[record].get(cell[1])), rest, value)
        # From the end, so that the steps to the others stay true.
        origins = [self._origins[row] for row in sorted(dropped, reverse=True)]
        for record, steps in (origin for origin in origins if origin[1]):
            cell = (record, str(steps[0]))
            outer[cell] = _without(outer.get(cell, self.inner.records[record][cell[1]]), steps[1:])
        return self.inner.rewrite(outer, meta, {record for record, steps in origins if not steps})


def _without(value: Any, steps: Steps) -> Any:
    """A copy of a nested value, less the element at the end of the steps."""
    step, rest = steps[0], steps[1:]
    if rest:
        return replaced(value, [step], _without(value[step], rest))
    if isinstance(value, dict):
        return {key: each for key, each in value.items() if key != step}
    return [each for at, each in enumerate(value) if at != step]


def flattened(table: Table) -> Table:
    """The table itself, unless its questions are nested."""
    sample = (record for part in table.parts.values() for record in part.records[:_SAMPLED_ROWS])
    return NestedTable(table) if any(steps for record in sample for steps, _ in _rows(record)) else table


def _rows(record: Record) -> list[tuple[Steps, Record]]:
    if _asks(record):
        return [((), record)]
    # An article with no question adds no row. Any other record stays, so that it is reported.
    return list(_questions(record, (), {})) or ([] if list in map(type, record.values()) else [((), record)])


def _asks(record: Any) -> bool:
    return isinstance(record, dict) and any(fold(str(name)) in ("question", "input", "problem") for name in record)


def _questions(record: Record, steps: Steps, around: Record) -> Iterator[tuple[Steps, Record]]:
    # The id of a passage is not that of its questions.
    plain = {name: cell for name, cell in record.items() if not isinstance(cell, list | dict) and name != "id"}
    for name, cell in record.items():
        inner = [(at, each) for at, each in enumerate(cell) if isinstance(each, dict)] if isinstance(cell, list) else []
        are_questions = any(_asks(each) for _, each in inner)
        for position, each in inner:
            if are_questions:
                yield (*steps, name, position), {**around, **plain, **each}
            else:
                yield from _questions(each, (*steps, name, position), {**around, **plain})
