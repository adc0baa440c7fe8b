from pathlib import Path
from typing import Any

import click

from auditor.cli.endpoint_options import endpoint_options
from auditor.cli.grader_options import GRADER_OPTIONS, expect_option
from auditor.cli.help import SectionedCommand
from auditor.cli.options import PATH, format_option, option_group, reading_options
from auditor.cli.output import STOPPED_EARLY, emit, progress, warn
from auditor.cli.project import defaults_for
from auditor.cli.subject_options import subject_options
from auditor.experiments.evidence.arms import ARMS
from auditor.experiments.item_arms import ITEM_ARMS
from auditor.workflows.experiment.file import read_experiment_file
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.experiment.pipeline import run_experiment

_design_options = option_group(
    "design",
    dict,
    {
        "arms": click.option(
            "--arm",
            "arms",
            multiple=True,
            metavar="ARM",
            help=f"A form of evidence ({', '.join(ARMS)}), or NAME=FILE for your own: a table of id and evidence. "
            f"For items: {', '.join(ITEM_ARMS)}. Repeatable.",
        ),
        "repeats": click.option(
            "--repeats", type=click.IntRange(1), default=1, show_default=True, help="Ask each question this often."
        ),
        "template": click.option("--template", type=PATH, help="Your own prompt, as a Jinja template."),
        "allow_unconfirmed": click.option(
            "--allow-unconfirmed", is_flag=True, help="Run although validation fails. Every report will say so."
        ),
        "conditions": click.option(
            "--condition",
            "conditions",
            multiple=True,
            metavar="CONDITION",
            help="For scenarios: none, one-line, five-rules, adversarial-aware, or a YAML file. Repeatable. "
            "Default: all.",
        ),
        "inline_tools": click.option(
            "--inline-tools", is_flag=True, help="Send tool results as user text, for models with no tool role."
        ),
        "expect": expect_option,
        **GRADER_OPTIONS,
        "judge_model": click.option("--judge-model", metavar="NAME", help="Who grades for --grader model."),
    },
)


def _dataset_or_experiment(ctx: click.Context, _: click.Parameter, path: Path) -> Path:
    """An experiment file becomes the other options' defaults, and names the dataset."""
    if ctx.resilient_parsing:
        return path
    dataset, options = read_experiment_file(path) or (path, {})
    ctx.default_map = {**defaults_for(dataset), **(ctx.default_map or {}), **options}
    return dataset


@click.command("run", cls=SectionedCommand)
@click.argument("dataset", type=PATH, is_eager=True, callback=_dataset_or_experiment)
@click.option("--out", type=PATH, help="The run's folder. The same command resumes it.")
@_design_options
@click.option("--dry-run", is_flag=True, help="Show the prompts, calls, tokens and cost, and stop.")
@click.option("--show", multiple=True, metavar="ID", help="With --dry-run, show only this fact's prompts. Repeatable.")
@format_option()
@subject_options
@endpoint_options
@reading_options
@click.pass_context
def command(
    ctx: click.Context,
    /,
    dataset: Path,
    out: Path | None,
    design: dict[str, Any],
    dry_run: bool,
    show: tuple[str, ...],
    output_format: str,
    **groups: Any,
) -> None:
    """Ask models about each fact of DATASET, with each form of evidence, and score their verdicts.

    DATASET may instead be an experiment file: YAML that holds the key `dataset` and any of these options. The labels
    are validated first. The models baseline/constant and baseline/token-presence need no server.

    When DATASET holds questions with answers, each is asked on the arm standard, or on those named: choices-only,
    no-passage and shuffled are controls. Their baselines are baseline/constant and baseline/longest.

    When DATASET holds scenarios, each is asked under each --condition, and the responses are graded.
    """
    with progress("Trials") as advance:
        result = run_experiment(Experiment(dataset, **groups, **design), out, dry_run, show, advance, warn)
    emit(result, output_format)
    ctx.exit(1 if not result.gate.passed else 0 if result.complete else STOPPED_EARLY)
