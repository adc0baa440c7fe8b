"""Which of a row's columns hold its tools, and which its gold calls. Names suggest them, and cells decide."""

from contextlib import suppress
from typing import Any

from auditor.checks.fields import field_value
from auditor.checks.tools.calls import calls_in, has_reply
from auditor.checks.tools.offered import tools_in
from auditor.checks.tools.words import kind_of_column
from auditor.core.rows import Record
from auditor.rules.expressions import CannotEvaluate
from auditor.rules.variables import Current

_LIKELIEST_FIRST = ("gold", "calls", "messages")


def holds_calls(record: Record) -> bool:
    """Whether a record has a column of tool definitions, and one of calls or of messages that make some."""
    with suppress(CannotEvaluate):
        if any(tool for column in _of_tools(record) for _, tool in tools_in(record[column])):
            return any(_rank(column, cell) is not None for column, cell in record.items())
    return False


def offered_tools(*, current: Current) -> list[str]:
    """The row's columns that are named for tools."""
    return _of_tools(current.dataset.table.records[current.row.position])


def gold_calls(*, current: Current) -> list[str]:
    """The columns that hold the row's gold calls: its `answer`, or else the likeliest by name."""
    record, answer = current.dataset.table.records[current.row.position], current.dataset.columns.get("answer")
    if answer and any(calls_in(field_value(answer, current))):
        return [answer]
    ranks = {column: rank for column, cell in record.items() if (rank := _rank(column, cell)) is not None}
    return [column for column in ranks if ranks[column] == min(ranks.values())]


def _of_tools(record: Record) -> list[str]:
    named = (column for column in record if kind_of_column(column) == "tools")
    return [column for column in named if str(record[column]).lstrip()[:1] in ("[", "{")]


def _rank(column: str, cell: Any) -> int | None:
    if (kind := kind_of_column(column)) not in _LIKELIEST_FIRST:
        return None
    # It is gold too that no call should be made.
    wants_none = (cell in ([], "[]") and kind != "messages") or (kind == "gold" and has_reply(cell))
    return _LIKELIEST_FIRST.index(kind) if wants_none or any(calls_in(cell)) else None
