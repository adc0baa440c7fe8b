"""Inspect AI logs, as `.eval` archives or as JSON. The task is the arm, and epochs are repeats."""

from collections.abc import Iterable
from string import ascii_uppercase
from typing import Any

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.runs.importers.log import FAILED, Log, expecting_layout
from auditor.runs.importers.options import ABSENT, LogOptions
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

# The second is all that a run has until it ends.
_HEADERS = ("header.json", "_journal/start.json")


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
        samples = (archive.load(n) for n in archive.names if n.startswith("samples/") and n.endswith(".json"))
        _read(archive.load(header), samples, log, replies, source.options)


def _read(header: Record, samples: Iterable[Record], log: Log, replies: Replies, options: LogOptions) -> None:
    spec = header["eval"]
    model = str(spec["model"])
    sheet = log.sheet(model, str(spec["task"]))
    service = model.split("/")[: 2 if model.startswith("openai-api/") else 1][-1]
    log.run_id = spec.get("eval_id") and str(spec["eval_id"])
    for number, sample in enumerate(samples, 1):
        with expecting_layout(f"{log.path}: sample {number}"):
            metadata = sample.get("metadata")
            # Inspect numbers the samples itself when a task gives no ids.
            own_id = isinstance(sample["id"], str) and not options.column_for("id")
            fact = cell_text(sample["id"] if own_id else options.pick(metadata, "id", sample["id"])) or ""
            costs = [usage.get("total_cost") for usage in (sample.get("model_usage") or {}).values()]
            cost = sum(costs) if costs and None not in costs else None
            sheet.add(fact, _outcome(sample, replies), sample.get("epoch", 1), cost, service)
            target = _choice(sample, sample.get("target", ABSENT))
            replies.store_label(sheet, fact, options.pick(metadata, "truth", target))
            texts = message_texts([sample.get("input"), sample.get("messages")])
            log.asked(fact, options.pick(metadata, "claim"), [_resolve(text, sample) for text in texts])
    if not sheet.ids:
        raise AuditError(f"{log.path}: holds no samples; the run never started, or used --no-log-samples")
    if (status := header.get("status", "started")) != "success":
        log.warnings.append(f"the run did not finish (its status is '{status}')")


def _outcome(sample: Record, replies: Replies) -> int:
    output = sample.get("output") or {}
    choice = next(iter(output.get("choices") or ()), None)
    if sample.get("error") or output.get("error") or not (choice or output.get("completion")):
        return FAILED
    reply = output.get("completion") or (choice or {})["message"]["content"]
    if isinstance(reply, list):
        reply = "\n".join(part["text"] for part in reply if part.get("type") == "text")
    answers = {str(score["answer"]) for score in (sample.get("scores") or {}).values() if score.get("answer")}
    extracted = _choice(sample, answers.pop()) if len(answers) == 1 else None
    return replies.outcome(_resolve(reply, sample), extracted, (choice or {}).get("stop_reason"))


def _choice(sample: Record, letter: Any) -> Any:
    """The text of a multiple-choice letter; any other value as it is."""
    choices = dict(zip(ascii_uppercase, sample.get("choices") or (), strict=False))
    return choices.get(letter, letter) if isinstance(letter, str) else letter


def _resolve(text: str, sample: Record) -> str:
    """Long text is stored once, and referred to."""
    if text.startswith("attachment://"):
        return str((sample.get("attachments") or {}).get(text.removeprefix("attachment://"), text))
    return text
