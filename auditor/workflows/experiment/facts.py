"""Facts: each claim is asked with each form of evidence, and the verdicts are scored."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

import msgspec

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.facts import Claim
from auditor.core.observations import Unknowable
from auditor.datasets.dataset import Dataset
from auditor.engine.setting import Place
from auditor.experiments import baselines
from auditor.experiments.anchors import anchor_of
from auditor.experiments.evidence.answer_key import AnswerKey
from auditor.experiments.evidence.arms import ARMS, check_arms
from auditor.experiments.evidence.codebase import Codebase
from auditor.experiments.flips import flip_rates
from auditor.experiments.gate import check_gate, gate_warnings, leaking_fields
from auditor.experiments.prompt import VERDICT_SCHEMA, Prompt, StandardPrompt, read_verdict
from auditor.experiments.questions import Question, ask, make_trials
from auditor.experiments.tenses import tense_contrasts
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.rescore import RescoreOutput
from auditor.results.run import ArmPrompt, ChatMessage, DryRunOutput, RunOutput, TenseContrast
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job
from auditor.runs.runner import Progress
from auditor.workflows.experiment.kind import Warnings, asked_dataset
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.identity import facts_by_id
from auditor.workflows.rescore import score_runs
from auditor.workflows.subject import Workspace
from auditor.workflows.validate import validate_dataset


class Facts:
    name: ClassVar[str] = "facts"
    options: ClassVar[Mapping[str, str]] = {
        "arms": "--arm",
        **{name: f"--{name}" for name in ("template", "repo", "rev", "worktree", "subjects")},
    }
    hint: ClassVar[str] = "see docs/scenarios.md"

    @staticmethod
    def holds(experiment: Experiment) -> bool:
        return True

    def __init__(self, experiment: Experiment, resources: ExitStack, warnings: Warnings) -> None:
        self._experiment, self._warnings = experiment, warnings
        self._workspace = workspace = resources.enter_context(
            Workspace(experiment.dataset, experiment.subject, experiment.reading)
        )
        self._arms = list(dict.fromkeys(experiment.arms))
        _check_design(workspace, self._arms, experiment.models)
        self._prompt = _prompt(experiment.template, workspace.dataset, self._arms)
        self._validation = validation = validate_dataset(workspace)
        self._questions: list[Question] = []
        refusals = list(leaking_fields(self._prompt.fields, workspace.dataset.facts, workspace.answer_fields))
        self.gate = check_gate(validation, refusals, experiment.allow_unconfirmed)
        self.dataset = asked_dataset(validation.dataset)
        self.ids: Collection[str] = {fact.id for fact in workspace.dataset.facts}
        warnings.extend(gate_warnings(validation))

    def job(self, earlier: RunFolder | None) -> Job:
        experiment, dataset, gate = self._experiment, self._workspace.dataset, self.gate
        facts = [
            {"id": key, "claim": fact.claim.text, "truth": fact.label, "kind": fact.kind, "tense": fact.claim.tense}
            for key, fact in facts_by_id(dataset).items()
        ]
        self._warnings.extend(f"gate overridden. {sentence}" for sentence in gate.overrides)
        self._questions = _questions(self._workspace, self._arms, self._prompt, self._warnings)
        manifest = {
            **self._design(),
            "worktree": self._validation.worktree,
            "rules": self._validation.rules,
            "template": experiment.template and str(experiment.template),
            "gate": {"overridden": gate.overridden, "overrides": gate.overrides, "summary": gate.summary},
            "facts": facts,
        }
        trials = make_trials(self._questions, experiment.models, experiment.repeats)
        job = Job(self.name, trials, experiment.endpoint, manifest, read_verdict, VERDICT_SCHEMA, self._setup())
        if earlier:
            _check_same_claims(earlier, job, dataset)
        return job

    def dry_run(self, estimate: CallEstimate | None, shown: Collection[str]) -> DryRunOutput:
        result = DryRunOutput(**self._design(), gate=self.gate)
        if estimate:
            result.estimate = estimate
            result.prompts = [
                ArmPrompt(each.claim.id, each.arm, each.evidence, msgspec.convert(each.messages, list[ChatMessage]))
                for each in self._questions
                if each.claim.id in shown
            ]
        return result

    def results(self, calls: CallSummary | None, progress: Progress | None) -> RunOutput:
        result = RunOutput(**self._design(), gate=self.gate)
        if calls:
            out = Path(calls.path)
            rows = list(RunFolder.open(out).trials())
            # What was paid for is shown even when it does not join cleanly; the scores then open with a notice.
            scores = score_runs([out], self._workspace.dataset, allow_mismatch=True) if rows else None
            result.run, result.complete, result.scores, result.flips = calls, calls.complete, scores, flip_rates(rows)
            result.tense = self._tenses(out, scores) if scores else []
        return result

    def _setup(self) -> dict[str, Any]:
        return {"commit": self._validation.commit, "prompt_hash": self._prompt.hash}

    def _design(self) -> dict[str, Any]:
        """What the manifest and the results both begin with."""
        models, repeats = self._experiment.models, self._experiment.repeats
        return {"dataset": self.dataset, **self._setup(), "models": models, "arms": self._arms, "repeats": repeats}

    def _tenses(self, out: Path, scores: RescoreOutput) -> list[TenseContrast]:
        dataset = self._workspace.dataset
        tense_arms = {cell.arm for cell in scores.cells} & {name for name, arm in ARMS.items() if arm.tests_tense}
        planned = list(zip(dataset.facts, self._workspace.plans, strict=True))
        if tense_arms and any(fact.claim.tense != plan.tense for fact, plan in planned):
            # The rules read the tense from the wording, and no column holds it.
            facts = [fact._replace(claim=fact.claim._replace(tense=plan.tense)) for fact, plan in planned]
            scores = score_runs([out], replace(dataset, facts=facts), allow_mismatch=True)
        return tense_contrasts(scores.cells, tense_arms)


def _check_design(workspace: Workspace, arms: Sequence[str], models: Sequence[str]) -> None:
    check_arms(arms)
    if not models:
        raise AuditError(f"name at least one --model; {' and '.join(baselines.BASELINES)} need no server")
    for model in models:
        baselines.check_name(model)
    if not workspace.rules.labelled:
        raise AuditError("these rules derive no labels, so the facts cannot be validated; add --rules code-facts")


def _prompt(template: Path | None, dataset: Dataset, arms: Sequence[str]) -> Prompt:
    if template is None:
        return StandardPrompt()
    from auditor.experiments.template import TemplatePrompt

    prompt = TemplatePrompt(template, dataset)
    if not prompt.prints_evidence and set(arms) != {"none"}:
        raise AuditError(f"{template}: the template never prints {{{{ evidence }}}}, so every arm would be 'none'")
    return prompt


def _questions(workspace: Workspace, arms: Sequence[str], prompt: Prompt, warnings: Warnings) -> list[Question]:
    """In the dataset's order, though built a commit and a subject at a time, so that each is read once."""
    claims = [fact.claim for fact in workspace.dataset.facts]
    anchors = [
        anchor_of(claim, plan.check, workspace.rules.subjects)
        for claim, plan in zip(claims, workspace.plans, strict=True)
    ]
    by_row: dict[int, list[Question]] = {}
    bare, fileless, gaps = list[int](), list[int](), list[str]()
    reads_files = not set(arms) <= {"none", "anchors"}
    for code, rows in _codebases(workspace, claims):
        for row in sorted(rows, key=lambda row: list(map(str, anchors[row].patterns))):
            by_row[row] = list(ask(claims[row], anchors[row], code, arms, prompt))
            if code is None or not anchors[row].patterns:
                bare.append(row)
            elif reads_files and not code.subject(anchors[row].patterns).excerpts:
                fileless.append(row)
        gaps += code.gaps if code else ()
    for rows, cause in ((bare, "no subject"), (fileless, "no file at the audited commit")):
        if rows and reads_files:
            ids = abridge([claims[row].id for row in sorted(rows)])
            warnings.add(f"{cause} for {counted(len(rows), 'fact')}, whose evidence is therefore short: {ids}")
    if gaps:
        warnings.add(f"some evidence is incomplete: {abridge(list(dict.fromkeys(gaps)), 3)}")
    return [question for row in range(len(claims)) for question in by_row[row]]


def _codebases(workspace: Workspace, claims: Sequence[Claim]) -> Iterator[tuple[Codebase | None, list[int]]]:
    rows: dict[Place | None, list[int]] = defaultdict(list)
    for row, claim in enumerate(claims):
        try:
            rows[workspace.place(claim)].append(row)
        except Unknowable:
            rows[None].append(row)
    setting, texts = workspace.engine.setting, [claim.text for claim in claims]
    for place in sorted(rows, key=lambda place: str(place and place.repo)):
        if place is None:
            yield None, rows[place]
            continue
        repository = workspace.engine.observer(place.repo).repository
        answer_key = AnswerKey(texts, setting.paths_left_out(repository), setting.left_out_blobs)
        yield Codebase(repository, repository.snapshot(place.commit), workspace.engine.sources, answer_key), rows[place]


def _check_same_claims(earlier: RunFolder, job: Job, dataset: Dataset) -> None:
    """Trials that this invocation asks again are replaced. Any others must still be about the dataset's claims."""
    claims = {fact.id: fact.claim.text for fact in dataset.facts}
    slots = {(trial.id, trial.model, trial.arm, trial.repeat) for trial in job.trials}
    rows = list(earlier.trials())
    if rows and not any(row["id"] in claims for row in rows):
        raise AuditError(f"{earlier.path} holds a run of another dataset; choose another --out")
    reworded = {
        row["id"]
        for row in rows
        if claims.get(row["id"], row.get("claim")) != row.get("claim")
        and (row["id"], row["model"], row["arm"], row.get("repeat", 0)) not in slots
    }
    if reworded:
        raise AuditError(
            f"{earlier.path} holds answers to other claims under the ids {abridge(sorted(reworded))}; "
            "run all its models, arms and repeats again, or choose another --out"
        )
