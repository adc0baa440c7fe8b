"""How far several sheets of decisions agree."""

from auditor.results.base import Part
from auditor.results.rates import Rate


class Opinion(Part):
    sheet: str
    # As the sheet has it, with the column where that is not the key's.
    decision: str
    reason: str


class Dispute(Part):
    """A row that stays as it is, because its reviewers decided differently."""

    id: str
    claim: str
    opinions: list[Opinion]


class Reviewers(Part, kw_only=True):
    sheets: list[str]
    # Of the rows that several decided, those that all of them decided alike.
    agreement: Rate
    # Krippendorff's, on the same rows. None where every decision is the same.
    alpha: float | None
    alpha_low: float | None
    alpha_high: float | None
    disputes: list[Dispute]
    # The ids that only one decided. Those decisions are applied.
    decided_once: list[str]
