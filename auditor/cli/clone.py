from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit, progress
from auditor.datasets.table import ReadOptions
from auditor.workflows.clone import DEFAULT_BASE_URL, clone_repositories


@click.command("clone", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@click.option("--into", type=PATH, required=True, metavar="DIR", help="The folder of clones, for --repo.")
@click.option(
    "--base-url",
    metavar="URL",
    default=DEFAULT_BASE_URL,
    show_default=True,
    help="The host or folder that holds each owner/name.",
)
@reading_options
@format_option()
@click.pass_context
def command(
    ctx: click.Context, dataset: Path, into: Path, base_url: str, reading: ReadOptions, output_format: str
) -> None:
    """Clone the repositories that DATASET names. No other command fetches one."""
    with progress("Cloning") as advance:
        result = clone_repositories(dataset, into, base_url, reading, advance)
    emit(result, output_format)
    ctx.exit(int(not result.ok))
