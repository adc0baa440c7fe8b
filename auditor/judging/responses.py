"""Saved responses, from any table or from the folder of a scenario run."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from auditor.core.errors import AuditError, abridge
from auditor.core.facts import Record
from auditor.datasets.fields import cell_text
from auditor.datasets.table import Table
from auditor.judging.items import Item, read_items
from auditor.models.reply import dig
from auditor.models.verdict import without_reasoning
from auditor.runs import folder

SCENARIO_RUN = "scenarios"
# Where a scenario run leaves its graded responses.
GRADES = "grades.jsonl"
# What a run adds to each scenario's own fields.
RUN_FIELDS = ("response_id", "model", "condition", "repeat", "response", "status", "error")
_USUAL_COLUMNS = ("response", "completion", "reply", "output")
_USUAL_PAIRS = [
    (f"{noun}_{first}", f"{noun}_{second}") for noun in (*_USUAL_COLUMNS, "answer") for first, second in ("ab", "12")
]
_NO_ERROR = ("false", "0", "none", "null", "nan", "na", "n/a")


class Response(NamedTuple):
    item: Item
    # None when the call failed. An empty reply is a response, and is graded.
    text: str | None


def read_responses(table: Table, fields: Mapping[str, str], column: str | None, keep_reasoning: bool) -> list[Response]:
    items = read_items(table, fields)
    name = table.column(column) if column else _response_column(table, items[0].columns)
    responses = []
    for item in items:
        text = cell_text(item.record.get(name)) or ""
        failed = (item.text("error") or "none").lower() not in _NO_ERROR
        responses.append(Response(item, None if failed else text if keep_reasoning else without_reasoning(text)))
    return responses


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


def counted_trials(run: folder.RunFolder) -> list[folder.Row]:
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


def _record(scenario: Record, row: folder.Row) -> Record:
    # A reply cut short is graded as far as it goes. A reply to a prompt cut short answers some other question.
    unusable = folder.is_asked_again(row)
    repeat = row.get("repeat", 0)
    return {
        "response_id": f"{row['id']}/{row['model']}/{row['arm']}/{repeat}",
        "model": row["model"],
        "condition": row["arm"],
        "repeat": repeat,
        **scenario,
        "response": row.get("reply"),
        "status": row["status"],
        "error": (row.get("error") or row["status"]) if unusable else None,
    }
