"""`audit correct`."""

from enum import StrEnum

from msgspec import UNSET, UnsetType

from auditor.core.observations import Outcome, Proof
from auditor.core.rows import Answer, Record
from auditor.results.base import Output, Part
from auditor.results.code import CodeReference
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import FindingReport, WitnessLine
from auditor.results.reviewers import Reviewers
from auditor.results.validate import FactReport


class Basis(StrEnum):
    """What a change rests on, where that is not a proof with witnesses."""

    DECISION = "decision"


class LabelChange(Part):
    id: str
    claim: str
    before: Answer | None
    after: Answer | None
    reason: str
    rule: str | None
    witnesses: list[WitnessLine]
    basis: Basis | UnsetType = UNSET
    # Of a decision: change, drop or keep, and the column where that is not the key's.
    decision: str | UnsetType = UNSET
    field: str | UnsetType = UNSET
    # The accepted reading that a proof rests on.
    reading: str | UnsetType = UNSET
    # Its kind, and what confirmed it.
    proof: Proof | UnsetType = UNSET
    second_reader: str | UnsetType = UNSET


class SecondOpinion(Part):
    observed: Outcome
    reason: str
    detail: str
    reader: str = "LibCST"


class Disagreement(FactReport, kw_only=True):
    """A label that stays as it is, because the second reader saw something else."""

    second_reader: SecondOpinion


class ReviewSheet(Part):
    """The rows that were left to a person."""

    path: str
    ids: list[str]


class CorrectOutput(Output, tag="correct", kw_only=True):
    # False when a fact is left unconfirmed.
    ok: bool
    commit: str | None
    dataset: DatasetIdentity
    corrected: DatasetIdentity
    # When a copy was written: the file that holds its lineage, unless the copy itself does.
    sidecar: str | UnsetType | None = UNSET
    # When none was: the corrected rows, and the `_meta` that would go with them.
    records: list[Record] | UnsetType = UNSET
    lineage: Record | UnsetType | None = UNSET
    changes: list[LabelChange]
    disagreements: list[Disagreement]
    unverifiable: list[FactReport]
    unsupported: list[FactReport] = []
    # Left unchanged until a person accepts their readings.
    unaccepted: list[FactReport] | UnsetType = UNSET
    # Those of `audit validate`: on the original, or on the copy where a rule's fix was written.
    findings: list[FindingReport] = []
    # When facts are left unchanged: the copy, and the options with which `audit correct` reads it.
    correct_with: list[str] | UnsetType | None = UNSET
    # With --review.
    review: ReviewSheet | UnsetType = UNSET
    # With --decisions: those that left their row as it was.
    kept: list[LabelChange] | UnsetType = UNSET
    # With several sheets of decisions.
    reviewers: Reviewers | UnsetType = UNSET
    # For cited code: the references that were updated, those that could not be, and the ids of rows not read.
    references: list[CodeReference] | UnsetType = UNSET
    still_stale: list[CodeReference] | UnsetType = UNSET
    not_checked: list[str] | UnsetType = UNSET
