from pathlib import Path
from typing import Any

import click

from auditor.cli.options import PATH, Command, Decorator, force_option, format_option
from auditor.cli.output import emit, progress, warn
from auditor.cli.subject_options import cache_option, jobs_option, repo_option
from auditor.generators.temporal import DEFAULT_MIX, KINDS
from auditor.generators.wording import TEMPORAL_TEMPLATE, TRAP_TEMPLATE
from auditor.results.generate import SetKind
from auditor.workflows.generate import TEMPORAL, TRAPS, Recipe, generate, relations_of


def _common(command: Command) -> Command:
    options: list[Decorator] = [
        repo_option,
        click.option("--rev", help="The commit to pin.  [default: HEAD]"),
        click.option("--count", type=click.IntRange(1), required=True, help="How many facts."),
        click.option("--seed", type=int, default=0, show_default=True),
        click.option("--out", type=PATH, required=True, help="A .json, .yaml, .jsonl, .csv or .tsv file."),
        force_option,
        click.option("--include", multiple=True, metavar="GLOB", help="Take subjects only from here. Repeatable."),
        click.option("--exclude", multiple=True, metavar="GLOB", help="Take no subjects from here. Repeatable."),
        jobs_option,
        cache_option,
        format_option(),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def _claim_options(kind: SetKind, wording: str) -> Decorator:
    known = relations_of(kind)
    relation = click.option(
        "--relation", type=click.Choice(known), default=known[0], show_default=True, help="What is claimed."
    )
    template = click.option("--template", help=f"The claim's wording; each relation has its own.  [default: {wording}]")
    return lambda command: relation(template(command))


def _parse_mix(_: click.Context, __: click.Parameter, text: str) -> tuple[int, ...]:
    parts = text.split(":")
    if len(parts) != len(KINDS) or not all(part.strip().isdecimal() for part in parts) or not any(map(int, parts)):
        raise click.BadParameter("expected three whole numbers, such as 2:6:5")
    return tuple(map(int, parts))


@click.group("generate")
def command() -> None:
    """Build a fact set from a repository. The rule engine labels it, so it passes `audit validate`."""


@command.command(TEMPORAL)
@_common
@click.option(
    "--mix",
    default=":".join(map(str, DEFAULT_MIX)),
    show_default=True,
    metavar=":".join(KINDS).upper(),
    callback=_parse_mix,
    help="The proportions of the three kinds.",
)
@_claim_options(TEMPORAL, TEMPORAL_TEMPLATE)
def temporal(**values: Any) -> None:
    """Definitions, or facts of another --relation, that were removed, are current or never existed.

    Each fact is a pair of claims: now and past.
    """
    _run(TEMPORAL, **values)


@command.command(TRAPS)
@_common
@_claim_options(TRAPS, TRAP_TEMPLATE)
def traps(**values: Any) -> None:
    """Modules that the project imports but the subject does not, balanced with ones that it really uses.

    With --relation, a sibling's base class, a neighbour's default, and so on.
    """
    _run(TRAPS, **values)


def _run(
    kind: SetKind,
    out: Path,
    repo: Path | None,
    rev: str | None,
    jobs: int,
    cache: bool,
    output_format: str,
    **recipe: Any,
) -> None:
    with progress("Labelling proposals") as advance:
        result = generate(Recipe(kind, **recipe), out, repo, rev, jobs, cache, advance)
    for finding in result.findings:
        warn(f"no draw was free of label leaks: {finding.message}")
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
