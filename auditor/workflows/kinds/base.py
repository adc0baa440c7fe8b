"""What `validate`, `correct` and `drift` ask of a kind of dataset."""

import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.errors import AuditError
from auditor.core.findings import Finding
from auditor.datasets.dataset import Dataset, load_dataset
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Progress
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.results.validate import ValidateOutput
from auditor.workflows import kinds

if TYPE_CHECKING:
    from auditor.workflows.subject import Workspace


@dataclass
class Examination:
    """What a kind adds to a validation, besides the findings of its packs' rules."""

    findings: Sequence[Finding] = ()
    # How the file was read, as a phrase.
    layout: str = ""
    # What one row is called.
    noun: str = "row"
    # Sentences that say what was not checked.
    notes: Sequence[str] = ()

    def add_to(self, output: ValidateOutput) -> None:
        """A subclass also fills in the keys that only its kind has."""
        output.layout, output.noun, output.notes = self.layout, self.noun, list(self.notes)


class Kind:
    """As it stands, plain rows that only a rule file says anything about."""

    # Otherwise a file that has one is refused.
    reports_broken_lines = False

    def packs(self, table: Table, reading: ReadOptions) -> Sequence[str]:
        """The packs for a table of this kind, and none for any other table."""
        return ()

    def load(self, table: Table, reading: ReadOptions) -> Dataset:
        """A row with no id goes by its position."""
        dataset = load_dataset(table, reading, required=())
        facts = [fact._replace(claim=fact.claim._replace(id=fact.id or str(fact.row))) for fact in dataset.facts]
        return replace(dataset, facts=facts)

    def load_compared(self, table: Table, reading: ReadOptions) -> Dataset:
        """A dataset that is only searched for copies."""
        return self.load(table, reading)

    def home(self, dataset: Dataset) -> Path:
        """With no --repo, the repository around this folder is read."""
        return Path()

    def examine(self, workspace: "Workspace", progress: Progress | None) -> Examination:
        """Called after the rules have run, so `workspace.shared` holds what they have read."""
        return Examination()

    def correct(self, workspace: "Workspace", out: Path | None, progress: Progress | None) -> CorrectOutput:
        raise AuditError(f"no source can prove a correction to {workspace.dataset.name}; give yours with --decisions")

    def drift(self, workspace: "Workspace", to: str, progress: Progress | None) -> DriftOutput:
        raise AuditError(f"{workspace.dataset.name} holds no claims about a repository, so nothing in it can drift")


def kind_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(kinds.__path__) if module.name != "base"]


@cache
def kind_named(name: str) -> Kind:
    kind: Kind = import_module(f"{kinds.__name__}.{name}").KIND
    return kind
