"""Inspect AI logs, as `.eval` archives or as JSON. The task is the arm, and epochs are repeats."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.runs.exchanges import Exchange, call_texts, turns
from auditor.runs.importers.log import BLOCKED, FAILED, Attempt, expecting_layout
from auditor.runs.importers.recorder import Recorder, Said, Sample
from auditor.runs.importers.source import Source

if TYPE_CHECKING:
    from auditor.runs.importers.archive import Archive

# The second is all that a run has until it ends.
_HEADERS = ("header.json", "_journal/start.json")
_WHOLE_SAMPLE = re.compile(r"samples/(?!.*_epoch_\d+/).*\.json", re.DOTALL)
_CHUNK = re.compile(r"(samples/.*_epoch_\d+)/(?:(sample|metadata)|(messages|attachments)/(\d+))\.json", re.DOTALL)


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
    for number, sample in enumerate(samples, 1):
        with expecting_layout(f"{log.path}: sample {number}"):
            recorder.record(_sample(sample, model, task), _said(sample, service, recorder.options.transcripts))
    if not log.sheets:
        raise AuditError(f"{log.path}: holds no samples; the run never started, or used --no-log-samples")
    results, status = header.get("results") or {}, header.get("status", "started")
    if status != "success":
        log.warnings.append(f"the run did not finish (its status is '{status}')")
    if log.trials < (completed := results.get("completed_samples") or 0):
        log.warnings.append(f"holds only {log.trials} of the {completed} samples that the run completed")
    if isinstance(accuracy := follow(results, "scores.0.metrics.accuracy.value"), float) and len(log.sheets) == 1:
        next(iter(log.sheets.values())).published = accuracy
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
    return Sample(model, task, row, own_id, number, prompt or question, question, shown, target)


def _said(sample: Record, service: str, transcript: bool) -> Said:
    output = sample.get("output") or {}
    choice = next(iter(output.get("choices") or ()), None) or {}
    content = _resolve(choice["message"]["content"], sample) if choice else None
    reply = _resolve(output.get("completion"), sample) or _text(content, "text")
    error = sample.get("error") or sample.get("invalidation") or output.get("error")
    ended = BLOCKED if choice.get("stop_reason") == "content_filter" else FAILED if error or reply is None else None
    scores = list((sample.get("scores") or {}).values())
    answers = {str(score["answer"]) for score in scores if score.get("answer")}
    costs = [usage.get("total_cost") for usage in (sample.get("model_usage") or {}).values()]
    said = Said(
        reply,
        extracted=answers.pop() if len(answers) == 1 else None,
        stop_reason=choice.get("stop_reason"),
        ended=ended,
        grade=scores[0].get("value") if scores else None,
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
