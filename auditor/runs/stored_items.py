"""An item as a run's manifest holds it, under `facts`. Nothing is left to be guessed when it is read back."""

from typing import Self

import msgspec

from auditor.answers.base import answer_types
from auditor.core.rows import Answer, Claim, Key, Row
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import fingerprint

ITEM_RUN = "items"


class StoredItem(msgspec.Struct, omit_defaults=True):
    id: str
    question: str
    choices: tuple[str, ...]
    context: str | None
    # The first of `accepted`.
    answer: Answer | None
    accepted: tuple[Answer, ...]
    answer_type: str
    kind: str | None
    pair_id: str | None = None
    # The id of its trials, where that is not `id`.
    journal_id: str | None = None

    def __post_init__(self) -> None:
        if self.answer_type not in answer_types():
            raise ValueError(f"unknown answer type '{self.answer_type}'")

    @property
    def in_journal(self) -> str:
        return self.journal_id or self.id

    @property
    def asked(self) -> str:
        return fingerprint([self.question, self.choices, self.context])

    @classmethod
    def of(cls, item: Row) -> Self:
        claim = item.claim
        return cls(
            item.id,
            claim.text,
            claim.choices,
            claim.context,
            item.answer,
            item.accepted,
            item.answer_type,
            item.kind,
            cell_text(claim.extra.get("pair_id")),
        )

    def as_fact(self, row: int) -> Row:
        extra = {"pair_id": self.pair_id} if self.pair_id else {}
        claim = Claim(self.id, self.question, extra=extra, choices=self.choices, context=self.context)
        label = self.answer if isinstance(self.answer, bool) else None
        return Row(claim, label, self.kind, row, Key(self.answer_type, self.accepted))
