"""Facts: each claim is asked with each form of evidence, and the verdicts are scored."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import ClassVar

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.observations import Unknowable
from auditor.core.rows import Claim, Record
from auditor.datasets.dataset import Dataset
from auditor.datasets.fingerprints import QUESTION_FIELDS
from auditor.engine.planned_facts import PlannedFacts
from auditor.engine.setting import Place
from auditor.experiments.anchors import anchor_of
from auditor.experiments.baselines import BASELINES, check_models
from auditor.experiments.evidence.answer_key import AnswerKey
from auditor.experiments.evidence.arms import ARMS
from auditor.experiments.evidence.codebase import Codebase
from auditor.experiments.evidence.supplied import SuppliedEvidence, read_arms
from auditor.experiments.gate import leaking_evidence, leaking_fields
from auditor.experiments.prompt import VERDICT_SCHEMA, Prompt, StandardPrompt, read_verdict
from auditor.experiments.questions import Question, ask, make_trials
from auditor.experiments.tenses import tense_contrasts
from auditor.results.rescore import RescoreOutput
from auditor.results.run import TenseContrast
from auditor.runs.folder import RunFolder
from auditor.runs.plan import Job
from auditor.workflows.experiment.design import Warnings
from auditor.workflows.experiment.options import Experiment
from auditor.workflows.experiment.scored import Scored, check_same_questions
from auditor.workflows.identity import facts_by_id
from auditor.workflows.opening import Opened
from auditor.workflows.rescore import score_runs


class Facts(Scored):
    name: ClassVar[str] = "facts"
    options: ClassVar[Mapping[str, str]] = {
        "arms": "--arm",
        **{name: f"--{name}" for name in ("template", "repo", "rev", "worktree", "staged", "subjects", "readings")},
    }
    hint: ClassVar[str] = "see docs/graders.md"

    def __init__(self, experiment: Experiment, opened: Opened, resources: ExitStack, warnings: Warnings) -> None:
        super().__init__(experiment, opened, resources, warnings)
        dataset = opened.dataset
        self._arms, self._supplied = read_arms(self._arms, [fact.id for fact in dataset.rows], warnings.add)
        check_models(experiment.models, BASELINES)
        self._prompt = _prompt(experiment.template, dataset, self._arms)
        refusals = list(leaking_fields(self._prompt.fields, dataset.rows, opened.rules.answer_fields_of(dataset)))
        for arm, evidence in self._supplied.items():
            refusals += leaking_evidence(arm, evidence.texts, dataset.rows, warnings.add)
        self._validate(self._prompt.hash, refusals, dict.fromkeys(QUESTION_FIELDS, "none"))

    def job(self, earlier: RunFolder | None) -> Job:
        experiment, facts = self._experiment, facts_by_id(self._workspace.opened.dataset)
        stored = [
            {"id": key, "claim": fact.claim.text, "truth": fact.label, "kind": fact.kind, "tense": fact.claim.tense}
            | ({"pair_id": pair} if (pair := fact.claim.extra.get("pair_id")) else {})
            | ({"pair_id": str(pair)} if (pair := fact.claim.extra.get("pair_id")) is not None else {})
            for key, fact in facts.items()
        ]
        questions = _questions(self._workspace.planned, self._arms, self._supplied, self._prompt, self._warnings)
        self._evidence = {(each.claim.id, each.arm): each.evidence for each in questions}
        self._trials = trials = make_trials(questions, experiment.models, experiment.repeats)
        manifest = self._manifest(stored) | ({"evidence": files} if (files := self._evidence_files(earlier)) else {})
        job = Job(self.name, trials, experiment.endpoint, manifest, read_verdict, VERDICT_SCHEMA, self._setup)
        if earlier:
            check_same_questions(earlier, job, "claim", {key: fact.claim.text for key, fact in facts.items()})
        return job

    def _evidence_files(self, earlier: RunFolder | None) -> Record:
        """What each of the user's arms in the folder showed. One name must not stand for two contents."""
        before = earlier.manifest.get("evidence", {}) if earlier else {}
        now = {arm: {"path": str(each.path), "fingerprint": each.fingerprint} for arm, each in self._supplied.items()}
        changed = {arm for arm in now.keys() & before.keys() if now[arm]["fingerprint"] != before[arm]["fingerprint"]}
        if earlier and changed:
            asked = {(trial.model, trial.repeat) for trial in self._trials}
            for row in earlier.trials():
                if row["arm"] in changed and (row["model"], row.get("repeat", 0)) not in asked:
                    raise AuditError(
                        f"{earlier.path} holds answers of {row['model']} to other evidence under the arm "
                        f"'{row['arm']}'; run all its models and repeats again, or give the arm another name"
                    )
        return {**before, **now}

    def _tenses(self, out: Path, scores: RescoreOutput) -> list[TenseContrast]:
        dataset = self._workspace.opened.dataset
        tense_arms = {cell.arm for cell in scores.cells} & {name for name, arm in ARMS.items() if arm.tests_tense}
        planned = list(zip(dataset.rows, self._workspace.planned.plans, strict=True))
        if tense_arms and any(fact.claim.tense != plan.tense for fact, plan in planned):
            # The rules read the tense from the wording, and no column holds it.
            facts = [fact._replace(claim=fact.claim._replace(tense=plan.tense)) for fact, plan in planned]
            scores = score_runs([out], replace(dataset, rows=facts), allow_mismatch=True)
        return tense_contrasts(scores.cells, tense_arms)


def _prompt(template: Path | None, dataset: Dataset, arms: Sequence[str]) -> Prompt:
    if template is None:
        return StandardPrompt()
    from auditor.experiments.template import TemplatePrompt

    prompt = TemplatePrompt(template, dataset)
    if not prompt.prints_evidence and set(arms) != {"none"}:
        raise AuditError(f"{template}: the template never prints {{{{ evidence }}}}, so every arm would be 'none'")
    return prompt


def _questions(
    planned: PlannedFacts,
    arms: Sequence[str],
    supplied: Mapping[str, SuppliedEvidence],
    prompt: Prompt,
    warnings: Warnings,
) -> list[Question]:
    """In the dataset's order, though built a commit and a subject at a time, so that each is read once."""
    claims = [fact.claim for fact in planned.dataset.rows]
    anchors = [
        anchor_of(claim, plan.check, planned.rules.subjects) for claim, plan in zip(claims, planned.plans, strict=True)
    ]
    by_row: dict[int, list[Question]] = {}
    bare, fileless, gaps = list[int](), list[int](), list[str]()
    reads_files = not set(arms) <= {"none", "anchors", *supplied}
    for code, rows in _codebases(planned, claims):
        for row in sorted(rows, key=lambda row: list(map(str, anchors[row].patterns))):
            by_row[row] = list(ask(claims[row], anchors[row], code, arms, supplied, prompt))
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


def _codebases(planned: PlannedFacts, claims: Sequence[Claim]) -> Iterator[tuple[Codebase | None, list[int]]]:
    rows: dict[Place | None, list[int]] = defaultdict(list)
    for row, claim in enumerate(claims):
        try:
            rows[planned.repositories.place(claim)].append(row)
        except Unknowable:
            rows[None].append(row)
    setting, texts = planned.engine.setting, [claim.text for claim in claims]
    for place in sorted(rows, key=lambda place: str(place and place.repo)):
        if place is None:
            yield None, rows[place]
            continue
        repository = planned.engine.observer(place.repo).repository
        answer_key = AnswerKey(texts, setting.paths_left_out(repository), setting.left_out_blobs)
        yield Codebase(repository, repository.snapshot(place.commit), planned.engine.sources, answer_key), rows[place]
