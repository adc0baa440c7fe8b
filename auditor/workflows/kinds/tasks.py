"""Tasks in SWE-bench's layout: a commit, a patch that mends it, and the tests that tell."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from auditor.core.facts import Claim, Fact
from auditor.datasets import lineage
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.table import ReadOptions, Table, fold
from auditor.engine.engine import Progress
from auditor.results.code import CodeReference, Coverage
from auditor.results.validate import ValidateOutput
from auditor.workflows.kinds.base import Examination, Kind

if TYPE_CHECKING:
    from auditor.workflows.subject import Workspace

_OTHER_NAMES = {"id": ("instance_id",), "rev": ("base_commit", "commit", "commit_id", "commit_sha")}


@dataclass
class CodeExamination(Examination):
    coverage: list[Coverage] = field(default_factory=list)
    references: list[CodeReference] | None = None

    def add_to(self, output: ValidateOutput) -> None:
        super().add_to(output)
        output.coverage = self.coverage
        if self.references is not None:
            output.references = self.references


class CodeRows(Kind):
    """Rows that each point into a commit of their own."""

    def load(self, table: Table, reading: ReadOptions) -> Dataset:
        """No cell is refused: what is wrong with one is a finding on its row."""
        columns = {name: column for column, name in resolve_fields(table, reading.fields).items()}
        for name, others in _OTHER_NAMES.items():
            other = next((each for wanted in others for each in columns if fold(each) == wanted), None)
            if other and name not in columns:
                columns[name] = columns.pop(other)
        facts = []
        for row, record in enumerate(table.records):
            cells = {name: cell for name, column in columns.items() if (cell := follow(record, column)) is not ABSENT}
            key, text, kind, repo, rev = (cell_text(cells.get(name)) for name in ("id", "claim", "kind", "repo", "rev"))
            facts.append(Fact(Claim(key or str(row), text or "", repo=repo, rev=rev, extra=cells), None, kind, row))
        return Dataset(table, facts, columns, lineage.read_meta(table))

    def examine(self, workspace: "Workspace", progress: Progress | None) -> CodeExamination:
        from auditor.quality.code_rows import Ledger

        ledger = workspace.shared(Ledger)
        notes = [each.note for each in ledger.coverage if each.note]
        return CodeExamination(list(ledger.findings()), notes=notes, coverage=ledger.coverage)


class Tasks(CodeRows):
    def packs(self, table: Table, reading: ReadOptions) -> Sequence[str]:
        names = set(map(fold, resolve_fields(table, reading.fields).values()))
        return ["swe-bench"] if {"instance_id", "base_commit", "patch"} <= names else []

    def examine(self, workspace: "Workspace", progress: Progress | None) -> CodeExamination:
        return replace(super().examine(workspace, progress), layout="tasks in SWE-bench's layout", noun="task")


KIND = Tasks()
