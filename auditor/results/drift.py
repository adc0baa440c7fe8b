"""`audit drift`."""

from msgspec import UNSET, UnsetType

from auditor.core.facts import Label
from auditor.core.observations import Outcome
from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import WitnessLine
from auditor.results.validate import CommitReport


class Flip(CommitReport):
    """A commit that changed an outcome."""

    before: Outcome
    after: Outcome


class DriftedFact(Part, kw_only=True):
    id: str
    claim: str
    label: Label
    before: Outcome
    after: Outcome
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
