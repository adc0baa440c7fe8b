"""Sections for `audit run`, for run folders, and for `audit probe`."""

from collections.abc import Sequence

from auditor.core.errors import counted
from auditor.render.grades import estimate_text
from auditor.render.html import blocks as html
from auditor.render.html.blocks import Block, Cell, Section
from auditor.render.html.facts import fact_entry
from auditor.render.html.grades import call_notices, override_notices
from auditor.render.html.sections import section
from auditor.render.run import FLIP_HEADERS, cost_text, flip_rows, prompt_turns
from auditor.results.base import Output
from auditor.results.calls import CallEstimate
from auditor.results.probe import ProbeOutput
from auditor.results.run import (
    ArmPrompt,
    ArmsOutput,
    ConditionPrompt,
    DryRunOutput,
    ExperimentOutput,
    Flips,
    RunFolderOutput,
    RunOutput,
    ScenarioDryRunOutput,
    ScenarioRunOutput,
)

_MOST_PROMPTS = 200
_STEPS = {True: Cell("ok", "good"), False: Cell("failed", "bad"), None: Cell("note", "warn")}


@section.register
def run(result: RunOutput | ScenarioRunOutput) -> Section:
    if not (calls := result.run):
        return _closed_gate(result)
    if isinstance(result, RunOutput):
        shown = _results(result.scores or None, result.flips or ())
    else:
        shown = _results(result.grading or None)
    shown.notices += call_notices(calls)
    shown.identity["Calls"] = f"{calls.calls} made in {calls.seconds:.1f} s, {calls.reused} reused{cost_text(calls)}"
    return _with_design(shown, result, calls.path)


@section.register
def dry_run(result: DryRunOutput | ScenarioDryRunOutput) -> Section:
    if not result.estimate:
        return _closed_gate(result)
    shown = _prompts(result.estimate, result.prompts or ())
    if isinstance(result, ScenarioDryRunOutput) and result.most_judge_calls:
        shown.points.append(f"Grading takes up to {counted(result.most_judge_calls, 'call')} more.")
    return _with_design(shown, result, result.dataset.path)


@section.register
def run_folder(result: RunFolderOutput) -> Section:
    shown = _results(result.scores or result.comparison, result.flips)
    shown.notices += result.notices
    return _with_design(shown, result, result.path)


@section.register
def probe(result: ProbeOutput) -> Section:
    groups = {
        model.model: [[Cell(step.name), _STEPS[step.ok], Cell(step.message)] for step in model.checks]
        for model in result.models
    }
    failed = [(model, step) for model in result.models for step in model.checks if step.ok is False]
    return Section(
        "Probe",
        f"{sum(model.ok for model in result.models)} of {counted(len(result.models), 'model')} passed every check.",
        "good" if result.ok else "bad",
        points=[f"{model.model}, {step.name}: {step.message}" for model, step in failed],
        blocks=[html.Table(["check", "result", "detail"], groups, text_columns=3)],
        identity={"Endpoint": result.settings.base_url},
    )


def _closed_gate(result: ExperimentOutput) -> Section:
    gate = result.gate
    shown = Section("Run", "The gate is closed, so no model was called.", "bad", [*gate.problems, *gate.refusals])
    return _with_design(shown, result, result.dataset.path)


def _results(judged: Output | None, flips: Sequence[Flips] = ()) -> Section:
    shown = section(judged) if judged else Section("Run", "No trial was answered, so there is no score.", "warn")
    shown.title = "Run"
    if flips:
        shown.points += (entry.message for entry in flips)
        shown.blocks.append(html.Folded("Flips by provider", [html.table(FLIP_HEADERS, flip_rows(flips), 2)]))
    return shown


def _with_design(shown: Section, result: ExperimentOutput | RunFolderOutput, subject: str) -> Section:
    if isinstance(result, ExperimentOutput):
        shown.blocks += html.titled("Labels not confirmed", html.entries(map(fact_entry, result.gate.unconfirmed)))
    overrides = result.overrides if isinstance(result, RunFolderOutput) else result.gate.overrides
    # Scores and grades repeat the gate's sentences, and one notice of each is enough.
    shown.notices += override_notices([text for text in overrides if not any(text in told for told in shown.notices)])
    shown.subject = subject
    rescored = shown.identity.get("Fingerprint", result.dataset.fingerprint) != result.dataset.fingerprint
    identity = html.dataset_identity(result.dataset, "Asked" if rescored else "Dataset")
    if isinstance(result, ArmsOutput | RunFolderOutput):
        identity |= {"Commit": result.commit, "Prompt hash": result.prompt_hash}
    shown.identity = identity | shown.identity
    return shown


def _prompts(estimate: CallEstimate, prompts: Sequence[ArmPrompt | ConditionPrompt]) -> Section:
    folded: list[Block] = [
        html.Folded(
            f"{prompt.id}, {prompt.arm if isinstance(prompt, ArmPrompt) else prompt.condition}",
            [html.Verbatim(*turn) for turn in prompt_turns(prompt)],
        )
        for prompt in prompts[:_MOST_PROMPTS]
    ]
    blocks = html.titled("Prompts", *folded)
    if len(prompts) > _MOST_PROMPTS:
        blocks.append(html.Paragraph(f"These are the first {_MOST_PROMPTS} of {len(prompts)}; the JSON holds all."))
    return Section("Dry run", estimate_text(estimate), blocks=blocks)
