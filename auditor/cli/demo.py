from pathlib import Path

import click

from auditor.cli.options import PATH, force_option, format_option
from auditor.cli.output import emit
from auditor.reporting.page import write_page
from auditor.workflows.demo import demo
from auditor.workflows.show import transcripts_behind


@click.command("demo")
@click.option("--out", type=PATH, default="audit-demo", show_default=True, help="The folder to write into.")
@force_option
@format_option()
def command(out: Path, output_format: str) -> None:
    """Find and correct the bad labels of a small example, then rescore a recorded run. It needs no network."""
    result, page = demo(out), out / "report.html"
    write_page(page, [("the demo", result)], "Audit of the demo's dataset", transcripts_behind)
    result.report = str(page)
    emit(result, output_format)
