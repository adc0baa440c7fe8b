"""One pair of label columns, read into rows that can be counted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from auditor.core import limits
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.datasets.table import Table, fold
from auditor.judging.labels import LabelReader, is_no_value, label_key
from auditor.judging.measures.joining import Joined

_PLACEHOLDERS = ("na", "n/a", "null", "-", "?")
_ROWS_FOR_RARITY = 10


class Pair(NamedTuple):
    row: int
    reference: str | None
    judge: str | None
    # Shared by repeats.
    item: int


class Columns(NamedTuple):
    name: str
    reference: str
    judge: str


@dataclass(frozen=True)
class Dimension:
    name: str
    reference_column: str
    judge_column: str
    labels: Sequence[str]
    pairs: Sequence[Pair]
    warnings: Sequence[str] = ()
    notes: Sequence[str] = ()
    # Reference labels whose key the graded file lacks.
    unanswered: Sequence[Pair] = ()

    @cached_property
    def asked(self) -> list[Pair]:
        """Every row that should have had a grade."""
        return [pair for pair in (*self.pairs, *self.unanswered) if pair.reference]

    @cached_property
    def compared(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.reference and pair.judge]

    def among_labels(self, wanted: Sequence[str]) -> list[str]:
        keys = set(map(label_key, wanted))
        return [label for label in self.labels if label_key(label) in keys]


def pair_columns(joined: Joined, references: Sequence[str], judges: Sequence[str]) -> list[Columns]:
    if not references or not judges:
        raise AuditError("name at least one reference column and one judge column")
    if len(references) == 1:
        references = list(references) * len(judges)
    if len(references) != len(judges):
        raise AuditError("give one --reference for all the --judge columns, or one for each")
    columns = []
    for reference, judge in zip(references, judges, strict=True):
        if "*" in reference and not joined.references.find_column(reference):
            columns += _expand(joined, reference, judge)
        else:
            judge_column = joined.graded.column(judge)
            columns.append(Columns(judge_column, joined.references.column(reference), judge_column))
    for _, reference, judge in columns:
        if reference == judge and joined.graded is joined.references:
            raise AuditError(f"{joined.graded.name}: '{judge}' is named as both the reference and the judge")
    return columns


def _expand(joined: Joined, reference: str, judge: str) -> list[Columns]:
    found = [
        Columns(stem, column, partner)
        for column, stem in _stems(joined.references, reference).items()
        if "*" in judge and (partner := joined.graded.find_column(judge.replace("*", stem, 1)))
        if partner != column or joined.graded is not joined.references
    ]
    if not found:
        raise AuditError(
            f"{joined.graded.name}: no two columns match '{reference}' and '{judge}' with the same text for *; "
            f"its columns are {abridge(joined.graded.columns, 30)}"
        )
    return found


def _stems(table: Table, pattern: str) -> dict[str, str]:
    start, _, end = fold(pattern).partition("*")
    folded = {column: fold(column) for column in table.columns}
    return {
        column: name[len(start) : len(name) - len(end)]
        for column, name in folded.items()
        if name.startswith(start) and name.endswith(end) and len(name) > len(start) + len(end)
    }


def read_dimension(joined: Joined, columns: Columns, labels: Sequence[str], read: LabelReader) -> Dimension:
    name, reference_column, judge_column = columns
    references = [read(cell) for cell in joined.reference_cells(reference_column)]
    absent = {label for label in set(references) if label and label not in labels and is_no_value(label)}
    references = [None if label in absent else label for label in references]
    judged = [read(record.get(judge_column)) for record in joined.graded.records]
    used = sorted({label for label in references if label})
    for table, column, cells in ((joined.references, reference_column, used), (joined.graded, judge_column, judged)):
        if not any(cells):
            raise AuditError(f"{table.name}: every cell of '{column}' is empty, so there is nothing to compare")
    if len(used) > limits.GRADER_LABELS:
        raise AuditError(
            f"{joined.references.name}: '{reference_column}' has {len(used)} different values, past the limit of "
            f"{limits.GRADER_LABELS} labels; is it free text? For ratings, pass --scale"
        )
    for label in used:
        if labels and label not in labels:
            place = joined.references.where(joined.partners[references.index(label)] or 0)
            raise AuditError(
                f"{place}: the reference label '{label}' is not among --labels "
                f"({abridge(labels)}){did_you_mean(label, labels)}"
            )
    pairs = [Pair(row, *cells) for row, cells in enumerate(zip(references, judged, joined.items, strict=True))]
    left = ((row, read(joined.references.records[row].get(reference_column))) for row in joined.unmatched_references)
    unanswered = [Pair(-1, label, None, -1 - row) for row, label in left if label and not is_no_value(label)]
    warnings = [] if labels else doubts(reference_column, references)
    return Dimension(name, reference_column, judge_column, list(labels) or used, pairs, warnings, (), unanswered)


def doubts(column: str, references: Sequence[str | None]) -> list[str]:
    """With no label set to check against, a typo, a totals row or a placeholder would silently become a class."""
    counts = Counter(filter(None, references))
    enough = counts.total() >= _ROWS_FOR_RARITY
    odd = [f"'{label}'" for label, n in counts.items() if label_key(label) in _PLACEHOLDERS or (n == 1 and enough)]
    if not odd:
        return []
    return [
        f"'{column}' holds {abridge(odd, 5)}, read as a class though it occurs once or looks like a placeholder; "
        "empty such cells, or confirm the classes with --labels"
    ]
