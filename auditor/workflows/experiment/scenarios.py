"""Scenarios: each is asked under each system-prompt condition, and the responses are graded and compared."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar, TypeVar

import msgspec
from msgspec import UNSET

from auditor.core.errors import AuditError
from auditor.core.findings import Severity
from auditor.datasets.table import Table
from auditor.experiments.gate import check_gate
from auditor.judging.conditions import load_conditions
from auditor.judging.expectation import with_expectation
from auditor.judging.responses import GRADES, SCENARIO_RUN, counted_trials
from auditor.judging.scenarios import read_scenarios, scenario_trials
from auditor.models.options import EVERY_MODEL, EndpointOptions
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.run import AskedDataset, ChatMessage, ConditionPrompt, ScenarioDryRunOutput, ScenarioRunOutput
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job, Trial
from auditor.runs.runner import Progress
from auditor.scoring.cells import BASELINE_PREFIX
from auditor.workflows.experiment.design import Warnings
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.grade import Grading, budget_left, check_grading, choose_graders, grade
from auditor.workflows.opening import Opened
from auditor.workflows.subject import SubjectOptions, Workspace
from auditor.workflows.validate import validate_dataset

SCENARIO_PACK = "scenarios"
_Value = TypeVar("_Value")


class Scenarios:
    name: ClassVar[str] = SCENARIO_RUN
    options: ClassVar[Mapping[str, str]] = {
        name: f"--{name.replace('_', '-')}"
        for name in ("expect", "inline_tools", "rubric", "show_expected", "keep_reasoning", "judge_model")
    } | {"conditions": "--condition", "graders": "--grader"}
    hint: ClassVar[str] = "a fact has a 'claim' and a 'truth'"

    def __init__(self, experiment: Experiment, opened: Opened, resources: ExitStack, warnings: Warnings) -> None:
        self._experiment, self._warnings = experiment, warnings
        _check_design(experiment.models)
        self._conditions = load_conditions(experiment.conditions)
        self._grading = _grading(experiment, warnings)
        subject = SubjectOptions(rules=(*experiment.subject.rules, SCENARIO_PACK))
        source = experiment.dataset
        if experiment.expect is not None:
            source = with_expectation(opened.table, opened.reading.fields, experiment.expect)
        self._workspace = resources.enter_context(Workspace(source, subject, experiment.reading))
        self._validation = validation = validate_dataset(self._workspace)
        self._trials: list[Trial] = []
        self.gate = check_gate(validation, (), experiment.allow_unconfirmed)
        identity = validation.dataset
        self.dataset = AskedDataset(path=identity.path, fingerprint=identity.fingerprint, count=identity.count)
        self.ids: Collection[str] = {fact.id for fact in self._workspace.opened.dataset.rows}
        warnings.extend(f"{each.rule}: {each.message}" for each in validation.findings_of(Severity.WARNING))

    def job(self, earlier: RunFolder | None) -> Job:
        experiment, table = self._experiment, self._workspace.opened.dataset.table
        scenarios = read_scenarios(table, self._workspace.opened.fields)
        check_grading(Table(table.path, [scenario.record for scenario in scenarios]), {}, self._grading)
        prompts = earlier.manifest.get("system_prompts") if earlier else None
        manifest = {
            **self._design(),
            "system_prompts": {**(prompts if isinstance(prompts, dict) else {}), **self._conditions},
            "rules": self._validation.rules,
            "gate": {"overridden": self.gate.overridden, "overrides": self.gate.overrides},
            "scenarios": [scenario.record for scenario in scenarios],
            "asked": {scenario.id: scenario.asked for scenario in scenarios},
        }
        models, inline = experiment.models, experiment.inline_tools
        self._trials = scenario_trials(scenarios, self._conditions, models, experiment.repeats, inline)
        endpoint = _only(experiment.endpoint, tuple(models))
        return Job(self.name, self._trials, endpoint, manifest, setup={"inline_tools": inline})

    def dry_run(self, estimate: CallEstimate | None, shown: Collection[str]) -> ScenarioDryRunOutput:
        result = ScenarioDryRunOutput(**self._design(), gate=self.gate)
        if estimate:
            prompts = {(trial.id, trial.arm): trial for trial in self._trials if trial.id in shown}
            result.estimate, result.most_judge_calls = estimate, estimate.trials * len(self._grading.rubrics)
            result.prompts = [
                ConditionPrompt(
                    trial.id,
                    trial.arm,
                    msgspec.convert(trial.messages, list[ChatMessage]),
                    trial.body.get("tools", UNSET),
                )
                for trial in prompts.values()
            ]
        return result

    def results(self, calls: CallSummary | None, progress: Progress | None) -> ScenarioRunOutput:
        result = ScenarioRunOutput(**self._design(), gate=self.gate)
        if calls is None:
            return result
        result.run, result.grading, out = calls, None, Path(calls.path)
        if counted_trials(RunFolder.open(out)):
            judge = budget_left(self._grading.endpoint, calls)
            if calls.stopped:  # Whatever stopped the run stops its judge too. Grades already paid for are still read.
                judge = replace(judge, max_calls=0)
            grading = replace(self._grading, endpoint=judge)
            result.grading = graded = grade(out, out / GRADES, grading, None, progress, self._warnings.add)
            result.complete = calls.complete and graded.complete
            self._warnings.extend(graded.warnings)
        return result

    def _design(self) -> dict[str, Any]:
        """What the manifest and the results both begin with."""
        models, repeats = self._experiment.models, self._experiment.repeats
        return {"dataset": self.dataset, "models": models, "conditions": list(self._conditions), "repeats": repeats}


def _check_design(models: Sequence[str]) -> None:
    if not models:
        raise AuditError("name at least one model with --model")
    for name in models:
        if name.startswith(BASELINE_PREFIX):
            raise AuditError(f"{name} answers facts, and cannot answer scenarios")


def _grading(experiment: Experiment, warnings: Warnings) -> Grading:
    endpoint, judges = experiment.endpoint, (experiment.judge_model,) if experiment.judge_model else ()
    grading = choose_graders(experiment.graders, experiment.rubric, experiment.show_expected, experiment.keep_reasoning)
    if bool(judges) != bool(grading.rubrics):
        raise AuditError("--grader model and --judge-model go together; give both or neither")
    endpoint.check_names([*endpoint.models, *judges])
    judge = _only(endpoint, judges)
    if judges:
        judge.check(judges)
    warnings.extend(f"{name} grades its own responses" for name in judges if name in endpoint.models)
    return replace(grading, endpoint=judge)


def _only(endpoint: EndpointOptions, models: tuple[str, ...]) -> EndpointOptions:
    def theirs(by_model: Mapping[str, _Value]) -> dict[str, _Value]:
        return {name: value for name, value in by_model.items() if name in (EVERY_MODEL, *models)}

    return replace(endpoint, models=models, pins=theirs(endpoint.pins), prices=theirs(endpoint.prices))
