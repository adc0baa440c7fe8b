"""The schema of a fact dataset, checked by pandera on a text view of the records."""

from collections.abc import Mapping, Sequence
from typing import Any

from auditor.answers.boolean import LABEL_WORDS
from auditor.core.errors import AuditError, counted, did_you_mean
from auditor.datasets.table import Table

TENSES = ("now", "past")
# Stands in the view for a list or mapping, and for a label that is absent rather than null.
NESTED = "\0nested"
ABSENT = "\0absent"

_EXPECTED = {"truth": "true, false or null", "tense": "now or past"}


def check_schema(
    table: Table, view: Mapping[str, Sequence[str | None]], columns: Mapping[str, str], required: Sequence[str]
) -> None:
    """Raise one error that lists every bad cell. `columns` gives each field's column in the file."""
    import pandera.polars as pa
    import polars as pl
    from pandera.errors import SchemaErrors

    allowed = {"truth": list(LABEL_WORDS), "tense": list(TENSES)}
    schema = pa.DataFrameSchema(
        {
            field: pa.Column(
                pl.String,
                pa.Check.isin(allowed[field]) if field in allowed else pa.Check.ne(NESTED),
                nullable=field not in required,
            )
            for field in view
        }
    )
    try:
        schema.validate(pl.DataFrame(dict(view), schema=dict.fromkeys(view, pl.String)), lazy=True)
    except SchemaErrors as failure:
        cases: Any = failure.failure_cases
        cells = sorted({(int(row), field) for row, field in cases.select("index", "column").iter_rows()})
        lines = [_describe(table, row, field, columns[field], view[field][row]) for row, field in cells]
        raise AuditError("\n".join([f"{table.name}: {counted(len(cells), 'bad value')}", *lines])) from None


def _describe(table: Table, row: int, field: str, column: str, text: str | None) -> str:
    if text is None or text == ABSENT:
        problem = "the value is missing"
    else:
        hint = did_you_mean(text, TENSES if field == "tense" else ("true", "false", "null"))
        problem = f"{table.records[row][column]!r:.80} is not {_EXPECTED.get(field, 'a single value')}{hint}"
    return f"  {table.where(row)}: row {row + 1}, column '{column}': {problem}"
