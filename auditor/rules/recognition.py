"""Which packs are for a dataset. Each says so itself, in `layout.when` or `dataset.when`."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path

from auditor.core.observations import Unknowable
from auditor.datasets.dataset import Dataset
from auditor.datasets.table import Table, fold
from auditor.rules.expressions import Evaluator, Expression
from auditor.rules.functions import Functions, Subjects
from auditor.rules.loader import pack_document
from auditor.rules.plugins import packs
from auditor.rules.variables import item_fields

_SAMPLED_ROWS = 20
_FIELDS = ("choices", "context", "solution", "answer", "kind")
_VARIABLES = {"layout": ("row", "columns", "file"), "dataset": ("filled",)}


def recognised(table: Table, fields: Mapping[str, str]) -> tuple[str, list[str]] | None:
    """The first pack whose layout fits most of a table's files, and the stems of those files."""
    conditions, evaluate = _conditions("layout")
    mapped = {fold(column): name for column, name in fields.items()}
    parts = {stem: part for stem, part in table.parts.items() if part.records}
    fitting: dict[str, list[str]] = {name: [] for name in conditions}
    for stem, part in parts.items():
        sample = part.records[:_SAMPLED_ROWS]
        columns = [mapped.get(fold(str(column)), fold(str(column))) for column in part.columns]
        passes = dict.fromkeys(conditions, 0)
        for record in sample:
            evaluate.bind(row=record, columns=columns, file=Path(part.name).name)
            for name, condition in conditions.items():
                with suppress(Unknowable):
                    passes[name] += evaluate(condition) is True
        for name in conditions:
            fitting[name] += [stem] * (2 * passes[name] > len(sample))
    return next(((name, stems) for name, stems in fitting.items() if stems and 2 * len(stems) >= len(parts)), None)


def suited_packs(items: Dataset) -> list[str]:
    """Those that add checks to any set of items with the right fields."""
    conditions, evaluate = _conditions("dataset", items)
    read = item_fields(items)
    evaluate.bind(filled=[name for name in _FIELDS if any(read[name](item) not in (None, []) for item in items.rows)])
    return [name for name, condition in conditions.items() if evaluate(condition)]


def check_condition(key: str, condition: Expression) -> None:
    """Raises AuditError for a mistake in a file's `when`."""
    Evaluator([condition], _VARIABLES[key], Functions(Subjects()))


def _conditions(key: str, *subjects: object) -> tuple[dict[str, Expression], Evaluator]:
    documents = {name: pack_document(name) for name in _self_choosing()}
    conditions = {
        name: Expression(str(source), f"{document.name}:{document.line((key, 'when'))}")
        for name, document in documents.items()
        if (source := (document.value.get(key) or {}).get("when"))
    }
    return conditions, Evaluator(conditions.values(), _VARIABLES[key], Functions(Subjects(*subjects)))


@cache
def _self_choosing() -> list[str]:
    """Reading a large pack as YAML takes longer than auditing a small dataset."""
    return [name for name, path in packs().items() if re.search(rb"(?m)^\W*(layout|dataset)\b", path.read_bytes())]
