"""`audit drift`."""

from msgspec import UNSET, UnsetType

from auditor.core.observations import Outcome, Removal, Status
from auditor.core.rows import Label
from auditor.results.base import Output, Part
from auditor.results.code import ReferenceDrift
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import WitnessLine


class Flip(Part):
    """A commit that changed an outcome."""

    commit: str
    date: str
    subject: str
    before: Outcome
    after: Outcome


def commit_text(commit: Flip | Removal) -> str:
    return f"{commit.commit[:7]} ({commit.date[:10]}, {commit.subject})"


class DriftedFact(Part, kw_only=True):
    id: str
    claim: str
    label: Label
    before: Outcome
    after: Outcome
    # How the label stands at the later revision.
    status: Status | UnsetType = UNSET
    reason: str
    # Of the last flip.
    commit: str | None
    date: str | None
    subject: str | None
    flips: list[Flip]
    # Why no flip is known.
    detail: str | UnsetType = UNSET
    witnesses: list[WitnessLine]


class DriftOutput(Output, tag="drift", kw_only=True):
    # False when a fact changed, or is unverifiable at both revisions and not waived.
    ok: bool
    dataset: DatasetIdentity
    commit: str | None
    to: str
    # Ids.
    unverifiable: list[str]
    facts: list[DriftedFact]
    # For cited code, in place of facts.
    references: list[ReferenceDrift] | UnsetType = UNSET
