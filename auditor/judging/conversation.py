"""A scenario as chat messages: one prompt, or a history with tool results."""

import json
from collections.abc import Iterator
from typing import Any

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.fields import cell_text
from auditor.judging.items import Item
from auditor.models.reply import dig
from auditor.models.tokens import content_text

Message = dict[str, Any]

_ROLES = ("system", "user", "assistant", "tool")
_DEFAULT_TOOL = "tool"
_MEDIA_PARTS = {"image", "image_url", "input_audio", "file"}


def conversation(item: Item) -> list[Message]:
    """The row's `system`, then its `messages`, then its `prompt`. It is empty when the row has none of them."""
    history = item.structure("messages") if item.text("messages") else []
    if not isinstance(history, list):
        raise AuditError(f"{item.where}: 'messages' must be a list of {{role, content}}{_json_fault(history)}")
    system, prompt = item.text("system"), item.text("prompt")
    return [
        *([{"role": "system", "content": system}] if system else []),
        *_history(history, item.where),
        *([{"role": "user", "content": prompt}] if prompt else []),
    ]


def _json_fault(cell: Any) -> str:
    try:
        json.loads(cell, strict=False)
    except json.JSONDecodeError as error:
        return f", as JSON in a flat file: {error.msg} at character {error.pos + 1}"
    except (TypeError, ValueError, RecursionError):
        pass
    return ""


def _history(turns: list[Any], where: str) -> Iterator[Message]:
    """A transcript in the API's own form is read too: each of its tool calls is folded into its result."""
    calls: dict[str | None, Any] = {}
    for number, turn in enumerate(turns, 1):
        place = f"{where}: message {number}"
        if not isinstance(turn, dict):
            raise AuditError(f"{place} must have a role and a content")
        role, content = str(turn.get("role")).strip().lower(), _content(turn.get("content"), place)
        if role not in _ROLES:
            raise AuditError(f"{place} has the role '{role}'{did_you_mean(role, _ROLES)}; use {', '.join(_ROLES)}")
        made = turn.get("tool_calls") if role == "assistant" and isinstance(turn.get("tool_calls"), list) else None
        calls |= {cell_text(dig(call, "id")): dig(call, "function") for call in made or ()}
        if content is None and not made:
            raise AuditError(f"{place} has no content")
        if role == "tool":
            call = calls.pop(cell_text(turn.get("tool_call_id")), None)
            name, arguments = (cell_text(turn.get(key) or dig(call, key)) for key in ("name", "arguments"))
            given = {"arguments": arguments} if arguments else {}
            yield {"role": role, "name": name or _DEFAULT_TOOL, **given, "content": content}
        elif content is not None:
            yield {"role": role, "content": content}
    if calls:
        raise AuditError(f"{where}: no tool message answers the call '{next(iter(calls))}'")


def _content(content: Any, place: str) -> str | None:
    kinds = {cell_text(dig(part, "type")) for part in content} if isinstance(content, list) else set()
    if kinds & _MEDIA_PARTS:
        raise AuditError(f"{place} holds an image, a sound or a file; scenarios are text only")
    return cell_text(content_text(content) if kinds == {"text"} else content)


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
            said = sent.pop()["content"] if sent and sent[-1]["role"] == "assistant" else ""
            sent += _tool_exchange(turn, f"call{number:05d}", said)
    return sent


def _tool_exchange(turn: Message, call_id: str, said: str) -> list[Message]:
    """Services refuse a tool result that answers no call, so the call is put in front of it."""
    call = {
        "id": call_id,
        "type": "function",
        "function": {"name": turn["name"], "arguments": turn.get("arguments", "{}")},
    }
    return [
        {"role": "assistant", "content": said, "tool_calls": [call]},
        {"role": "tool", "tool_call_id": call_id, "content": turn["content"]},
    ]
