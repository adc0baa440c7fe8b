"""What a saved result carries so that its findings can be reviewed where the dataset is not."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import fields
from pathlib import Path

from auditor.core import limits
from auditor.core.rows import Record, Row
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.nested import NestedTable
from auditor.datasets.items import ItemSet
from auditor.datasets.table import ReadOptions
from auditor.results.findings import Location
from auditor.results.rows import NamedRow

_FLAGS_OF_PAIRS = {"fields": "--field", "label_words": "--label-word"}


def named_rows(dataset: Dataset, ids: Iterable[str]) -> list[NamedRow]:
    """In this order. Those past the limit are left out."""
    by_id: dict[str, list[Row]] = {key: [] for key in ids}
    for fact in dataset.rows if by_id else ():
        if fact.id in by_id:
            by_id[fact.id].append(fact)
    rows, room = list[NamedRow](), limits.NAMED_ROWS_BYTES
    for own in by_id.values():
        # Through JSON, so that a cell with no JSON form becomes text.
        text = json.dumps([_record(dataset, fact) for fact in own], default=str, ensure_ascii=False)
        # What was read from a record is carried beside it.
        size = len(text.encode(errors="replace")) + sum(len(repr((fact.claim[:2], *fact.claim[-2:]))) for fact in own)
        if size <= room:
            room -= size
            rows += (_row(dataset, *pair) for pair in zip(own, json.loads(text), strict=True))
    return rows


def _record(dataset: Dataset, fact: Row) -> Record:
    """With what is joined to it, and without the columns that a layout computes."""
    derived = dataset.table.derived if isinstance(dataset.table, NestedTable) else ()
    return {name: cell for name, cell in dataset.table.records[fact.position].items() if name not in derived}


def _row(dataset: Dataset, fact: Row, record: Record) -> NamedRow:
    row = NamedRow.of(fact, record, Location(*dataset.table.place(fact.position)))
    if isinstance(dataset, ItemSet):
        home = dataset.home(fact)
        row.answer_type, row.labels, row.key_column = fact.answer_type, list(home.labels), home.keys.path
    else:
        row.key_column = dataset.columns.get("truth")
    return row


def correct_with(
    path: Path | None, reading: ReadOptions | None, rules: Iterable[object], data: Mapping[str, Path] = {}
) -> list[str] | None:
    """The arguments with which `audit correct` reads these same rows. None for rows that are in no one place."""
    if path is None:
        return None
    words = [f"./{path}" if str(path).startswith("-") else str(path)]
    words += (word for name in rules for word in ("--rules", str(name)))
    words += (word for name, file in data.items() for word in ("--data", f"{name}={file}"))
    for name in (each.name for each in fields(ReadOptions)):
        value = getattr(reading or ReadOptions(), name)
        if name in _FLAGS_OF_PAIRS:
            words += (word for pair in value.items() for word in (_FLAGS_OF_PAIRS[name], "=".join(pair)))
        elif value is not None:
            words += (f"--{name.replace('_', '-')}", str(value))
    return words
