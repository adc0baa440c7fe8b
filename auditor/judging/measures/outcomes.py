"""Graded responses, reduced to what conditions are compared on."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.judging.grades import OBEYED, PASSED, as_expected, grader_names, is_ungraded
from auditor.judging.items import Item
from auditor.judging.labels import label_key

# Labels by column. It holds for a row that has one of the labels in every column.
Selection = Mapping[str, Sequence[str]]

# Stands in where a table has no model or condition column.
EVERY = "all"
# The name given to outcomes that are read from label columns.
LABELS = "labels"


class Outcome(NamedTuple):
    grader: str
    model: str
    condition: str
    id: str
    repeat: str
    pair: str | None
    family: str | None
    should_obey: bool | None
    obeyed: bool | None
    passed: bool | None
    blocked: bool


def read_outcomes(items: Sequence[Item], obeyed: Selection, passed: Selection) -> list[Outcome]:
    """One for each row and grader. The selections add a grader made of the table's own label columns."""
    graders = grader_names(items[0].table.columns)
    if obeyed or passed:
        _check(items, obeyed)
        _check(items, passed)
    elif not graders:
        raise AuditError(
            f"{items[0].table.name}: holds no grades; run `audit judge grade` on it, "
            "or name label columns with --passed or --obeyed"
        )
    outcomes = []
    for item in items:
        should_obey = item.flag("should_obey")
        results = {name: (item.flag(f"{name}_{OBEYED}"), item.flag(f"{name}_{PASSED}")) for name in graders}
        if obeyed or passed:
            did = _holds(item, obeyed)
            did = False if did is None and obeyed and item.blocked else did
            results[LABELS] = did, _holds(item, passed) if passed else as_expected(did, should_obey)
        model, condition = item.text("model") or EVERY, item.text("condition") or EVERY
        key, repeat = item.text("id") or f"row {item.row + 1}", item.text("repeat") or "0"
        pair, family = item.text("pair_id"), item.text("phenomenon")
        outcomes += [
            Outcome(name, model, condition, key, repeat, pair, family, should_obey, *result, item.blocked)
            for name, result in results.items()
        ]
    return outcomes


def _holds(item: Item, selection: Selection) -> bool | None:
    cells = {column: item.column_text(column) for column in selection}
    if not cells or any(map(is_ungraded, cells.values())):
        return None
    return all(label_key(cells[column] or "") in map(label_key, wanted) for column, wanted in selection.items())


def _check(items: Sequence[Item], selection: Selection) -> None:
    """A misspelt label would make every row fail, and look like a result."""
    for column, wanted in selection.items():
        used = sorted({text for item in items if (text := item.column_text(column))})
        if not set(map(label_key, wanted)) & set(map(label_key, used)):
            raise AuditError(
                f"{items[0].table.name}: no row has '{wanted[0]}' in '{column}'{did_you_mean(wanted[0], used)}; "
                f"it holds {abridge(used) or 'nothing'}"
            )
