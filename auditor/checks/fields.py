"""A row's values by name, for functions that would be slow, or lose the order of keys, if they were passed."""

from collections.abc import Iterator
from typing import Any

from auditor.core.errors import counted
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.formats.nested import NestedTable
from auditor.datasets.joined import joins_of
from auditor.rules.variables import Current


def field_value(name: str, current: Current) -> Any:
    """A field, a column or a dotted path, which may start with `parent`. None where the row has none."""
    table, row = current.dataset.table, current.row.row
    record = table.records[row]
    if name.startswith("parent.") and isinstance(table, NestedTable):
        record = {"parent": table.origins[row].parent}
    column = name if name in record else current.dataset.columns.get(name) or table.find_column(name) or name
    return None if (value := follow(record, column)) is ABSENT else value


def is_joined(name: str, *, current: Current) -> bool:
    """Whether the row has its record of a joined file. It has no value where that file is not there."""
    table, row = current.dataset.table, current.row.row
    if field_value(name, current) is not None:
        return True
    record = table.origins[row].record if isinstance(table, NestedTable) else row
    for join in joins_of(table):
        if join.name == name and record in join.span and isinstance(join.other, Unknowable):
            raise Unknowable(join.other.reason, join.other.detail)
    return False


def all_joined(name: str, *, current: Current) -> Iterator[Finding]:
    """Each record of a joined file belongs to some row."""
    places: dict[str, list[str]] = {}
    for join in joins_of(current.dataset.table):
        for key, place in join.strays() if join.name == name else ():
            places.setdefault(key, []).append(place)
    for key, own in places.items():
        more = f" (and {counted(len(own) - 1, 'more record')})" if own[1:] else ""
        yield fault(f"{own[0]}{more} is for '{key}', and no row has that id", [key])
