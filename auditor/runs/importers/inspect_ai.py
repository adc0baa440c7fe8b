"""Inspect AI logs, as `.eval` archives or as JSON. The task is the arm, and epochs are repeats."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from math import nan
from typing import TYPE_CHECKING, Any

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.runs.exchanges import Exchange, call_texts, turns
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import BLOCKED, FAILED, Attempt, Mark, expecting_layout
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source

if TYPE_CHECKING:
    from auditor.runs.importers.archive import Archive

# The second is all that a run has until it ends.
_HEADERS = ("header.json", "_journal/start.json")
_WHOLE_SAMPLE = re.compile(r"samples/(?!.*_epoch_\d+/).*\.json", re.DOTALL)
_CHUNK = re.compile(r"(samples/.*_epoch_\d+)/(?:(sample|metadata)|(messages|attachments)/(\d+))\.json", re.DOTALL)
# Inspect's own scorers: how each compares, and its defaults. A model's grade cannot be had again from a log.
_SCORERS: dict[str, tuple[mark_rules.Comparison | None, Record]] = {
    "choice": (mark_rules.placed, {}),
    "answer": (mark_rules.placed, {}),
    "includes": (mark_rules.placed, {"location": "any", "ignore_case": True}),
    "match": (mark_rules.match, {}),
    "pattern": (mark_rules.captured, {}),
    "exact": (mark_rules.same_words, {"by_value": True}),
    "f1": (mark_rules.shared_words, {"by_value": True, "digits": 2}),
    "model_graded_qa": (None, {}),
    "model_graded_fact": (None, {}),
}
_GRADES = {"P": 0.5, "N": 0.0}


def recognises(source: Source) -> bool:
    return source.is_archive or (source.has_keys("eval", "version") and isinstance(source.document["eval"], dict))


def read(source: Source, recorder: Recorder) -> None:
    if not source.is_archive:
        _read(source.document, source.document.get("samples") or (), recorder)
        return
    from auditor.runs.importers.archive import open_archive

    with open_archive(source.path) as archive:
        header = next((name for name in _HEADERS if name in archive.names), None)
        if header is None:
            raise AuditError(f"{source.path}: not an Inspect AI log, since the archive has no {_HEADERS[0]}")
        _read(archive.load(header), _samples(archive), recorder)


def _samples(archive: "Archive") -> Iterator[Record]:
    """A sample is one member, or a folder of chunks."""
    folders: dict[str, list[re.Match[str]]] = {}
    for name in archive.names:
        if _WHOLE_SAMPLE.fullmatch(name):
            yield archive.load(name)
        elif chunk := _CHUNK.fullmatch(name):
            folders.setdefault(chunk[1], []).append(chunk)
    for chunks in folders.values():
        parts: Record = {"messages": [], "attachments": []}
        for chunk in sorted(chunks, key=lambda chunk: int(chunk[4] or 0)):
            if chunk[2]:
                parts[chunk[2]] = archive.load(chunk[0])
            else:
                parts[chunk[3]] += archive.load(chunk[0])
        parts["attachments"] = {str(number): text for number, text in enumerate(parts["attachments"])}
        yield parts.pop("sample") | parts


def _read(header: Record, samples: Iterable[Record], recorder: Recorder) -> None:
    spec, log = header["eval"], recorder.log
    model, task = str(spec["model"]), str(spec["task"])
    log.settings = {"solver": spec.get("solver")}
    for group in ("model_generate_config", "solver_args", "task_args"):
        log.settings |= spec.get(group) or {}
    service = model.split("/")[: 2 if model.startswith("openai-api/") else 1][-1]
    log.run_id = spec.get("eval_id") and str(spec["eval_id"])
    results, status = header.get("results") or {}, header.get("status", "started")
    scorers = {each["name"]: each.get("options") for each in reversed(spec.get("scorers") or ())}
    scorers |= {each.get("scorer"): each["params"] for each in results.get("scores") or () if each.get("params")}
    several = any(
        follow(step, "params.multiple_correct") is True for step in (header.get("plan") or {}).get("steps", ())
    )
    for number, sample in enumerate(samples, 1):
        with expecting_layout(f"{log.path}: sample {number}"):
            said = _said(sample, service, recorder.options.transcripts)
            marks = _marks(sample, said.reply, scorers, several)
            recorder.record(_sample(sample, model, task), said._replace(marks=marks))
    if not log.sheets:
        raise AuditError(f"{log.path}: holds no samples; the run never started, or used --no-log-samples")
    if status != "success":
        log.warnings.append(f"the run did not finish (its status is '{status}')")
    if log.trials < (completed := results.get("completed_samples") or 0):
        log.warnings.append(f"holds only {log.trials} of the {completed} samples that the run completed")
    for score in results.get("scores") or () if len(log.sheets) == 1 else ():
        values = (follow(score, f"metrics.{metric}.value") for metric in ("accuracy", "mean"))
        if (value := next((each for each in values if isinstance(each, int | float)), None)) is not None:
            next(iter(log.sheets.values())).published_by[score.get("name"), score.get("reducer") or "mean"] = value
    if spec.get("task_id"):  # A retry keeps it.
        whole = status == "success" and not any(FAILED in sheet.answers for sheet in log.sheets.values())
        log.attempt = Attempt(str(spec["task_id"]), str(spec.get("created") or log.path.name), whole)


def _sample(sample: Record, model: str, task: str) -> Sample:
    # Inspect numbers the samples itself when a task gives no ids.
    key = cell_text(sample["id"])
    own_id, number = (key, None) if isinstance(sample["id"], str) else (None, key or "")
    # What follows the model's first turn, such as a tool's result, is not what it was asked.
    opening = takewhile(lambda turn: turn["role"] != "assistant" or turn.get("source") == "input", _messages(sample))
    prompt, question = list(opening), _resolve(sample.get("input"), sample)
    shown = [str(choice) for choice in sample.get("choices") or ()]
    row, target = sample.get("metadata"), sample.get("target", ABSENT)
    targets = [] if target is ABSENT else list(map(str, target)) if isinstance(target, list) else [str(target)]
    if "choice" in (sample.get("scores") or ()):  # There a list is one answer, of several letters.
        target = _letters("".join(targets))
        targets = [target]
    return Sample(model, task, row, own_id, number, prompt or question, question, shown, target, targets=targets)


def _letters(text: str) -> str:
    return "".join(sorted(re.sub(r"[\s,]", "", text))) if not text.isdecimal() else text


def _marks(sample: Record, reply: object, scorers: Record, several: bool) -> dict[str, Mark]:
    """Inspect's own scorers come first, since another may judge something else than the answer."""
    scores = sample.get("scores") or {}
    marks: dict[str, Mark] = {}
    for name in sorted(scores, key=lambda name: _kind(name) is None):
        value = scores[name].get("value")
        if isinstance(value, dict):
            marks |= {part if part not in marks else f"{name}.{part}": Mark(_grade(value[part])) for part in value}
        else:
            found = _resolve(scores[name].get("answer"), sample)
            marks[name] = Mark(_grade(value), _rule(_kind(name), reply, found, scorers.get(name) or {}, several))
    return marks


def _kind(scorer: str) -> str | None:
    """A scorer that is used twice gets a number."""
    name = scorer.removeprefix("inspect_ai/")
    return next((kind for kind in (name, re.sub(r"\d$", "", name)) if kind in _SCORERS), None)


def _grade(value: object) -> float:
    if value is None or value != value:  # Inspect leaves it out.
        return nan
    return _GRADES.get(str(value), grade_of(value))


def _rule(kind: str | None, reply: object, found: object, options: Record, several: bool) -> mark_rules.Rule | None:
    compare, defaults = _SCORERS.get(kind or "", (None, {}))
    if compare is None:
        return None
    if kind == "choice":
        rule = mark_rules.rule(compare, _letters(str(found or "")))
        return (lambda targets: rule([_letters("".join(targets))])) if several else rule
    if kind == "answer" or (kind == "pattern" and "pattern" not in options):
        return mark_rules.rule(mark_rules.placed, found or "", {"ignore_case": True})
    options = {name: value for name, value in options.items() if name != "answer_fn"}
    return mark_rules.rule(compare, (found if kind == "f1" and found is not None else reply) or "", defaults | options)


def _said(sample: Record, service: str, transcript: bool) -> Said:
    output = sample.get("output") or {}
    choice = next(iter(output.get("choices") or ()), None) or {}
    content = _resolve(choice["message"]["content"], sample) if choice else None
    reply = _resolve(output.get("completion"), sample) or _text(content, "text")
    error = sample.get("error") or sample.get("invalidation") or output.get("error")
    scores = list((sample.get("scores") or {}).values())
    # A sample that was scored with no reply, as when it met a limit, is a wrong answer to Inspect.
    failed = error or (reply is None and not scores)
    ended = BLOCKED if choice.get("stop_reason") == "content_filter" else FAILED if failed else None
    answers = {str(score["answer"]) for score in scores if score.get("answer")}
    costs = [usage.get("total_cost") for usage in (sample.get("model_usage") or {}).values()]
    said = Said(
        reply,
        extracted=answers.pop() if len(answers) == 1 else None,
        stop_reason=choice.get("stop_reason"),
        ended=ended,
        repeat=sample.get("epoch", 1),
        cost=sum(costs) if costs and None not in costs else None,
        provider=service,
        served_model=output.get("model"),
    )
    if not transcript:
        return said
    messages = _messages(sample)
    prompt = messages[:-1] if messages and messages[-1]["role"] == "assistant" else messages
    cause = cell_text(error.get("message") or error.get("reason") if isinstance(error, dict) else error)
    reasoning = _text(content, "reasoning") if isinstance(content, list) else None
    calls = call_texts(follow(choice, "message.tool_calls"))
    whole = Exchange(turns(prompt or _resolve(sample.get("input"), sample)), reply, reasoning or None, cause, calls)
    return said._replace(exchange=whole)


def _messages(sample: Record) -> list[Record]:
    return [turn | {"content": _resolve(turn.get("content"), sample)} for turn in sample.get("messages") or ()]


def _text(content: Any, kind: str) -> str | None:
    if not isinstance(content, list):
        return None if content is None else str(content)
    return "\n".join(part[kind] for part in content if part.get("type") == kind)


def _resolve(value: Any, sample: Record) -> Any:
    """Long text is stored once, and referred to."""
    if isinstance(value, list):
        return [_resolve(part, sample) for part in value]
    if isinstance(value, dict):
        return {key: _resolve(part, sample) for key, part in value.items()}
    if isinstance(value, str) and value.startswith("attachment://"):
        return str((sample.get("attachments") or {}).get(value.removeprefix("attachment://"), value))
    return value
