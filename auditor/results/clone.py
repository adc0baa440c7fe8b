"""What `audit clone` reports."""

from enum import StrEnum

from auditor.results.base import Output, Part


class CloneStatus(StrEnum):
    CLONED = "cloned"
    # It was there already.
    PRESENT = "present"
    # The name is not of the form `owner/name`, so nothing was asked of the host.
    REFUSED = "refused"
    FAILED = "failed"


class Clone(Part):
    repo: str
    status: CloneStatus
    rows: int
    path: str | None = None
    # The commits that rows name and the clone lacks.
    missing_commits: list[str] = []
    detail: str = ""


class CloneOutput(Output, tag="clone", kw_only=True):
    ok: bool
    into: str
    repos: list[Clone]
