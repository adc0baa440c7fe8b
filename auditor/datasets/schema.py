"""The schemas of datasets, checked by pandera on a text view of the records."""

from collections.abc import Mapping, Sequence
from typing import Any

from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.datasets.cells import ABSENT, Uncomputed, follow
from auditor.datasets.table import Table

TENSES = ("now", "past")
# Stands in the view for a value of the wrong shape, and for a label that is absent rather than null.
UNREADABLE = "\0unreadable"

View = Mapping[str, Sequence[str | None]]

_EXPECTED = {"truth": "true, false or null", "tense": "now or past"}


def check_schema(
    table: Table, view: View, columns: Mapping[str, str], required: Sequence[str], labels: Sequence[str]
) -> None:
    """Raise one error that lists every bad cell. `columns` gives each field's column in the file."""
    if cells := failing_cells(view, {"truth": labels, "tense": TENSES}, required):
        lines = [_describe(table, row, field, columns[field], view[field][row]) for row, field in cells]
        if classes := table.class_names.get(columns.get("truth", "")):
            lines.append(f"  Its classes are {abridge(classes)}. Say what each means with --label-word 'WORD=true'")
        raise AuditError("\n".join([f"{table.name}: {counted(len(cells), 'bad value')}", *lines]))


def failing_cells(view: View, allowed: Mapping[str, Sequence[str]], required: Sequence[str]) -> list[tuple[int, str]]:
    """The row and field of each."""
    # Importing pandera takes longer than auditing a small dataset, so it is asked only about one that has a fault.
    if all(_is_sound(set(cells), allowed.get(field), field in required) for field, cells in view.items()):
        return []
    import pandera.polars as pa
    import polars as pl
    from pandera.errors import SchemaErrors

    schema = pa.DataFrameSchema(
        {
            field: pa.Column(
                pl.String,
                pa.Check.isin(list(allowed[field])) if field in allowed else pa.Check.ne(UNREADABLE),
                nullable=field not in required,
            )
            for field in view
        }
    )
    try:
        schema.validate(pl.DataFrame(dict(view), schema=dict.fromkeys(view, pl.String)), lazy=True)
    except SchemaErrors as failure:
        cases: Any = failure.failure_cases
        return sorted({(int(row), field) for row, field in cases.select("index", "column").iter_rows()})
    return []


def _is_sound(values: set[str | None], allowed: Sequence[str] | None, is_required: bool) -> bool:
    fits = UNREADABLE not in values if allowed is None else values <= {*allowed, None}
    return fits and not (is_required and None in values)


def _describe(table: Table, row: int, field: str, column: str, text: str | None) -> str:
    cell = follow(table.records[row], column)
    if text is None or cell is ABSENT:
        problem = "the value is missing"
    elif isinstance(cell, Uncomputed):
        problem = cell.problem
    else:
        hint = did_you_mean(text, TENSES if field == "tense" else ("true", "false", "null"))
        problem = f"{cell!r:.80} is not {_EXPECTED.get(field, 'a single value')}{hint}"
    return f"  {table.where(row)}: row {row + 1}, column '{column}': {problem}"
