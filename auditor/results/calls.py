"""What every job that calls a model reports: before the calls, and after them."""

from enum import StrEnum
from typing import Any

from msgspec import UNSET, UnsetType

from auditor.results.base import Part


class TrialStatus(StrEnum):
    OK = "ok"
    UNPARSABLE = "unparsable"
    # The prompt or the reply was cut off.
    TRUNCATED = "truncated"
    FAILED = "failed"
    # By a content filter. Asking again would not help.
    BLOCKED = "blocked"


class StopReason(StrEnum):
    """Why no more calls were made."""

    MAX_CALLS = "max-calls"
    MAX_COST = "max-cost"
    COST_UNKNOWN = "cost-unknown"
    INTERRUPTED = "interrupted"
    FAILING = "failing"
    UNREACHABLE = "unreachable"
    PROVIDER_MISMATCH = "provider-mismatch"
    BILLING = "billing"
    KEY = "key"
    REDIRECT = "redirect"
    NOT_SERVED = "not-served"
    PARAMETER = "parameter"
    RATE_LIMIT = "rate-limit"


class Settings(Part):
    """How models were called. It holds no key, and no query string."""

    service: str | None
    base_url: str | None
    pins: dict[str, str]
    prices: dict[str, list[float]]
    temperature: float | None
    seed: int | None
    max_tokens: int | None
    reasoning_effort: str | None
    json_mode: str
    extra_body: dict[str, Any]
    require_parameters: bool
    context_window: int | None
    concurrency: int
    retries: int
    timeout: float
    max_calls: int | None
    max_cost: float | None


class CallEstimate(Part):
    """What the calls still to make should take. Costs are None without a price; ceilings, without a token limit."""

    trials: int
    reused: int
    calls: int
    prompt_tokens: int
    longest_prompt_tokens: int
    most_completion_tokens: int | None
    cost: float | None
    most_cost: float | None
    # Unset where the result around it lists them.
    warnings: list[str] | UnsetType = UNSET


class ErrorCount(Part):
    message: str
    count: int


class CallSummary(Part):
    """One invocation. `complete` is false when the same command has more to do, and `message` then says why."""

    path: str
    complete: bool
    stopped: StopReason | None
    message: str | None
    trials: int
    reused: int
    remaining: int
    statuses: dict[TrialStatus, int]
    calls: int
    cost: float | None
    seconds: float
    errors: list[ErrorCount]
    warnings: list[str]
