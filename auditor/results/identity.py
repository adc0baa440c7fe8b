"""What `audit fingerprint` and `audit diff` report."""

from msgspec import UNSET, UnsetType

from auditor.core.rows import Answer
from auditor.results.base import Output, Part
from auditor.results.dataset import DatasetIdentity


class FingerprintOutput(Output, tag="fingerprint", kw_only=True):
    path: str
    fingerprint: str
    label_fingerprint: str
    claim_fingerprint: str
    count: int
    encoding: str | UnsetType = UNSET
    commit: str | None
    # Fingerprints of the datasets that this one was corrected from, oldest first.
    ancestors: list[str]


class ListedFact(Part, gc=False):
    id: str
    claim: str
    label: Answer | None


class Relabelling(Part, gc=False):
    id: str
    claim: str
    before: Answer | None
    after: Answer | None


class FieldChange(Part, gc=False):
    before: str
    after: str


class Rewording(Part):
    id: str
    before: str
    after: str
    fields: dict[str, FieldChange]


class DiffOutput(Output, tag="diff", kw_only=True):
    old: DatasetIdentity
    new: DatasetIdentity
    same: bool
    added: list[ListedFact]
    removed: list[ListedFact]
    relabelled: list[Relabelling]
    reworded: list[Rewording]
    # Items with a change that no prompt shows and no score rests on, such as to their evidence.
    edited: list[Rewording] = []
