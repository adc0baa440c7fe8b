"""`audit run` on facts: validate, build the evidence, ask the models, and score what they said."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from auditor.core.documents import document
from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.facts import Claim, Document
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
from auditor.models.options import EndpointOptions
from auditor.runs.folder import RunFolder
from auditor.runs.journal import existing_run
from auditor.runs.plan import Job
from auditor.runs.runner import Progress, Warn, dry_run, run_job
from auditor.workflows.identity import facts_by_id
from auditor.workflows.rescore import rescore
from auditor.workflows.subject import Audit
from auditor.workflows.validate import validate

FACTS_RUN = "facts"


@dataclass(frozen=True)
class Experiment:
    arms: Sequence[str] = ()
    repeats: int = 1
    template: Path | None = None
    # Run although validation fails. The manifest and every report then say so.
    allow_unconfirmed: bool = False


@dataclass
class _Prepared:
    about: Document
    warnings: list[str]
    questions: list[Question] = field(default_factory=list)
    # None when the gate is closed.
    job: Job | None = None


def run_experiment(
    audit: Audit,
    experiment: Experiment,
    endpoint: EndpointOptions,
    out: Path,
    progress: Progress | None = None,
    warn: Warn | None = None,
) -> Document:
    """Run or resume into the folder `out`.

    Nothing is called or written unless `gate.passed`. `complete` is false when calls remain. `warn` hears each of the
    document's `warnings` as it arises.
    """
    prepared = _prepare(audit, experiment, endpoint, out)
    warnings: list[str] = []

    def tell(*messages: str) -> None:
        warnings.extend(messages)
        if warn:
            for message in messages:
                warn(message)

    tell(*prepared.warnings)
    if prepared.job is None:
        return document("run", **prepared.about, complete=False, warnings=warnings)
    audit.engine.close()  # A run may take hours, and needs no git process or worker.
    run = run_job(prepared.job, out, progress, tell)
    results = _results(out, audit)
    tell(*run["warnings"])
    return document("run", **prepared.about, complete=run["complete"], run=run, **results, warnings=warnings)


def estimate_experiment(
    audit: Audit,
    experiment: Experiment,
    endpoint: EndpointOptions,
    out: Path | None = None,
    shown: Collection[str] = (),
) -> Document:
    """The prompts, of the facts `shown` or else of all, and the calls still to make. Nothing is called or written."""
    ids = {fact.id for fact in audit.dataset.facts}
    for key in sorted(set(shown) - ids):
        raise AuditError(f"{audit.dataset.name} has no fact '{key}'{did_you_mean(key, ids)}")
    prepared = _prepare(audit, experiment, endpoint, out)
    if prepared.job is None:
        return document("run --dry-run", **prepared.about, complete=False, warnings=prepared.warnings)
    estimate = dry_run(prepared.job, out)
    prompts = [
        {"id": each.claim.id, "arm": each.arm, "evidence": each.evidence, "messages": each.messages}
        for each in prepared.questions
        if not shown or each.claim.id in shown
    ]
    warnings = [*prepared.warnings, *estimate.pop("warnings")]
    return document(
        "run --dry-run", **prepared.about, complete=True, estimate=estimate, prompts=prompts, warnings=warnings
    )


def _prepare(audit: Audit, experiment: Experiment, endpoint: EndpointOptions, out: Path | None) -> _Prepared:
    dataset, arms, models = audit.dataset, list(dict.fromkeys(experiment.arms)), list(dict.fromkeys(endpoint.models))
    _check_design(audit, arms, models, experiment.repeats)
    prompt = _prompt(experiment.template, dataset, arms)
    validation = validate(audit)
    refusals = list(leaking_fields(prompt.fields, dataset.facts, audit.answer_fields))
    gate = check_gate(validation, refusals, experiment.allow_unconfirmed)
    setup = {"commit": validation["commit"], "prompt_hash": prompt.hash}
    design = {"dataset": validation["dataset"], **setup, "models": models, "arms": arms, "repeats": experiment.repeats}
    prepared = _Prepared({**design, "gate": gate}, list(gate_warnings(validation)))
    if not gate["passed"]:
        return prepared

    facts = [
        {"id": key, "claim": fact.claim.text, "truth": fact.label, "kind": fact.kind, "tense": fact.claim.tense}
        for key, fact in facts_by_id(dataset).items()
    ]
    prepared.warnings += (f"gate overridden. {sentence}" for sentence in gate["overrides"])
    prepared.questions = _questions(audit, arms, prompt, prepared.warnings)
    manifest = {
        **design,
        "worktree": validation["worktree"],
        "rules": validation["rules"],
        "template": experiment.template and str(experiment.template),
        "gate": {key: gate[key] for key in ("overridden", "overrides", "summary")},
        "facts": facts,
    }
    trials = make_trials(prepared.questions, models, experiment.repeats)
    prepared.job = Job(FACTS_RUN, trials, endpoint, manifest, read_verdict, VERDICT_SCHEMA, setup)
    if out and (earlier := existing_run(out, FACTS_RUN)):
        _check_same_claims(earlier, prepared.job, dataset)
    return prepared


def _check_design(audit: Audit, arms: Sequence[str], models: Sequence[str], repeats: int) -> None:
    check_arms(arms)
    if not models:
        raise AuditError(f"name at least one --model; {' and '.join(baselines.BASELINES)} need no server")
    for model in models:
        baselines.check_name(model)
    if repeats < 1:
        raise AuditError("--repeats must be at least 1")
    if not audit.rules.labelled:
        raise AuditError("these rules derive no labels, so the facts cannot be validated; add --rules code-facts")


def _prompt(template: Path | None, dataset: Dataset, arms: Sequence[str]) -> Prompt:
    if template is None:
        return StandardPrompt()
    from auditor.experiments.template import TemplatePrompt

    prompt = TemplatePrompt(template, dataset)
    if not prompt.prints_evidence and set(arms) != {"none"}:
        raise AuditError(f"{template}: the template never prints {{{{ evidence }}}}, so every arm would be 'none'")
    return prompt


def _questions(audit: Audit, arms: Sequence[str], prompt: Prompt, warnings: list[str]) -> list[Question]:
    """In the dataset's order, though built a commit and a subject at a time, so that each is read once."""
    claims = [fact.claim for fact in audit.dataset.facts]
    anchors = [
        anchor_of(claim, plan.check, audit.rules.subjects) for claim, plan in zip(claims, audit.plans, strict=True)
    ]
    by_row: dict[int, list[Question]] = {}
    bare, fileless, gaps = list[int](), list[int](), list[str]()
    reads_files = not set(arms) <= {"none", "anchors"}
    for code, rows in _codebases(audit, claims):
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
            warnings.append(f"{cause} for {counted(len(rows), 'fact')}, whose evidence is therefore short: {ids}")
    if gaps:
        warnings.append(f"some evidence is incomplete: {abridge(list(dict.fromkeys(gaps)), 3)}")
    return [question for row in range(len(claims)) for question in by_row[row]]


def _codebases(audit: Audit, claims: Sequence[Claim]) -> Iterator[tuple[Codebase | None, list[int]]]:
    rows: dict[Place | None, list[int]] = defaultdict(list)
    for row, claim in enumerate(claims):
        try:
            rows[audit.place(claim)].append(row)
        except Unknowable:
            rows[None].append(row)
    setting, texts = audit.engine.setting, [claim.text for claim in claims]
    for place in sorted(rows, key=lambda place: str(place and place.repo)):
        if place is None:
            yield None, rows[place]
            continue
        repository = audit.engine.observer(place.repo).repository
        answer_key = AnswerKey(texts, setting.paths_left_out(repository), setting.left_out_blobs)
        yield Codebase(repository, repository.snapshot(place.commit), audit.engine.sources, answer_key), rows[place]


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


def _results(out: Path, audit: Audit) -> Document:
    """Of the whole folder, with the models and arms of earlier invocations."""
    rows = list(RunFolder.open(out).trials())
    if not rows:
        return {"scores": None, "tense": [], "flips": []}
    # What was paid for is shown even when it does not join cleanly; the scores then open with a notice.
    scores = by_tense = rescore([out], audit.dataset, allow_mismatch=True)
    tense_arms = {row["arm"] for row in rows} & {name for name, arm in ARMS.items() if arm.tests_tense}
    planned = list(zip(audit.dataset.facts, audit.plans, strict=True))
    if tense_arms and any(fact.claim.tense != plan.tense for fact, plan in planned):
        # The rules read the tense from the wording, and no column holds it.
        facts = [fact._replace(claim=fact.claim._replace(tense=plan.tense)) for fact, plan in planned]
        by_tense = rescore([out], replace(audit.dataset, facts=facts), allow_mismatch=True)
    return {"scores": scores, "tense": tense_contrasts(by_tense["cells"], tense_arms), "flips": flip_rates(rows)}
