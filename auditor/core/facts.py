"""A fact is a claim plus its label. Checks and evidence builders only ever receive the claim."""

from collections.abc import Mapping
from typing import Any, NamedTuple

Label = bool | None
Record = dict[str, Any]
# The JSON output of a command. Every renderer works from one of these.
Document = dict[str, Any]

FACT_FIELDS = ("id", "claim", "truth", "kind", "relation", "value", "subject", "tense", "repo", "rev")
HIDDEN_FROM_CHECKS = ("truth", "kind")


class Claim(NamedTuple):
    id: str
    text: str
    relation: str | None = None
    subject: str | None = None
    value: str | None = None
    tense: str = "now"
    repo: str | None = None
    rev: str | None = None
    # The record's remaining columns, which never include the label or the category.
    extra: Mapping[str, Any] = {}

    def field(self, name: str) -> Any:
        """A field by the name it has in a dataset, or None."""
        if name == "claim":
            return self.text
        if name in FACT_FIELDS:
            return getattr(self, name, None)
        return self.extra.get(name)


class Fact(NamedTuple):
    claim: Claim
    label: Label
    kind: str | None
    row: int

    @property
    def id(self) -> str:
        return self.claim.id

    def field(self, name: str) -> Any:
        if name == "truth":
            return self.label
        return self.kind if name == "kind" else self.claim.field(name)
