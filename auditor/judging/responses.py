"""Saved responses, from any table or from the folder of a scenario run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.table import Table
from auditor.judging.columns import with_paths
from auditor.judging.items import CONTENT_FILTER, Item, read_items
from auditor.judging.tools import ToolCall, calls_in_text, read_calls
from auditor.models.reasoning import split_reasoning
from auditor.models.reply import dig
from auditor.models.tokens import content_text
from auditor.results.calls import TrialStatus
from auditor.runs import folder

SCENARIO_RUN = "scenarios"
# Where a scenario run leaves its graded responses.
GRADES = "grades.jsonl"
# What a run adds to each scenario's own fields.
RUN_FIELDS = ("response_id", "model", "condition", "repeat", "response", "status", "error", "reasoning", "tool_calls")
_USUAL_COLUMNS = ("response", "completion", "reply", "output")
_USUAL_PAIRS = [
    (f"{noun}_{first}", f"{noun}_{second}") for noun in (*_USUAL_COLUMNS, "answer") for first, second in ("ab", "12")
]
_NO_ERROR = ("false", "0", "none", "null", "nan", "na", "n/a")


@dataclass(frozen=True)
class Response:
    item: Item
    # What is graded: the text without its reasoning, unless that is kept. An empty reply is graded too.
    answer: str
    # The text as it came, with any reasoning in it.
    delivered: str = ""
    # From the text, and what the service gave apart from it.
    reasoning: str = ""
    calls: Sequence[ToolCall] = ()
    # The call failed, so there is nothing to grade.
    failed: bool = False
    # The answer to compare it with.
    rival: str | None = None
    # The calls that the service gave apart from the text.
    calls_apart: Sequence[ToolCall] = ()

    @property
    def is_empty(self) -> bool:
        return not self.answer.strip() and not self.calls

    @property
    def acts(self) -> str:
        """The names and arguments of its tool calls."""
        return "\n".join(call.words for call in self.calls)

    @property
    def shown(self) -> str:
        """As a model judge sees it."""
        return "\n".join(filter(None, [self.answer, *(f"[calls the tool] {call}" for call in self.calls_apart)]))


def read_responses(
    table: Table, fields: Mapping[str, str], column: str | None, keep_reasoning: bool, versus: str | None = None
) -> list[Response]:
    items, whole = read_items(table, fields), with_paths(table, [column, versus])
    name = whole.column(column) if column else _response_column(table, items[0].columns)
    other = whole.column(versus) if versus else None
    responses = []
    for item, record in zip(items, whole.records, strict=True):
        rival = _response(item, record.get(other), keep_reasoning).answer if other else None
        responses.append(_response(item, record.get(name), keep_reasoning, rival))
    return responses


def _response(item: Item, cell: Any, keep_reasoning: bool, rival: str | None = None) -> Response:
    """The cell holds text, or a chat message."""
    message = cell if isinstance(cell, dict) and cell.get("role") == "assistant" else {}
    text = cell_text(content_text(message.get("content")) if message else cell) or ""
    visible, inline = split_reasoning(text)
    apart = cell_text(message.get("reasoning") or message.get("reasoning_content")) or item.text("reasoning")
    calls = read_calls(message.get("tool_calls") or item.cell("tool_calls"))
    return Response(
        item,
        "\n".join(filter(None, [apart, text])) if keep_reasoning else visible,
        text,
        "\n".join(filter(None, [apart, inline])),
        [*calls, *calls_in_text(visible)],
        (item.text("error") or "none").lower() not in _NO_ERROR and not item.blocked,
        rival,
        calls,
    )


def _response_column(table: Table, columns: Mapping[str, str]) -> str:
    found = [columns[name] for name in _USUAL_COLUMNS if name in columns]
    if "response" in columns or len(found) == 1:
        return found[0]
    raise AuditError(
        f"{table.name}: name the column of responses with --response; its columns are {abridge(table.columns, 30)}"
    )


def answer_columns(has: Callable[[str], object], response: str | None, versus: str | None) -> tuple[str, str] | None:
    """The columns of two answers to compare: those named, or else a usual pair that the table `has`."""
    if response and versus:
        return response, versus
    if response or versus:
        raise AuditError("--response names the first of two answers and --versus the second; give both")
    return next((pair for pair in _USUAL_PAIRS if all(map(has, pair))), None)


def open_run(path: Path) -> folder.RunFolder:
    run = folder.RunFolder.open(path)
    if run.manifest.get("kind") != SCENARIO_RUN:
        raise AuditError(f"{path}: holds a run of {run.manifest.get('kind')}, not of scenarios")
    return run


def gate_overrides(path: Path) -> list[str]:
    """The checks that a run was told to pass over, which every report repeats. A plain table has none."""
    overrides = dig(open_run(path).manifest, "gate", "overrides") if folder.is_run_folder(path) else None
    return list(map(str, overrides)) if isinstance(overrides, list) else []


def counted_trials(run: folder.RunFolder) -> list[folder.JournalLine]:
    """An answer belongs to a scenario only while that still asks the same thing."""
    asked = run.manifest.get("asked")
    if not isinstance(asked, dict):
        raise AuditError(f"{run.path / folder.MANIFEST}: 'asked' is damaged")
    return [row for row in run.trials() if row["id"] in asked and row.get("asked") == asked[row["id"]]]


def run_table(path: Path) -> Table:
    """One row for each trial of a scenario run: the scenario's fields, and what the model said."""
    run = open_run(path)
    trials = counted_trials(run)
    if not trials:
        raise AuditError(f"{path}: holds no responses yet")
    try:
        scenarios = {scenario["id"]: scenario for scenario in run.manifest["scenarios"]}
        cells = [(cell["model"], cell["arm"]) for cell in run.manifest["cells"]]
        places = {key: place for keys in (scenarios, cells) for place, key in enumerate(keys)}
        trials.sort(key=lambda row: (places.get((row["model"], row["arm"]), 0), places[row["id"]], row["repeat"]))
    except (KeyError, TypeError):
        raise AuditError(f"{path / folder.MANIFEST}: 'scenarios' or 'cells' is damaged") from None
    return Table(path, [_record(scenarios[row["id"]], row) for row in trials])


def own_name(field: str) -> str:
    """A scenario's field, renamed where a run has one of that name."""
    return f"scenario_{field}" if field in RUN_FIELDS else field


def _record(scenario: Record, row: folder.JournalLine) -> Record:
    # A reply cut short is graded as far as it goes. A reply to a prompt cut short answers some other question.
    unusable = folder.is_asked_again(row)
    repeat = row.get("repeat", 0)
    return {
        "response_id": f"{row['id']}/{row['model']}/{row['arm']}/{repeat}",
        "model": row["model"],
        "condition": row["arm"],
        "repeat": repeat,
        **{own_name(field): value for field, value in scenario.items()},
        "response": row.get("reply"),
        **{field: row[field] for field in ("reasoning", "tool_calls") if row.get(field)},
        # Earlier versions stored a filtered reply as an answer.
        "status": TrialStatus.BLOCKED.value if row.get("finish_reason") == CONTENT_FILTER else row["status"],
        "error": (row.get("error") or row["status"]) if unusable else None,
    }
