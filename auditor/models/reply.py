"""What came back from one call."""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from auditor.models.faults import Fault, classify
from auditor.models.tokens import content_text

_KEEP_ALIVE = re.compile(r"(?:\s|:[^\n]*\n)*+")
_SURROGATE = re.compile("[\ud800-\udfff]")
_MOST_TOKENS = 10**12
# How finish reasons begin when a filter, and not the model, ended the reply.
_FILTERED = ("content_filter", "safety", "prohibited_content", "guardrail_intervened")
# DeepSeek's and vLLM's.
_GIVEN_UP = ("insufficient_system_resource", "abort")
_AT_THE_LIMIT = "the reply reached the token limit; raise --max-tokens"


@dataclass
class Reply:
    text: str | None = None
    fault: Fault | None = None
    # "prompt" or "reply", and why we think so.
    truncated: str | None = None
    truncation: str | None = None
    # Why a content filter stopped it. `text` is whatever came before that.
    blocked: str | None = None
    # The text is the service's refusal, not the model's content.
    refusal: bool = False
    reasoning: str | None = None
    tool_calls: list[Any] | None = None
    finish_reason: str | None = None
    provider: str | None = None
    served_model: str | None = None
    system_fingerprint: str | None = None
    prompt_tokens: int | None = None
    # All that is billed as output, thinking included.
    completion_tokens: int | None = None
    cost: float | None = None
    attempts: int = 1
    seconds: float = 0.0


def parse_body(text: str) -> Any:
    """The JSON of a response, after any keep-alive lines; None when it is not JSON."""
    try:
        return json.loads(_KEEP_ALIVE.sub("", text, count=1))
    except (ValueError, RecursionError):
        return None


def read_reply(status: int, headers: Mapping[str, str], text: str, is_anthropic: bool = False) -> Reply:
    reply = _read(status, headers, text, is_anthropic)
    if reply.fault and reply.fault.blocked:
        reply.blocked, reply.fault = reply.fault.message, None
    elif reply.fault and reply.fault.cut_off:
        reply.text, reply.fault = "", None
        reply.truncated, reply.truncation = "reply", _AT_THE_LIMIT
    return reply


def _read(status: int, headers: Mapping[str, str], text: str, is_anthropic: bool) -> Reply:
    body = parse_body(text)
    if dig(body, 0, "error"):  # Gemini puts its error in a list.
        body = body[0]
    if not isinstance(body, dict):
        if status != 200:
            return Reply(fault=classify(status, clean(text), headers, is_anthropic))
        return Reply(fault=Fault(f"HTTP 200, but the body is not a JSON object: {clean(text)!r}", retry=True))

    usage, choice = dig(body, "usage"), dig(body, "choices", 0)
    reply = Reply(
        finish_reason=clean(dig(choice, "finish_reason")),
        provider=_provider(body),
        served_model=clean(body.get("model")),
        system_fingerprint=clean(body.get("system_fingerprint")),
        prompt_tokens=_count(dig(usage, "prompt_tokens")),
        completion_tokens=_output_tokens(usage),
        cost=_cost(usage),
    )
    error, message = body.get("error") or dig(choice, "error"), dig(choice, "message")
    if status != 200 or error or reply.finish_reason == "error":
        reply.fault = classify(status, error or (body if status != 200 else None), headers, is_anthropic)
    elif (reply.finish_reason or "").lower().startswith(_FILTERED):
        _read_message(reply, message if isinstance(message, dict) else {})
        reply.blocked = f"a content filter ended the reply (finish_reason '{reply.finish_reason}')"
    elif reply.finish_reason in _GIVEN_UP:
        reply.fault = Fault(f"the server gave up on the reply ({reply.finish_reason})", retry=True)
    elif not isinstance(message, dict):
        reply.fault = Fault("HTTP 200, but the body holds no choices[0].message", retry=True)
    else:
        _read_message(reply, message)
        if not ((reply.text or "").strip() or reply.finish_reason or reply.tool_calls):
            reply.text, reply.fault = None, Fault("HTTP 200, but no content and no finish reason", retry=True)
    return reply


def _output_tokens(usage: object) -> int | None:
    """Gemini and others count thinking in the total, and not in `completion_tokens`."""
    prompt, completion, total = (_count(dig(usage, f"{name}_tokens")) for name in ("prompt", "completion", "total"))
    if prompt is not None and total is not None and total - prompt >= (completion or 0):
        return total - prompt
    thinking = _count(dig(usage, "completion_tokens_details", "reasoning_tokens") or dig(usage, "reasoning_tokens"))
    return thinking + (completion or 0) if thinking and thinking > (completion or 0) else completion


def _cost(usage: object) -> float | None:
    """With the user's own provider key, OpenRouter's `cost` is only its fee."""
    cost, upstream = amount(dig(usage, "cost")), amount(dig(usage, "cost_details", "upstream_inference_cost"))
    if dig(usage, "is_byok") is True:
        return None if upstream is None else upstream + (cost or 0.0)
    return upstream if upstream and not cost else cost


def _read_message(reply: Reply, message: Mapping[str, Any]) -> None:
    refusal = clean(message.get("refusal"))
    reply.text = clean(content_text(message.get("content"))) or refusal or ""
    reply.refusal = bool(refusal)
    reply.reasoning = clean(message.get("reasoning") or message.get("reasoning_content"))
    if isinstance(message.get("tool_calls"), list):
        reply.tool_calls = message["tool_calls"] or None
    if reply.finish_reason in ("length", "max_tokens"):
        reply.truncated, reply.truncation = "reply", _AT_THE_LIMIT


def _provider(body: Mapping[str, Any]) -> str | None:
    offered = dig(body, "openrouter_metadata", "endpoints", "available")
    selected = [entry for entry in offered if dig(entry, "selected") is True] if isinstance(offered, list) else []
    return clean(dig(selected, 0, "provider")) or clean(body.get("provider"))


def dig(value: Any, *steps: str | int) -> Any:
    """A nested value, or None wherever the server sent another shape."""
    for step in steps:
        if isinstance(step, int):
            value = value[step] if isinstance(value, list) and step < len(value) else None
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value


def clean(value: object) -> str | None:
    """Text that can be stored. A reply cut inside an emoji ends in half a surrogate pair."""
    if not isinstance(value, str) or not value:
        return None
    return value if value.isascii() else _SURROGATE.sub("\ufffd", value)


def amount(value: Any) -> float | None:
    try:
        number = float(value)
    except (TypeError, ValueError, OverflowError):
        return None
    return number if math.isfinite(number) and number >= 0 and not isinstance(value, bool) else None


def _count(value: object) -> int | None:
    number = amount(value)
    return int(number) if number is not None and number < _MOST_TOKENS else None
