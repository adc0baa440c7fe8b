"""The options of every command that calls a model. They reach the command as `endpoint`."""

import dataclasses
from collections.abc import Callable
from typing import Any

import click

from auditor.cli.options import Decorator, option_group
from auditor.core.errors import AuditError
from auditor.models.options import CHOICES, RANGES, EndpointOptions, read_json_object, read_pins, read_prices

_DEFAULTS = {field.name: field.default for field in dataclasses.fields(EndpointOptions)}


class _Number(click.ParamType):  # type: ignore[type-arg]  # It takes no parameter in click 8.2.
    """A finite number in its option's range; with `optional`, also `none`, which leaves it out of the request."""

    def __init__(self, numbers: Any, optional: bool = False) -> None:
        self._numbers, self._optional = numbers, optional
        self.name = "N|none" if optional else "N"

    def get_metavar(self, param: click.Parameter, ctx: click.Context) -> str:
        return self.name

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        if self._optional and str(value).lower() == "none":
            return None
        assert param and param.name
        return _callback(RANGES[param.name].checked)(ctx, param, self._numbers.convert(value, param, ctx))


def _callback(read: Callable[[Any], object]) -> Callable[[click.Context | None, click.Parameter, Any], object]:
    def checked(ctx: click.Context | None, parameter: click.Parameter, value: Any) -> object:
        try:
            return read(value)
        except AuditError as error:
            raise click.BadParameter(str(error), ctx, parameter) from None

    return checked


def _distinct(_: click.Context, __: click.Parameter, names: tuple[str, ...]) -> tuple[str, ...]:
    if not all(name.strip() for name in names):
        raise click.BadParameter("the name is empty")
    return tuple(dict.fromkeys(name.strip() for name in names))


def _with_default(name: str, kind: Any, text: str) -> Any:
    flag = "--" + name.replace("_", "-")
    return click.option(flag, type=kind, default=_DEFAULTS[name], show_default=True, help=text)


def _with_models(flag: str, metavar: str, text: str) -> Decorator:
    models = click.option(flag, "models", multiple=True, metavar=metavar, callback=_distinct, help=text)
    return option_group("endpoint", EndpointOptions, {"models": models, **_SERVICE_OPTIONS})


_SERVICE_OPTIONS = {
    "base_url": click.option("--base-url", metavar="URL", help="An OpenAI-compatible endpoint."),
    "service": click.option(
        "--service", type=click.Choice(CHOICES["service"]), help="A preset: its address, key variable and dialect."
    ),
    "api_key_env": click.option("--api-key-env", metavar="NAME", help="The environment variable with the key."),
    "pins": click.option(
        "--pin-provider",
        "pins",
        multiple=True,
        metavar="[MODEL=]PROVIDER",
        callback=_callback(read_pins),
        help="Allow only this provider, and stop when another answers. Repeatable.",
    ),
    "require_parameters": click.option(
        "--require-parameters", is_flag=True, help="Exclude providers that would ignore a parameter."
    ),
    "temperature": _with_default("temperature", _Number(click.FLOAT, True), "Sampling temperature."),
    "seed": _with_default("seed", _Number(click.INT, True), "Sampling seed."),
    "max_tokens": _with_default("max_tokens", _Number(click.INT, True), "The longest reply, reasoning included."),
    "reasoning_effort": click.option("--reasoning-effort", metavar="LEVEL", help="Such as none, low or high."),
    "json_mode": _with_default(
        "json_mode", click.Choice(CHOICES["json_mode"]), "Ask the server to enforce a JSON reply."
    ),
    "extra_body": click.option(
        "--extra-body", metavar="JSON", callback=_callback(read_json_object), help="More keys for every request."
    ),
    "context_window": click.option(
        "--context-window", type=_Number(click.INT), help="The server's context size, to spot cut prompts."
    ),
    "concurrency": _with_default("concurrency", _Number(click.INT), "Calls in flight at once."),
    "retries": _with_default("retries", _Number(click.INT), "More attempts after a passing fault."),
    "timeout": _with_default("timeout", _Number(click.FLOAT), "Seconds for one attempt."),
    "max_calls": click.option(
        "--max-calls", type=_Number(click.INT), help="Stop after this many requests, retries included."
    ),
    "max_cost": click.option("--max-cost", type=_Number(click.FLOAT), help="Stop before this invocation spends more."),
    "prices": click.option(
        "--price",
        "prices",
        multiple=True,
        metavar="[MODEL=]IN,OUT",
        callback=_callback(read_prices),
        help="Per million tokens, for estimates and for services that report no cost. Repeatable.",
    ),
}
endpoint_options = _with_models("--model", "NAME", "A model to ask. Repeatable.")
# For a command whose --model names the model of a log.
reviewer_options = _with_models("--reviewer", "MODEL", "A model to read each suspect, or with no RUN every item.")
