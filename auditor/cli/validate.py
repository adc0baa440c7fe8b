from dataclasses import replace
from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit, progress, write_bytes
from auditor.cli.project import is_other_dataset, is_project_default
from auditor.cli.subject_options import execute_option, open_workspace, readings_option, sandbox_option, subject_options
from auditor.datasets.table import ReadOptions
from auditor.workflows.subject import SubjectOptions
from auditor.workflows.validate import validate_dataset


@click.command("validate", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@click.argument("more", nargs=-1, type=PATH, metavar="[MORE]...")
@subject_options
@readings_option
@execute_option
@sandbox_option
@reading_options
@click.option("--expect-fingerprint", metavar="HEX", help="Fail unless one of the dataset's fingerprints is this.")
@click.option("--against", multiple=True, type=PATH, help="Report the rows that are also in this dataset. Repeatable.")
@format_option("sarif", "junit", "github")
@click.pass_context
def command(
    ctx: click.Context,
    dataset: Path,
    more: tuple[Path, ...],
    against: tuple[Path, ...],
    subject: SubjectOptions,
    readings: Path | None,
    execute: bool,
    sandbox: str | None,
    reading: ReadOptions,
    expect_fingerprint: str | None,
    output_format: str,
) -> None:
    """Check DATASET: a benchmark, claims about code, or a document that cites code.

    Several files are read as one dataset.
    """
    if is_project_default("expect_fingerprint") and is_other_dataset():
        expect_fingerprint = None
    source = [dataset, *more] if more else dataset
    subject = replace(
        subject, against=against, readings=readings, execute=execute, sandbox=sandbox, with_broken_lines=True
    )
    with open_workspace(source, subject, reading) as workspace, progress("Checking facts") as advance:
        result = validate_dataset(workspace, advance, expect_fingerprint)
    if output_format in ("text", "markdown", "json"):
        emit(result, output_format)
    else:
        from auditor.reporting.ci import CI_FORMATS

        write_bytes(CI_FORMATS[output_format](result))
    ctx.exit(int(not result.ok))
