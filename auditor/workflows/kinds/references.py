"""Markdown files, and any rows whose text or gold locations cite code."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.errors import abridge
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.markdown import MarkdownTable
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Progress
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.workflows.kinds.tasks import CodeExamination, CodeRows

if TYPE_CHECKING:
    from auditor.workflows.subject import Workspace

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
        return replace(
            examined,
            layout="Markdown" if is_markdown else f"rows that cite code in {abridge(survey.fields)}",
            noun="file" if is_markdown else "row",
            notes=[*examined.notes, _NOTE],
            references=[each.reference() for each in survey.cited],
        )

    def correct(self, workspace: "Workspace", out: Path | None, progress: Progress | None) -> CorrectOutput:
        from auditor.workflows.references import correct_references

        return correct_references(workspace, out, progress)

    def drift(self, workspace: "Workspace", to: str, progress: Progress | None) -> DriftOutput:
        from auditor.workflows.references import reference_drift

        return reference_drift(workspace, to, progress)


def _is_markdown(table: Table) -> bool:
    return table.columns == ["id", "text"] and Path(table.place(0)[0]).suffix.lower() in MarkdownTable.suffixes


KIND = References()
