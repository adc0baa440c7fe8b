"""Findings and witnesses, as every command reports them."""

from collections.abc import Iterable
from typing import Any, Self

import msgspec
from msgspec import UNSET, UnsetType

from auditor.core.findings import Finding, Severity
from auditor.core.observations import Outcome, Witness
from auditor.results.base import Part

# A finding about more rows than this, unless it is an error, is about the set.
_MOST_EXAMPLES = 25


class Location(Part, gc=False):
    """Where a row starts in its dataset. Some formats have no lines."""

    path: str
    line: int | None = None


class WitnessLine(Part, gc=False, omit_defaults=True):
    path: str
    line: int
    text: str
    # Set when the line is not from the audited commit.
    commit: str | None = None


def witness_lines(witnesses: Iterable[Witness]) -> list[WitnessLine]:
    return [WitnessLine(*witness) for witness in witnesses]


class FindingReport(Part):
    rule: str
    severity: Severity
    message: str
    field: str | None = None
    ids: list[str] = []
    # Of an invariant.
    group: str | UnsetType = UNSET
    tokens: list[str] | UnsetType = UNSET
    distance: int | UnsetType = UNSET
    length: int | UnsetType = UNSET
    # Of an assertion.
    outcome: Outcome | UnsetType = UNSET
    # Of a thin category, or a leak inside one.
    category: str | UnsetType | None = UNSET
    # Those of the rows that it is about.
    categories: list[str] | UnsetType = UNSET
    # Of a leak.
    signal: str | UnsetType = UNSET
    accuracy: float | UnsetType = UNSET
    base_rate: float | UnsetType = UNSET
    p_value: float | UnsetType = UNSET
    rows: int | UnsetType = UNSET
    examples: list[dict[str, Any]] | UnsetType = UNSET
    witnesses: list[WitnessLine] | UnsetType = UNSET
    # The commit that it is about, or that caused it.
    commit: str | UnsetType | None = UNSET
    # What to do about it.
    advice: str | UnsetType = UNSET
    # Whatever else one check has to say, for programs. No report shows it.
    details: dict[str, Any] | UnsetType = UNSET
    # The reason that a waiver gives.
    waived: str | UnsetType = UNSET
    location: Location | UnsetType = UNSET

    @property
    def is_about_the_set(self) -> bool:
        """Its rows are examples, as those of a leak are, and none of them need be wrong."""
        is_wide = len(self.ids) > _MOST_EXAMPLES and self.severity != Severity.ERROR
        return is_wide or self.signal is not UNSET or self.category is not UNSET

    @property
    def needs_decisions(self) -> bool:
        return not (self.waived or self.severity == Severity.INFO or self.is_about_the_set)

    @property
    def shown_ids(self) -> list[str]:
        """The rows that a page opens it into."""
        return self.ids if self.needs_decisions else self.ids[:_MOST_EXAMPLES]

    @classmethod
    def of(cls, finding: Finding, location: Location | None = None) -> Self:
        """`location` serves where the finding names none of its own."""
        stated = finding.to_json()
        others = {key: stated.pop(key) for key in finding.details if key not in cls.__struct_fields__}
        if others:
            stated["details"] = others
        if location is not None:
            stated.setdefault("location", location)
        if "witnesses" in stated:
            given = stated["witnesses"]
            stated["witnesses"] = [WitnessLine(*each) if isinstance(each, Witness) else each for each in given]
        return msgspec.convert(stated, cls)
