from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit, progress
from auditor.cli.subject_options import open_workspace, subject_options
from auditor.datasets.table import ReadOptions
from auditor.workflows.drift import find_drift
from auditor.workflows.subject import SubjectOptions


@click.command("drift", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@click.option("--to", required=True, metavar="REV", help="The revision to compare with.")
@subject_options
@reading_options
@format_option()
@click.pass_context
def command(
    ctx: click.Context, dataset: Path, to: str, subject: SubjectOptions, reading: ReadOptions, output_format: str
) -> None:
    """Find the commit that changed each fact of DATASET between --rev and --to.

    Exits with 1 when a fact changed, or is unverifiable at both revisions and not waived.
    """
    with open_workspace(dataset, subject, reading) as workspace, progress("Walking history") as advance:
        result = find_drift(workspace, to, advance)
    emit(result, output_format)
    ctx.exit(int(not result.ok))
