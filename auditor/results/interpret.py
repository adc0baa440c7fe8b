"""What `audit interpret` reports."""

from enum import StrEnum

from auditor.results.base import Output, Part
from auditor.results.calls import CallEstimate, CallSummary


class ProposalStatus(StrEnum):
    READ = "read"
    # The model says that no check can state the claim.
    CANNOT_CHECK = "cannot-check"
    # It named something that the claim does not, or proposed something that is no check.
    DROPPED = "dropped"
    UNREADABLE = "unreadable"
    # The call failed, was cut off or blocked, or is still to be made. The file gets no entry.
    UNANSWERED = "unanswered"


class ProposedReading(Part):
    id: str
    claim: str
    status: ProposalStatus
    reading: str


class InterpretOutput(Output, tag="interpret", kw_only=True):
    path: str
    out: str
    model: str
    count: int
    # The claims that no rule understands in full, and those of them that the file held already.
    unselected: int
    kept: int
    summary: dict[ProposalStatus, int] = {}
    readings: list[ProposedReading] = []
    # For a dry run.
    estimate: CallEstimate | None = None
    run: CallSummary | None = None
    complete: bool = True
    warnings: list[str] = []
