"""Cells and texts."""

from pathlib import PurePath
from typing import Any

from auditor.datasets.cells import structure
from auditor.files import patterns
from auditor.rules.selectors import text_of
from auditor.rules.variables import Current


def cell(name: str, *, current: Current) -> str:
    """A field of the row as trimmed text, whatever the case of its name. Empty where the row has none."""
    current.columns_among([name])
    return text_of(current.row, name) or ""


def fold(text: str) -> str:
    """The text without letter case, in any script."""
    return text.casefold()


def parse(text: Any) -> Any:
    """The list or object that a cell spells, as JSON or as a Python literal. A list or object is as it is."""
    if not isinstance(found := structure(text), list | dict):
        raise ValueError("it spells no list or object")
    return found


def search(pattern: str, text: str) -> bool:
    """Whether one of Python's regular expressions matches anywhere in the text."""
    return patterns.search(pattern, text) is not None


def file_name(*, current: Current) -> str:
    """The name of the file that holds the row, without its folders."""
    table, row = current.dataset.table, current.row.position
    return PurePath(table.place(row)[0] if len(table.parts) > 1 else table.name).name
