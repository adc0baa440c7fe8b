"""The options of every command that calls a model. They reach the command as `endpoint`."""

import dataclasses
import math
from typing import Any

import click

from auditor.cli.options import option_group
from auditor.files.strict_json import parse_json
from auditor.models.options import EVERY_MODEL, EndpointOptions, Price
from auditor.models.services import SERVICES

_DEFAULTS = {field.name: field.default for field in dataclasses.fields(EndpointOptions)}


class _Number(click.ParamType[Any]):
    """A finite number in a range; with `optional`, also `none`, which leaves the parameter out of the request."""

    def __init__(self, numbers: click.ParamType[Any], optional: bool = False) -> None:
        self._numbers, self._optional = numbers, optional
        self.name = "N|none" if optional else "N"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self._optional and str(value).lower() == "none":
            return None
        number = self._numbers.convert(value, param, ctx)
        if isinstance(number, float) and not math.isfinite(number):
            self.fail(f"{value} is not a finite number", param, ctx)
        return number


_AMOUNT = _Number(click.FloatRange(0))


def _distinct(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    if not all(name.strip() for name in names):
        raise click.BadParameter("the name is empty")
    return tuple(dict.fromkeys(name.strip() for name in names))


def _by_model(_: click.Context, parameter: click.Parameter, entries: tuple[str, ...]) -> dict[str, str]:
    table: dict[str, str] = {}
    for entry in entries:
        model, _equals, value = (part.strip() for part in entry.rpartition("="))
        if not value:
            raise click.BadParameter(f"expected {parameter.metavar}")
        if table.setdefault(model or EVERY_MODEL, value) != value:
            raise click.BadParameter(f"two values for {model or 'every model'}; write {parameter.metavar}")
    return table


def _prices(ctx: click.Context, parameter: click.Parameter, entries: tuple[str, ...]) -> dict[str, Price]:
    pairs = {model: text.split(",") for model, text in _by_model(ctx, parameter, entries).items()}
    if any(len(pair) != 2 for pair in pairs.values()):
        raise click.BadParameter(f"expected {parameter.metavar}, such as 0.15,0.60")
    return {model: Price(*(_AMOUNT.convert(text, parameter, ctx) for text in pair)) for model, pair in pairs.items()}


def _json_object(_: click.Context, __: click.Parameter, text: str | None) -> dict[str, Any]:
    value = parse_json(text, "--extra-body") if text else {}
    if not isinstance(value, dict):
        raise click.BadParameter("expected a JSON object")
    return value


def _with_default(name: str, kind: click.ParamType[Any], text: str) -> Any:
    flag = "--" + name.replace("_", "-")
    return click.option(flag, type=kind, default=_DEFAULTS[name], show_default=True, help=text)


endpoint_options = option_group(
    "endpoint",
    EndpointOptions,
    {
        "models": click.option(
            "--model", "models", multiple=True, metavar="NAME", callback=_distinct, help="A model to ask. Repeatable."
        ),
        "base_url": click.option("--base-url", metavar="URL", help="An OpenAI-compatible endpoint."),
        "service": click.option(
            "--service", type=click.Choice(list(SERVICES)), help="A preset: its address, key variable and dialect."
        ),
        "api_key_env": click.option("--api-key-env", metavar="NAME", help="The environment variable with the key."),
        "pins": click.option(
            "--pin-provider",
            "pins",
            multiple=True,
            metavar="[MODEL=]PROVIDER",
            callback=_by_model,
            help="Allow only this provider, and stop when another answers. Repeatable.",
        ),
        "require_parameters": click.option(
            "--require-parameters", is_flag=True, help="Exclude providers that would ignore a parameter."
        ),
        "temperature": _with_default("temperature", _Number(click.FloatRange(0), True), "Sampling temperature."),
        "seed": _with_default("seed", _Number(click.IntRange(-(2**63), 2**63 - 1), True), "Sampling seed."),
        "max_tokens": _with_default(
            "max_tokens", _Number(click.IntRange(1, 2**31), True), "The longest reply, reasoning included."
        ),
        "reasoning_effort": click.option("--reasoning-effort", metavar="LEVEL", help="Such as none, low or high."),
        "json_mode": _with_default(
            "json_mode", click.Choice(["off", "object", "schema"]), "Ask the server to enforce a JSON reply."
        ),
        "extra_body": click.option(
            "--extra-body", metavar="JSON", callback=_json_object, help="More keys for every request."
        ),
        "context_window": click.option(
            "--context-window", type=_Number(click.IntRange(1)), help="The server's context size, to spot cut prompts."
        ),
        "concurrency": _with_default("concurrency", _Number(click.IntRange(1, 512)), "Calls in flight at once."),
        "retries": _with_default("retries", _Number(click.IntRange(0)), "More attempts after a passing fault."),
        "timeout": _with_default("timeout", _Number(click.FloatRange(0, min_open=True)), "Seconds for one attempt."),
        "max_calls": click.option(
            "--max-calls", type=_Number(click.IntRange(0)), help="Stop after this many requests, retries included."
        ),
        "max_cost": click.option("--max-cost", type=_AMOUNT, help="Stop before this invocation spends more."),
        "prices": click.option(
            "--price",
            "prices",
            multiple=True,
            metavar="[MODEL=]IN,OUT",
            callback=_prices,
            help="Per million tokens, for estimates and for services that report no cost. Repeatable.",
        ),
    },
)
