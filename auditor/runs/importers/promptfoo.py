"""promptfoo results, as JSON, JSON Lines or YAML. The provider is the model, and the prompt is the arm."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from auditor.core.facts import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.runs.importers.log import FAILED, Given, Log, expecting_layout
from auditor.runs.importers.replies import Replies, message_texts
from auditor.runs.importers.source import Source

# One provider with one prompt. The index tells apart two providers that differ only in their settings.
Column = tuple[int, str, str]

# A prompt with no label of its own is labelled with its whole template, after its file's name if it has one.
_LONGEST_LABEL = 40
_FILE_NAME = re.compile(r"(\S+\.\w+): ")
_STRIPPED_PROMPT = "[prompt stripped]"
_EXPECTING = ("equals", "contains", "icontains", "starts-with")
_VARIABLE = re.compile(r"\{\{\s*([\w.]+)\s*\}\}")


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
    columns = []
    for number, row in enumerate(rows, 1):
        with expecting_layout(f"{source.path}: result {number}"):
            columns.append(_column(row))
    names, options = column_names(columns), source.options
    # `--repeat` writes the same test again under a new index.
    repeats: dict[tuple[Column, str, str], dict[int, int]] = {}
    for number, (row, column) in enumerate(zip(rows, columns, strict=True), 1):
        with expecting_layout(f"{source.path}: result {number}"):
            case, test = row.get("testCase") or {}, row.get("testIdx", number)
            variables = case.get("vars") or row.get("vars") or {}
            # The row's own `id` is a UUID.
            fields = {**(case.get("metadata") or {}), **variables, **(row.get("vars") or {})}
            fact = cell_text(options.pick(fields, "id")) or str(case.get("description") or f"test {test}")
            earlier = repeats.setdefault((column, fact, repr(variables)), {})
            sheet, answer = log.sheet(*options.cell(fields, *names[column])), _answer(row, replies)
            service = str(row["provider"]["id"]).partition(":")[0]
            sheet.add(fact, answer, earlier.setdefault(test, len(earlier)), row.get("cost") or None, service)
            replies.store_label(sheet, fact, options.pick(fields, "truth", _expected(case, fields, replies)))
            # A call that failed may keep its template in place of its prompt.
            prompt = None if answer is FAILED else row["prompt"].get("raw")
            log.asked(fact, options.pick(fields, "claim"), [] if prompt == _STRIPPED_PROMPT else message_texts(prompt))


def column_names(columns: Iterable[Column]) -> dict[Column, tuple[str, str]]:
    """The model and the arm of each column."""
    names: dict[Column, tuple[str, str]] = {}
    for column in sorted(set(columns)):
        _, model, label = column
        twins = sum(earlier[1:] == column[1:] for earlier in names)
        names[column] = (f"{model} #{twins + 1}" if twins else model, _arm(label))
    return names


def _arm(label: str) -> str:
    """A long template is cut short. Its hash keeps two templates apart, in any log."""
    if len(label) <= _LONGEST_LABEL and "\n" not in label:
        return label
    file = _FILE_NAME.match(label)
    start = file[1] if file else " ".join(label.split())[: _LONGEST_LABEL // 2].rstrip() + "..."
    return f"{start} {hashlib.sha256(label.encode(errors='replace')).hexdigest()[:6]}"


def _column(row: Record) -> Column:
    provider, prompt = row["provider"], row["prompt"]
    label = prompt.get("label") or prompt.get("display") or "prompt"
    return int(row.get("promptIdx", 0)), str(provider.get("label") or provider["id"]), str(label)


def _expected(case: Record, fields: Record, replies: Replies) -> Any:
    """The label that a test's assertions expect, if they agree on one."""
    found = {}
    for assertion in case.get("assert") or ():
        if assertion.get("type") in _EXPECTING:
            value = assertion.get("value")
            variable = _VARIABLE.fullmatch(str(value))
            value = follow(fields, variable[1]) if variable else value
            found[replies.word(value)] = value
    if len(found) > 1:
        found.pop(None, None)
    return found.popitem()[1] if len(found) == 1 else ABSENT


def _answer(row: Record, replies: Replies) -> Given:
    # The row's `error` also holds failed assertions, which are answers.
    response = row.get("response") or {}
    if response.get("error") or response.get("output") is None:
        return FAILED
    return replies.answer(response["output"], stop_reason=response.get("finishReason"))
