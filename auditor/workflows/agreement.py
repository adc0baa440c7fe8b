"""Validate a grader against reference labels."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.judging.labels import LabelReader, split_labels
from auditor.judging.measures.agreement import measure, positive_rates
from auditor.judging.measures.conclusions import conclusion, notes
from auditor.judging.measures.dimensions import Columns, Dimension, pair_columns, read_dimension
from auditor.judging.measures.gates import Thresholds, gate_failures
from auditor.judging.measures.joining import Joined
from auditor.judging.measures.scale import scale_hint, scale_named
from auditor.judging.measures.swaps import Contest, SwapColumn, measure_swap, read_contests
from auditor.judging.measures.uneven_error import by_group
from auditor.judging.responses import answer_columns
from auditor.results.agreement import AgreementOutput, DimensionAgreement, Scale, SoleAgreementOutput, Unjoined
from auditor.results.spread import spread_sole
from auditor.workflows.label_tables import (
    LabelSets,
    Names,
    check_positive,
    files_among,
    label_sets,
    label_warnings,
    listed,
    open_tables,
    sampled_by,
)
from auditor.workflows.sheets import check_sheet, write_sheet

if TYPE_CHECKING:
    from auditor.judging.measures.ratings import Ratings

_LEADING_COLUMNS = ("dimension", "reference_label", "judge_label")


class _Read(NamedTuple):
    """One dimension as classes, and also as ratings or as pairs where it is those."""

    dimension: Dimension
    ratings: "Ratings | None" = None
    contests: Sequence[Contest] = ()


def agreement(
    source: TableSource,
    reference: Names,
    judge: Names,
    *,
    labels: LabelSets = (),
    positive: Names = (),
    by: str | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    item: str | None = None,
    scale: str | None = None,
    swapped: Names = (),
    swapped_as_shown: Names = (),
    sides: Names = (),
    response: str | None = None,
    versus: str | None = None,
    min_kappa: float | None = None,
    min_recovery: float | None = None,
    max_invalid: float | None = None,
    min_spearman: float | None = None,
    max_error: float | None = None,
    max_flips: float | None = None,
    min_accuracy: float | None = None,
    disagreements: Path | None = None,
    reading: ReadOptions | None = None,
) -> AgreementOutput:
    """Compare the `judge` columns of a file, records or data frame with the `reference` columns.

    The arguments are the options of `audit judge agreement`. `disagreements` is a sheet to write.
    """
    thresholds = Thresholds(min_kappa, min_recovery, max_invalid, min_spearman, max_error, max_flips, min_accuracy)
    level, second = scale_named(scale), listed(swapped or swapped_as_shown)
    thresholds.check_use(level is not Scale.NOMINAL, bool(second))
    if sum(map(bool, (swapped, swapped_as_shown, level is not Scale.NOMINAL))) > 1:
        raise AuditError("give only one of --scale, --swapped and --swapped-as-shown")
    if not second and (sides or response or versus):
        raise AuditError("--sides, --response and --versus need --swapped or --swapped-as-shown")
    check_sheet(disagreements, files_among(source, reference_source))
    references, judges = listed(reference), listed(judge)
    joined = open_tables(
        source,
        reference_source,
        key,
        item,
        reading,
        graded=[*judges, *second],
        references=references,
        either=[by, response, versus],
    )
    columns = pair_columns(joined, references, judges)
    if second and len(second) != len(columns):
        raise AuditError(f"give one swapped column for each of the {len(columns)} judge columns")
    answers = answer_columns(joined.has, response, versus) if second else None
    swaps = [SwapColumn(name, not swapped, split_labels(sides), answers) for name in second]
    read = [
        _read(joined, *each, level, rename or {}, hint=scale is None)
        for each in zip_longest(columns, label_sets(labels, len(columns)), swaps)
    ]
    dimensions, chosen = [each.dimension for each in read], split_labels(positive)
    check_positive(dimensions, chosen)
    results = [_figures(joined, each, level, chosen, by, thresholds) for each in read]
    if disagreements:
        write_sheet(disagreements, _disagreements(joined, dimensions), _LEADING_COLUMNS)
    output = AgreementOutput(
        path=joined.graded.name,
        reference_path=joined.references.name,
        unjoined=Unjoined(list(joined.only_graded), list(joined.only_reference)),
        warnings=[*joined.warnings(), *label_warnings(joined, dimensions), *_design_warnings(joined)],
        dimensions=results,
        passed=not any(result.gate_failures for result in results),
        gated=thresholds != Thresholds(),
    )
    return spread_sole(output, results, SoleAgreementOutput)


def _read(
    joined: Joined,
    columns: Columns,
    labels: Sequence[str],
    swap: SwapColumn | None,
    scale: Scale,
    renames: Mapping[str, str],
    hint: bool,
) -> _Read:
    if swap:
        dimension, contests = read_contests(joined, columns, swap, renames)
        return _Read(dimension, contests=contests)
    if scale is not Scale.NOMINAL:
        from auditor.judging.measures.ratings import read_ratings

        return _Read(*read_ratings(joined, columns, labels, renames))
    dimension = read_dimension(joined, columns, labels, LabelReader(labels, renames))
    hints = scale_hint(columns.reference, dimension.labels) if hint else []
    return _Read(replace(dimension, warnings=hints or dimension.warnings))


def _figures(
    joined: Joined, read: _Read, scale: Scale, positive: Sequence[str], by: str | None, thresholds: Thresholds
) -> DimensionAgreement:
    dimension = read.dimension
    if not dimension.compared:
        raise AuditError(
            f"{joined.graded.name}: no row has both '{dimension.reference_column}' and '{dimension.judge_column}'"
        )
    chosen = dimension.among_labels(positive)
    figures = measure(dimension, [pair for pair in dimension.pairs if joined.partners[pair.row] is not None])
    if read.ratings:
        from auditor.judging.measures.ratings import add_rating_figures

        add_rating_figures(figures, read.ratings, scale)
    if read.contests:
        figures.swap = measure_swap(read.contests)
    figures.positive = positive_rates(dimension.compared, chosen) if chosen else None
    figures.by = by_group(dimension, by, joined.groups(by), chosen) if by else None
    figures.notes = [*notes(figures, joined.item_column), *figures.notes]
    figures.conclusion = conclusion(figures)
    figures.gate_failures = gate_failures(figures, dimension, read.ratings, thresholds)
    return figures


def _design_warnings(joined: Joined) -> list[str]:
    column = sampled_by(joined)
    return (
        [f"the sample was drawn from each {column} separately, so pooled figures overweigh small groups"]
        if column
        else []
    )


def _disagreements(joined: Joined, dimensions: Sequence[Dimension]) -> list[Record]:
    """One row for each label that the two sides gave differently, with everything the tables say about it."""
    return [
        {"dimension": dimension.name, "reference_label": pair.reference, "judge_label": pair.judge}
        | {
            f"source_{column}" if column in _LEADING_COLUMNS else column: cell
            for column, cell in joined.record(pair.row).items()
        }
        for dimension in dimensions
        for pair in dimension.compared
        if pair.reference != pair.judge
    ]
