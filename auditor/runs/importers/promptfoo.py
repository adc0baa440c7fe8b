"""promptfoo results, as JSON or JSON Lines. The provider is the model, and the prompt is the arm."""

from typing import Any

from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.runs.importers.log import FAILED, Log, expecting_layout
from auditor.runs.importers.options import ABSENT, follow
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

# A prompt with no label of its own is labelled with its whole template.
_LONGEST_LABEL = 40


def recognises(source: Source) -> bool:
    nested = isinstance(follow(source.document, "results.results"), list)
    return nested or source.has_keys("results", "stats", "version") or source.rows_have_keys("promptIdx", "provider")


def read(source: Source, log: Log, replies: Replies) -> None:
    if isinstance(source.document, dict):
        rows = source.document["results"]
        rows = rows["results"] if isinstance(rows, dict) else rows
        log.run_id = cell_text(source.document.get("evalId"))
    else:
        rows = [row for _, row in source.rows()]
    with expecting_layout(source.path):
        names = _column_names(rows)
    options = source.options
    for number, row in enumerate(rows, 1):
        with expecting_layout(f"{source.path}: result {number}"):
            case = row.get("testCase") or {}
            # The row's own `id` is a UUID.
            fields = {**(case.get("metadata") or {}), **(row.get("vars") or case.get("vars") or {})}
            fallback = case.get("description") or f"test {row.get('testIdx', number)}"
            fact = cell_text(options.pick(fields, "id")) or str(fallback)
            sheet = log.sheet(*names[_column(row)])
            service = str(row["provider"]["id"]).partition(":")[0]
            sheet.add(fact, _outcome(row, replies), 0, row.get("cost") or None, service)
            replies.store_label(sheet, fact, options.pick(fields, "truth", ABSENT))
            log.asked(fact, options.pick(fields, "claim"), message_texts(row["prompt"].get("raw")))


def _column(row: Record) -> tuple[Any, str, str]:
    """One provider with one prompt. The index tells apart two providers that differ only in their settings."""
    provider, prompt = row["provider"], row["prompt"]
    label = prompt.get("label") or prompt.get("display") or "prompt"
    return row.get("promptIdx", 0), str(provider.get("label") or provider["id"]), str(label)


def _column_names(rows: list[Record]) -> dict[tuple[Any, str, str], tuple[str, str]]:
    names: dict[tuple[Any, str, str], tuple[str, str]] = {}
    numbers: dict[str, int] = {}
    for column in sorted(set(map(_column, rows))):
        _, model, label = column
        number = numbers.setdefault(label, len(numbers) + 1)
        arm = label if len(label) <= _LONGEST_LABEL and "\n" not in label else f"prompt {number}"
        twins = sum(earlier[1:] == column[1:] for earlier in names)
        names[column] = (f"{model} #{twins + 1}" if twins else model, arm)
    return names


def _outcome(row: Record, replies: Replies) -> int:
    # The row's `error` also holds failed assertions, which are answers.
    response = row.get("response") or {}
    if response.get("error") or response.get("output") is None:
        return FAILED
    return replies.outcome(response["output"], stop_reason=response.get("finishReason"))
