"""Which errors to retry, which fail one call, and which stop a run."""

import math
import re
import time
from collections.abc import Mapping
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any

from auditor.results.calls import StopReason

LONGEST_WAIT_SECONDS = 120

_PASSING = (408, 409, 429)
_BILLING = re.compile(
    r"insufficient_quota|billing_error|billing_hard_limit|credit balance|spend(ing)?[ _]limit|usage limit", re.I
)
_TOO_LONG = re.compile(r"exceed_context_size|context_length|context (size|length|window)|prompt is too long", re.I)
_UNKNOWN_MODEL = re.compile(r"not a valid model|model_not_found|(unknown|invalid) model", re.I)
_REJECTED = re.compile(
    r"unsupported|not support|deprecated|mandatory|not allowed|unrecognized|unknown (param|name|field)", re.I
)
_FILTERED = re.compile(
    r"content[ _-]?(filter|policy|management policy)|invalid_prompt|ResponsibleAIPolicy|prohibited_content"
    r"|data_inspection_failed|requires moderation",
    re.I,
)
_BAD_KEY = re.compile(r"API[ _]key (?:not valid|expired)|API_KEY_INVALID", re.I)
_CUT_OFF = re.compile(r"Could not finish the message", re.I)
_OTHER_PROTOCOL = re.compile(r"v1/responses|Responses API|not a chat model", re.I)
_REFUSED = "refusal"
_PARAMETER_ADVICE = {
    "temperature": "pass --temperature none",
    "max_tokens": "pass --service openai, or --max-tokens none",
    "seed": "pass --seed none",
    "response_format": "pass --json-mode off",
    "reasoning": "change or drop --reasoning-effort",
    "thinking": "change or drop --reasoning-effort",
}


@dataclass(frozen=True)
class Fault:
    message: str
    retry: bool = False
    # Seconds, when the server said how long to wait.
    wait: float | None = None
    # Why no later call can succeed either. With `retry`, it applies once the retries are used up.
    stop: StopReason | None = None
    advice: str = ""
    # A content filter stopped the request. That is an outcome, and no failure.
    blocked: bool = False
    # The reply reached the token limit. That too is an outcome.
    cut_off: bool = False

    def __str__(self) -> str:
        return f"{self.message}; {self.advice}" if self.advice else self.message


def classify(status: int, error: object, headers: Mapping[str, str], is_anthropic: bool = False) -> Fault:
    """`error` is the body's error object, or its text."""
    details: dict[str, Any] = error if isinstance(error, dict) else {"message": error}
    upstream = details["metadata"] if isinstance(details.get("metadata"), dict) else {}
    cause = _upstream_cause(upstream)
    said = " ".join(f"{details.get('message') or details.get('detail') or ''} {cause and f'({cause})'}".split())
    message = f"HTTP {status}{' with an error' if status == 200 else ''}{': ' if said else ''}{said}"
    words = " ".join(str(details.get(name) or "") for name in ("type", "code", "param", "message"))
    wait = retry_after(headers)
    wait = _retry_delay(details.get("details")) if wait is None else wait
    if status == 200:
        code = str(details.get("code"))
        status = int(code) if re.fullmatch("[45][0-9][0-9]", code) else 400 if _FILTERED.search(words) else 502

    if status == 402 and wait is not None:  # Credit is held by calls in flight, and comes back.
        return _passing(message, wait, stop=StopReason.BILLING)
    out_of_credit = "insufficient_quota" in words or (wait is None and _BILLING.search(words))
    if status == 402 or out_of_credit or (status == 429 and is_anthropic and wait is None):
        return Fault(message, stop=StopReason.BILLING, advice="add credit or raise the spending limit")
    kind = str(upstream.get("error_type") or "")
    is_filtered = _FILTERED.search(kind if status >= 500 else f"{words} {cause}") or kind == _REFUSED
    if status not in (401, 404, *_PASSING) and (is_filtered or (status == 403 and "flagged_input" in upstream)):
        return Fault(message, blocked=True)
    words += f" {cause}"
    if status in _PASSING or (status >= 500 and not _TOO_LONG.search(kind)):
        return _passing(message, wait)
    if status == 400 and _CUT_OFF.search(words):
        return Fault(message, cut_off=True)
    if status in (400, 404) and _OTHER_PROTOCOL.search(words):
        advice = "this model is not served at /chat/completions; choose another, or reach it through a gateway"
        return Fault(message, stop=StopReason.NOT_SERVED, advice=advice)
    if status == 401 or _BAD_KEY.search(words):
        return Fault(message, stop=StopReason.KEY, advice="check the key, or name its variable with --api-key-env")
    if 300 <= status < 400:
        return Fault(message, stop=StopReason.REDIRECT, advice="redirects are not followed; give the final --base-url")
    if status in (404, 405):
        return _not_found(message, details.get("availability"), wait)
    if _TOO_LONG.search(words):
        return Fault(message, advice="the prompt does not fit the model's context window")
    if _UNKNOWN_MODEL.search(words):
        return Fault(message, stop=StopReason.NOT_SERVED, advice="check --model")
    if status in (400, 422) and _REJECTED.search(words):
        for parameter, advice in _PARAMETER_ADVICE.items():
            if parameter in words.lower():
                return Fault(message, stop=StopReason.PARAMETER, advice=advice)
    return Fault(message)


def _upstream_cause(metadata: Mapping[str, Any]) -> str:
    """A router's message may say only "Provider returned error". The prompt, which it may repeat, is left out."""
    parts = (metadata.get(name) for name in ("provider_name", "error_type", "provider_code", "reasons", "raw"))
    return ": ".join(", ".join(map(str, part)) if isinstance(part, list) else str(part) for part in parts if part)


def retry_after(headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        text = headers.get(name, "")
        try:
            seconds = float(text) * unit
        except ValueError:
            try:
                seconds = parsedate_to_datetime(text).timestamp() - time.time()
            except (ValueError, OverflowError):
                continue
        if math.isfinite(seconds):
            return max(seconds, 0.0)
    return None


def _retry_delay(details: object) -> float | None:
    """Gemini gives its wait in the body, as "30s"."""
    delays = (each.get("retryDelay") for each in details if isinstance(each, dict)) if isinstance(details, list) else ()
    return next((float(found[1]) for each in delays if (found := re.fullmatch(r"(\d+(?:\.\d+)?)s", str(each)))), None)


def _passing(message: str, wait: float | None, stop: StopReason | None = None) -> Fault:
    if wait is not None and wait > LONGEST_WAIT_SECONDS:
        return Fault(message, stop=StopReason.RATE_LIMIT, advice=f"the server asks for a wait of {wait:.0f} s")
    return Fault(message, retry=True, wait=wait, stop=stop)


def _not_found(message: str, availability: object, wait: float | None) -> Fault:
    if isinstance(availability, dict):
        message += f" ({availability['code']})" if availability.get("code") else ""
        if availability.get("retryable") is True:
            return _passing(message, wait, stop=StopReason.NOT_SERVED)
    return Fault(message, stop=StopReason.NOT_SERVED, advice="check --model, --base-url and any --pin-provider")
