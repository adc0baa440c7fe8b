"""Describes every command's arguments and flags, and says where a later description breaks an earlier one."""

import click

from auditor.cli.main import main

_KINDS = {
    click.Choice: "choice",
    click.Path: "path",
    click.types.BoolParamType: "boolean",
    click.types.IntParamType: "integer",
    click.types.FloatParamType: "float",
    click.types.StringParamType: "text",
}


def describe_commands(command=main, name="audit"):
    context, parameters = click.Context(command), {}
    for position, argument in enumerate(each for each in command.params if isinstance(each, click.Argument)):
        parameters[f"argument {position + 1}"] = _describe(argument)
    for option in (each for each in command.params if isinstance(each, click.Option)):
        parameters |= {flag: _describe(option) for flag in option.opts}
        parameters |= {flag: {**_describe(option), "negates": True} for flag in option.secondary_opts}
    described = {name: parameters}
    for word in command.list_commands(context) if isinstance(command, click.Group) else ():
        described |= describe_commands(command.get_command(context, word), f"{name} {word}")
    return described


def broken_flags(old, new):
    for name, was in old.items():
        if name not in new:
            yield f"{name} is gone"
            continue
        now = new[name]
        for key in ("type", "default", "multiple", "nargs", "is_flag", "negates"):
            if was.get(key) != now.get(key):
                yield f"{name}: {key} was {was.get(key)!r}, and is {now.get(key)!r}"
        if lost := set(was.get("choices", ())) - set(now.get("choices", ())):
            yield f"{name} no longer takes {sorted(lost)}"
        for bound, sign in (("min", 1), ("max", -1)):
            if bound in now and (bound not in was or sign * now[bound] > sign * was[bound]):
                yield f"{name} has a tighter {bound}"
    for name, now in new.items():
        if now.get("required") and not old.get(name, {}).get("required"):
            yield f"{name} is now required"


def _describe(parameter):
    kind, default = parameter.type, parameter.to_info_dict()["default"]
    is_flag = getattr(parameter, "is_flag", False)
    if callable(default):
        default = "<computed>"
    elif is_flag:
        default = bool(default)
    elif not isinstance(default, str | int | float | None):
        default = [str(each) for each in default] or None if isinstance(default, list | tuple) else str(default)
    described = {
        "type": next((name for base, name in _KINDS.items() if isinstance(kind, base)), kind.name),
        "choices": list(getattr(kind, "choices", ())) or None,
        "min": getattr(kind, "min", None),
        "max": getattr(kind, "max", None),
        "default": default,
        "nargs": parameter.nargs,
        "multiple": parameter.multiple or None,
        "required": parameter.required or None,
        "is_flag": is_flag or None,
    }
    return {key: value for key, value in described.items() if value is not None}
