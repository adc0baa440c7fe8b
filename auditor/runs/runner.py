"""Runs any list of chat requests into a run folder, resuming whatever is already there."""

import asyncio
import signal
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from auditor.core.errors import counted
from auditor.core.rows import Record
from auditor.core.version import __version__
from auditor.models.budget import Budget
from auditor.models.loop import run_to_end
from auditor.models.masking import without_secrets
from auditor.models.reply import Reply
from auditor.results.base import to_plain
from auditor.results.calls import CallEstimate, CallSummary, ErrorCount, StopReason, TrialStatus
from auditor.runs import folder
from auditor.runs.exchanges import is_foreign
from auditor.runs.journal import Journal, existing_run
from auditor.runs.plan import Job, Request, Schedule, estimate, make_schedule

if TYPE_CHECKING:
    from auditor.models.client import Client

# Called with the trials done, the trials in all, and the rate and cost.
Progress = Callable[[int, int, str], None]
Warn = Callable[[str], None]

_FAILURES_IN_A_ROW = 20
# Calls that start together end together, and then wait for each other's replies to be read.
_SECONDS_BETWEEN_STARTS = 0.0015
_DETAILS = ("truncated", "refusal", "finish_reason", "reasoning", "tool_calls", "served_model", "system_fingerprint")


def estimate_calls(job: Job, out: Path | None) -> CallEstimate:
    """The calls, tokens and cost still to come. Nothing is written or called, and no key is needed."""
    return estimate(make_schedule(job, existing_run(out, job.kind) if out else None), job.options)


def make_calls(job: Job, out: Path, progress: Progress | None = None, warn: Warn | None = None) -> CallSummary:
    """Answer every trial that has no answer yet. Read the answers with `RunFolder.open(out).trials()`."""
    # Whatever can be refused is refused before the folder is touched.
    found = existing_run(out, job.kind)
    schedule = make_schedule(job, None) if found is None else None
    if schedule and schedule.calls:
        job.options.endpoint.read_key()
    with Journal(out) as journal:
        earlier = existing_run(out, job.kind)
        if earlier or schedule is None:
            schedule = make_schedule(job, earlier)
        session = _Session(job, schedule, journal, progress)
        client = session.connect() if schedule.calls else None
        journal.mend(earlier.torn_bytes if earlier else 0)
        journal.write_manifest(_manifest(job, schedule, earlier.manifest if earlier else {}))
        if is_foreign(out / folder.PROMPTS):
            schedule.warnings.append(f"{out / folder.PROMPTS} is not this run's, so its prompts are not kept")
        else:
            journal.keep_prompts(schedule.prompts())
        if warn:
            for warning in schedule.warnings:
                warn(warning)
        session.run(client)
    return session.summary(out)


def _manifest(job: Job, schedule: Schedule, earlier: Record) -> Record:
    now = datetime.now(UTC).isoformat(timespec="seconds")
    return {
        "format_version": folder.RUN_FORMAT_VERSION,
        "kind": job.kind,
        "auditor_version": __version__,
        "created": earlier.get("created", now),
        "updated": now,
        "settings": to_plain(job.options.settings()),
        "cells": [cell | {"parameters": without_secrets(cell.get("parameters"))} for cell in schedule.cells],
        **to_plain(job.manifest),
        "superseded": schedule.superseded,
    }


class _Session:
    def __init__(self, job: Job, schedule: Schedule, journal: Journal, progress: Progress | None) -> None:
        self._job, self._schedule, self._journal, self._progress = job, schedule, journal, progress
        self._budget = Budget(job.options.max_calls, job.options.max_cost)
        self._reused = len(schedule.requests) - len(schedule.pending)
        self._statuses: Counter[TrialStatus] = Counter()
        self._errors: Counter[str] = Counter()
        self._streaks: Counter[str] = Counter()
        self._unverified_pins: Counter[str] = Counter()
        self._started = time.monotonic()

    def connect(self) -> "Client":
        from auditor.models.client import Client

        return Client(self._job.options, self._budget)

    def run(self, client: "Client | None") -> None:
        try:
            for request in self._schedule.pending:
                if request.trial.canned_reply is not None:
                    self._record(request, Reply(request.trial.canned_reply, cost=0.0, attempts=0))
            if client:
                run_to_end(self._call_all(client))
        except (KeyboardInterrupt, asyncio.CancelledError):
            self._budget.halt(StopReason.INTERRUPTED, "interrupted")

    async def _call_all(self, client: "Client") -> None:
        task = asyncio.current_task()
        if task and threading.current_thread() is threading.main_thread():
            with suppress(NotImplementedError):  # Windows has no such handlers.
                asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        calls = self._schedule.calls
        queue = iter(calls)
        async with client:
            try:
                async with asyncio.TaskGroup() as workers:
                    for number in range(min(self._job.options.concurrency, len(calls))):
                        workers.create_task(self._work(client, queue, number * _SECONDS_BETWEEN_STARTS))
            except ExceptionGroup as group:
                raise group.exceptions[0] from None

    async def _work(self, client: "Client", queue: Iterator[Request], delay: float) -> None:
        await asyncio.sleep(delay)
        for request in queue:
            reply = await client.complete(request.body)
            if reply is None:
                return
            self._record(request, reply)
            self._watch(request.trial.model, reply)

    def _watch(self, model: str, reply: Reply) -> None:
        self._streaks[model] = self._streaks[model] + 1 if reply.fault else 0
        if self._streaks[model] >= max(_FAILURES_IN_A_ROW, 2 * self._job.options.concurrency):
            self._budget.halt(
                StopReason.FAILING, f"{model}: {self._streaks[model]} calls failed in a row: {reply.fault}"
            )
        if reply.text is not None and not reply.fault and not reply.provider and self._job.options.pin(model):
            self._unverified_pins[model] += 1

    def _record(self, request: Request, reply: Reply) -> None:
        row = _row(self._job, request, reply)
        self._journal.append(row)
        self._statuses[row["status"]] += 1
        if row["error"]:
            self._errors[row["error"]] += 1
        if self._progress:
            rate = self._budget.calls / max(time.monotonic() - self._started, 1e-3)
            cost = "" if self._budget.cost is None else f", cost {self._budget.cost:.4f}"
            failed = f", {self._statuses[TrialStatus.FAILED]} failed" if self._statuses[TrialStatus.FAILED] else ""
            done = self._reused + self._statuses.total()
            self._progress(done, len(self._schedule.requests), f"{rate:.1f} calls/s{cost}{failed}")

    def summary(self, out: Path) -> CallSummary:
        failed = self._statuses[TrialStatus.FAILED]
        remaining = len(self._schedule.pending) - self._statuses.total() + failed
        stop = self._budget.stop if remaining else None
        message = None
        if remaining:
            cause = f"Stopped early: {stop.message}" if stop else f"{counted(failed, 'call')} failed"
            message = f"{cause}. Run the same command again for the {counted(remaining, 'trial')} left."
        return CallSummary(
            path=str(out),
            complete=not remaining,
            stopped=stop.reason if stop else None,
            message=message,
            trials=len(self._schedule.requests),
            reused=self._reused,
            remaining=remaining,
            statuses={status: self._statuses[status] for status in sorted(TrialStatus)},
            calls=self._budget.calls,
            cost=self._budget.cost,
            seconds=round(time.monotonic() - self._started, 3),
            errors=[ErrorCount(text, count) for text, count in self._errors.most_common(5)],
            warnings=[
                f"the pin of {model} is unverified: no provider was named in {counted(count, 'answer')}"
                for model, count in self._unverified_pins.items()
            ],
        )


def _row(job: Job, request: Request, reply: Reply) -> folder.JournalLine:
    trial, parsed = request.trial, None
    if reply.fault:
        status = TrialStatus.FAILED
    elif reply.blocked:
        status = TrialStatus.BLOCKED
    elif reply.truncated:
        status = TrialStatus.TRUNCATED
    else:
        parsed = job.read(trial, reply.text or "") if job.read else {}
        status = TrialStatus.UNPARSABLE if parsed is None else TrialStatus.OK
    return {
        "key": request.key,
        "id": trial.id,
        "model": trial.model,
        "arm": trial.arm,
        "repeat": trial.repeat,
        "prompt_id": request.prompt_id,
        **trial.fields,
        "status": status,
        "verdict": None,
        **(parsed or {}),
        "reply": reply.text,
        "error": str(reply.fault) if reply.fault else reply.blocked or reply.truncation,
        "provider": reply.provider,
        "cost": reply.cost,
        "prompt_tokens": reply.prompt_tokens,
        "completion_tokens": reply.completion_tokens,
        **{name: value for name in _DETAILS if (value := getattr(reply, name))},
        **({} if (seed := request.varied_seed) is None else {"seed": seed}),
        "attempts": reply.attempts,
        "seconds": reply.seconds,
    }
