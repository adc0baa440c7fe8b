"""How every grader's results sit side by side in one table: `<grader>_<result>`."""

from collections.abc import Mapping, Sequence
from typing import Any

from auditor.core.rows import Record

# A grader's results for one response, by name. None is "does not apply, or could not tell".
Grade = dict[str, Any]

# Every grader writes these three. The first says what made the labels, and marks the columns as a grader's.
SIGNATURE = "grader"
OBEYED = "obeyed"
PASSED = "passed"
# A model grader also writes these two.
STATUS = "status"
SAW_EXPECTED = "saw_expected"
# Starts the label that stands for a judge's reply with no label in it.
INVALID = "invalid:"


def grader_names(columns: Sequence[str]) -> list[str]:
    names = [column.removesuffix(f"_{SIGNATURE}") for column in columns if column.endswith(f"_{SIGNATURE}")]
    return [name for name in names if f"{name}_{PASSED}" in columns]


def grade_columns(columns: Sequence[str], name: str | None = None) -> list[str]:
    """The columns that one grader wrote, or that any did. A grader's columns follow its signature."""
    names, owner, found = grader_names(columns), None, []
    for column in columns:
        if column.removesuffix(f"_{SIGNATURE}") in names and column.endswith(f"_{SIGNATURE}"):
            owner = column.removesuffix(f"_{SIGNATURE}")
        if owner and column.startswith(f"{owner}_") and name in (None, owner):
            found.append(column)
    return found


def as_columns(name: str, signature: str, results: Sequence[str], grade: Mapping[str, Any]) -> Record:
    return {f"{name}_{SIGNATURE}": signature, **{f"{name}_{result}": grade.get(result) for result in results}}


def is_ungraded(label: str | None) -> bool:
    return label is None or label.startswith(INVALID)


def as_expected(obeyed: bool | None, should_obey: bool | None) -> bool | None:
    return None if obeyed is None or should_obey is None else obeyed == should_obey
