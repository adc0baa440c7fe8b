"""The schemas of datasets, checked by pandera on a text view of the records."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.rows import FACT_FIELDS
from auditor.datasets.cells import ABSENT, Uncomputed, follow
from auditor.datasets.table import Table

if TYPE_CHECKING:
    from pandera.polars import DataFrameSchema

TENSES = ("now", "past")
# Stands in the view for a value of the wrong shape, and for a label that is absent rather than null.
UNREADABLE = "\0unreadable"

View = Mapping[str, Sequence[str | None]]

_EXPECTED = {"truth": "true, false or null", "tense": "now or past"}


def fact_schema(labels: Sequence[str], required: Sequence[str]) -> "DataFrameSchema":
    import pandera.polars as pa

    words = {"truth": pa.Check.isin(list(labels)), "tense": pa.Check.isin(list(TENSES))}
    return pa.DataFrameSchema(
        {
            field: pa.Column(
                str, words.get(field, pa.Check.ne(UNREADABLE)), nullable=field not in required, required=False
            )
            for field in FACT_FIELDS
        }
    )


def item_schema() -> "DataFrameSchema":
    """A row has a question, and what it has of an id, choices and a key can be read."""
    import pandera.polars as pa

    return pa.DataFrameSchema(
        {field: pa.Column(str, pa.Check.ne(UNREADABLE)) for field in ("id", "question", "choices", "answer")}
    )


def check_schema(
    table: Table, view: View, columns: Mapping[str, str], required: Sequence[str], labels: Sequence[str]
) -> None:
    """Raise one error that lists every bad cell. `columns` gives each field's column in the file."""
    if cells := failing_cells(view, fact_schema(labels, required)):
        lines = [_describe(table, row, field, columns[field], view[field][row]) for row, field in cells]
        if classes := table.class_names.get(columns.get("truth", "")):
            lines.append(f"  Its classes are {abridge(classes)}. Say what each means with --label-word 'WORD=true'")
        raise AuditError("\n".join([f"{table.name}: {counted(len(cells), 'bad value')}", *lines]))


def failing_cells(view: View, schema: "DataFrameSchema") -> list[tuple[int, str]]:
    """The row and field of each. Every distinct value is validated once, however many rows hold it."""
    import polars as pl
    from pandera.errors import SchemaErrors

    distinct = {field: list(set(cells)) for field, cells in view.items()}
    height = max(map(len, distinct.values()))
    for values in distinct.values():
        values += values[:1] * (height - len(values))
    frame = pl.DataFrame(
        [pl.Series(field, list(map(_storable, values)), pl.String) for field, values in distinct.items()]
    )
    try:
        schema.validate(frame, lazy=True)
    except SchemaErrors as failure:
        cases: Any = failure.failure_cases
        bad = {(field, distinct[field][int(at)]) for at, field in cases.select("index", "column").iter_rows()}
        return sorted(
            (row, field) for field, cells in view.items() for row, cell in enumerate(cells) if (field, cell) in bad
        )
    return []


def _storable(text: str | None) -> str | None:
    """JSON can spell half of a surrogate pair, which polars cannot hold."""
    return text if text is None or text.isascii() else text.encode(errors="replace").decode()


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
