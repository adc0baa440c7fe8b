"""Which dataset a result is about."""

from msgspec import UNSET, UnsetType

from auditor.results.base import Part


class DatasetIdentity(Part, kw_only=True):
    path: str
    fingerprint: str
    label_fingerprint: str
    claim_fingerprint: str
    count: int
    # What its text was read as, where that is not Unicode.
    encoding: str | UnsetType = UNSET
