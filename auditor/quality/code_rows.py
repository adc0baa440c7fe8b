"""What the checks on rows that point into a repository share: reading each row's commit, and counting what was not."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from auditor.core import limits
from auditor.core.errors import abridge, counted
from auditor.core.facts import Fact
from auditor.core.findings import Finding, Severity
from auditor.core.observations import Reason, Unknowable
from auditor.datasets.cells import cell_list
from auditor.datasets.fields import cell_text
from auditor.datasets.table import fold
from auditor.grounding.patches import PatchedSnapshot, apply_patch
from auditor.grounding.runner_ids import TestId, read_test_ids
from auditor.languages.project import Project
from auditor.quality.row_rules import RowRule, Surroundings
from auditor.results.code import Coverage, Unchecked
from auditor.rules.builtin import finding
from auditor.rules.selectors import field_of
from auditor.subjects.snapshot import Snapshot

_PATCHED_BYTES_KEPT = 64 * limits.MIB


class Ledger:
    """How many rows each rule could check. Get it from `workspace.shared`."""

    def __init__(self, _: Surroundings) -> None:
        self.coverage: list[Coverage] = []

    def check(self, rule: RowRule, examine: Callable[[Fact], Iterable[Finding]], note: str = "") -> list[Finding]:
        """A row for which `examine` raises Unknowable keeps its findings, and has not passed."""
        findings: list[Finding] = []
        unchecked: dict[tuple[str, str], list[str]] = defaultdict(list)
        passed = failed = 0
        for done, row in enumerate(rule.rows):
            if rule.progress:
                rule.progress(done, len(rule.rows))
            before = len(findings)
            try:
                findings.extend(examine(row))
                passed += len(findings) == before
            except Unknowable as problem:
                if len(findings) == before:
                    unchecked[str(problem.reason), problem.detail].append(row.id)
            failed += len(findings) > before
        causes = [Unchecked(reason, detail, ids) for (reason, detail), ids in unchecked.items()]
        self.coverage.append(Coverage(rule.loaded.name, passed, failed, len(rule.rows) - passed - failed, causes, note))
        return findings

    def findings(self) -> Iterator[Finding]:
        """One for each reason, so that CI shows what a clean result leaves out."""
        by_reason: dict[str, list[tuple[str, Unchecked]]] = defaultdict(list)
        for coverage in self.coverage:
            for cause in coverage.unchecked:
                by_reason[cause.reason].append((coverage.rule, cause))
        for reason, causes in by_reason.items():
            ids = tuple(dict.fromkeys(id for _, cause in causes for id in cause.ids))
            rules = abridge(list(dict.fromkeys(rule for rule, _ in causes)))
            details = list(dict.fromkeys(cause.detail for _, cause in causes))
            others = f" (and {len(details) - 1} more like it)" if details[1:] else ""
            yield finding(
                "not-checked",
                f"{counted(len(ids), 'row')} not checked for {rules}: {details[0]}{others}",
                ids,
                reason=reason,
            )


class Patched(NamedTuple):
    project: Project
    # The files that the patches name.
    paths: list[str]


class Patcher:
    """Applies a row's patches to its commit. Get it from `workspace.shared`."""

    def __init__(self, workspace: Surroundings) -> None:
        self._workspace = workspace
        self._kept: dict[tuple[int, tuple[str, ...]], PatchedSnapshot] = {}
        self._bytes = 0

    def patched(self, row: Fact, fields: Sequence[str]) -> Patched:
        """Raises Rejected, or Unknowable."""
        project = own_project(self._workspace, row)
        paths: list[str] = []
        snapshot: Snapshot = project.snapshot
        for count, field in enumerate(fields, 1):
            if patch := patch_text(row, field):
                key = (row.row, tuple(fields[:count]))
                snapshot = result = self._kept.get(key) or apply_patch(snapshot, patch)
                paths += result.files
                if key not in self._kept and self._bytes < _PATCHED_BYTES_KEPT:
                    self._kept[key] = result
                    self._bytes += sum(map(len, filter(None, result.files.values())))
        return Patched(project.at(snapshot), paths)


def own_project(workspace: Surroundings, row: Fact) -> Project:
    """The commit that a row names. No other stands in for it."""
    if row.claim.rev is None:
        raise Unknowable(Reason.UNKNOWN_REVISION, "the row names no commit")
    place = workspace.place(row.claim)
    return workspace.engine.observer(place.repo).view(place.commit).project


def patch_text(row: Fact, field: str) -> str:
    """Untrimmed, since a patch may end in a line of one space."""
    cell = field_of(row, field)
    return "" if cell_text(cell) is None else str(cell)


def listed_tests(row: Fact, fields: Sequence[str]) -> dict[str, list[TestId] | None]:
    """Each field's ids; None for a cell that is no list of texts."""
    lists = {field: [] if cell_text(cell := field_of(row, field)) is None else cell_list(cell) for field in fields}
    texts = {
        field: each for field, each in lists.items() if each is not None and all(isinstance(id, str) for id in each)
    }
    ids = iter(read_test_ids([text for each in texts.values() for text in each]))
    return {field: [next(ids) for _ in texts[field]] if field in texts else None for field in fields}


def at_most_a_warning(rule: RowRule) -> Severity | None:
    return Severity.WARNING if Severity(rule.loaded.rule.severity) is Severity.ERROR else None


def columns_among(rule: RowRule, fields: Iterable[str]) -> list[str]:
    known = set(map(fold, rule.dataset.columns))
    return [field for field in fields if fold(field) in known]


def require_column(present: Sequence[str], fields: Sequence[str]) -> None:
    if not present:
        raise Unknowable(Reason.MISSING_FIELD, f"the dataset has no column {' or '.join(fields)}")
