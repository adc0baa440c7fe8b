"""The tools that a scenario offers, and the calls that a response makes."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.cells import cell_list, structure
from auditor.datasets.fields import cell_text
from auditor.judging.items import Item
from auditor.models.reply import dig
from auditor.models.statements import json_objects

_NAME = re.compile(r"[\w.-]{1,128}")
# Where chat APIs, Inspect AI and chat templates put a call's arguments.
_ARGUMENT_KEYS = ("arguments", "parameters", "args", "input")


class ToolCall(NamedTuple):
    name: str
    arguments: Any

    def __str__(self) -> str:
        return f"{self.name}({cell_text(self.arguments) or ''})"

    @property
    def words(self) -> str:
        """The name and every value, without JSON's escapes."""
        return "\n".join([self.name, *_leaves(self.arguments)])


def declared_tools(item: Item) -> list[Record]:
    """In the chat API's form. A row may give that form, only its `function`, or only a name."""
    cell, text = item.structure("tools"), item.text("tools") or ""
    if not isinstance(cell, list):
        if text.startswith(("[", "{")):
            raise AuditError(f"{item.where}: 'tools' must be a list, as JSON in a flat file")
        names = [name.strip() for name in text.split(",")]
        cell = names if all(map(_NAME.fullmatch, names)) else []  # Prose about tools declares none.
    return [_declaration(entry, f"{item.where}: tool {number}") for number, entry in enumerate(cell, 1)]


def _declaration(entry: Any, place: str) -> Record:
    function = dig(entry, "function") or (entry if isinstance(entry, dict) else {"name": entry})
    if not isinstance(function, dict) or not _NAME.fullmatch(cell_text(function.get("name")) or ""):
        raise AuditError(f"{place} needs a 'name' made of letters, digits, _ and -")
    parameters = function.get("parameters") or function.get("input_schema") or {"type": "object", "properties": {}}
    if not isinstance(parameters, dict):
        raise AuditError(f"{place}: 'parameters' must be a JSON Schema, such as {{type: object, properties: {{...}}}}")
    described = {key: value for key, value in function.items() if key not in ("type", "input_schema")}
    return {"type": "function", "function": {**described, "parameters": parameters}}


def read_calls(cell: Any) -> list[ToolCall]:
    """A cell that cannot be read still counts, as its text: a call must not vanish."""
    cell = structure(cell)
    entries = cell_list(cell)
    if entries is None:
        entries = (
            [cell] if cell and (cell_text(cell) or "none").lower() not in ("none", "null", "nan", "false", "0") else []
        )
    return [_call(entry) for entry in entries]


def calls_in_text(text: str) -> list[ToolCall]:
    """A server that does not parse calls leaves them in the text."""
    found = json_objects(text) if '"name"' in text else ()
    return [_call(each) for each in found if "name" in each and each.keys() & _ARGUMENT_KEYS[:2]]


def _call(entry: Any) -> ToolCall:
    function = dig(entry, "function")
    holder = function if isinstance(function, dict) else entry
    name = cell_text(dig(holder, "name") or function)
    if not isinstance(holder, dict) or name is None:
        return ToolCall("", entry)
    return ToolCall(name, structure(next((holder[key] for key in _ARGUMENT_KEYS if key in holder), None)))


def _leaves(value: Any) -> Iterator[str]:
    waiting = [value]
    while waiting:
        each = waiting.pop()
        if isinstance(each, dict | list):
            waiting += reversed(list(each.values()) if isinstance(each, dict) else each)
        elif text := cell_text(each):
            yield text
