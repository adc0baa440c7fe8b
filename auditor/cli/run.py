from pathlib import Path

import click

from auditor.cli.endpoint_options import endpoint_options
from auditor.cli.experiment_file import dataset_or_experiment
from auditor.cli.options import PATH, format_option, option_group, reading_options
from auditor.cli.output import emit, progress, run_status, warn
from auditor.cli.scenario_options import run_if_scenarios, scenario_options
from auditor.cli.subject_options import subject_options
from auditor.core.errors import AuditError
from auditor.datasets.table import ReadOptions
from auditor.experiments.evidence.arms import ARMS
from auditor.models.options import EndpointOptions
from auditor.report.run import render_run
from auditor.workflows.run import Experiment, estimate_experiment, run_experiment
from auditor.workflows.scenario_run import ScenarioOptions
from auditor.workflows.subject import Audit, SubjectOptions

_experiment_options = option_group(
    "experiment",
    Experiment,
    {
        "arms": click.option(
            "--arm", "arms", multiple=True, type=click.Choice(list(ARMS)), help="A form of evidence. Repeatable."
        ),
        "repeats": click.option(
            "--repeats", type=click.IntRange(1), default=1, show_default=True, help="Ask each question this often."
        ),
        "template": click.option("--template", type=PATH, help="Your own prompt, as a Jinja template."),
        "allow_unconfirmed": click.option(
            "--allow-unconfirmed", is_flag=True, help="Run although validation fails. Every report will say so."
        ),
    },
)


@click.command("run")
@click.argument("dataset", type=PATH, is_eager=True, callback=dataset_or_experiment)
@click.option("--out", type=PATH, help="The run's folder. The same command resumes it.")
@_experiment_options
@scenario_options
@click.option("--dry-run", is_flag=True, help="Show the prompts, calls, tokens and cost, and stop.")
@click.option("--show", multiple=True, metavar="ID", help="With --dry-run, show only this fact's prompts. Repeatable.")
@format_option()
@subject_options
@endpoint_options
@reading_options
@click.pass_context
def command(
    ctx: click.Context,
    dataset: Path,
    out: Path | None,
    experiment: Experiment,
    scenarios: ScenarioOptions,
    dry_run: bool,
    show: tuple[str, ...],
    output_format: str,
    subject: SubjectOptions,
    endpoint: EndpointOptions,
    reading: ReadOptions,
) -> None:
    """Ask models about each fact of DATASET, with each form of evidence, and score their verdicts.

    DATASET may instead be an experiment file: YAML that holds the key `dataset` and any of these options. The labels
    are validated first. The models baseline/constant and baseline/token-presence need no server.

    When DATASET holds scenarios, each is asked under each --condition, and the responses are graded.
    """
    if out is None and not dry_run:
        raise AuditError("name the run's folder with --out, or pass --dry-run")
    if show and not dry_run:
        raise AuditError("--show goes with --dry-run")
    run_if_scenarios(ctx, dataset, scenarios, subject, endpoint, reading)
    with Audit(dataset, subject, reading) as audit:
        if dry_run or out is None:
            document = estimate_experiment(audit, experiment, endpoint, out, show)
            for warning in document["warnings"]:
                warn(warning)
        else:
            with progress("Trials") as advance:
                document = run_experiment(audit, experiment, endpoint, out, advance, warn)
    emit(document, output_format, render_run)
    ctx.exit(run_status(document))
