"""The `audit judge` commands that set a grader's labels against reference labels."""

from functools import reduce
from pathlib import Path
from typing import Any

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, Decorator, force_option, format_option, parse_pairs, reading_options
from auditor.cli.output import emit, warn
from auditor.judging.labels import split_labels
from auditor.results.agreement import Scale
from auditor.workflows.agreement import agreement
from auditor.workflows.corrected_rates import draw_sample, estimate


def _label_sets(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> list[list[str]]:
    return [split_labels(one) for one in lists]


def _labels(_: click.Context, __: click.Parameter, lists: tuple[str, ...]) -> list[str]:
    return split_labels(",".join(lists))


def _stacked(*options: Decorator) -> Decorator:
    return lambda command: reduce(lambda inner, option: option(inner), reversed(options), command)


def _column(name: str, text: str, **more: Any) -> Decorator:
    return click.option(name, metavar="COLUMN", help=text, **more)


def _threshold(name: str, when: str) -> Decorator:
    return click.option(name, type=float, help=f"Exit with 1 when {when}.")


# Each option below has the name of its workflow's argument.
_key_option = _column(
    "--key",
    "A column that identifies a row; A=B where two files name it differently. Default: response_id or id.",
    multiple=True,
)
_scale_option = click.option(
    "--scale",
    type=click.Choice([scale.value for scale in Scale]),
    help="Read the labels as ratings. Default: nominal, unordered classes.",
)
_table_options = _stacked(
    click.option(
        "--map",
        "rename",
        multiple=True,
        metavar="FROM=TO",
        callback=parse_pairs,
        help="Read one label as another, on both sides. Repeatable.",
    ),
    click.option("--reference-file", "reference_source", type=PATH, help="A second file, with the reference labels."),
    _key_option,
    _column(
        "--item", "Rows that share this are repeats; 'none' if there are none. Default: id or item_id, if it repeats."
    ),
)
_column_options = _stacked(
    _column(
        "--reference",
        "The reference labels. Repeatable; 'human_*' pairs with --judge 'judge_*'.",
        multiple=True,
        required=True,
    ),
    _column("--judge", "The grader's labels. Repeatable.", multiple=True, required=True),
    click.option(
        "--labels",
        multiple=True,
        metavar="A,B,C",
        callback=_label_sets,
        help="The label set. Default: the reference's labels.",
    ),
    _table_options,
)


@click.command("agreement", cls=SectionedCommand)
@click.argument("file", type=PATH)
@_column_options
@click.option("--positive", multiple=True, metavar="A,B", callback=_labels, help="The class whose rate you report.")
@_column("--by", "Test whether the grader's error differs between these conditions.")
@_scale_option
@_column("--swapped", "The verdict with the two answers swapped, already named in the first order.", multiple=True)
@_column("--swapped-as-shown", "The same, but named in the order that the judge then saw.", multiple=True)
@click.option(
    "--sides",
    multiple=True,
    metavar="FIRST,SECOND[,TIE]",
    callback=_labels,
    help="The verdicts' labels, unless they are like A and B, 1 and 2, or A>B.",
)
@_column("--response", "The first answer, to measure a bias of length. Default: response_a, output_1 or the like.")
@_column("--versus", "The second answer.")
@_threshold("--min-kappa", "kappa is lower, or undefined. With --scale, it is the weighted kappa")
@_threshold("--min-recovery", "any class's recovery is lower")
@_threshold("--max-invalid", "a larger share of grades is invalid or empty")
@_threshold("--min-spearman", "the ratings' rank correlation is lower")
@_threshold("--max-error", "the ratings' mean error is larger")
@_threshold("--max-flips", "a larger share of verdicts changes with the order")
@_threshold("--min-accuracy", "the accuracy over both orders is lower")
@click.option("--disagreements", type=PATH, help="Write the rows that the two sides label differently.")
@force_option
@format_option()
@reading_options
@click.pass_context
def agreement_command(ctx: click.Context, /, file: Path, output_format: str, **options: Any) -> None:
    """Compare a grader's labels, ratings or pairwise verdicts with reference labels.

    A COLUMN may be a dotted path, such as judgments.0.decision.
    """
    result = agreement(file, **options)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(int(not result.passed))


@click.command("raters", cls=SectionedCommand)
@click.argument("file", type=PATH)
@click.argument("more_raters", nargs=-1, metavar="")
@click.option(
    "--rater",
    multiple=True,
    required=True,
    metavar="COLUMN...",
    help="Each person's column, or one that holds a list of ratings. Repeatable; * matches any text.",
)
@_column("--judge", "A grader to compare with the people. Repeatable.", multiple=True)
@_scale_option
@click.option(
    "--labels",
    multiple=True,
    metavar="A,B,C",
    callback=_labels,
    help="The label set; on a scale, from lowest to highest.",
)
@_table_options
@_threshold("--min-alpha", "Krippendorff's alpha is lower, or undefined")
@_threshold("--max-gap", "a judge is further from the people than they are from each other, by more than this")
@click.option("--disputed", type=PATH, help="Write the rows that the people dispute, the most disputed first.")
@force_option
@format_option()
@reading_options
@click.pass_context
def raters_command(
    ctx: click.Context,
    /,
    file: Path,
    rater: tuple[str, ...],
    more_raters: tuple[str, ...],
    output_format: str,
    **options: Any,
) -> None:
    """Measure how far several people agree, and whether a judge agrees with them as well."""
    from auditor.workflows.raters import raters

    result = raters(file, [*rater, *more_raters], **options)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(int(not result.passed))


@click.command("estimate", cls=SectionedCommand)
@click.argument("file", type=PATH)
@_column_options
@click.option("--positive", multiple=True, required=True, metavar="A,B", callback=_labels, help="The class to count.")
@_column("--by", "Estimate each condition's rate on its own.")
@_column("--strata", "Its groups were sampled separately. Default: what the sheet of `judge sample --by` says.")
@format_option()
@reading_options
def estimate_command(file: Path, output_format: str, **options: Any) -> None:
    """Correct a grader's rate with a random sample of reference labels."""
    result = estimate(file, **options)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)


@click.command("sample", cls=SectionedCommand)
@click.argument("file", type=PATH)
@click.option("--count", type=click.IntRange(1), required=True, help="How many rows; with --by, from each condition.")
@click.option("--seed", type=int, default=0, show_default=True)
@click.option("--out", type=PATH, required=True, help="The sheet to write.")
@force_option
@click.option("--hide", multiple=True, metavar="COLUMN", help="Leave out a column, such as another tool's grades.")
@click.option("--column", default="reference", show_default=True, help="The empty column for people to fill in.")
@click.option("--by", metavar="COLUMN", help="Draw from each condition separately.")
@_key_option
@format_option()
@reading_options
def sample_command(file: Path, output_format: str, **options: Any) -> None:
    """Draw random rows for people to label, without the graders' labels."""
    emit(draw_sample(file, **options), output_format)
