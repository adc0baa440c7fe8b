"""Several people's ratings of each item, read from columns or from a list in a cell."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, cached_property
from typing import Any

import numpy as np

from auditor.core import limits
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.datasets.cells import cell_list
from auditor.datasets.table import Table, fold
from auditor.judging.labels import LabelReader, is_no_value
from auditor.judging.measures.dimensions import doubts
from auditor.judging.measures.intervals import Rows, Values
from auditor.judging.measures.joining import Joined
from auditor.judging.measures.scale import RatingReader
from auditor.results.agreement import Scale


class Coding:
    """Labels as numbers: a rating's value, or else a number for each class."""

    def __init__(self, scale: Scale, labels: Sequence[str], renames: Mapping[str, str]) -> None:
        self.scale, self.stated, self.spell = scale, labels, LabelReader(labels, renames)
        self.reader = RatingReader.of(labels)
        self._rating = cache(self.reader)
        self.classes = {label: code for code, label in enumerate(labels)}

    def of_person(self, cell: Any, table: Table, row: int) -> float | None:
        label = self.spell(cell)
        if label is None or (label not in self.stated and is_no_value(label)):
            return None
        if self.scale is not Scale.NOMINAL:
            if (rating := self._rating(label)) is None:
                raise self.reader.refusal(label, table.where(row))
            return rating
        if self.stated and label not in self.classes:
            hint = did_you_mean(label, self.stated)
            raise AuditError(f"{table.where(row)}: '{label}' is not among --labels ({abridge(self.stated)}){hint}")
        if len(self.classes) > limits.GRADER_LABELS:
            raise AuditError(
                f"{table.name}: the raters use more than the limit of {limits.GRADER_LABELS} labels; "
                "is it free text? For ratings, pass --scale"
            )
        return self.classes.setdefault(label, len(self.classes))

    def of_judge(self, cell: Any) -> float | None:
        """A class that no person used differs from all of theirs."""
        label = self.spell(cell)
        return self._rating(label) if self.scale is not Scale.NOMINAL or label is None else self.classes.get(label, -1)

    def show(self, code: float) -> str:
        return list(self.classes)[int(code)] if self.scale is Scale.NOMINAL else self.reader.show(code)

    def distance(self, first: Values, second: Values) -> Values:
        return np.asarray(first != second, float) if self.scale is Scale.NOMINAL else np.abs(first - second)


@dataclass(frozen=True)
class Panel:
    """The items that have at least two ratings. `unit`, `rater` and `value` have one entry for each rating."""

    coding: Coding
    raters: Sequence[str]
    # Each item's row among the people's ratings, and among the graded rows if it has one.
    rows: Sequence[int]
    graded_rows: Sequence[int | None]
    # Shared by repeats.
    items: Sequence[int]
    # In ascending order.
    unit: Rows
    rater: Rows
    value: Values
    too_few: int
    # The columns that hold lists of ratings.
    lists: Sequence[str]

    @cached_property
    def sizes(self) -> Values:
        return np.bincount(self.unit).astype(float)

    @cached_property
    def by_unit(self) -> list[Values]:
        return np.split(self.value, np.flatnonzero(np.diff(self.unit)) + 1)

    @cached_property
    def from_others(self) -> Values:
        """Each rating's mean distance from the other ratings of its item."""
        totals = []
        for own in self.by_unit:
            distinct, counts = np.unique(own, return_counts=True)
            totals.append(self.coding.distance(own[:, None], distinct) @ counts)
        return np.asarray(np.concatenate(totals) / (self.sizes[self.unit] - 1), float)

    @property
    def ends(self) -> tuple[float, float]:
        return (0, 1) if self.coding.scale is Scale.NOMINAL else self.coding.reader.ends(self.value.tolist())

    def unit_means(self, values: Values) -> Values:
        return np.asarray(np.bincount(self.unit, values) / self.sizes, float)

    def tally(self, unit: int) -> dict[str, int]:
        counts = Counter(self.by_unit[unit].tolist())
        ordered = counts.most_common() if self.coding.scale is Scale.NOMINAL else sorted(counts.items())
        return {self.coding.show(code): count for code, count in ordered}

    def doubts(self) -> list[str]:
        if self.coding.scale is not Scale.NOMINAL:
            return self.coding.reader.doubts(abridge(self.raters, 2), self.value.tolist())
        if self.coding.stated:
            return []
        labels = list(self.coding.classes)
        return doubts(abridge(self.raters, 2), [labels[int(code)] for code in self.value])


def rater_columns(table: Table, names: Sequence[str]) -> list[str]:
    """`*` matches any text."""
    found = []
    for name in names:
        matches = [column for column in table.columns if fnmatchcase(fold(column), fold(name).replace("[", "[[]"))]
        found += matches if "*" in name and matches else [table.column(name)]
    if repeated := [column for column, count in Counter(found).items() if count > 1]:
        raise AuditError(f"{table.name}: '{repeated[0]}' is named as a rater twice")
    return found


def read_panel(joined: Joined, columns: Sequence[str], coding: Coding) -> Panel:
    table = joined.references
    graded_row = {partner: row for row, partner in enumerate(joined.partners)}
    raters: dict[str, int] = {}
    rows: list[int] = []
    ratings: list[tuple[int, int, float]] = []
    for row, record in enumerate(table.records):
        cells = (entry for column in columns for entry in _entries(column, record.get(column)))
        given = [(name, code) for name, cell in cells if (code := coding.of_person(cell, table, row)) is not None]
        if len(given) > 1:
            ratings += [(len(rows), raters.setdefault(name, len(raters)), code) for name, code in given]
            rows.append(row)
    if not rows:
        raise AuditError(
            f"{table.name}: no row has two ratings in {abridge(columns)}; "
            "repeat --rater, or name a column that holds a list of ratings"
        )
    graded = [graded_row.get(row) for row in rows]
    items = [-1 - row if own is None else joined.items[own] for row, own in zip(rows, graded, strict=True)]
    unit, rater, value = zip(*ratings, strict=True)
    arrays = np.array(unit), np.array(rater), np.array(value, float)
    lists = [column for column in columns if any(cell_list(record.get(column)) for record in table.records)]
    return Panel(coding, list(raters), rows, graded, items, *arrays, len(table.records) - len(rows), lists)


def _entries(column: str, cell: Any) -> Iterator[tuple[str, Any]]:
    """A cell holds one rating, a list of them, or a mapping from each rater to theirs."""
    listed = cell_list(cell)
    if isinstance(cell, dict) or listed is not None:
        entries = cell.items() if isinstance(cell, dict) else enumerate(listed or ())
        yield from ((f"{column}.{name}", value) for name, value in entries)
    else:
        yield column, cell
