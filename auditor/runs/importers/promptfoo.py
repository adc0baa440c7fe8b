"""promptfoo results, as JSON, JSON Lines or YAML. The provider is the model, and the prompt is the arm."""

import hashlib
import re
from collections.abc import Iterable
from typing import Any

from auditor.core.rows import Record
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.runs.exchanges import Exchange
from auditor.runs.importers import mark_rules
from auditor.runs.importers.log import BLOCKED, FAILED, Mark, expecting_layout
from auditor.runs.importers.recorder import Recorder, Said, Sample, grade_of
from auditor.runs.importers.source import Source

# One provider with one prompt. The index tells apart two providers that differ only in their settings.
Column = tuple[int, str, str]

# A prompt with no label of its own is labelled with its whole template, after its file's name if it has one.
_LONGEST_LABEL = 40
_FILE_NAME = re.compile(r"(\S+\.\w+): ")
_STRIPPED_PROMPT = "[prompt stripped]"
# The assertions that hold a key, and how each looks for it.
_EXPECTING: dict[str, Record] = {
    "equals": {},
    "contains": {"location": "any"},
    "icontains": {"location": "any", "ignore_case": True},
    "starts-with": {"location": "begin"},
}
_VARIABLE = re.compile(r"\{\{\s*([\w.]+)\s*\}\}")


def recognises(source: Source) -> bool:
    nested = isinstance(follow(source.document, "results.results"), list)
    return nested or source.has_keys("results", "stats", "version") or source.rows_have_keys("promptIdx", "provider")


def read(source: Source, recorder: Recorder) -> None:
    if isinstance(source.document, dict):
        rows = source.document["results"]
        rows = rows["results"] if isinstance(rows, dict) else rows
        recorder.log.run_id = cell_text(source.document.get("evalId"))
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
            name = str(case.get("description") or f"test {test}")
            earlier = repeats.setdefault((column, cell_text(options.pick(fields, "id")) or name, repr(variables)), {})
            said = _said(row)._replace(repeat=earlier.setdefault(test, len(earlier)))
            # A call that failed may keep its template in place of its prompt.
            prompt = None if said.ended is FAILED else row["prompt"].get("raw")
            prompt = None if prompt == _STRIPPED_PROMPT else prompt
            target = _expected(case, fields, recorder)
            sample = Sample(*names[column], fields, None, name, prompt, target=target, targets=[str(target)])
            recorder.record(sample, said._replace(marks=_marks(row, case, said.reply)))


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


def _expected(case: Record, fields: Record, recorder: Recorder) -> Any:
    """The key that a test's assertions expect, if they agree on one."""
    found = {}
    for assertion in case.get("assert") or ():
        if assertion.get("type") in _EXPECTING:
            value = assertion.get("value")
            variable = _VARIABLE.fullmatch(str(value))
            value = follow(fields, variable[1]) if variable else value
            found[cell_text(value) if recorder.options.items else recorder.replies.word(value)] = value
    if len(found) > 1:
        found.pop(None, None)
    return found.popitem()[1] if len(found) == 1 else ABSENT


def _marks(row: Record, case: Record, output: object) -> dict[str, Mark]:
    results = follow(row, "gradingResult.componentResults")
    if not isinstance(results, list) or not results:  # With no assertion, everything passes.
        return {}
    kinds = [each.get("type") for each in case.get("assert") or () if each.get("type") in _EXPECTING]
    rule = mark_rules.rule(mark_rules.placed, str(output), _EXPECTING[kinds[0]]) if len(kinds) == 1 else None
    others = [each for each in results if isinstance(kind := follow(each, "assertion.type"), str) and kind not in kinds]
    if rule and not all(each.get("pass") for each in others):
        rule = mark_rules.rule(lambda *_: 0.0, output)
    return {"pass": Mark(grade_of(row.get("success")), rule)}


def _said(row: Record) -> Said:
    # The row's `error` also holds failed assertions, which are answers.
    response = row.get("response") or {}
    output, reason = response.get("output"), response.get("finishReason")
    failed = response.get("error") or output is None
    return Said(
        output,
        stop_reason=reason,
        ended=BLOCKED if reason == "content_filter" else FAILED if failed else None,
        cost=row.get("cost") or None,
        provider=str(row["provider"]["id"]).partition(":")[0],
        exchange=Exchange(error=cell_text(response.get("error") or row.get("error"))) if failed else None,
    )
