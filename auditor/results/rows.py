"""`audit show DATASET`: rows as they were read."""

from typing import Self

from auditor.core.rows import Answer, Kind, Record, Row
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

    @classmethod
    def of(cls, fact: Row, record: Record | None, location: Location) -> Self:
        key, claim = fact.key, fact.claim
        return cls(
            id=fact.id,
            question=claim.text or None,
            context=claim.context,
            choices=list(claim.choices),
            answer=fact.answer,
            answers=list(fact.accepted),
            written=list(key.written) if key else [],
            solution=key.solution if key else None,
            kind=fact.kind,
            row=record,
            location=location,
        )


class NamedRow(ShownRow):
    """A row that a finding names. An item has its record too."""

    # Of an item: the name of its answer type, and the words that every key is one of, where there is such a set.
    answer_type: str | None = None
    labels: list[str] = []
    # The column that holds the key or label.
    key_column: str | None = None


class RowsOutput(Output, tag="show rows", kw_only=True):
    dataset: DatasetIdentity
    kind: Kind
    # How the file was read, as a phrase.
    layout: str
    items: list[ShownRow]
