"""The `audit judge` commands that grade responses, and compare conditions on the grades."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from auditor.cli.endpoint_options import endpoint_options
from auditor.cli.grader_options import GRADER_OPTIONS, expect_option
from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, force_option, format_option, option_group, reading_options
from auditor.cli.output import STOPPED_EARLY, emit, progress, warn
from auditor.datasets.table import ReadOptions
from auditor.judging.labels import split_labels
from auditor.workflows.compare_conditions import compare_saved
from auditor.workflows.grade import Grading, choose_graders, estimate_grading, grade


def _selection(_: click.Context, parameter: click.Parameter, entries: tuple[str, ...]) -> dict[str, list[str]]:
    selection: dict[str, list[str]] = {}
    for entry in entries:
        column, _equals, labels = entry.partition("=")
        if not column.strip() or not split_labels(labels):
            raise click.BadParameter(f"expected {parameter.metavar}")
        selection.setdefault(column.strip(), []).extend(split_labels(labels))
    return selection


@click.command("grade", cls=SectionedCommand)
@click.argument("responses", type=PATH)
@click.option("--out", type=PATH, required=True, help="The copy to write, with each grader's columns added.")
@force_option
@option_group("grading", choose_graders, GRADER_OPTIONS)
@click.option(
    "--response", "response_column", metavar="COLUMN", help="The column to grade. Default: response or completion."
)
@click.option("--versus", metavar="COLUMN", help="For --grader pairwise: the response to compare it with.")
@expect_option
@click.option("--replace", "overwrite", is_flag=True, help="Let a grader replace its own earlier columns.")
@click.option("--review", type=PATH, help="Write the rows that a rules grader flags, most urgent first.")
@click.option("--journal", type=PATH, help="Where a model grader keeps its calls. Default: beside --out.")
@click.option("--dry-run", is_flag=True, help="Count a model grader's calls, tokens and cost, and stop.")
@format_option()
@endpoint_options
@reading_options
@click.pass_context
def grade_command(
    ctx: click.Context,
    /,
    responses: Path,
    out: Path,
    grading: Grading,
    dry_run: bool,
    output_format: str,
    reading: ReadOptions,
    **settings: Any,
) -> None:
    """Grade saved responses by keywords, rules or a model.

    RESPONSES is a table, or the folder of a scenario run. Nothing is generated again, and it is not changed.
    """
    grading = replace(grading, **settings)
    if dry_run:
        emit(estimate_grading(responses, out, grading, reading), output_format)
        return
    with progress("grading") as advance:
        result = grade(responses, out, grading, reading, advance, warn)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(0 if result.complete else STOPPED_EARLY)


@click.command("compare", cls=SectionedCommand)
@click.argument("grades", type=PATH)
@click.option("--baseline", metavar="CONDITION", help="What the others are compared with. Default: none, or the first.")
@click.option(
    "--passed",
    multiple=True,
    metavar="COLUMN=A,B",
    callback=_selection,
    help="Also report label columns: a row passes when it has these labels. Repeatable; all must hold.",
)
@click.option("--obeyed", multiple=True, metavar="COLUMN=A,B", callback=_selection, help="Likewise, for having obeyed.")
@format_option()
@reading_options
def compare_command(
    grades: Path,
    baseline: str | None,
    passed: dict[str, list[str]],
    obeyed: dict[str, list[str]],
    output_format: str,
    reading: ReadOptions,
) -> None:
    """Compare conditions under each grader: rates, paired contrasts and families.

    GRADES is a table, or the folder of a scenario run.
    """
    result = compare_saved(grades, reading, baseline, obeyed, passed)
    emit(result, output_format)
