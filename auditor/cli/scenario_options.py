"""What `audit run` takes, and does, when its dataset holds scenarios."""

from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from auditor.cli.grader_options import GRADER_OPTIONS
from auditor.cli.options import option_group
from auditor.cli.output import emit, progress, run_status, warn
from auditor.core.errors import AuditError
from auditor.datasets.table import ReadOptions
from auditor.models.options import EndpointOptions
from auditor.report.scenario_run import render_scenario_run
from auditor.workflows.grade import choose_graders
from auditor.workflows.scenario_run import ScenarioOptions, estimate_scenarios, is_scenario_set, run_scenarios
from auditor.workflows.subject import SubjectOptions

_FOR_FACTS = ("arms", "template", "repo", "rev", "worktree", "subjects")
_FOR_SCENARIOS = {
    "conditions": click.option(
        "--condition",
        "conditions",
        multiple=True,
        metavar="CONDITION",
        help="For scenarios: none, one-line, five-rules, adversarial-aware, or a YAML file. Repeatable. Default: all.",
    ),
    "inline_tools": click.option(
        "--inline-tools", is_flag=True, help="Send tool results as user text, for models with no tool role."
    ),
    **GRADER_OPTIONS,
    "judge_model": click.option("--judge-model", metavar="NAME", help="Who grades for --grader model."),
}


def _build(conditions: tuple[str, ...], inline_tools: bool, judge_model: str | None, **graders: Any) -> ScenarioOptions:
    return ScenarioOptions(conditions, choose_graders(**graders), judge_model, inline_tools)


# Passed as `scenarios`.
scenario_options = option_group("scenarios", _build, _FOR_SCENARIOS)


def run_if_scenarios(
    ctx: click.Context,
    dataset: Path,
    options: ScenarioOptions,
    subject: SubjectOptions,
    endpoint: EndpointOptions,
    reading: ReadOptions,
) -> None:
    """Run a scenario set and end the command. Returns only when the dataset holds facts."""
    if not is_scenario_set(dataset, subject.rules, reading):
        _refuse(ctx, _FOR_SCENARIOS, f"is for scenarios, and {dataset} was read as facts; see docs/scenarios.md")
        return
    _refuse(ctx, _FOR_FACTS, f"is for facts, and {dataset} was read as scenarios; a fact has a 'claim' and a 'truth'")
    given = ctx.params
    options = replace(
        options, rules=subject.rules, repeats=given["repeats"], allow_unconfirmed=given["allow_unconfirmed"]
    )
    if given["dry_run"]:
        document = estimate_scenarios(dataset, endpoint, given["out"], options, reading, given["show"])
        for warning in document["warnings"]:
            warn(warning)
    else:
        with progress("Calls") as advance:
            document = run_scenarios(dataset, endpoint, given["out"], options, reading, advance, warn)
    emit(document, given["output_format"], render_scenario_run)
    ctx.exit(run_status(document))


def _refuse(ctx: click.Context, names: Collection[str], why: str) -> None:
    for option in ctx.command.params:
        if option.name in names and ctx.get_parameter_source(option.name) is not ParameterSource.DEFAULT:
            raise AuditError(f"{option.opts[0]} {why}")
