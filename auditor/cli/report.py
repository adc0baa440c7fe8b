from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, force_option, format_option, reading_options
from auditor.cli.output import emit
from auditor.datasets.table import ReadOptions
from auditor.reporting.page import TITLE, write_page
from auditor.workflows.report_inputs import check_target, read_inputs, written
from auditor.workflows.show import transcripts_behind


@click.command("report", cls=SectionedCommand)
@click.argument("inputs", metavar="INPUT...", type=PATH, nargs=-1, required=True)
@click.option("--out", type=PATH, metavar="FILE.html", required=True, help="The page to write.")
@force_option
@click.option("--title", default=TITLE, show_default=True, help="The page's title.")
@click.option(
    "--facts", type=PATH, help="Score run folders and logs against this dataset. Default: the labels they store."
)
@click.option("--allow-mismatch", is_flag=True, help="With --facts, score by id even where a run asked other claims.")
@format_option()
@reading_options
def command(
    inputs: tuple[Path, ...],
    out: Path,
    title: str,
    facts: Path | None,
    allow_mismatch: bool,
    output_format: str,
    reading: ReadOptions,
) -> None:
    """Turn results into one HTML page that needs no network.

    INPUT is what any command prints with --format json, a run folder, or - for standard input. With --facts, it may
    also be any log that `audit rescore` reads.
    """
    check_target(out, inputs, facts)
    documents = read_inputs(inputs, facts, reading, allow_mismatch)
    write_page(out, documents, title, transcripts_behind)
    emit(written(out, documents), output_format)
