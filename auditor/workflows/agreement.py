"""Validate a grader against reference labels."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from auditor.core.documents import document
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import Document, Record
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.judging.labels import split_labels
from auditor.judging.measures.agreement import measure, positive_rates
from auditor.judging.measures.conclusions import Thresholds, conclusion, gate_failures, notes
from auditor.judging.measures.dimensions import Dimension, pair_columns, read_dimension
from auditor.judging.measures.joining import Joined, join
from auditor.judging.measures.uneven_error import by_group

# One name, or several.
Names = str | Sequence[str]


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
    reading: ReadOptions | None = None,
) -> Document:
    """Compare the `judge` columns of a file, records or data frame with the `reference` columns.

    The result is what `audit judge agreement --format json` prints, and the arguments are that command's options.
    `labels` is one list for every dimension, or a list of lists with one for each.
    """
    thresholds = Thresholds(min_kappa, min_recovery, max_invalid)
    comparison = load_comparison(source, reference, judge, labels, reference_source, key, rename, reading)
    return audit_grader(comparison, split_labels(positive), by, thresholds)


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
    joined = join(read_table(source, reading), references, _listed(key))
    columns = pair_columns(joined, _listed(reference), _listed(judge))
    nested = not isinstance(labels, str) and labels and isinstance(labels[0], list | tuple)
    label_sets = [split_labels(one) for one in labels] if nested else [split_labels(labels)]
    if len(label_sets) not in (1, len(columns)):
        raise AuditError(f"give --labels once, or once for each of the {len(columns)} dimensions")
    label_sets *= len(columns) // len(label_sets)
    dimensions = [read_dimension(joined, *chosen, rename or {}) for chosen in zip(columns, label_sets, strict=True)]
    return Comparison(joined, dimensions)


def audit_grader(comparison: Comparison, positive: Sequence[str], by: str | None, thresholds: Thresholds) -> Document:
    joined = comparison.joined
    check_positive(comparison.dimensions, positive)
    results = [_figures(joined, dimension, positive, by, thresholds) for dimension in comparison.dimensions]
    return document(
        "judge agreement",
        **(results[0] if len(results) == 1 else {}),
        path=joined.graded.name,
        reference_path=joined.references.name,
        unjoined={"graded": list(joined.only_graded), "reference": list(joined.only_reference)},
        warnings=[*joined.warnings(), *comparison.label_warnings],
        dimensions=results,
        passed=not any(result["gate_failures"] for result in results),
        gated=thresholds != Thresholds(),
    )


def check_positive(dimensions: Sequence[Dimension], positive: Sequence[str]) -> None:
    known = list(dict.fromkeys(label for dimension in dimensions for label in dimension.labels))
    for label in positive:
        if not any(dimension.among_labels([label]) for dimension in dimensions):
            raise AuditError(
                f"--positive '{label}' is not one of the labels ({abridge(known)}){did_you_mean(label, known)}; "
                "if the reference never uses it, list every label with --labels"
            )


def disagreements(comparison: Comparison) -> list[Record]:
    """One row for each label that the two sides gave differently, with everything the tables say about it."""
    return [
        {"dimension": dimension.name, "reference_label": pair.reference, "judge_label": pair.judge}
        | {
            f"source_{column}" if column in ("dimension", "reference_label", "judge_label") else column: cell
            for column, cell in comparison.joined.record(pair.row).items()
        }
        for dimension in comparison.dimensions
        for pair in dimension.compared
        if pair.reference != pair.judge
    ]


def _figures(
    joined: Joined, dimension: Dimension, positive: Sequence[str], by: str | None, thresholds: Thresholds
) -> Document:
    compared = dimension.compared
    if not compared:
        raise AuditError(
            f"{joined.graded.name}: no row has both '{dimension.reference_column}' and '{dimension.judge_column}'"
        )
    chosen = dimension.among_labels(positive)
    paired = [pair for pair in dimension.pairs if joined.partners[pair.row] is not None]
    figures = {
        "name": dimension.name,
        "reference": dimension.reference_column,
        "judge": dimension.judge_column,
        **measure(compared, dimension.labels),
        "no_reference": sum(pair.reference is None for pair in paired),
        "no_grade": sum(pair.reference is not None and pair.judge is None for pair in paired),
        "positive": positive_rates(compared, chosen) if chosen else None,
        "by": by_group(dimension, by, joined.groups(by), chosen) if by else None,
    }
    conclusions = {"notes": notes(figures), "verdict": conclusion(figures)}
    return {**figures, **conclusions, "gate_failures": gate_failures(figures, thresholds)}


def _listed(names: Names) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
