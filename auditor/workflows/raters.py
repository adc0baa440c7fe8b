"""Measure a panel of people against each other, and a judge against the panel."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from auditor.core.errors import AuditError, abridge, counted
from auditor.datasets.fields import cell_text
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions, Table
from auditor.judging.labels import split_labels
from auditor.judging.measures.among_raters import gap_at_worst, judge_among_raters, mean_distance
from auditor.judging.measures.conclusions import repeats_note
from auditor.judging.measures.gates import check_threshold, too_low
from auditor.judging.measures.intervals import Values, coefficient_with_interval
from auditor.judging.measures.joining import Joined
from auditor.judging.measures.panel import Coding, Panel, rater_columns, read_panel
from auditor.judging.measures.reliability import RELIABLE, TENTATIVE, Reliability
from auditor.judging.measures.scale import scale_hint, scale_named
from auditor.results.agreement import Scale
from auditor.results.raters import Dispute, RatersOutput
from auditor.workflows.label_tables import Names, files_among, listed, open_tables
from auditor.workflows.sheets import check_sheet, write_sheet

_ID_COLUMNS = ("response_id", "id", "item_id")
_UNDEFINED = (None, None, None)


def raters(
    source: TableSource,
    rater: Names,
    *,
    judge: Names = (),
    scale: str | None = None,
    labels: Names = (),
    rename: Mapping[str, str] | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    item: str | None = None,
    min_alpha: float | None = None,
    max_gap: float | None = None,
    disputed: Path | None = None,
    reading: ReadOptions | None = None,
) -> RatersOutput:
    """The arguments are the options of `audit judge raters`. `disputed` is a sheet to write."""
    check_threshold("min_alpha", min_alpha)
    check_threshold("max_gap", max_gap)
    if max_gap is not None and not judge:
        raise AuditError("--max-gap needs --judge")
    check_sheet(disputed, files_among(source, reference_source))
    coding = Coding(scale_named(scale), split_labels(labels), rename or {})
    joined = open_tables(source, reference_source, key, item, reading, graded=listed(judge), references=listed(rater))
    columns = rater_columns(joined.references, listed(rater))
    panel = read_panel(joined, columns, coding)
    grades = {name: _grades(joined, panel, name, columns) for name in map(joined.graded.column, listed(judge))}
    distances = panel.unit_means(panel.from_others)
    contested = [int(unit) for unit in np.argsort(-distances.round(9), kind="stable") if distances[unit]]
    reliability, span = Reliability(panel), float(panel.ends[1] - panel.ends[0])
    alpha = coefficient_with_interval(reliability.alpha, panel.items) or _UNDEFINED
    fleiss = coefficient_with_interval(reliability.fleiss_kappa, panel.items) or _UNDEFINED
    output = RatersOutput(
        path=joined.references.name,
        scale=coding.scale,
        raters=list(panel.raters),
        n=len(panel.rows),
        ratings=len(panel.value),
        too_few=panel.too_few,
        alpha=alpha[0],
        alpha_low=alpha[1],
        alpha_high=alpha[2],
        fleiss_kappa=fleiss[0],
        fleiss_kappa_low=fleiss[1],
        fleiss_kappa_high=fleiss[2],
        distance=mean_distance(distances, panel.items, span),
        span=span,
        judges=[judge_among_raters(panel, name, own) for name, own in grades.items()],
        disputed=[
            Dispute(_name(joined.references, panel.rows[unit]), float(distances[unit]), panel.tally(unit))
            for unit in contested
        ],
        notes=_notes(panel, joined, bool(grades)),
        gate_failures=[*too_low("alpha", alpha[0], min_alpha), *_gap_failures(panel, grades, max_gap)],
        gated=min_alpha is not None or max_gap is not None,
        warnings=[
            *joined.warnings(),
            *([] if scale else scale_hint(columns[0], coding.classes)),
            *panel.doubts(),
            *_pooled(panel),
        ],
    )
    output.passed, output.conclusion = not output.gate_failures, _conclusion(output)
    if disputed:
        records = (joined.references.records[panel.rows[unit]] for unit in contested)
        rows = [
            {"rater_distance": round(each.distance, 4), "rater_counts": each.ratings, **record}
            for each, record in zip(output.disputed, records, strict=True)
        ]
        write_sheet(disputed, rows, ["rater_distance", "rater_counts"])
    return output


def _grades(joined: Joined, panel: Panel, column: str, people: Sequence[str]) -> Values:
    if column in people and joined.graded is joined.references:
        raise AuditError(f"{joined.graded.name}: '{column}' is named as both a rater and the judge")
    cells = (None if row is None else joined.graded.records[row].get(column) for row in panel.graded_rows)
    grades = np.array(list(map(panel.coding.of_judge, cells)), float)
    if not (np.isfinite(grades) & ((grades >= 0) | (panel.coding.scale is not Scale.NOMINAL))).any():
        raise AuditError(
            f"{joined.graded.name}: no rated row has a grade in '{column}' that the people could have given; "
            "if the judge names its labels differently, use --map FROM=TO"
        )
    return grades


def _gap_failures(panel: Panel, grades: Mapping[str, Values], most: float | None) -> list[str]:
    failures = []
    for name, own in grades.items():
        if most is not None and (gap := gap_at_worst(panel, own)) > most + 1e-9:
            missing = int(np.isnan(own).sum())
            proviso = f", with {counted(missing, 'missing grade')} counted as the worst" if missing else ""
            failures.append(f"{name} is {gap:.4f} further from the people than they are, above {most:g}{proviso}")
    return failures


def _pooled(panel: Panel) -> list[str]:
    pooled = (
        f"the lists in {abridge(panel.lists, 3)} were pooled; if they answer different questions, take one at a time"
    )
    return [pooled] if len(panel.lists) > 1 else []


def _name(table: Table, row: int) -> str:
    ids = (cell_text(table.records[row].get(column)) for column in filter(None, map(table.find_column, _ID_COLUMNS)))
    return next(filter(None, ids), f"row {row + 1}")


def _notes(panel: Panel, joined: Joined, judged: bool) -> list[str]:
    notes = [f"Left out {counted(panel.too_few, 'row')} with fewer than two ratings."] if panel.too_few else []
    if (items := len(set(panel.items))) < len(panel.items):
        notes.append(repeats_note(len(panel.items), items, joined.item_column))
    if panel.lists and judged:
        notes.append("A rater is a place in the list, which may not be the same person in every row.")
    return notes


def _conclusion(output: RatersOutput) -> str:
    if output.alpha is None or output.alpha_low is None or output.alpha_high is None:
        return "Every rating is the same, so agreement beyond chance is undefined."
    if output.alpha_low >= RELIABLE:
        finding = "The raters agree reliably"
    elif output.alpha_low >= TENTATIVE:
        finding = "The raters agree well enough for tentative conclusions"
    elif output.alpha_high < TENTATIVE:
        finding = "The raters agree too little for one person's rating to be a reference"
    else:
        finding = "These items cannot show whether the raters agree well enough"
    return (
        f"{finding} (alpha {output.alpha:.2f}, from {output.alpha_low:.2f} to {output.alpha_high:.2f}). "
        f"They differ on {len(output.disputed)} of {counted(output.n, 'item')}."
    )
