"""`audit run`, its dry runs, and run folders."""

from typing import Any

from msgspec import UNSET, UnsetType

from auditor.results.base import Output, Part
from auditor.results.calls import CallEstimate, CallSummary
from auditor.results.grades import CompareOutput, GradeOutput
from auditor.results.rates import Rate
from auditor.results.rescore import RescoreOutput
from auditor.results.validate import FactReport, Summary


class AskedDataset(Part, kw_only=True):
    """Scenarios have no claims or labels, and so no fingerprints of them."""

    path: str
    fingerprint: str
    label_fingerprint: str | UnsetType = UNSET
    claim_fingerprint: str | UnsetType = UNSET
    count: int


class Gate(Part):
    """What validation found. `problems` can be overridden, and then become `overrides`. `refusals` cannot."""

    passed: bool
    overridden: bool
    overrides: list[str]
    problems: list[str]
    refusals: list[str]
    unconfirmed: list[FactReport]
    summary: Summary


class CalledTool(Part):
    name: str
    arguments: str


class ToolCall(Part):
    id: str
    type: str
    function: CalledTool


class ChatMessage(Part):
    role: str
    content: str
    tool_calls: list[ToolCall] | UnsetType = UNSET
    tool_call_id: str | UnsetType = UNSET

    @property
    def text(self) -> str:
        calls = (f"(calls {call.function.name})" for call in self.tool_calls or ())
        return "\n".join(filter(None, (self.content, *calls)))


class ArmPrompt(Part):
    id: str
    arm: str
    evidence: str
    messages: list[ChatMessage]

    @property
    def title(self) -> str:
        return f"{self.id} on {self.arm}"


class ConditionPrompt(Part):
    id: str
    condition: str
    messages: list[ChatMessage]
    # As they are sent.
    tools: list[dict[str, Any]] | UnsetType = UNSET

    @property
    def title(self) -> str:
        return f"{self.id} under {self.condition}"


class TenseContrast(Part):
    model: str
    arm: str
    baseline: bool
    removed_accepted_now: Rate
    accuracy_now: Rate
    accuracy_past: Rate


class ProviderFlips(Part):
    provider: str | None
    flipped: Rate


class Flips(Part):
    """How often one model gave a repeated question another answer."""

    model: str
    flipped: Rate
    only_between_providers: int
    providers: list[ProviderFlips]
    message: str


class ExperimentOutput(Output, kw_only=True):
    """What every run reports. Unless `gate.passed`, nothing was called or written, and there is nothing more."""

    dataset: AskedDataset
    models: list[str]
    repeats: int
    gate: Gate
    # False when the gate is closed, or calls remain.
    complete: bool = False
    warnings: list[str] = []


class ArmsOutput(ExperimentOutput, kw_only=True):
    commit: str | None
    prompt_hash: str
    arms: list[str]


class RunOutput(ArmsOutput, tag="run", kw_only=True):
    run: CallSummary | UnsetType = UNSET
    # Of the whole folder, with the models and arms of earlier invocations. None when no trial has ended.
    scores: RescoreOutput | UnsetType | None = UNSET
    tense: list[TenseContrast] | UnsetType = UNSET
    flips: list[Flips] | UnsetType = UNSET


class DryRunOutput(ArmsOutput, tag="run --dry-run", kw_only=True):
    estimate: CallEstimate | UnsetType = UNSET
    prompts: list[ArmPrompt] | UnsetType = UNSET


class ConditionsOutput(ExperimentOutput, kw_only=True):
    conditions: list[str]


class ScenarioRunOutput(ConditionsOutput, tag="run scenarios", kw_only=True):
    run: CallSummary | UnsetType = UNSET
    grading: GradeOutput | UnsetType | None = UNSET


class ScenarioDryRunOutput(ConditionsOutput, tag="run scenarios --dry-run", kw_only=True):
    estimate: CallEstimate | UnsetType = UNSET
    most_judge_calls: int | UnsetType = UNSET
    prompts: list[ConditionPrompt] | UnsetType = UNSET


class RunFolderOutput(Output, tag="run folder", kw_only=True):
    """The results of a run, from its folder alone: `scores`, or for scenarios a `comparison`."""

    path: str
    dataset: AskedDataset
    commit: str | None
    prompt_hash: str | None
    overrides: list[str]
    notices: list[str]
    scores: RescoreOutput | None = None
    flips: list[Flips] = []
    comparison: CompareOutput | None = None
