"""What every job that calls a model says about its calls."""

from collections.abc import Iterable, Iterator

from auditor.core.errors import counted
from auditor.reporting.blocks import Notice
from auditor.results.calls import CallEstimate, CallSummary

DRY_RUN = "This was a dry run: nothing was called or written."


def estimate_text(estimate: CallEstimate) -> str:
    cost = "" if estimate.most_cost is None else f", costing at most about {estimate.most_cost:.4f}"
    return (
        f"{counted(estimate.calls, 'call')} to make ({estimate.reused} already answered), "
        f"with about {estimate.prompt_tokens:,} prompt tokens{cost}."
    )


def override_notices(sentences: Iterable[str]) -> list[Notice]:
    return [Notice(f"Gate overridden. {sentence}") for sentence in sentences]


def call_notices(calls: CallSummary | None) -> Iterator[Notice]:
    """Nothing, unless calls failed or remain."""
    if calls and not calls.complete:
        yield from (Notice(f"{error.count} x {error.message}") for error in calls.errors)
        remaining = f"Incomplete: {calls.remaining} of {counted(calls.trials, 'trial')} still to do."
        yield Notice(f"{remaining} {calls.message or ''}".strip())
    elif calls and calls.message:
        yield Notice(calls.message)
