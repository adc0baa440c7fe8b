"""The `audit judge` commands that set a grader's labels against reference labels."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from auditor.cli.options import PATH, format_option, option_group, parse_pairs, reading_options
from auditor.cli.output import emit, warn
from auditor.datasets.table import ReadOptions
from auditor.judging.labels import split_labels
from auditor.judging.measures.conclusions import Thresholds
from auditor.report.agreement import render_agreement, render_estimate, render_sample
from auditor.workflows.agreement import agreement
from auditor.workflows.corrected_rates import draw_sample, estimate


def _columns(
    references: tuple[str, ...],
    judges: tuple[str, ...],
    labels: tuple[str, ...],
    rename: dict[str, str],
    reference_file: Path | None,
    keys: tuple[str, ...],
) -> dict[str, Any]:
    """The arguments that `agreement` and `estimate` share."""
    return {
        "reference": references,
        "judge": judges,
        "labels": [split_labels(one) for one in labels],
        "rename": rename,
        "reference_source": reference_file,
        "key": keys,
    }


def _labels(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    return split_labels(",".join(lists))


_key_option = click.option(
    "--key",
    "keys",
    multiple=True,
    metavar="COLUMN",
    help="A column that identifies a row; A=B where two files name it differently. Default: response_id or id.",
)
_column_options = option_group(
    "columns",
    _columns,
    {
        "references": click.option(
            "--reference",
            "references",
            multiple=True,
            required=True,
            metavar="COLUMN",
            help="The reference labels. Repeatable; 'human_*' pairs with --judge 'judge_*'.",
        ),
        "judges": click.option(
            "--judge", "judges", multiple=True, required=True, metavar="COLUMN", help="The grader's labels. Repeatable."
        ),
        "labels": click.option(
            "--labels", multiple=True, metavar="A,B,C", help="The label set. Default: the reference's labels."
        ),
        "rename": click.option(
            "--map",
            "rename",
            multiple=True,
            metavar="FROM=TO",
            callback=parse_pairs,
            help="Read one label as another, on both sides. Repeatable.",
        ),
        "reference_file": click.option("--reference-file", type=PATH, help="A second file, with the reference labels."),
        "keys": _key_option,
    },
)
_threshold_options = option_group(
    "thresholds",
    Thresholds,
    {
        "min_kappa": click.option("--min-kappa", type=float, help="Exit with 1 when kappa is lower, or undefined."),
        "min_recovery": click.option("--min-recovery", type=float, help="Exit with 1 when any class's is lower."),
        "max_invalid": click.option(
            "--max-invalid", type=float, help="Exit with 1 when a larger share of grades is invalid or empty."
        ),
    },
)


@click.command("agreement")
@click.argument("file", type=PATH)
@_column_options
@click.option("--positive", multiple=True, metavar="A,B", callback=_labels, help="The class whose rate you report.")
@click.option("--by", metavar="COLUMN", help="Test whether the grader's error differs between these conditions.")
@_threshold_options
@click.option("--disagreements", "export", type=PATH, help="Write the rows that the two sides label differently.")
@format_option()
@reading_options
@click.pass_context
def agreement_command(
    ctx: click.Context,
    file: Path,
    columns: dict[str, Any],
    positive: list[str],
    by: str | None,
    thresholds: Thresholds,
    export: Path | None,
    output_format: str,
    reading: ReadOptions,
) -> None:
    """Compare a grader's labels with reference labels."""
    result = agreement(
        file, **columns, positive=positive, by=by, **asdict(thresholds), disagreements=export, reading=reading
    )
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format, render_agreement)
    ctx.exit(int(not result.passed))


@click.command("estimate")
@click.argument("file", type=PATH)
@_column_options
@click.option("--positive", multiple=True, required=True, metavar="A,B", callback=_labels, help="The class to count.")
@click.option("--by", metavar="COLUMN", help="Estimate each condition's rate on its own.")
@format_option()
@reading_options
def estimate_command(
    file: Path, columns: dict[str, Any], positive: list[str], by: str | None, output_format: str, reading: ReadOptions
) -> None:
    """Correct a grader's rate with a random sample of reference labels."""
    result = estimate(file, **columns, positive=positive, by=by, reading=reading)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format, render_estimate)


@click.command("sample")
@click.argument("file", type=PATH)
@click.option("--count", type=click.IntRange(1), required=True, help="How many rows; with --by, from each condition.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--out", type=PATH, required=True, help="The sheet to write. It must not exist yet.")
@click.option("--hide", multiple=True, metavar="COLUMN", help="Leave out a column, such as another tool's grades.")
@click.option("--column", default="reference", show_default=True, help="The empty column for people to fill in.")
@click.option("--by", metavar="COLUMN", help="Draw from each condition separately.")
@_key_option
@format_option()
@reading_options
def sample_command(
    file: Path,
    count: int,
    seed: int,
    out: Path,
    hide: tuple[str, ...],
    column: str,
    by: str | None,
    keys: tuple[str, ...],
    output_format: str,
    reading: ReadOptions,
) -> None:
    """Draw random rows for people to label, without the graders' labels."""
    result = draw_sample(file, out, count, seed=seed, key=keys, hide=hide, column=column, by=by, reading=reading)
    emit(result, output_format, render_sample)
