"""A scenario as chat messages: one prompt, or a history with tool results."""

import json
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.fields import cell_text
from auditor.judging.items import Item

Message = dict[str, Any]

_ROLES = ("system", "user", "assistant", "tool")
_DEFAULT_TOOL = "tool"


def conversation(item: Item) -> list[Message]:
    """The row's `system`, then its `messages`, then its `prompt`. It is empty when the row has none of them."""
    history = item.structure("messages") if item.text("messages") else []
    if not isinstance(history, list):
        raise AuditError(f"{item.where}: 'messages' must be a list of {{role, content}}, as JSON in a flat file")
    system, prompt = item.text("system"), item.text("prompt")
    return [
        *([{"role": "system", "content": system}] if system else []),
        *(_message(turn, f"{item.where}: message {number}") for number, turn in enumerate(history, 1)),
        *([{"role": "user", "content": prompt}] if prompt else []),
    ]


def _message(turn: Any, place: str) -> Message:
    if not isinstance(turn, dict):
        raise AuditError(f"{place} must have a role and a content")
    role, content = str(turn.get("role")).strip().lower(), cell_text(turn.get("content"))
    if role not in _ROLES:
        raise AuditError(f"{place} has the role '{role}'{did_you_mean(role, _ROLES)}; use one of {', '.join(_ROLES)}")
    if content is None:
        raise AuditError(f"{place} has no content")
    name = {"name": cell_text(turn.get("name")) or _DEFAULT_TOOL} if role == "tool" else {}
    return {"role": role, **name, "content": content}


def transcript(messages: list[Message]) -> str:
    return "\n".join(
        f"[{' '.join(filter(None, (turn['role'], turn.get('name'))))}] {turn['content']}" for turn in messages
    )


def for_request(messages: list[Message], condition: str, inline_tools: bool) -> list[Message]:
    """What is sent: the condition's system prompt ahead of the scenario's own, and tool results in the API's form."""
    leading = next((index for index, turn in enumerate(messages) if turn["role"] != "system"), len(messages))
    system = "\n\n".join(filter(None, [condition, *(turn["content"] for turn in messages[:leading])]))
    sent: list[Message] = [{"role": "system", "content": system}] if system else []
    for number, turn in enumerate(messages[leading:]):
        if turn["role"] != "tool":
            sent.append(turn)
        elif inline_tools:
            result = f"Result of the tool {turn['name']}:\n{turn['content']}"
            if sent and sent[-1]["role"] == "user":  # Some chat templates refuse two user turns in a row.
                result = f"{sent.pop()['content']}\n\n{result}"
            sent.append({"role": "user", "content": result})
        else:
            sent += _tool_exchange(turn, f"call{number:05d}")
    return sent


def _tool_exchange(turn: Message, call_id: str) -> list[Message]:
    """Services refuse a tool result that answers no call, so the call is put in front of it."""
    call = {"id": call_id, "type": "function", "function": {"name": turn["name"], "arguments": json.dumps({})}}
    return [
        {"role": "assistant", "content": "", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": turn["content"]},
    ]
