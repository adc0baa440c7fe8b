"""Which of a table's columns holds each of the contract's fields."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.rows import FACT_FIELDS, ITEM_FIELDS
from auditor.datasets.columns import resolve_columns, usual_names
from auditor.datasets.table import Table, fold

_USUAL_CELLS: dict[str, Callable[[Sequence[str]], bool]] = {
    "truth": lambda cells: any(cells) and all(label_word(cell) in LABEL_WORDS for cell in cells),
    "claim": lambda cells: all(" " in cell for cell in cells),
    "id": lambda cells: len(set(cells)) == len(cells) and all(cell and " " not in cell for cell in cells),
}


def resolve_fields(table: Table, mapping: Mapping[str, str]) -> dict[str, str]:
    """Each column's field name. `mapping` goes from column to field; other columns keep their names."""
    names: dict[str, str] = {}
    for column, field in mapping.items():
        if column in FACT_FIELDS and table.find_column(column) is None and table.find_column(field):
            column, field = field, column  # Written the other way round, and only that reading is possible.
        if table.has_path(column):
            names[column] = field
            continue
        if (
            field in ITEM_FIELDS
            and field not in FACT_FIELDS
            and column not in table.columns
            and not table.find_column(column)
        ):
            continue  # It may be nested in a list of questions. The reader of items looks there.
        # One rule file may serve several datasets, some of which use the contract's names already.
        if table.find_column(column) or not table.find_column(field):
            try:
                names[table.column(column)] = field
            except AuditError as error:
                raise AuditError(f"{error}. Name the one that holds '{field}' with --field 'COLUMN={field}'") from None
    for field in FACT_FIELDS:
        found = table.find_column(field)
        if found and found not in names and field not in names.values():
            names[found] = field
    for field in set(names.values()):
        sources = [column for column in names if names[column] == field]
        if len(sources) > 1:
            raise AuditError(f"{table.name}: the columns {' and '.join(sources)} are both mapped to '{field}'")
    for column in table.columns:
        # A column whose name another one was mapped onto must not hide that field.
        names.setdefault(column, f"original_{column}" if column in names.values() else column)
    return names


def suggest_fields(table: Table) -> dict[str, str]:
    """A likely column for each field that has none, as column to field: by its name, or else by its cells."""
    folded = {fold(column): column for column in table.columns}
    usual = {field: names for field, names in usual_names("facts").items() if field not in folded}
    guesses: dict[str, str | None] = {**dict.fromkeys(usual), **resolve_columns(table, usual)}
    for field, fits in _USUAL_CELLS.items():
        if field in guesses and guesses[field] is None:
            free = (
                column for column in table.columns if column not in guesses.values() and fold(column) not in FACT_FIELDS
            )
            fitting = [column for column in free if fits([cell_text(row.get(column)) or "" for row in table.records])]
            # Two columns of labels may be the truth and a model's answer, so neither is guessed.
            guesses[field] = fitting[0] if len(fitting) == 1 or (fitting and field == "id") else None
    return {column: field for field, column in guesses.items() if column}


def require_fields(table: Table, names: Mapping[str, str], required: Sequence[str]) -> None:
    missing = [field for field in required if field not in names.values()]
    if missing:
        guesses = {field: column for column, field in suggest_fields(table).items()}
        listed = ", ".join(f"'{field}'{did_you_mean(field, table.columns)}" for field in missing)
        flags = " ".join(f"--field '{abridge([guesses.get(field, 'COLUMN')])}={field}'" for field in missing)
        misread = table.layout_options and len(missing) > 1 and len(guesses) < 2
        layout = f". If those are not its columns, pass {table.layout_options}" if misread else ""
        by_init = (
            ", or run `audit init` to write the mapping into a rule file" if guesses.keys() >= set(missing) else ""
        )
        are_items = "truth" in missing and "claim" in missing
        as_items = ". For questions with answers, map 'COLUMN=question' and 'COLUMN=answer' instead" * are_items
        raise AuditError(
            f"{table.name}: no column for {listed}; its columns are {abridge(table.columns, 30)}. "
            f"Map yours with {flags}{by_init}{layout}{as_items}"
        )


def cell_text(cell: Any) -> str | None:
    """A cell as trimmed text, the same in every file format; None when it is empty."""
    if isinstance(cell, str):
        return cell.strip() or None
    if type(cell) is int:
        return str(cell)
    if cell is None or cell != cell:
        return None
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return json.dumps(cell, ensure_ascii=False, sort_keys=True)


def sheet_text(cell: Any) -> str:
    """Without the apostrophe by which an exported sheet guards a cell that looks like a formula."""
    text = cell_text(cell) or ""
    return text[1:] if text.startswith("'") and text.lstrip("'").startswith(("=", "+", "-", "@")) else text


def texts_in(value: Any) -> Iterator[str]:
    """Each filled value within a cell, at any depth."""
    if isinstance(value, list | dict):
        for item in value if isinstance(value, list) else (value[key] for key in sorted(value, key=str)):
            yield from texts_in(item)
    elif text := cell_text(value):
        yield text
