"""Ask models every scenario under every system-prompt condition, then grade and compare what they said."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TypeVar

from auditor.core.documents import document
from auditor.core.errors import AuditError, did_you_mean
from auditor.core.facts import Document
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.experiments.baselines import BASELINES
from auditor.experiments.gate import check_gate
from auditor.judging.conditions import load_conditions
from auditor.judging.responses import GRADES, SCENARIO_RUN, counted_trials
from auditor.judging.scenarios import holds_scenarios, read_scenarios, scenario_trials
from auditor.models.options import EVERY_MODEL, EndpointOptions
from auditor.rules.loader import load_rules
from auditor.runs.folder import RunFolder
from auditor.runs.journal import existing_run
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn, dry_run, run_job
from auditor.workflows.grade import Grading, budget_left, check_grading, choose_graders, grade
from auditor.workflows.subject import Audit, SubjectOptions
from auditor.workflows.validate import validate

_COMMAND = "run scenarios"
_PACK = "scenarios"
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
    # Rule files for the gate, ahead of the `scenarios` pack.
    rules: Sequence[str | PathLike[str]] = ()
    allow_unconfirmed: bool = False


@dataclass(frozen=True)
class _Prepared:
    about: Document
    warnings: list[str]
    grading: Grading
    # None when the gate is closed.
    job: Job | None = None


def is_scenario_set(source: TableSource, rules: Sequence[str | PathLike[str]], reading: ReadOptions) -> bool:
    loaded = load_rules(rules)
    reading = loaded.reading(reading)
    return not loaded.labelled or holds_scenarios(read_table(source, reading), reading.fields)


def run_scenarios(
    source: TableSource,
    endpoint: EndpointOptions,
    out: Path,
    options: ScenarioOptions | None = None,
    reading: ReadOptions | None = None,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> Document:
    """Run or resume into the folder `out`, and leave the grades there.

    Nothing is called or written unless `gate.passed`. `complete` is false when calls remain. `warn` hears each of the
    document's `warnings` as it arises.
    """
    prepared = _prepare(source, endpoint, out, options or ScenarioOptions(), reading)
    warnings: list[str] = []

    def tell(*messages: str) -> None:
        for message in messages:
            if message not in warnings:  # The judge shares the endpoint, and so its warnings.
                warnings.append(message)
                if warn:
                    warn(message)

    tell(*prepared.warnings)
    if prepared.job is None:
        return document(_COMMAND, **prepared.about, complete=False, warnings=warnings)
    run = run_job(prepared.job, out, progress, tell)
    graded = None
    if counted_trials(RunFolder.open(out)):
        judge = budget_left(prepared.grading.endpoint, run)
        if run["stopped"]:  # Whatever stopped the run stops its judge too. Grades already paid for are still read.
            judge = replace(judge, max_calls=0)
        graded = grade(out, out / GRADES, replace(prepared.grading, endpoint=judge), None, progress, tell)
    tell(*run["warnings"], *(graded["warnings"] if graded else ()))
    complete = run["complete"] and graded is not None and graded["complete"]
    return document(_COMMAND, **prepared.about, complete=complete, run=run, grading=graded, warnings=warnings)


def estimate_scenarios(
    source: TableSource,
    endpoint: EndpointOptions,
    out: Path | None = None,
    options: ScenarioOptions | None = None,
    reading: ReadOptions | None = None,
    shown: Collection[str] = (),
) -> Document:
    """The prompts, of the scenarios `shown` or else of all, and the calls to make. Nothing is called or written."""
    prepared = _prepare(source, endpoint, out, options or ScenarioOptions(), reading)
    if prepared.job is None:
        return document(f"{_COMMAND} --dry-run", **prepared.about, complete=False, warnings=prepared.warnings)
    prompts = {(trial.id, trial.arm): trial.messages for trial in prepared.job.trials}
    ids = {key for key, _ in prompts}
    for key in sorted(set(shown) - ids):
        raise AuditError(f"{prepared.about['dataset']['path']} has no scenario '{key}'{did_you_mean(key, ids)}")
    estimate = dry_run(prepared.job, out)
    warnings = [*prepared.warnings, *estimate.pop("warnings")]
    return document(
        f"{_COMMAND} --dry-run",
        **prepared.about,
        complete=True,
        estimate=estimate,
        most_judge_calls=estimate["trials"] * len(prepared.grading.rubrics),
        prompts=[
            {"id": key, "condition": condition, "messages": messages}
            for (key, condition), messages in prompts.items()
            if not shown or key in shown
        ],
        warnings=warnings,
    )


def _prepare(
    source: TableSource,
    endpoint: EndpointOptions,
    out: Path | None,
    options: ScenarioOptions,
    reading: ReadOptions | None,
) -> _Prepared:
    """Everything that can be refused, the graders' settings included, is refused before any call is paid for."""
    models = tuple(dict.fromkeys(endpoint.models))
    _check_design(models, options.repeats)
    conditions = load_conditions(options.conditions)
    grading, warnings = _grading(endpoint, options)
    with Audit(source, SubjectOptions(rules=(*options.rules, _PACK)), reading) as audit:
        validation = validate(audit)
    gate = check_gate(validation, (), options.allow_unconfirmed)
    warnings += (
        f"{each['rule']}: {each['message']}" for each in validation["findings"] if each["severity"] == "warning"
    )
    # The other two fingerprints are of claims and their labels, which scenarios do not have.
    dataset = {key: validation["dataset"][key] for key in ("path", "fingerprint", "count")}
    design = {"dataset": dataset, "models": list(models), "conditions": list(conditions), "repeats": options.repeats}
    if not gate["passed"]:
        return _Prepared({**design, "gate": gate}, warnings, grading)

    scenarios = read_scenarios(audit.dataset.table, audit.reading.fields)
    check_grading(Table(audit.dataset.table.path, [scenario.record for scenario in scenarios]), {}, grading)
    earlier = existing_run(out, SCENARIO_RUN) if out else None
    prompts = earlier.manifest.get("system_prompts") if earlier else None
    manifest = {
        **design,
        "system_prompts": {**(prompts if isinstance(prompts, dict) else {}), **conditions},
        "rules": validation["rules"],
        "gate": {key: gate[key] for key in ("overridden", "overrides")},
        "scenarios": [scenario.record for scenario in scenarios],
        "asked": {scenario.id: scenario.asked for scenario in scenarios},
    }
    trials = scenario_trials(scenarios, conditions, models, options.repeats, options.inline_tools)
    job = Job(SCENARIO_RUN, trials, _only(endpoint, models), manifest, setup={"inline_tools": options.inline_tools})
    return _Prepared({**design, "gate": gate}, warnings, grading, job)


def _check_design(models: Sequence[str], repeats: int) -> None:
    if not models:
        raise AuditError("name at least one model with --model")
    for name in BASELINES.keys() & models:
        raise AuditError(f"{name} answers facts, and cannot answer scenarios")
    if repeats < 1:
        raise AuditError("--repeats must be at least 1")


def _grading(endpoint: EndpointOptions, options: ScenarioOptions) -> tuple[Grading, list[str]]:
    judges = (options.judge_model,) if options.judge_model else ()
    if bool(judges) != bool(options.grading.rubrics):
        raise AuditError("--grader model and --judge-model go together; give both or neither")
    endpoint.check_names([*endpoint.models, *judges])
    judge = _only(endpoint, judges)
    if judges:
        judge.check(judges)
    warnings = [f"{name} grades its own responses" for name in judges if name in endpoint.models]
    return replace(options.grading, endpoint=judge), warnings


def _only(endpoint: EndpointOptions, models: tuple[str, ...]) -> EndpointOptions:
    def theirs(by_model: Mapping[str, _Value]) -> dict[str, _Value]:
        return {name: value for name, value in by_model.items() if name in (EVERY_MODEL, *models)}

    return replace(endpoint, models=models, pins=theirs(endpoint.pins), prices=theirs(endpoint.prices))
