"""Which dataset a result is about."""

from auditor.results.base import Part


class DatasetIdentity(Part, kw_only=True):
    path: str
    fingerprint: str
    label_fingerprint: str
    claim_fingerprint: str
    count: int
