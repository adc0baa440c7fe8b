"""`audit show DATASET`: rows as they were read."""

from auditor.core.facts import Answer, Kind, Record
from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import Location


class ShownRow(Part):
    id: str
    question: str | None
    context: str | None
    choices: list[str]
    # A choice is named by its letter.
    answer: Answer | None
    # Every accepted answer; and the key as the file spells it, which may name no choice.
    answers: list[Answer]
    written: list[str]
    solution: str | None
    kind: str | None
    # The record as the file has it, for rows that are no items.
    row: Record | None
    location: Location


class RowsOutput(Output, tag="show rows", kw_only=True):
    dataset: DatasetIdentity
    kind: Kind
    # How the file was read, as a phrase.
    layout: str
    items: list[ShownRow]
