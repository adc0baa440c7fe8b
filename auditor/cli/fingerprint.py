from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit
from auditor.cli.project import defaults_for, is_project_default
from auditor.cli.subject_options import data_option, rules_option
from auditor.datasets.table import ReadOptions
from auditor.workflows.identity import fingerprint, load_identifiable
from auditor.workflows.opening import RuleOptions


@click.command("fingerprint", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@rules_option
@data_option
@reading_options
@format_option()
def command(
    dataset: Path, rules: tuple[str, ...], data: dict[str, Path], reading: ReadOptions, output_format: str
) -> None:
    """Print the fingerprints of DATASET: of the whole document, of its labels, and of what it asks."""
    if is_project_default("rules") and not defaults_for(dataset):
        rules = ()  # They are for the project's own dataset.
    emit(fingerprint(load_identifiable(dataset, reading, RuleOptions(rules, data=data))), output_format)
