from pathlib import Path

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, force_option, format_option, reading_options
from auditor.cli.output import emit
from auditor.cli.subject_options import repo_option
from auditor.datasets.table import ReadOptions
from auditor.workflows.starter import write_starter
from auditor.workflows.subject import SubjectOptions


@click.command("init", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@repo_option
@click.option("--rev", help="The commit to look for subjects in.  [default: the pinned one, else HEAD]")
@click.option("--out", type=PATH, default=".", help="The folder to write into.  [default: this one]")
@force_option
@reading_options
@format_option()
def command(
    dataset: Path, repo: Path | None, rev: str | None, out: Path, reading: ReadOptions, output_format: str
) -> None:
    """Write audit-rules.yaml for DATASET, with its columns mapped; and for claims about code, subjects.yaml."""
    emit(write_starter(dataset, SubjectOptions(repo, rev), reading, out), output_format)
