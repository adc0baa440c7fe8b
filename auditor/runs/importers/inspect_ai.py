"""Inspect AI logs, as `.eval` archives or as JSON. The task is the arm, and epochs are repeats."""

import re
from collections.abc import Iterable, Iterator
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT
from auditor.datasets.fields import cell_text
from auditor.runs.importers.log import FAILED, Given, Log, expecting_layout
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

if TYPE_CHECKING:
    from auditor.runs.importers.archive import Archive

# The second is all that a run has until it ends.
_HEADERS = ("header.json", "_journal/start.json")
_WHOLE_SAMPLE = re.compile(r"samples/(?!.*_epoch_\d+/).*\.json", re.DOTALL)
_CHUNK = re.compile(r"(samples/.*_epoch_\d+)/(?:(sample|metadata)|(messages|attachments)/(\d+))\.json", re.DOTALL)


def recognises(source: Source) -> bool:
    return source.is_archive or (source.has_keys("eval", "version") and isinstance(source.document["eval"], dict))


def read(source: Source, log: Log, replies: Replies) -> None:
    if not source.is_archive:
        _read(source.document, source.document.get("samples") or (), log, replies, source.options)
        return
    from auditor.runs.importers.archive import open_archive

    with open_archive(source.path) as archive:
        header = next((name for name in _HEADERS if name in archive.names), None)
        if header is None:
            raise AuditError(f"{source.path}: not an Inspect AI log, since the archive has no {_HEADERS[0]}")
        _read(archive.load(header), _samples(archive), log, replies, source.options)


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


def _read(header: Record, samples: Iterable[Record], log: Log, replies: Replies, options: LogOptions) -> None:
    spec = header["eval"]
    model, task = str(spec["model"]), str(spec["task"])
    log.settings = {"solver": spec.get("solver")}
    for group in ("model_generate_config", "solver_args", "task_args"):
        log.settings |= spec.get(group) or {}
    service = model.split("/")[: 2 if model.startswith("openai-api/") else 1][-1]
    log.run_id = spec.get("eval_id") and str(spec["eval_id"])
    for number, sample in enumerate(samples, 1):
        with expecting_layout(f"{log.path}: sample {number}"):
            metadata = sample.get("metadata")
            sheet = log.sheet(*options.cell(metadata, model, task))
            # Inspect numbers the samples itself when a task gives no ids.
            own_id = isinstance(sample["id"], str) and not options.column_for("id")
            fact = cell_text(sample["id"] if own_id else options.pick(metadata, "id", sample["id"])) or ""
            costs = [usage.get("total_cost") for usage in (sample.get("model_usage") or {}).values()]
            cost = sum(costs) if costs and None not in costs else None
            sheet.add(fact, _answer(sample, replies), sample.get("epoch", 1), cost, service)
            target = _choice(sample, sample.get("target", ABSENT))
            replies.store_label(sheet, fact, options.pick(metadata, "truth", target))
            texts = message_texts([sample.get("input"), sample.get("messages")])
            log.asked(fact, options.pick(metadata, "claim"), [_resolve(text, sample) for text in texts])
    if not log.sheets:
        raise AuditError(f"{log.path}: holds no samples; the run never started, or used --no-log-samples")
    if (status := header.get("status", "started")) != "success":
        log.warnings.append(f"the run did not finish (its status is '{status}')")
    if log.trials < (completed := (header.get("results") or {}).get("completed_samples") or 0):
        log.warnings.append(f"holds only {log.trials} of the {completed} samples that the run completed")


def _answer(sample: Record, replies: Replies) -> Given:
    output = sample.get("output") or {}
    choice = next(iter(output.get("choices") or ()), None)
    failed = sample.get("error") or sample.get("invalidation") or output.get("error")
    if failed or not (choice or output.get("completion")):
        return FAILED
    reply = output.get("completion") or (choice or {})["message"]["content"]
    if isinstance(reply, list):
        reply = "\n".join(part["text"] for part in reply if part.get("type") == "text")
    answers = {str(score["answer"]) for score in (sample.get("scores") or {}).values() if score.get("answer")}
    extracted = _choice(sample, answers.pop()) if len(answers) == 1 else None
    return replies.answer(_resolve(reply, sample), extracted, (choice or {}).get("stop_reason"))


def _choice(sample: Record, letter: Any) -> Any:
    """The text of a multiple-choice letter; any other value as it is."""
    choices = dict(zip(ascii_uppercase, sample.get("choices") or (), strict=False))
    return choices.get(letter, letter) if isinstance(letter, str) else letter


def _resolve(text: str, sample: Record) -> str:
    """Long text is stored once, and referred to."""
    if text.startswith("attachment://"):
        return str((sample.get("attachments") or {}).get(text.removeprefix("attachment://"), text))
    return text
