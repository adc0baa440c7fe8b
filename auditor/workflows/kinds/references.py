"""Markdown files, and any rows whose text or gold locations cite code."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.errors import abridge
from auditor.core.findings import Finding
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.markdown import MarkdownTable
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Progress
from auditor.results.code import CodeReference, ReferenceKind, ReferenceStatus
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.rules.builtin import finding
from auditor.workflows.kinds.tasks import CodeExamination, CodeRows

if TYPE_CHECKING:
    from auditor.workflows.subject import Workspace

_FEWEST_TO_DOUBT = 5
_NOTE = "Only what is cited was checked, not what is said of it. An unknown reference may be an example or a mistake."


class References(CodeRows):
    def packs(self, table: Table, reading: ReadOptions) -> Sequence[str]:
        return ["code-references"] if _is_markdown(table) else []

    def home(self, dataset: Dataset) -> Path:
        return Path(dataset.table.place(0)[0]).parent if _is_markdown(dataset.table) else Path()

    def examine(self, workspace: "Workspace", progress: Progress | None) -> CodeExamination:
        from auditor.quality.cited_rows import Survey

        survey, is_markdown = workspace.shared(Survey), _is_markdown(workspace.dataset.table)
        examined = super().examine(workspace, progress)
        references = [each.reference() for each in survey.cited]
        return replace(
            examined,
            findings=[*examined.findings, *_doubt_about_the_repository(references)],
            layout="Markdown" if is_markdown else f"rows that cite code in {abridge(survey.fields)}",
            noun="file" if is_markdown else "row",
            notes=[*examined.notes, _NOTE],
            references=references,
        )

    def correct(self, workspace: "Workspace", out: Path | None, progress: Progress | None) -> CorrectOutput:
        from auditor.workflows.references import correct_references

        return correct_references(workspace, out, progress)

    def drift(self, workspace: "Workspace", to: str, progress: Progress | None) -> DriftOutput:
        from auditor.workflows.references import reference_drift

        return reference_drift(workspace, to, progress)


def _doubt_about_the_repository(references: Sequence[CodeReference]) -> Iterator[Finding]:
    """In the wrong repository every path is unknown, and nothing would fail."""
    paths = [each for each in references if each.kind is ReferenceKind.PATH and "/" in each.text]
    if len(paths) >= _FEWEST_TO_DOUBT and all(each.status is ReferenceStatus.UNKNOWN for each in paths):
        yield finding("no-subject-found", f"none of the {len(paths)} cited paths is in the repository; check --repo")


def _is_markdown(table: Table) -> bool:
    return table.columns == ["id", "text"] and Path(table.place(0)[0]).suffix.lower() in MarkdownTable.suffixes


KIND = References()
