"""Sections and blocks for code benchmarks and cited code, and for `audit clone`."""

from collections.abc import Sequence

from auditor.core.errors import abridge
from auditor.render import code as text
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Block, Section
from auditor.render.html.sections import section
from auditor.results.clone import CloneOutput
from auditor.results.code import CodeReference, ReferenceDrift
from auditor.results.correct import CorrectOutput
from auditor.results.drift import DriftOutput
from auditor.results.validate import ValidateOutput


def coverage_blocks(result: ValidateOutput) -> list[Block]:
    rows = list(map(text.coverage_row, result.coverage or ()))
    blocks = html.titled("Rows checked", html.table(text.COVERAGE_HEADERS, rows) if rows else None)
    if result.references:
        blocks += html.titled(
            "References", html.bullets(text.reference_sentences(result.references)), _table(result.references)
        )
    return blocks


def reference_correction(result: CorrectOutput) -> Section:
    return Section(
        "Correction",
        text.correction_headline(result),
        "plain" if result.ok else "warn",
        notices=_not_checked(result.not_checked or ()),
        blocks=[
            *html.titled("Updated", _table(result.references or ())),
            *html.titled("Left unchanged", _table(result.still_stale or ())),
        ],
        subject=result.corrected.path,
        identity={**html.dataset_identity(result.dataset), **html.dataset_identity(result.corrected, "Copy")},
    )


def reference_drift(result: DriftOutput) -> Section:
    return Section(
        "Drift",
        text.drift_headline(result),
        "good" if result.ok else "bad",
        notices=_not_checked(result.unverifiable),
        blocks=html.titled("References", _table(result.references or ())),
        subject=result.dataset.path,
        identity={**html.dataset_identity(result.dataset), "From": result.commit, "To": result.to},
    )


@section.register
def clones(result: CloneOutput) -> Section:
    headers = ["repository", "status", "folder or cause", "missing commits", "rows"]
    rows = [
        [each.repo, each.status, each.path or each.detail, abridge(each.missing_commits), each.rows]
        for each in result.repos
    ]
    headline = f"{sum(each.path is not None for each in result.repos)} of {len(rows)} repositories are there."
    return Section(
        "Clones", headline, "good" if result.ok else "bad", blocks=[html.table(headers, rows, 4)], subject=result.into
    )


def _table(references: Sequence[CodeReference | ReferenceDrift]) -> Block | None:
    rows = [[text.reference_place(each), each.text, each.status, each.detail or each.path or ""] for each in references]
    return html.table(["where", "reference", "status", "what was seen"], rows, 4) if rows else None


def _not_checked(ids: Sequence[str]) -> list[str]:
    return [f"Not checked: {abridge(ids)}."] if ids else []
