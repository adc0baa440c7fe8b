"""Rows that carry a commit of their own, and patches to it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from auditor.core.errors import counted
from auditor.core.findings import Finding, Severity, fault
from auditor.core.observations import Reason, Unknowable
from auditor.core.rows import Row
from auditor.datasets.fields import cell_text
from auditor.engine.repositories import Repositories
from auditor.grounding.patches import PatchedSnapshot, Rejected, apply_patch, touched_paths
from auditor.grounding.solution_leaks import Fix
from auditor.languages.project import Project
from auditor.rules.selectors import field_of, text_of
from auditor.rules.variables import Current
from auditor.subjects.snapshot import Snapshot


class Patched(NamedTuple):
    project: Project
    # The files that the patches name.
    paths: list[str]


class Patcher:
    """Applies a row's patches to its commit, once for all the rules."""

    def __init__(self, repositories: Repositories) -> None:
        self._repositories = repositories
        self._row: int | None = None
        self._kept: dict[tuple[str, ...], PatchedSnapshot] = {}

    def patched(self, row: Row, fields: Sequence[str] = ()) -> Patched:
        """Raises Rejected, or Unknowable. No other commit stands in for the row's own."""
        if row.claim.rev is None:
            raise Unknowable(Reason.UNKNOWN_REVISION, "the row names no commit")
        if row.position != self._row:
            self._row, self._kept = row.position, {}
        place = self._repositories.place(row.claim)
        project = self._repositories.engine.observer(place.repo).view(place.commit).project
        paths: list[str] = []
        snapshot: Snapshot = project.snapshot
        for count, field in enumerate(fields, 1):
            if patch := _patch_text(row, field):
                key = tuple(fields[:count])
                snapshot = self._kept[key] = self._kept.get(key) or apply_patch(snapshot, patch)
                paths += self._kept[key].files
        return Patched(project.at(snapshot) if fields else project, paths)


def commit_exists(*, current: Current, patcher: Patcher) -> Iterator[Finding]:
    """The row names a commit, and its repository has it."""
    try:
        patcher.patched(current.row)
    except Unknowable as problem:
        if problem.reason != Reason.UNKNOWN_REVISION:
            raise
        if problem.detail.endswith("the clone is shallow"):
            raise Unknowable(Reason.SHALLOW_HISTORY, problem.detail) from None
        yield fault(problem.detail, field=current.dataset.columns.get("rev", "rev"))


def patches_apply(
    fields: Sequence[str], optional: Sequence[str] = (), *, current: Current, patcher: Patcher
) -> Iterator[Finding]:
    """The patches in these fields apply to the row's commit, each alone and all in order, as `git apply` judges."""
    row = current.row
    touched: dict[str, list[str]] = {}
    unknown = None
    for field in current.some_of(fields):
        patch = _patch_text(row, field)
        if not patch and field not in optional:
            yield fault(f"{field} is empty", field=field)
        try:
            try:
                touched |= {field: patcher.patched(row, [field]).paths} if patch else {}
            except Unknowable as problem:
                unknown = problem
                touched_paths(patch)  # Git can tell a corrupt patch with no repository.
        except Rejected as refusal:
            commit = f" to {row.claim.rev[:12]}" if row.claim.rev else ""
            yield fault(f"{field} does not apply{commit}: {refusal}", field=field)
    if unknown:
        raise unknown
    paths = [path for each in touched.values() for path in each]
    if len(set(paths)) < len(paths):
        *earlier, last = touched
        try:
            patcher.patched(row, list(touched))
        except Rejected as refusal:
            yield fault(f"{last} does not apply after {' and '.join(earlier)}: {refusal}", field=last)


def not_quoted(patch: str, fields: Sequence[str], shortest: int = 20, *, current: Current) -> Iterator[Finding]:
    """The lines that the field `patch` adds are not in these fields. A `shortest` line could be there by chance."""
    fields = current.some_of(fields)
    fix = Fix(_patch_text(current.row, *current.some_of([patch])), shortest)
    for field in fields:
        if quotation := fix.quotation_in(text_of(current.row, field) or ""):
            extent = "all" if quotation.is_whole else "part"
            counts = f"{len(quotation.quoted)} of {counted(quotation.telling, 'new line')}"
            size = f"{counts} of {shortest} characters or more" if quotation.telling else "as a diff"
            yield fault(
                f"{field} quotes {extent} of the fix ({size})",
                severity=Severity.ERROR if quotation.is_whole else Severity.WARNING,
                field=field,
                witnesses=list(quotation.quoted),
                extent=extent,
            )


def _patch_text(row: Row, field: str) -> str:
    """Untrimmed, since a patch may end in a line of one space."""
    cell = field_of(row, field)
    return "" if cell_text(cell) is None else str(cell)
