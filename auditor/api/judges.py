"""Grading responses, and validating graders."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from auditor.api.arguments import AnyPath, Names, names, optional_path, read_options
from auditor.api.results import Result
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.files.atomic import forcing
from auditor.models.options import EndpointOptions
from auditor.workflows import agreement as comparing
from auditor.workflows import corrected_rates
from auditor.workflows import grade as grading
from auditor.workflows.compare_conditions import compare_saved


def agreement(table: TableSource, reference: Names, judge: Names, *, labels: Names = (), **options: Any) -> Result:
    """Compare a grader's column with a reference column.

    `options` are those of `audit judge agreement`: positive, by, reference_source, key, rename, item, scale, swapped,
    swapped_as_shown, sides, response, versus, disagreements, force, reading, and thresholds such as min_kappa.
    """
    options["disagreements"] = optional_path(options.get("disagreements"))
    with forcing(options.pop("force", False)):
        result = comparing.agreement(table, reference, judge, labels=labels, **options)
    return Result(result, result.passed)


def raters(table: TableSource, rater: Names, *, judge: Names = (), scale: str | None = None, **options: Any) -> Result:
    """Measure how far several people agree, and whether a judge agrees with them as well.

    `options` are those of `audit judge raters`: labels, rename, reference_source, key, item, min_alpha, max_gap,
    disputed, force and reading.
    """
    from auditor.workflows.raters import raters as measure

    options["disputed"] = optional_path(options.get("disputed"))
    with forcing(options.pop("force", False)):
        result = measure(table, rater, judge=judge, scale=scale, **options)
    return Result(result, result.passed)


def estimate(
    table: TableSource,
    reference: Names,
    judge: Names,
    positive: Names,
    *,
    labels: Names = (),
    by: str | None = None,
    reference_source: TableSource | None = None,
    key: Names = (),
    rename: Mapping[str, str] | None = None,
    item: str | None = None,
    strata: str | None = None,
    reading: ReadOptions | None = None,
) -> Result:
    """The true rate of the `positive` labels, from every row's grade and a random sample of reference labels."""
    result = corrected_rates.estimate(
        table,
        reference,
        judge,
        positive,
        labels=labels,
        by=by,
        reference_source=reference_source,
        key=key,
        rename=rename,
        item=item,
        strata=strata,
        reading=reading,
    )
    return Result(result, True)


def sample(
    table: TableSource,
    *,
    count: int,
    out: AnyPath,
    seed: int = 0,
    key: Names = (),
    hide: Names = (),
    column: str = "reference",
    by: str | None = None,
    reading: ReadOptions | None = None,
    force: bool = False,
) -> Result:
    """Write random rows for people to label, without the graders' labels."""
    with forcing(force):
        result = corrected_rates.draw_sample(
            table, Path(out), count, seed=seed, key=key, hide=hide, column=column, by=by, reading=reading
        )
    return Result(result, True)


def grade(
    responses: AnyPath,
    *,
    out: AnyPath,
    graders: Names = (),
    rubric: AnyPath | None = None,
    endpoint: EndpointOptions | None = None,
    response: str | None = None,
    versus: str | None = None,
    expect: str | None = None,
    show_expected: bool = False,
    keep_reasoning: bool = False,
    overwrite: bool = False,
    review: AnyPath | None = None,
    journal: AnyPath | None = None,
    dry_run: bool = False,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    force: bool = False,
) -> Result:
    """Write a copy of a table or scenario run with each grader's columns added. A model grader needs `endpoint`."""
    chosen = replace(
        grading.choose_graders(names(graders), None if rubric is None else str(rubric), show_expected, keep_reasoning),
        endpoint=endpoint or EndpointOptions(),
        journal=optional_path(journal),
        response_column=response,
        versus=versus,
        expect=expect,
        overwrite=overwrite,
        review=optional_path(review),
    )
    arguments = Path(responses), Path(out), chosen, read_options(reading, fields)
    with forcing(force):
        if dry_run:
            return Result(grading.estimate_grading(*arguments), True)
        result = grading.grade(*arguments)
    return Result(result, result.complete)


def compare(
    grades: AnyPath,
    *,
    baseline: str | None = None,
    passed: Mapping[str, Names] | None = None,
    obeyed: Mapping[str, Names] | None = None,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> Result:
    """Compare conditions under each grader. `passed` and `obeyed` map a column to the labels that count."""
    result = compare_saved(Path(grades), read_options(reading, fields), baseline, _labels(obeyed), _labels(passed))
    return Result(result, True)


def _labels(selection: Mapping[str, Names] | None) -> dict[str, Sequence[str]]:
    return {column: names(labels) for column, labels in (selection or {}).items()}
