"""What `audit cache` reports."""

from auditor.results.base import Output


class CacheOutput(Output, tag="cache", kw_only=True):
    path: str
    entries: int
    bytes: int
    limit: int
