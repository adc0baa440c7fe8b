"""A row's values by name, for functions that would be slow, or lose the order of keys, if they were passed."""

from collections.abc import Iterator
from typing import Any

from auditor.core.errors import counted
from auditor.core.findings import Finding, fault
from auditor.core.observations import Unknowable, Witness
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.formats.nested import NestedTable
from auditor.datasets.joined import joins_of
from auditor.datasets.table import Table
from auditor.rules.variables import Current


def field_value(name: str, current: Current) -> Any:
    """A field, a column or a dotted path, which may start with `parent`. None where the row has none."""
    table, row = current.dataset.table, current.row.position
    record = table.records[row]
    if name.startswith("parent.") and isinstance(table, NestedTable):
        record = {"parent": table.origins[row].parent}
    column = name if name in record else current.dataset.columns.get(name) or table.find_column(name) or name
    return None if (value := follow(record, column)) is ABSENT else value


def is_joined(name: str, *, current: Current) -> bool:
    """Whether the row has its record of a joined file. It has no value where that file is not there."""
    table, row = current.dataset.table, current.row.position
    if field_value(name, current) is not None:
        return True
    record = table.origins[row].record if isinstance(table, NestedTable) else row
    for join in joins_of(table):
        if join.name == name and record in join.span and isinstance(join.other, Unknowable):
            raise Unknowable(join.other.reason, join.other.detail)
    return False


def where_joined(name: str, current: Current) -> list[Witness]:
    """The line of the joined file that holds this field of the row, if one does."""
    table, row = current.dataset.table, current.row.position
    record = table.origins[row].record if isinstance(table, NestedTable) else row
    for join in joins_of(table):
        if name.partition(".")[0] == join.name and record in join.span and isinstance(join.other, Table):
            places = map(join.other.place, join.partners[record - join.span.start])
            text = cell_text(field_value(name, current)) or ""
            return [Witness(path, line or 1, f"{text:.200}") for path, line in places]
    return []


def all_joined(name: str, *, current: Current) -> Iterator[Finding]:
    """Each record of a joined file belongs to some row."""
    joins = (each for each in joins_of(current.dataset.table) if each.name == name)
    for strays in filter(None, (list(each.strays()) for each in joins)):
        (first, place), ids = strays[0], dict.fromkeys(key for key, _ in strays)
        more = f", nor {counted(len(ids) - 1, 'more id')} of that file" if len(ids) > 1 else ""
        yield fault(f"{place} is for '{first}', and no row has that id{more}", ids)
