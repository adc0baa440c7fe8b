from pathlib import Path
from typing import Any

import click

from auditor.cli.log_options import log_options
from auditor.cli.options import PATH, force_option, format_option, reading_options
from auditor.cli.output import emit, warn
from auditor.workflows.suspects import TOP, find_suspects


@click.command("suspects")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--facts", type=PATH, required=True, help="The dataset whose keys are in question.")
@click.option("--top", type=click.IntRange(0), default=TOP, show_default=True, help="How many to list; 0 for all.")
@click.option("--out", type=PATH, metavar="SHEET", help="Write them to a sheet, for `audit correct --decisions`.")
@force_option
@click.option("--rules", multiple=True, metavar="FILE_OR_PACK", help="Take the dataset's fields from these.")
@click.option("--allow-mismatch", is_flag=True, help="Join by id even where a log asked other questions.")
@click.option("--keep-going", is_flag=True, help="Use the logs that can be read, and exit with 1 if any cannot.")
@format_option()
@reading_options
@log_options
@click.pass_context
def command(
    ctx: click.Context, /, runs: tuple[str, ...], facts: Path, top: int, output_format: str, **settings: Any
) -> None:
    """Rank the keys that several models' saved answers dispute, likeliest wrong first.

    RUN is whatever `audit rescore` reads. It also lists replies that are right but were marked wrong for their form.
    No label is changed.
    """
    result = find_suspects(runs, facts, top=top or None, **settings)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(int(not result.ok))
