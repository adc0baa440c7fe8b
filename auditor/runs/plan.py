"""From trials to keyed requests, and what a folder already holds of them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auditor.core.errors import AuditError, abridge, counted
from auditor.core.rows import Record
from auditor.datasets.fingerprints import fingerprint
from auditor.models.options import Body, EndpointOptions, Message, for_repeat
from auditor.models.tokens import estimate_tokens
from auditor.results.calls import CallEstimate
from auditor.runs.exchanges import PromptLine
from auditor.runs.folder import JournalLine, RunFolder, is_asked_again

Cell = tuple[str, str]

_REPLY_TOKENS_AT_LEAST = 10


@dataclass(frozen=True)
class Trial:
    """One question to one model. (id, model, arm, repeat) is unique within a run."""

    id: str
    model: str
    arm: str
    messages: Sequence[Message]
    repeat: int = 0
    # Copied into the trial's row. They are not part of its key.
    fields: Mapping[str, Any] = field(default_factory=dict)
    # More of the request body, such as `tools`.
    body: Mapping[str, Any] = field(default_factory=dict)
    # Set for a baseline, which is answered without a call.
    canned_reply: str | None = None


# Gives the row's fields for a complete reply, such as {"verdict": "true"}, or None when it is unparsable.
ReplyReader = Callable[[Trial, str], Mapping[str, Any] | None]


@dataclass(frozen=True)
class Job:
    """What to run. `kind` keeps different jobs out of each other's folders; `manifest` is stored as given."""

    kind: str
    trials: Sequence[Trial]
    options: EndpointOptions
    manifest: Mapping[str, Any] = field(default_factory=dict)
    # By default any reply is "ok".
    read: ReplyReader | None = None
    # What --json-mode asks for. None leaves replies free.
    reply_schema: Mapping[str, Any] | None = None
    # Whatever else shapes every prompt, such as the template and commit. Trials left out of a later
    # invocation keep counting only while this and the request parameters stay the same.
    setup: Mapping[str, Any] = field(default_factory=dict)


class Request(NamedTuple):
    key: str
    trial: Trial
    parameters: Body
    prompt_id: str

    @property
    def body(self) -> Body:
        """The key is made before the seed is varied, so trials that were stored with one seed still count."""
        return for_repeat({**self.parameters, **self.trial.body, "messages": self.trial.messages}, self.trial.repeat)

    @property
    def varied_seed(self) -> int | None:
        """None when the seed is that of the settings."""
        seed = self.body.get("seed") if self.trial.repeat else None
        return None if seed == self.parameters.get("seed") else seed


@dataclass
class Schedule:
    requests: list[Request]
    # Those without an answer. Earlier failures come last, so that they cannot hold up the rest.
    pending: list[Request]
    cells: list[Record]
    superseded: list[str]
    warnings: list[str]

    @property
    def calls(self) -> list[Request]:
        return [request for request in self.pending if request.trial.canned_reply is None]

    def prompts(self) -> Iterable[PromptLine]:
        lines: dict[str, PromptLine] = {}
        for key, trial, _, prompt_id in self.requests:
            if prompt_id not in lines:
                lines[prompt_id] = PromptLine(prompt_id, [], trial.messages, trial.body.get("tools"))
            lines[prompt_id].keys.append(key)
        return lines.values()


def make_schedule(job: Job, earlier: RunFolder | None) -> Schedule:
    called = list(dict.fromkeys(trial.model for trial in job.trials if trial.canned_reply is None))
    warnings = job.options.check(called) if called else []
    parameters = {model: job.options.parameters(model, job.reply_schema) for model in called}
    addresses = dict.fromkeys(called, job.options.endpoint.base_url) if called else {}
    # The query may select a deployment, so it is hashed, though never stored.
    query = job.options.endpoint.query if called else ""
    targets = {model: fingerprint([addresses[model], query, parameters[model]]) for model in called}

    requests, cells = [], dict[Cell, Record]()
    for trial in job.trials:
        target = targets.get(trial.model)
        asked = [trial.id, trial.model, trial.arm, trial.repeat, target, trial.messages, trial.body, trial.canned_reply]
        requests.append(Request(fingerprint(asked), trial, parameters.get(trial.model, {}), _prompt_id(trial)))
        if (trial.model, trial.arm) not in cells:
            cells[trial.model, trial.arm] = {
                "model": trial.model,
                "arm": trial.arm,
                "setup": fingerprint([target, job.setup]),
                "planned": 0,
                "base_url": addresses.get(trial.model),
                "parameters": parameters.get(trial.model),
                **job.setup,
            }
        cells[trial.model, trial.arm]["planned"] += 1
    if len({_slot(request.trial) for request in requests}) < len(requests):
        raise AuditError("two trials share their id, model, arm and repeat; make the ids unique")
    schedule = Schedule(requests, requests, list(cells.values()), [], warnings)
    if earlier:
        _resume(schedule, earlier)
    return schedule


def _prompt_id(trial: Trial) -> str:
    return fingerprint([trial.messages, trial.body.get("tools")])


def _slot(trial: Trial) -> tuple[str, str, str, int]:
    return trial.id, trial.model, trial.arm, trial.repeat


def _resume(schedule: Schedule, earlier: RunFolder) -> None:
    keys = {request.key for request in schedule.requests}
    slots = {_slot(request.trial) for request in schedule.requests}
    before = {(str(cell.get("model")), str(cell.get("arm"))): cell for cell in earlier.manifest.get("cells", [])}
    now = {(cell["model"], cell["arm"]): cell for cell in schedule.cells}
    changed = {name for name, cell in now.items() if before.get(name, {}).get("setup") != cell["setup"]}
    superseded = set(earlier.manifest.get("superseded", ())) - keys

    answered, tried, one_seed, outdated = set[str](), set[str](), set[str](), dict[str, JournalLine]()
    for row in earlier.rows():
        key, cell = row["key"], (row["model"], row["arm"])
        if key in keys:
            (tried if is_asked_again(row) else answered).add(key)
            if row.get("repeat") and "seed" not in row and not is_asked_again(row):
                one_seed.add(key)
        elif key not in superseded and (cell in changed or (row["id"], *cell, row.get("repeat", 0)) in slots):
            outdated[key] = row

    waiting = [request for request in schedule.requests if request.key not in answered]
    schedule.pending = sorted(waiting, key=lambda request: request.key in tried)
    schedule.cells = list((before | now).values())
    schedule.superseded = sorted(superseded | outdated.keys())
    if outdated:
        names = sorted({f"{row['model']} on {row['arm']}" for row in outdated.values()})
        schedule.warnings.append(
            f"the prompts or settings changed, so {counted(len(outdated), 'earlier trial')} of {abridge(names, 4)} "
            "will stay in the journal but no longer count; use another --out to compare the two"
        )
    if copies := sum(request.key in one_seed and request.varied_seed is not None for request in schedule.requests):
        schedule.warnings.append(
            f"{counted(copies, 'earlier repeat')} had the seed of the first answer, which may hide flips; "
            "they still count, so use another --out to sample them afresh"
        )
    schedule.warnings += _uneven_arms(schedule.cells)


def _uneven_arms(cells: Iterable[Record]) -> list[str]:
    setups: dict[str, set[str]] = {}
    for cell in cells:
        setups.setdefault(str(cell.get("model")), set()).add(str(cell.get("setup")))
    return [
        f"the arms of {model} in this folder were run with different settings; the manifest lists them under 'cells'"
        for model, distinct in setups.items()
        if len(distinct) > 1
    ]


def estimate(schedule: Schedule, options: EndpointOptions) -> CallEstimate:
    calls = schedule.calls
    counts = [estimate_tokens(request.trial.messages, request.trial.body.get("tools")) for request in calls]
    prices = [options.price(request.trial.model) for request in calls]

    def cost(reply_tokens: int | None) -> float | None:
        if reply_tokens is None or None in prices:
            return None
        return sum(price.of(count, reply_tokens) for price, count in zip(prices, counts, strict=True) if price)

    return CallEstimate(
        trials=len(schedule.requests),
        reused=len(schedule.requests) - len(schedule.pending),
        calls=len(calls),
        prompt_tokens=sum(counts),
        longest_prompt_tokens=max(counts, default=0),
        most_completion_tokens=options.max_tokens and options.max_tokens * len(calls),
        cost=cost(min(_REPLY_TOKENS_AT_LEAST, options.max_tokens or _REPLY_TOKENS_AT_LEAST)),
        most_cost=cost(options.max_tokens),
        warnings=schedule.warnings,
    )
