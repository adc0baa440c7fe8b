from pathlib import Path

import click

from auditor.cli.options import PATH, format_option
from auditor.cli.output import emit
from auditor.report.demo import render_demo
from auditor.workflows.demo import demo


@click.command("demo")
@click.option("--out", type=PATH, default="audit-demo", show_default=True, help="The folder to write into.")
@format_option()
def command(out: Path, output_format: str) -> None:
    """Find and correct the bad labels of a small example, then rescore a recorded run. It needs no network."""
    emit(demo(out), output_format, render_demo)
