"""What the checks on code benchmarks and documents add to a result."""

from enum import StrEnum

from auditor.results.base import Part

# The lists that the check of references leaves among a run's remarks.
CITED, CITING_FIELDS = "cited", "citing fields"


class ReferenceStatus(StrEnum):
    FOUND = "found"
    MOVED = "moved"
    GONE = "gone"
    OUT_OF_RANGE = "out-of-range"
    # History has never held it, or could not be read. It may be an example.
    UNKNOWN = "unknown"

    @property
    def is_stale(self) -> bool:
        return self not in (ReferenceStatus.FOUND, ReferenceStatus.UNKNOWN)


class ReferenceKind(StrEnum):
    PATH = "path"
    SYMBOL = "symbol"


class CodeReference(Part, gc=False, kw_only=True):
    # The path or symbol as written.
    text: str
    status: ReferenceStatus
    # The row's id; for a document, its path.
    id: str
    # In the document, or the line at which the row starts.
    line: int | None
    field: str
    kind: ReferenceKind
    # The first and last line that it cites.
    lines: tuple[int, int] | None = None
    # The file that it names, or that defines it. For one that has moved, the new one.
    path: str | None = None
    # The commit that moved or removed it.
    commit: str | None = None
    # How to write it now, where the move is beyond doubt.
    replacement: str | None = None
    detail: str = ""


class ReferenceDrift(Part, kw_only=True):
    """A reference whose status differs between two revisions. `commit` and `path` are as of the later one."""

    text: str
    id: str
    line: int | None
    before: ReferenceStatus
    status: ReferenceStatus
    commit: str | None
    path: str | None
    detail: str


class Unchecked(Part):
    reason: str
    detail: str
    ids: list[str]


class Coverage(Part):
    """How many rows one rule could check. A row that it could not is neither passed nor failed."""

    rule: str
    passed: int
    failed: int
    not_checked: int
    unchecked: list[Unchecked] = []
    # What the rule leaves open, even for a row that passes.
    note: str = ""
