from dataclasses import replace
from pathlib import Path

import click
from msgspec import UNSET

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, force_option, format_option, reading_options
from auditor.cli.output import emit, progress
from auditor.cli.subject_options import execute_option, open_workspace, readings_option, sandbox_option, subject_options
from auditor.datasets.table import ReadOptions
from auditor.workflows.correct import correct_dataset
from auditor.workflows.decisions import apply_decisions
from auditor.workflows.subject import SubjectOptions


@click.command("correct", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, help="The copy to write, in the format of DATASET.")
@force_option
@click.option("--review", type=PATH, metavar="SHEET", help="Write what needs a person, as a sheet for --decisions.")
@click.option(
    "--decisions",
    type=PATH,
    metavar="SHEET",
    multiple=True,
    help="Apply a table of id, decision and reason instead. Repeat it for each reviewer's.",
)
@subject_options
@readings_option
@execute_option
@sandbox_option
@reading_options
@format_option()
@click.pass_context
def command(
    ctx: click.Context,
    dataset: Path,
    out: Path | None,
    review: Path | None,
    decisions: tuple[Path, ...],
    subject: SubjectOptions,
    readings: Path | None,
    execute: bool,
    sandbox: str | None,
    reading: ReadOptions,
    output_format: str,
) -> None:
    """Write a copy of DATASET with its proved faults corrected, or with a person's decisions applied.

    A label changes only on a proof that two independent readers agree on. Exits with 1 when a fact is left unconfirmed.
    A rule's `fix` is written too. With --decisions, no source is read.
    """
    if review and decisions:
        raise click.UsageError("--review writes a sheet and --decisions applies one; give one of them")
    if not out and not review:
        raise click.UsageError("Missing option '--out'.")
    subject = replace(subject, readings=readings, execute=execute, sandbox=sandbox)
    with open_workspace(dataset, subject, reading) as workspace, progress("Checking facts") as advance:
        if decisions:
            result = apply_decisions(workspace, decisions, out)
        else:
            result = correct_dataset(workspace, out, advance, review)
    result.records = result.lineage = UNSET
    emit(result, output_format)
    ctx.exit(int(not result.ok))
