"""Text for `audit run`: a closed gate, a dry run, the scores or the grades."""

import json
from collections.abc import Sequence

from auditor.answers.boolean import BOOLEAN
from auditor.core.errors import counted
from auditor.render.grades import estimate_text, render_calls, render_grading, render_overrides
from auditor.render.rates import rate_text
from auditor.render.rescore import render_notices, render_scores
from auditor.render.terminal import Terminal
from auditor.render.transcripts import render_turn
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.run import (
    ArmPrompt,
    ConditionPrompt,
    ConditionsOutput,
    DryRunOutput,
    ExperimentOutput,
    Flips,
    Gate,
    RunOutput,
    ScenarioDryRunOutput,
    ScenarioRunOutput,
    TenseContrast,
)

FLIP_HEADERS = ("model", "provider", "questions that flipped")
_MOST_FACTS = 20


def render_run(result: ExperimentOutput, out: Terminal) -> None:
    match result:
        case RunOutput(run=CallSummary() as calls):
            _scores(result, calls, out)
        case ScenarioRunOutput(run=CallSummary() as calls):
            _grades(result, calls, out)
        case DryRunOutput() | ScenarioDryRunOutput() if result.estimate:
            _dry_run(result, result.estimate, out)
        case ConditionsOutput():
            _closed_gate(result.gate, "Mend the scenarios", out)
        case _:
            _closed_gate(result.gate, "Mend the dataset (see `audit correct`)", out)


def _closed_gate(gate: Gate, remedy: str, out: Terminal) -> None:
    for fact in gate.unconfirmed[:_MOST_FACTS]:
        seen = f"labelled {BOOLEAN.show(fact.label)}, observed {fact.observed} ({fact.reason})"
        out.line((fact.id, "bold"), " ", (fact.status, "red"), f": {seen}")
        for witness in fact.witnesses[:1]:
            out.line(f"  {witness.path}:{witness.line}: {witness.text}")
    if len(gate.unconfirmed) > _MOST_FACTS:
        out.line(f"and {len(gate.unconfirmed) - _MOST_FACTS} more, which `audit validate` lists")
    for sentence in (*gate.problems, *gate.refusals):
        out.line(("! ", "bold red"), sentence)
    advice = [f"{remedy}, or pass --allow-unconfirmed."] if gate.problems else []
    out.line(" ".join(["No model was called.", *advice]))


def _dry_run(result: DryRunOutput | ScenarioDryRunOutput, estimate: CallEstimate, out: Terminal) -> None:
    prompts: Sequence[ArmPrompt | ConditionPrompt] = result.prompts or ()
    for prompt in prompts:
        out.line((f"=== {prompt.title}", "bold"))
        for role, text in prompt_turns(prompt):
            render_turn(role, text, out)
        out.line()
    render_overrides(result.gate.overrides, out)
    if isinstance(result, DryRunOutput):
        _estimate(estimate, out)
    else:
        out.line(_conditions(result), ": ", estimate_text(estimate))
        if result.most_judge_calls:
            out.line(f"Grading takes up to {counted(result.most_judge_calls, 'call')} more.")
    out.line("This was a dry run: nothing was called or written.")


def prompt_turns(prompt: ArmPrompt | ConditionPrompt) -> list[tuple[str, str]]:
    tools = prompt.tools if isinstance(prompt, ConditionPrompt) else None
    offered = [("tools", json.dumps(tools, ensure_ascii=False))] if tools else []
    return [*offered, *((message.role, message.text) for message in prompt.messages)]


def _estimate(estimate: CallEstimate, out: Terminal) -> None:
    free = estimate.trials - estimate.reused - estimate.calls
    out.line(
        (f"{counted(estimate.calls, 'call')} to make", "bold"),
        f", of {counted(estimate.trials, 'trial')}: {estimate.reused} already answered, {free} for baselines.",
    )
    if estimate.calls:
        most = estimate.most_completion_tokens
        out.line(
            f"About {estimate.prompt_tokens:,} prompt tokens, ",
            f"{estimate.longest_prompt_tokens:,} of them in the longest prompt. ",
            f"Replies take at most {most:,} tokens." if most else "Replies have no limit.",
        )
        out.line(_estimated_cost(estimate))


def _estimated_cost(estimate: CallEstimate) -> str:
    if estimate.cost is None:
        return "The cost is unknown; give --price IN,OUT for an estimate."
    ceiling = "" if estimate.most_cost is None else f", or {estimate.most_cost:.4f} if every reply hits the limit"
    return f"Estimated cost: {estimate.cost:.4f} for bare verdicts{ceiling}."


def cost_text(run: CallSummary) -> str:
    return "" if run.cost is None else f", cost {run.cost:.4f}"


def _conditions(result: ConditionsOutput) -> str:
    sizes = result.dataset.count, len(result.conditions), len(result.models)
    repeats = f" x {result.repeats} repeats" if result.repeats > 1 else ""
    return " x ".join(map(counted, sizes, ("scenario", "condition", "model"))) + repeats


def _grades(result: ScenarioRunOutput, run: CallSummary, out: Terminal) -> None:
    out.line(_conditions(result), " in ", (run.path, "bold"), ".")
    out.line(f"{counted(run.calls, 'call')} made, {counted(run.reused, 'answer')} reused{cost_text(run)}.")
    if result.grading:
        render_grading(result.grading, out)
    else:
        render_overrides(result.gate.overrides, out)
    render_calls(run, out)


def _scores(result: RunOutput, run: CallSummary, out: Terminal) -> None:
    if result.scores:
        render_notices(result.scores, out)
    out.line(
        (run.path, "bold"),
        f": {run.trials - run.remaining} of {counted(run.trials, 'trial')} done, {run.reused} reused. ",
        f"{counted(run.calls, 'call')} in {run.seconds:.1f} s{cost_text(run)}.",
    )
    if result.scores:
        render_scores(result.scores, out)
    _tenses(result.tense or [], out)
    _flips(result.flips or [], out)
    if run.errors:
        out.heading("Faults")
    for error in run.errors:
        out.line(f"{error.count} x {error.message}")
    if run.message:
        out.line()
        out.line((run.message, "yellow"))


def _tenses(contrasts: list[TenseContrast], out: Terminal) -> None:
    if contrasts:
        out.heading("Tense")
        rows = (
            [each.model, each.arm, *map(rate_text, (each.removed_accepted_now, each.accuracy_now, each.accuracy_past))]
            for each in contrasts
        )
        out.table(["model", "arm", "removed, accepted now", "right now", "right in the past"], rows, text_columns=2)


def _flips(flips: list[Flips], out: Terminal) -> None:
    if not flips:
        return
    out.heading("Flips by provider")
    out.table(FLIP_HEADERS, flip_rows(flips), text_columns=2)
    for entry in flips:
        out.line(entry.message)


def flip_rows(flips: Sequence[Flips]) -> list[list[str]]:
    return [
        [entry.model, each.provider or "not named", rate_text(each.flipped)]
        for entry in flips
        for each in entry.providers
    ]
