from pathlib import Path

import click

from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit
from auditor.datasets.table import ReadOptions
from auditor.workflows.identity import fingerprint, load_identifiable


@click.command("fingerprint")
@click.argument("dataset", type=PATH)
@reading_options
@format_option()
def command(dataset: Path, reading: ReadOptions, output_format: str) -> None:
    """Print the fingerprints of DATASET: of the whole document, of its labels, and of what it asks."""
    emit(fingerprint(load_identifiable(dataset, reading)), output_format)
