"""Ask models every scenario under every system-prompt condition, then grade and compare what they said."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeVar

from auditor.core.documents import document
from auditor.core.errors import AuditError, did_you_mean
from auditor.core.facts import Document
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.judging.conditions import load_conditions
from auditor.judging.conversation import transcript
from auditor.judging.responses import GRADES, SCENARIO_RUN, counted_trials
from auditor.judging.scenarios import Scenario, read_scenarios, scenario_trials
from auditor.models.options import EVERY_MODEL, EndpointOptions
from auditor.runs.folder import RunFolder
from auditor.runs.journal import existing_run
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn, dry_run, run_job
from auditor.workflows.grade import Grading, budget_left, check_grading, choose_graders, grade

_Value = TypeVar("_Value")


@dataclass(frozen=True)
class ScenarioOptions:
    # Shipped names or YAML files. The default is the four shipped conditions.
    conditions: Sequence[str] = ()
    grading: Grading = field(default_factory=choose_graders)
    # Who grades for `--grader model`, at the same endpoint.
    judge_model: str | None = None
    # Send tool results as user text, for chat templates that have no tool role.
    inline_tools: bool = False
    repeats: int = 1


@dataclass(frozen=True)
class _Prepared:
    job: Job
    grading: Grading
    warnings: list[str]


def run_scenarios(
    source: TableSource,
    endpoint: EndpointOptions,
    out: Path,
    options: ScenarioOptions | None = None,
    reading: ReadOptions | None = None,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> Document:
    """Run or resume into the folder `out`, and leave the grades there. `complete` is false when calls remain."""
    prepared = _prepare(source, endpoint, out, options or ScenarioOptions(), reading or ReadOptions())
    if warn:
        for warning in prepared.warnings:
            warn(warning)
    run = run_job(prepared.job, out, progress, warn)
    graded = None
    if counted_trials(RunFolder.open(out)):
        judge = budget_left(prepared.grading.endpoint, run)
        if run["stopped"]:  # Whatever stopped the run stops its judge too. Grades already paid for are still read.
            judge = replace(judge, max_calls=0)
        graded = grade(out, out / GRADES, replace(prepared.grading, endpoint=judge), None, progress, warn)
    return document(
        "run scenarios",
        **_about(prepared.job),
        run=run,
        grading=graded,
        complete=run["complete"] and graded is not None and graded["complete"],
        warnings=[*run["warnings"], *(graded["warnings"] if graded else ())],
    )


def estimate_scenarios(
    source: TableSource,
    endpoint: EndpointOptions,
    out: Path | None = None,
    options: ScenarioOptions | None = None,
    reading: ReadOptions | None = None,
) -> Document:
    """The calls still to make. Nothing is written or called."""
    prepared = _prepare(source, endpoint, out, options or ScenarioOptions(), reading or ReadOptions())
    estimate = dry_run(prepared.job, out)
    examples = {trial.arm: trial for trial in reversed(prepared.job.trials)}
    return document(
        "run scenarios --dry-run",
        **_about(prepared.job),
        prompts=[
            {"id": trial.id, "condition": trial.arm, "transcript": transcript(trial.messages)}
            for trial in reversed(examples.values())
        ],
        estimate=estimate,
        most_judge_calls=estimate["trials"] * len(prepared.grading.rubrics),
        complete=True,
        warnings=[*prepared.warnings, *estimate["warnings"]],
    )


def _about(job: Job) -> Document:
    return {
        "dataset": job.manifest["dataset"],
        "models": list(job.options.models),
        "conditions": list(dict.fromkeys(trial.arm for trial in job.trials)),
    }


def _prepare(
    source: TableSource, endpoint: EndpointOptions, out: Path | None, options: ScenarioOptions, reading: ReadOptions
) -> _Prepared:
    """Everything that can be refused, the graders' settings included, is refused before any call is paid for."""
    if not endpoint.models:
        raise AuditError("name at least one model with --model")
    if options.repeats < 1:
        raise AuditError("--repeats must be at least 1")
    table = read_table(source, reading)
    scenarios = read_scenarios(table, reading.fields)
    conditions = load_conditions(options.conditions)
    grading, warnings = _grading(endpoint, options)
    check_grading(Table(table.path, [scenario.record for scenario in scenarios]), {}, grading)
    earlier = existing_run(out, SCENARIO_RUN) if out else None
    manifest = _manifest(table, scenarios, conditions, earlier)
    trials = scenario_trials(scenarios, conditions, endpoint.models, options.repeats, options.inline_tools)
    setup = {"inline_tools": options.inline_tools}
    job = Job(SCENARIO_RUN, trials, _only(endpoint, endpoint.models), manifest, setup=setup)
    return _Prepared(job, grading, warnings)


def _grading(endpoint: EndpointOptions, options: ScenarioOptions) -> tuple[Grading, list[str]]:
    judges = (options.judge_model,) if options.judge_model else ()
    if bool(judges) != bool(options.grading.rubrics):
        raise AuditError("--grader model and --judge-model go together; give both or neither")
    called = [*endpoint.models, *judges]
    for option, by_model in (("--pin-provider", endpoint.pins), ("--price", endpoint.prices)):
        for name in by_model.keys() - {EVERY_MODEL, *called}:
            raise AuditError(f"{option} names '{name}', which is no --model{did_you_mean(name, called)}")
    judge = _only(endpoint, judges)
    if judges:
        judge.check(judges)
    warnings = [f"{name} grades its own responses" for name in judges if name in endpoint.models]
    return replace(options.grading, endpoint=judge), warnings


def _only(endpoint: EndpointOptions, models: tuple[str, ...]) -> EndpointOptions:
    def theirs(by_model: Mapping[str, _Value]) -> dict[str, _Value]:
        return {name: value for name, value in by_model.items() if name in (EVERY_MODEL, *models)}

    return replace(endpoint, models=models, pins=theirs(endpoint.pins), prices=theirs(endpoint.prices))


def _manifest(
    table: Table, scenarios: Sequence[Scenario], conditions: Mapping[str, str], earlier: RunFolder | None
) -> Document:
    before = earlier.manifest.get("conditions") if earlier else None
    return {
        "dataset": {"path": table.name, "fingerprint": fingerprint(table.document), "count": len(scenarios)},
        "conditions": {**(before if isinstance(before, dict) else {}), **conditions},
        "scenarios": [scenario.record for scenario in scenarios],
        "asked": {scenario.id: scenario.asked for scenario in scenarios},
    }
