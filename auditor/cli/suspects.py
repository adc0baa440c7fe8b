from pathlib import Path
from typing import Any

import click

from auditor.cli.endpoint_options import reviewer_options
from auditor.cli.help import SectionedCommand
from auditor.cli.log_options import log_options
from auditor.cli.options import PATH, force_option, format_option, reading_options
from auditor.cli.output import STOPPED_EARLY, emit, progress, warn
from auditor.cli.subject_options import data_option
from auditor.models.options import EndpointOptions
from auditor.workflows.key_review import reviewer_of
from auditor.workflows.suspects import TOP, find_suspects


@click.command("suspects", cls=SectionedCommand)
@click.argument("runs", metavar="[RUN]...", nargs=-1)
@click.option("--facts", type=PATH, required=True, help="The dataset whose keys are in question.")
@click.option("--top", type=click.IntRange(0), default=TOP, show_default=True, help="How many to list; 0 for all.")
@click.option("--out", type=PATH, metavar="SHEET", help="Write them to a sheet, for `audit correct --decisions`.")
@force_option
@click.option("--rules", multiple=True, metavar="FILE_OR_PACK", help="Take the dataset's fields from these.")
@data_option
@click.option("--allow-mismatch", is_flag=True, help="Join by id even where a log asked other questions.")
@click.option("--keep-going", is_flag=True, help="Use the logs that can be read, and exit with 1 if any cannot.")
@format_option()
@reviewer_options
@click.option("--journal", type=PATH, help="Where the reviewer's calls are kept. Default: beside --out, or the cache.")
@click.option("--dry-run", is_flag=True, help="Count the reviewer's calls, tokens and cost, and stop.")
@reading_options
@log_options
@click.pass_context
def command(
    ctx: click.Context,
    /,
    endpoint: EndpointOptions,
    journal: Path | None,
    dry_run: bool,
    top: int,
    output_format: str,
    **settings: Any,
) -> None:
    """Rank the keys that several models' saved answers dispute, or have a model read them.

    RUN is whatever `audit rescore` reads. It also lists replies that are right but were marked wrong for their form.
    No label is changed.
    """
    with progress("Suspects") as advance:
        reviewer = reviewer_of(endpoint, journal, dry_run, advance, warn)
        result = find_suspects(top=top or None, reviewer=reviewer, **settings)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(int(not result.ok) if result.complete else STOPPED_EARLY)
