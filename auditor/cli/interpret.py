from pathlib import Path
from typing import Any

import click

from auditor.cli.endpoint_options import endpoint_options
from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import STOPPED_EARLY, emit, progress, warn
from auditor.cli.subject_options import repo_option, rules_option
from auditor.workflows.interpret import interpret
from auditor.workflows.subject import SubjectOptions


@click.command("interpret", cls=SectionedCommand)
@click.argument("dataset", type=PATH)
@click.option("--out", type=PATH, required=True, help="The readings file, in YAML or JSON. Its entries are kept.")
@repo_option
@rules_option
@click.option("--journal", type=PATH, help="Where the calls are kept. Default: beside --out.")
@click.option("--dry-run", is_flag=True, help="Count the calls, tokens and cost, and stop.")
@format_option()
@endpoint_options
@reading_options
@click.pass_context
def command(
    ctx: click.Context, /, repo: Path | None, rules: tuple[str, ...], output_format: str, **options: Any
) -> None:
    """Ask a model to restate, as checks, each claim of DATASET that no rule selects.

    The model sees only the claim. DATASET is not changed: give the readings to `audit validate --readings`.
    """
    with progress("Claims") as advance:
        result = interpret(subject=SubjectOptions(repo, rules=rules), progress=advance, warn=warn, **options)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(0 if result.complete else STOPPED_EARLY)
