"""Validate a grader against reference labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Record
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.judging.labels import split_labels
from auditor.judging.measures.agreement import measure, positive_rates
from auditor.judging.measures.conclusions import Thresholds, conclusion, gate_failures, notes
from auditor.judging.measures.dimensions import Dimension, pair_columns, read_dimension
from auditor.judging.measures.joining import Joined, join
from auditor.judging.measures.uneven_error import by_group
from auditor.results.agreement import AgreementOutput, DimensionAgreement, SoleAgreementOutput, Unjoined
from auditor.results.spread import spread_sole
from auditor.workflows.sheets import check_sheet, write_sheet

# One name, or several.
Names = str | Sequence[str]

_LEADING_COLUMNS = ("dimension", "reference_label", "judge_label")


@dataclass(frozen=True)
class Comparison:
    """The label columns of one or two tables, side by side."""

    joined: Joined
    dimensions: Sequence[Dimension]

    @property
    def label_warnings(self) -> list[str]:
        return list(dict.fromkeys(warning for dimension in self.dimensions for warning in dimension.warnings))


def agreement(
    source: TableSource,
    reference: Names,
    judge: Names,
    *,
    labels: Names | Sequence[Sequence[str]] = (),
    positive: Names = (),
    by: str | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    min_kappa: float | None = None,
    min_recovery: float | None = None,
    max_invalid: float | None = None,
    disagreements: Path | None = None,
    reading: ReadOptions | None = None,
) -> AgreementOutput:
    """Compare the `judge` columns of a file, records or data frame with the `reference` columns.

    `labels` is one list for every dimension, or a list of lists with one for each. `disagreements` is a sheet to write.
    """
    thresholds = Thresholds(min_kappa, min_recovery, max_invalid)
    check_sheet(disagreements, files_among(source, reference_source))
    comparison = load_comparison(source, reference, judge, labels, reference_source, key, rename, reading)
    joined, chosen = comparison.joined, split_labels(positive)
    check_positive(comparison.dimensions, chosen)
    results = [_figures(joined, dimension, chosen, by, thresholds) for dimension in comparison.dimensions]
    if disagreements:
        write_sheet(disagreements, _disagreements(comparison), _LEADING_COLUMNS)
    output = AgreementOutput(
        path=joined.graded.name,
        reference_path=joined.references.name,
        unjoined=Unjoined(list(joined.only_graded), list(joined.only_reference)),
        warnings=[*joined.warnings(), *comparison.label_warnings],
        dimensions=results,
        passed=not any(result.gate_failures for result in results),
        gated=thresholds != Thresholds(),
    )
    return spread_sole(output, results, SoleAgreementOutput)


def load_comparison(
    source: TableSource,
    reference: Names,
    judge: Names,
    labels: Names | Sequence[Sequence[str]] = (),
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> Comparison:
    references = None if reference_source is None else read_table(reference_source, reading)
    joined = join(read_table(source, reading), references, listed(key))
    columns = pair_columns(joined, listed(reference), listed(judge))
    nested = not isinstance(labels, str) and labels and isinstance(labels[0], list | tuple)
    label_sets = [split_labels(one) for one in labels] if nested else [split_labels(labels)]
    if len(label_sets) not in (1, len(columns)):
        raise AuditError(f"give --labels once, or once for each of the {len(columns)} dimensions")
    label_sets *= len(columns) // len(label_sets)
    dimensions = [read_dimension(joined, *chosen, rename or {}) for chosen in zip(columns, label_sets, strict=True)]
    return Comparison(joined, dimensions)


def files_among(*sources: TableSource | None) -> list[Path]:
    return [Path(source) for source in sources if isinstance(source, str | PathLike)]


def check_positive(dimensions: Sequence[Dimension], positive: Sequence[str]) -> None:
    known = list(dict.fromkeys(label for dimension in dimensions for label in dimension.labels))
    for label in positive:
        if not any(dimension.among_labels([label]) for dimension in dimensions):
            raise AuditError(
                f"--positive '{label}' is not one of the labels ({abridge(known)}){did_you_mean(label, known)}; "
                "if the reference never uses it, list every label with --labels"
            )


def _disagreements(comparison: Comparison) -> list[Record]:
    """One row for each label that the two sides gave differently, with everything the tables say about it."""
    return [
        {"dimension": dimension.name, "reference_label": pair.reference, "judge_label": pair.judge}
        | {
            f"source_{column}" if column in _LEADING_COLUMNS else column: cell
            for column, cell in comparison.joined.record(pair.row).items()
        }
        for dimension in comparison.dimensions
        for pair in dimension.compared
        if pair.reference != pair.judge
    ]


def _figures(
    joined: Joined, dimension: Dimension, positive: Sequence[str], by: str | None, thresholds: Thresholds
) -> DimensionAgreement:
    compared = dimension.compared
    if not compared:
        raise AuditError(
            f"{joined.graded.name}: no row has both '{dimension.reference_column}' and '{dimension.judge_column}'"
        )
    chosen = dimension.among_labels(positive)
    figures = measure(dimension, [pair for pair in dimension.pairs if joined.partners[pair.row] is not None])
    figures.positive = positive_rates(compared, chosen) if chosen else None
    figures.by = by_group(dimension, by, joined.groups(by), chosen) if by else None
    figures.notes, figures.conclusion = notes(figures), conclusion(figures)
    figures.gate_failures = gate_failures(figures, thresholds)
    return figures


def listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
