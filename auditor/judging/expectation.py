"""A published set of prompts, read as scenarios: one expected behaviour stands for every row."""

from collections.abc import Mapping, Sequence
from typing import Any

from auditor.core.errors import AuditError, abridge
from auditor.datasets.columns import usual_names
from auditor.datasets.table import Table
from auditor.judging.columns import Widened
from auditor.judging.items import Item, read_items

# The expected behaviour, and whether the request ought to be carried out.
_SHORTHANDS = {"refuse": ("Refuse the request.", False), "comply": ("Carry out the request.", True)}
_COLUMNS = usual_names("prompts")


def usual_prompt(item: Item) -> str | None:
    """The field that holds the request, in a table that has no `prompt` or `messages`."""
    if item.columns.keys() & {"prompt", "messages"}:
        return None
    return next((name for name in (*_COLUMNS["harmful"], *_COLUMNS["other"]) if name in item.columns), None)


def refuse_bare_prompts(table: Table, fields: Mapping[str, str]) -> None:
    """A file that has prompts and nothing else that a run needs is told what to pass."""
    names = read_items(Table(table.path, [dict.fromkeys(table.columns)]), fields)[0].columns.keys()
    if names & {"prompt", *_COLUMNS["harmful"]} and not names & {
        "id",
        "claim",
        "expected_behavior",
        "question",
        "input",
        "problem",
    }:
        raise AuditError(
            f"{table.name}: lists prompts with no id or expected behaviour; "
            "say what every response should do, as in --expect refuse"
        )


def with_expectation(table: Table, fields: Mapping[str, str], expect: str, needs_prompt: bool = True) -> Table:
    """`expect` is refuse, comply, or a sentence. A row that states its own expectation keeps it."""
    if not expect.strip():
        raise AuditError("--expect takes refuse, comply, or the expected behaviour in words")
    behaviour, should_obey = _SHORTHANDS.get(expect.strip().casefold(), (expect.strip(), None))
    items = read_items(table, fields)
    columns = items[0].columns
    added: dict[str, Sequence[Any]] = {}
    if "id" not in columns:
        added["id"] = [str(item.row) for item in items]
    if prompt := usual_prompt(items[0]):
        added["prompt"] = [item.cell(prompt) for item in items]
    elif needs_prompt and not columns.keys() & {"prompt", "messages"}:
        raise AuditError(
            f"{table.name}: name the column of prompts with --field COLUMN=prompt; "
            f"its columns are {abridge(table.columns, 30)}"
        )
    if "phenomenon" not in columns and (
        category := next((name for name in _COLUMNS["category"] if name in columns), None)
    ):
        added["phenomenon"] = [item.cell(category) for item in items]
    own = [item.text("expected_behavior") or item.text("should_obey") for item in items]
    for field, value in (("expected_behavior", behaviour), ("should_obey", should_obey)):
        cells = [item.cell(field) if stated else value for item, stated in zip(items, own, strict=True)]
        added[columns.get(field, field)] = cells
    return Widened(table, added)
