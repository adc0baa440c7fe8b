"""Everything a user says about how models are called, and the request body that follows from it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from auditor.core.errors import AuditError, did_you_mean
from auditor.files.strict_json import parse_json
from auditor.models.endpoint import Endpoint, resolve_endpoint
from auditor.models.masking import without_secrets
from auditor.models.services import LLAMA_CPP, OPENROUTER, SERVICES, VLLM
from auditor.results.calls import Settings

Message = Mapping[str, Any]
Body = dict[str, Any]

# In `pins` and `prices`, the entry for every model that has none of its own.
EVERY_MODEL = ""
_TOKENS_PER_PRICE = 1_000_000
_RESERVED = ("model", "messages", "stream", "n")


class Price(NamedTuple):
    """Per million tokens."""

    prompt: float
    completion: float

    def of(self, prompt_tokens: int, completion_tokens: int) -> float:
        return (prompt_tokens * self.prompt + completion_tokens * self.completion) / _TOKENS_PER_PRICE


class Range(NamedTuple):
    least: float
    most: float | None = None
    # Whether `least` itself is refused.
    is_open: bool = False

    def checked(self, number: float) -> float:
        if isinstance(number, float) and not math.isfinite(number):
            raise AuditError(f"{number} is not a finite number")
        too_low = number <= self.least if self.is_open else number < self.least
        if too_low or (self.most is not None and number > self.most):
            bounds = f"x{'>' if self.is_open else '>='}{self.least}"
            raise AuditError(f"{number} is not in the range {f'{self.least}<=x<={self.most}' if self.most else bounds}")
        return number


RANGES = {
    "temperature": Range(0),
    "seed": Range(-(2**63), 2**63 - 1),
    "max_tokens": Range(1, 2**31),
    "context_window": Range(1),
    "concurrency": Range(1, 512),
    "retries": Range(0),
    "timeout": Range(0, is_open=True),
    "max_calls": Range(0),
    "max_cost": Range(0),
}
CHOICES = {"service": tuple(SERVICES), "json_mode": ("off", "object", "schema")}


@dataclass(frozen=True)
class EndpointOptions:
    models: tuple[str, ...] = ()
    base_url: str | None = None
    service: str | None = None
    api_key_env: str | None = None
    pins: Mapping[str, str] = field(default_factory=dict)
    require_parameters: bool = False
    temperature: float | None = 0.0
    seed: int | None = 42
    max_tokens: int | None = 1024
    reasoning_effort: str | None = None
    json_mode: str = "off"
    extra_body: Mapping[str, Any] = field(default_factory=dict)
    context_window: int | None = None
    concurrency: int = 4
    retries: int = 4
    timeout: float = 120.0
    max_calls: int | None = None
    max_cost: float | None = None
    prices: Mapping[str, Price] = field(default_factory=dict)

    @cached_property
    def endpoint(self) -> Endpoint:
        return resolve_endpoint(self.base_url, self.service, self.api_key_env)

    @property
    def _temperature(self) -> float | None:
        return self.temperature if self.temperature or self.endpoint.service.takes_temperature else None

    def pin(self, model: str) -> str | None:
        return self.pins.get(model) or self.pins.get(EVERY_MODEL)

    def price(self, model: str) -> Price | None:
        return self.prices.get(model) or self.prices.get(EVERY_MODEL)

    def check(self, models: Sequence[str]) -> list[str]:
        """Refuse settings that cannot work for these models; return warnings about those that will do nothing."""
        service = self.endpoint.service
        self.check_names(models)
        if (self.pins or self.require_parameters) and not service.routes_to_providers:
            raise AuditError(f"{service.name} has no providers to choose from; drop the provider options")
        if self.temperature is not None and self.temperature > service.highest_temperature:
            raise AuditError(f"{service.name} takes a --temperature of at most {service.highest_temperature:g}")
        for name in self.extra_body.keys() & {*_RESERVED}:
            raise AuditError(f"--extra-body cannot set '{name}'")
        if self.max_cost is not None and not service.reports_cost and not all(map(self.price, models)):
            raise AuditError(f"{service.name} reports no cost, so --max-cost needs --price for every model")
        return self._warnings(models)

    def check_names(self, models: Sequence[str]) -> None:
        for option, table in (("--pin-provider", self.pins), ("--price", self.prices)):
            for name in table.keys() - {EVERY_MODEL, *models}:
                raise AuditError(f"{option} names '{name}', which is no --model{did_you_mean(name, models)}")

    def _warnings(self, models: Sequence[str]) -> list[str]:
        endpoint, service = self.endpoint, self.endpoint.service
        given = {"response_format": self.json_mode != "off", "reasoning_effort": self.reasoning_effort}
        warnings = [f"{service.name} ignores {name}, so it is not sent" for name in service.ignores if given.get(name)]
        if self._temperature != self.temperature and "temperature" not in self.extra_body:
            warnings.append(
                f"{service.name}'s newer models refuse a temperature, so 0 is not sent and replies may vary; "
                "for an older model, pass --extra-body '{\"temperature\": 0.0}'"
            )
        if service.hosted and endpoint.key_variable is None:
            warnings.append(
                f"{endpoint.base_url} is not {service.name}'s own address, so {service.key_variable} is not sent; "
                "name a key with --api-key-env"
            )
        if endpoint.key_variable and endpoint.base_url.startswith("http:") and not endpoint.is_loopback:
            warnings.append(f"the key travels unencrypted to {endpoint.base_url}")
        if service is OPENROUTER:
            unpinned = [model for model in models if not self.pin(model)]
            warnings += [f"{model} has no --pin-provider, so any provider may answer" for model in unpinned]
        return warnings

    def parameters(self, model: str, reply_schema: Mapping[str, Any] | None = None) -> Body:
        """The request body without its messages, in the service's dialect. No schema means a free-text reply."""
        service = self.endpoint.service
        body: Body = {
            "model": model,
            "temperature": self._temperature,
            "seed": self.seed,
            service.token_limit_parameter: self.max_tokens,
            "response_format": self._response_format(reply_schema),
            **self._reasoning(),
        }
        if service is OPENROUTER:  # Otherwise it cuts the middle out of prompts for small endpoints.
            body["plugins"] = [{"id": "context-compression", "enabled": False}]
        if service is LLAMA_CPP:  # Its prompt cache can change the answer.
            body["cache_prompt"] = False
        body = {name: value for name, value in body.items() if name not in service.ignores} | dict(self.extra_body)
        routing: Body = {"order": [pin], "allow_fallbacks": False} if (pin := self.pin(model)) else {}
        if self.require_parameters:
            routing["require_parameters"] = True
        if routing:
            extra = body.get("provider")
            body["provider"] = (extra if isinstance(extra, dict) else {}) | routing
        return {name: value for name, value in body.items() if value is not None}

    def settings(self) -> Settings:
        endpoint = self.endpoint if self.base_url or self.service else None
        return Settings(
            service=endpoint.service.name if endpoint else None,
            base_url=endpoint.base_url if endpoint else None,
            pins={model: pin for model in self.models if (pin := self.pin(model))},
            prices={model: list(price) for model in self.models if (price := self.price(model))},
            extra_body=without_secrets(self.extra_body),
            temperature=self._temperature if endpoint else self.temperature,
            **{name: getattr(self, name) for name in _RECORDED},
        )

    def _response_format(self, schema: Mapping[str, Any] | None) -> Body | None:
        if schema is None or self.json_mode == "off":
            return None
        if self.json_mode == "object":
            return {"type": "json_object"}
        return {"type": "json_schema", "json_schema": {"name": "reply", "strict": True, "schema": schema}}

    def _reasoning(self) -> Body:
        service, effort = self.endpoint.service, self.reasoning_effort
        if effort and service is OPENROUTER:
            return {"reasoning": {"effort": effort}}
        if effort == "none" and service in (LLAMA_CPP, VLLM):
            return {"chat_template_kwargs": {"enable_thinking": False}}
        return {"reasoning_effort": effort}


_RECORDED = (
    *("seed", "max_tokens", "reasoning_effort", "json_mode", "require_parameters"),
    *("context_window", "concurrency", "retries", "timeout", "max_calls", "max_cost"),
)


def entries(value: object, paired: bool = False) -> list[str]:
    """`[NAME=]VALUE` words, from such words or from a mapping. A `paired` value is two numbers, as a price is."""

    def joined(item: object) -> str:
        return ",".join(map(str, item)) if isinstance(item, list | tuple) else "none" if item is None else str(item)

    if isinstance(value, Mapping):
        return [f"{name}={joined(item)}" for name, item in value.items()]
    if not isinstance(value, list | tuple) or (paired and value and not any("," in str(item) for item in value)):
        return [joined(value)]
    return list(map(joined, value))


def read_pins(value: object) -> dict[str, str]:
    return _by_model(entries(value), "[MODEL=]PROVIDER")


def read_prices(value: object) -> dict[str, Price]:
    form, prices = "[MODEL=]IN,OUT", {}
    for model, text in _by_model(entries(value, paired=True), form).items():
        try:
            prompt, completion = map(float, text.split(","))
        except ValueError:
            raise AuditError(f"expected {form}, such as 0.15,0.60") from None
        prices[model] = Price(Range(0).checked(prompt), Range(0).checked(completion))
    return prices


def read_json_object(value: object) -> dict[str, Any]:
    parsed = parse_json(value, "--extra-body") if value and isinstance(value, str) else value or {}
    if not isinstance(parsed, Mapping):
        raise AuditError("expected a JSON object")
    return dict(parsed)


def _by_model(words: Sequence[str], form: str) -> dict[str, str]:
    table: dict[str, str] = {}
    for word in words:
        model, _, value = (part.strip() for part in word.rpartition("="))
        if not value:
            raise AuditError(f"expected {form}")
        if table.setdefault(model or EVERY_MODEL, value) != value:
            raise AuditError(f"two values for {model or 'every model'}; write {form}")
    return table


def for_repeat(body: Body, repeat: int) -> Body:
    """Sampled repeats with one seed would be copies of each other, so each takes the next seed."""
    seed = body.get("seed")
    if not repeat or type(seed) is not int or body.get("temperature") == 0:
        return body
    return {**body, "seed": seed + repeat if seed + repeat < 2**63 else seed + repeat - 2**63}
