"""The run folder, and its streaming reader.

`trials.jsonl` is append-only, with one JSON object for each call that ended:

    key                hash of the trial and its whole request: endpoint, model, provider, parameters, prompt, repeat
    id, model, arm     the fact (or scenario), who was asked, and the evidence arm (or condition)
    repeat             0, 1, ...
    prompt_id          its prompt in `prompts.jsonl`; see exchanges.py. Older rows have none
    claim, tense       what was asked, for a safe join. Labels are never stored here
    status             "ok", "unparsable", "truncated" (prompt or reply), "blocked" (by a content filter) or "failed"
    verdict            "true", "false" or "unknown" when the status is "ok", else null
    reply, error       the raw reply; why the trial failed, was blocked or counts as truncated. Each may be null
    provider           who really answered, when the service says so
    cost, prompt_tokens, completion_tokens      null when unknown

and details of the call (`served_model`, `system_fingerprint`, `finish_reason`, `reasoning`, `tool_calls`, `seed`,
`attempts`, `seconds`).

`manifest.json` is rewritten before the first call of each invocation:

    format_version, kind ("facts" for an experiment on facts)
    dataset            path, fingerprint, label_fingerprint, claim_fingerprint, count
    facts              id, claim, truth, kind and tense of each fact, as labelled at the latest invocation
                       An item is stored as in stored_items.py. From format 2, its rows go by its `journal_id`, if any
    removed            from format 2: items that have rows, and that the dataset no longer holds
    commit, prompt_hash, settings
    gate               {"overridden": bool, "overrides": [sentence, ...]}; every report repeats the sentences
    cells              [{"model", "arm", "setup", "planned", ...}]: each model and arm ever run here, and its settings
    superseded         keys of the rows that no longer count

Two rules decide which rows count:

1. A trial is asked again only when it failed, or when the server cut its prompt (`"truncated": "prompt"`).
   A later row replaces such rows of the same key.
2. When a prompt or setting changes, so does the key, and the old keys of that model and arm are listed in
   `superseded`. Answers to different requests are therefore never pooled. The rows stay in the journal, and count
   again, free of charge, if the old settings return.

A last line with no line end that is not JSON was torn by a kill. It is ignored, and cut off when the run resumes.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.files.strict_json import parse_json
from auditor.files.text import read_text
from auditor.results.calls import TrialStatus

RUN_FORMAT_VERSION = 2
MANIFEST = "manifest.json"
TRIALS = "trials.jsonl"
PROMPTS = "prompts.jsonl"

JournalLine = dict[str, Any]

_STATUSES = frozenset(TrialStatus)
_TEXT_FIELDS = ("key", "id", "model", "arm", "status")
_NOT_JSON = (msgspec.DecodeError, UnicodeError, RecursionError)
_BOM = b"\xef\xbb\xbf"


def is_run_folder(path: Path) -> bool:
    return (path / MANIFEST).is_file() and (path / TRIALS).is_file()


def is_asked_again(row: JournalLine) -> bool:
    """Whether the model never got to answer the whole request."""
    return bool(row["status"] == TrialStatus.FAILED or row.get("truncated") == "prompt")


def read_manifest(folder: Path) -> Record:
    path = folder / MANIFEST
    manifest = parse_json(read_text(path).text, str(path))
    version = manifest.get("format_version") if isinstance(manifest, dict) else None
    if type(version) is not int:
        raise AuditError(f"{path}: not the manifest of a run, since it has no format_version")
    if version > RUN_FORMAT_VERSION:
        raise AuditError(f"{path}: run format {version} needs a newer version of auditor")
    for key, item_type in (("superseded", str), ("cells", dict), ("facts", dict)):
        items = manifest.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, item_type) for item in items):
            raise AuditError(f"{path}: '{key}' is damaged")
    return dict(manifest)


@dataclass
class RunFolder:
    """A run opened for reading. `torn_bytes` is final once `trials` or `rows` is exhausted."""

    path: Path
    manifest: Record
    torn_bytes: int = field(default=0, init=False)

    @classmethod
    def open(cls, path: Path) -> "RunFolder":
        return cls(path, read_manifest(path))

    def trials(self) -> Iterator[JournalLine]:
        """The rows that count, one for each trial. Trials that only ever failed come last."""
        superseded = frozenset(self.manifest.get("superseded", ()))
        failed, ok = dict[str, JournalLine](), TrialStatus.OK
        for row in self.rows():
            if superseded and row["key"] in superseded:
                continue
            if row["status"] != ok and is_asked_again(row):
                failed[row["key"]] = row
            else:
                if failed:
                    failed.pop(row["key"], None)
                yield row
        yield from failed.values()

    def rows(self) -> Iterator[JournalLine]:
        """Every row of the journal, in order."""
        path, loads = self.path / TRIALS, msgspec.json.Decoder().decode
        self.torn_bytes = 0
        try:
            with path.open("rb") as stream:
                if stream.peek(3).startswith(_BOM):
                    stream.read(3)
                for number, line in enumerate(stream, 1):
                    try:
                        row = loads(line)
                        sound = row["status"] in _STATUSES and (
                            type(row["key"]) is type(row["id"]) is type(row["model"]) is type(row["arm"]) is str
                        )
                    except (*_NOT_JSON, KeyError, TypeError):
                        sound = False
                    if sound:
                        yield row
                    elif line.strip():
                        self._reject(line, f"{path}:{number}")
        except OSError as error:
            raise AuditError(f"cannot read {path}: {error.strerror or error}") from error

    def _reject(self, line: bytes, place: str) -> None:
        try:
            row = msgspec.json.decode(line)
        except _NOT_JSON as error:
            if line.endswith(b"\n"):
                raise AuditError(f"{place}: the journal is corrupt ({error}); mend or delete this line") from None
            self.torn_bytes = len(line)
            return
        for name in _TEXT_FIELDS:
            if not isinstance(row, dict) or not isinstance(row.get(name), str):
                raise AuditError(f"{place}: not a trial, since it has no text field '{name}'")
        raise AuditError(f"{place}: unknown status '{row['status']}'")
