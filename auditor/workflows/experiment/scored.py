"""What facts and items have in common: each is asked on several arms, and the answers are scored against its label."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import msgspec

from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Record
from auditor.experiments.flips import flip_rates
from auditor.experiments.gate import check_gate, gate_warnings
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.rescore import RescoreOutput
from auditor.results.run import ArmPrompt, AskedDataset, ChatMessage, DryRunOutput, RunOutput, TenseContrast
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job, Trial
from auditor.runs.runner import Progress
from auditor.workflows.experiment.design import Warnings
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.opening import Opened
from auditor.workflows.rescore import score_runs
from auditor.workflows.subject import Workspace
from auditor.workflows.validate import validate_dataset


class Scored:
    """A subclass checks its design, calls `_validate`, and later fills `_evidence` and `_trials` in its `job`."""

    def __init__(self, experiment: Experiment, opened: Opened, resources: ExitStack, warnings: Warnings) -> None:
        self._experiment, self._warnings = experiment, warnings
        workspace = Workspace(opened, experiment.subject)
        self._workspace = resources.enter_context(workspace)
        self._arms = list(dict.fromkeys(experiment.arms))
        self._trials: list[Trial] = []
        # By id and arm.
        self._evidence: dict[tuple[str, str], str] = {}
        self.ids: Collection[str] = {fact.id for fact in workspace.opened.dataset.rows}

    def dry_run(self, estimate: CallEstimate | None, shown: Collection[str]) -> DryRunOutput:
        result = DryRunOutput(**self._design(), gate=self.gate)
        if estimate:
            prompts = {(trial.id, trial.arm): trial.messages for trial in self._trials if trial.id in shown}
            result.estimate = estimate
            result.prompts = [
                ArmPrompt(key, arm, self._evidence[key, arm], msgspec.convert(messages, list[ChatMessage]))
                for (key, arm), messages in prompts.items()
            ]
        return result

    def results(self, calls: CallSummary | None, progress: Progress | None) -> RunOutput:
        result = RunOutput(**self._design(), gate=self.gate)
        if calls:
            out = Path(calls.path)
            rows = list(RunFolder.open(out).trials())
            # What was paid for is shown even when it does not join cleanly; the scores then open with a notice.
            scores = score_runs([out], self._workspace.opened.dataset, allow_mismatch=True) if rows else None
            result.run, result.complete, result.scores, result.flips = calls, calls.complete, scores, flip_rates(rows)
            result.tense = self._tenses(out, scores) if scores else []
        return result

    def _validate(self, prompt_hash: str, refusals: Sequence[str], controls: Mapping[str, str]) -> None:
        self._validation = validation = validate_dataset(self._workspace)
        self._setup = {"commit": validation.commit, "prompt_hash": prompt_hash}
        self.gate = check_gate(validation, refusals, self._experiment.allow_unconfirmed)
        self.dataset = msgspec.convert(validation.dataset, AskedDataset, from_attributes=True)
        self._warnings.extend(gate_warnings(validation, controls))
        if self.gate.passed:
            self._warnings.extend(f"gate overridden. {sentence}" for sentence in self.gate.overrides)

    def _design(self) -> dict[str, Any]:
        """What the manifest and the results both begin with."""
        models, repeats = self._experiment.models, self._experiment.repeats
        return {"dataset": self.dataset, **self._setup, "models": models, "arms": self._arms, "repeats": repeats}

    def _manifest(self, facts: Sequence[object]) -> Record:
        gate, template = self.gate, self._experiment.template
        return {
            **self._design(),
            "worktree": self._validation.worktree,
            "rules": self._validation.rules,
            "template": template and str(template),
            "gate": {"overridden": gate.overridden, "overrides": gate.overrides, "summary": gate.summary},
            "facts": facts,
        }

    def _tenses(self, out: Path, scores: RescoreOutput) -> list[TenseContrast]:
        return []


def check_same_questions(earlier: RunFolder, job: Job, field: str, current: Mapping[str, str]) -> None:
    """Trials that this invocation asks again are replaced. In any other, `field` must still be what `current` says."""
    slots = {(trial.id, trial.model, trial.arm, trial.repeat) for trial in job.trials}
    rows = list(earlier.trials())
    if rows and not any(row["id"] in current for row in rows):
        raise AuditError(f"{earlier.path} holds a run of another dataset; choose another --out")
    reworded = {
        row["id"]
        for row in rows
        if current.get(row["id"], row.get(field)) != row.get(field)
        and (row["id"], row["model"], row["arm"], row.get("repeat", 0)) not in slots
    }
    if reworded:
        raise AuditError(
            f"{earlier.path} holds answers to other claims under the ids {abridge(sorted(reworded))}; "
            "run all its models, arms and repeats again, or choose another --out"
        )
