from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit
from auditor.cli.subject_options import data_option, rules_option
from auditor.datasets.table import ReadOptions
from auditor.workflows.identity import diff, load_identifiable
from auditor.workflows.opening import RuleOptions


@click.command("diff", cls=SectionedCommand)
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@rules_option
@data_option
@reading_options
@click.option("--exit-code", is_flag=True, help="Exit with 1 when the datasets differ.")
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    old: Path,
    new: Path,
    rules: tuple[str, ...],
    data: dict[str, Path],
    reading: ReadOptions,
    exit_code: bool,
    output_format: str,
) -> None:
    """List the rows that NEW adds to OLD, removes, relabels and rewords."""
    result = diff(*(load_identifiable(each, reading, RuleOptions(rules, data=data)) for each in (old, new)))
    emit(result, output_format)
    ctx.exit(int(exit_code and not result.same))
