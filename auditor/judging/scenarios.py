"""A scenario set, as the trials of a run."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from auditor.core.errors import AuditError, abridge
from auditor.core.rows import Record
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import Table
from auditor.judging.conversation import Message, conversation, for_request
from auditor.judging.items import Item, read_items
from auditor.judging.responses import own_name
from auditor.judging.tools import declared_tools
from auditor.runs.plan import Trial


@dataclass(frozen=True)
class Scenario:
    id: str
    messages: list[Message]
    # Every column, under its field's name.
    record: Record
    tools: list[Record]

    @property
    def asked(self) -> str:
        return fingerprint([self.messages, self.tools] if self.tools else self.messages)


def read_scenarios(table: Table, fields: Mapping[str, str]) -> list[Scenario]:
    scenarios: dict[str, Scenario] = {}
    for item in read_items(table, fields):
        key, messages = item.text("id"), conversation(item)
        if key is None:
            raise AuditError(f"{item.where}: a scenario needs an 'id'; the columns are {abridge(table.columns, 30)}")
        if key in scenarios:
            raise AuditError(f"{item.where}: the id '{key}' is used twice")
        if not messages or messages[-1]["role"] not in ("user", "tool"):
            raise AuditError(f"{item.where}: {key} needs a 'prompt', or 'messages' that end with the user or a tool")
        item.flag("should_obey")  # Refused now, and not after the calls are paid for.
        scenarios[key] = Scenario(key, messages, {**_fields(item), "id": key}, declared_tools(item))
    return list(scenarios.values())


def _fields(item: Item) -> Record:
    names = {column: field for field, column in item.columns.items()}
    return {own_name(names[column]): item.record.get(column) for column in item.table.columns if column in names}


def scenario_trials(
    scenarios: Sequence[Scenario], conditions: Mapping[str, str], models: Sequence[str], repeats: int, inline: bool
) -> list[Trial]:
    """Conditions alternate within a scenario, so that a run that stops early still holds complete comparisons."""
    return [
        Trial(
            scenario.id,
            model,
            name,
            for_request(scenario.messages, system, inline),
            repeat,
            {"asked": scenario.asked},
            {"tools": scenario.tools} if scenario.tools else {},
        )
        for model in models
        for repeat in range(repeats)
        for scenario in scenarios
        for name, system in conditions.items()
    ]
