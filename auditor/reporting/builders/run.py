"""`audit run`: a closed gate, a dry run, the scores or the grades. Also a run folder."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain

from auditor.core.errors import counted
from auditor.reporting.blocks import (
    Block,
    Blocks,
    Conclusion,
    Detail,
    Entries,
    Folded,
    Headline,
    Notice,
    Paragraph,
    Report,
    Verbatim,
    table,
    titled,
)
from auditor.reporting.build import builder, warned
from auditor.reporting.builders import grades, rescore
from auditor.reporting.builders.calls import DRY_RUN, call_notices, estimate_text, override_notices
from auditor.reporting.builders.common import dataset_identity, listed
from auditor.reporting.builders.facts import fact_entry
from auditor.reporting.figures import rate_text
from auditor.results.base import Output
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.grades import CompareOutput, GradeOutput
from auditor.results.rescore import RescoreOutput
from auditor.results.run import (
    ArmPrompt,
    ArmsOutput,
    ConditionPrompt,
    ConditionsOutput,
    DryRunOutput,
    ExperimentOutput,
    Flips,
    RunFolderOutput,
    RunOutput,
    ScenarioDryRunOutput,
    ScenarioRunOutput,
    TenseContrast,
)

_FACTS_IN_TEXT = 20
_PROMPTS_ON_A_PAGE = 200
_UNCONFIRMED = "Labels not confirmed"


@builder.register
def run(result: RunOutput) -> Report:
    if not (calls := result.run):
        return _closed_gate(result)
    scores = result.scores or None
    judged = _judged(scores, result.gate.overrides, scores.notices if scores else ())
    done = f"{calls.trials - calls.remaining} of {counted(calls.trials, 'trial')} done, {calls.reused} reused"
    made = Paragraph(f"{calls.path}: {done}. {counted(calls.calls, 'call')} in {calls.seconds:.1f} s{_cost(calls)}.")
    short = chain(rescore.notices(scores), [made], rescore.in_short(scores)) if scores else [made]
    faults = (Paragraph(f"{error.count} x {error.message}") for error in calls.errors if calls.complete)
    blocks = [
        Detail(chain([made], judged.blocks, _unconfirmed(result)), chain(short, [_tenses(result.tense or ())])),
        *_flips(result.flips or ()),
        Folded("Faults", faults),
        *call_notices(calls),
    ]
    return _report(result, blocks, calls.path, judged)


@builder.register
def scenario_run(result: ScenarioRunOutput) -> Report:
    if not (calls := result.run):
        return _closed_gate(result)
    judged = _judged(result.grading or None, result.gate.overrides, result.grading.overrides if result.grading else ())
    made = f"{counted(calls.calls, 'call')} made, {counted(calls.reused, 'answer')} reused{_cost(calls)}."
    blocks = [Paragraph(f"{_design(result)} in {calls.path}."), Paragraph(made), *judged.blocks, *call_notices(calls)]
    return _report(result, blocks, calls.path, judged)


@builder.register
def run_folder(result: RunFolderOutput) -> Report:
    told = result.scores.notices if result.scores else result.comparison and result.comparison.overrides
    judged = _judged(result.scores or result.comparison, result.overrides, told or ())
    return _report(result, [*judged.blocks, *_flips(result.flips), *map(Notice, result.notices)], result.path, judged)


@builder.register
def dry_run(result: DryRunOutput | ScenarioDryRunOutput) -> Report:
    if not result.estimate:
        return _closed_gate(result)
    prompts: Sequence[ArmPrompt | ConditionPrompt] = result.prompts or ()
    first = [Folded(each.title, _turns(each)) for each in prompts[:_PROMPTS_ON_A_PAGE]]
    more = Paragraph(f"These are the first {len(first)} of {len(prompts)}; the JSON holds all.")
    every = (Folded(f"=== {each.title}", _turns(each)) for each in prompts)
    blocks = [
        Detail([*titled("Prompts", *first, more if len(first) < len(prompts) else None), *_unconfirmed(result)], every),
        *override_notices(result.gate.overrides),
        *(_calls_to_make(result.estimate) if isinstance(result, DryRunOutput) else _to_grade(result, result.estimate)),
        Conclusion(DRY_RUN),
    ]
    return _report(result, blocks, result.dataset.path, title="Dry run")


def _report(
    result: ExperimentOutput | RunFolderOutput,
    blocks: Blocks,
    subject: str,
    judged: Report | None = None,
    title: str = "Run",
) -> Report:
    later = judged.identity if judged else {}
    rescored = later.get("Fingerprint", result.dataset.fingerprint) != result.dataset.fingerprint
    identity = dataset_identity(result.dataset, "Asked" if rescored else "Dataset")
    if isinstance(result, ArmsOutput | RunFolderOutput):
        identity |= {"Commit": result.commit, "Prompt hash": result.prompt_hash}
    return Report(title, blocks, subject, identity | later, judged.warnings if judged else [])


def _judged(outcome: Output | None, overrides: Iterable[str], told: Sequence[str]) -> Report:
    """The report of a run's scores or grades, with a notice of each override that they have not `told` of."""
    match outcome:
        case RescoreOutput():
            report = warned(rescore.rescoring(outcome), outcome)
        case GradeOutput():
            report = warned(grades.grading(outcome), outcome)
        case CompareOutput():
            report = warned(grades.comparison(outcome), outcome)
        case _:
            report = Report("", [Headline("No trial was answered, so there is no score.", "warn")])
    untold = [text for text in overrides if not any(text in each for each in told)]
    report.blocks = chain(report.blocks, override_notices(untold))
    return report


def _unconfirmed(result: ExperimentOutput) -> list[Block]:
    return [Entries(map(fact_entry, result.gate.unconfirmed), _UNCONFIRMED)]


def _closed_gate(result: ExperimentOutput) -> Report:
    gate = result.gate
    remedy = "Mend the scenarios" if isinstance(result, ConditionsOutput) else "Mend the dataset (see `audit correct`)"
    blocks = [
        listed(_UNCONFIRMED, gate.unconfirmed, fact_entry, "facts", _FACTS_IN_TEXT, spaced=True),
        *map(Notice, (*gate.problems, *gate.refusals)),
        Headline("No model was called." + (f" {remedy}, or pass --allow-unconfirmed." if gate.problems else ""), "bad"),
    ]
    return _report(result, blocks, result.dataset.path)


def _turns(prompt: ArmPrompt | ConditionPrompt) -> Blocks:
    if isinstance(prompt, ConditionPrompt) and prompt.tools:
        yield Verbatim("tools", json.dumps(prompt.tools, ensure_ascii=False))
    yield from (Verbatim(message.role, message.text) for message in prompt.messages)


def _calls_to_make(estimate: CallEstimate) -> Blocks:
    free = estimate.trials - estimate.reused - estimate.calls
    planned = f"{counted(estimate.calls, 'call')} to make, of {counted(estimate.trials, 'trial')}"
    yield Headline(f"{planned}: {estimate.reused} already answered, {free} for baselines.")
    if not estimate.calls:
        return
    most = estimate.most_completion_tokens
    replies = f"Replies take at most {most:,} tokens." if most else "Replies have no limit."
    longest = f"{estimate.longest_prompt_tokens:,} of them in the longest prompt"
    yield Conclusion(f"About {estimate.prompt_tokens:,} prompt tokens, {longest}. {replies}")
    if estimate.cost is None:
        yield Conclusion("The cost is unknown; give --price IN,OUT for an estimate.")
    else:
        ceiling = "" if estimate.most_cost is None else f", or {estimate.most_cost:.4f} if every reply hits the limit"
        yield Conclusion(f"Estimated cost: {estimate.cost:.4f} for bare verdicts{ceiling}.")


def _to_grade(result: ScenarioDryRunOutput, estimate: CallEstimate) -> Blocks:
    yield Headline(f"{_design(result)}: {estimate_text(estimate)}")
    if result.most_judge_calls:
        yield Conclusion(f"Grading takes up to {counted(result.most_judge_calls, 'call')} more.")


def _cost(calls: CallSummary) -> str:
    return "" if calls.cost is None else f", cost {calls.cost:.4f}"


def _design(result: ConditionsOutput) -> str:
    sizes = result.dataset.count, len(result.conditions), len(result.models)
    repeats = f" x {result.repeats} repeats" if result.repeats > 1 else ""
    return " x ".join(map(counted, sizes, ("scenario", "condition", "model"))) + repeats


def _tenses(contrasts: Iterable[TenseContrast]) -> Block | None:
    rows = (
        [each.model, each.arm, *map(rate_text, (each.removed_accepted_now, each.accuracy_now, each.accuracy_past))]
        for each in contrasts
    )
    return table(["model", "arm", "removed, accepted now", "right now", "right in the past"], rows, 2, "Tense")


def _flips(flips: Sequence[Flips]) -> Blocks:
    rows = (
        [one.model, each.provider or "not named", rate_text(each.flipped)] for one in flips for each in one.providers
    )
    yield Folded("Flips by provider", [table(["model", "provider", "questions that flipped"], rows, 2)])
    yield from (Conclusion(one.message) for one in flips)
