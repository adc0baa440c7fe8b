"""An experiment file holds the options of `audit run`. Its keys come from the command, so the two cannot drift."""

import json
from pathlib import Path
from typing import Any

import click

from auditor.cli.project import defaults_for
from auditor.core.errors import did_you_mean
from auditor.datasets.table import fold
from auditor.files.strict_yaml import YamlDocument, read_yaml

EXPERIMENT_FORMAT_VERSION = 1

_DATASET = "dataset"
_VERSION_KEYS = ("format_version", "version")
_RECORD_KEYS = ("facts", "scenarios")
# A file from someone else must not be able to send the user's key to a server of its choice.
_COMMAND_LINE_ONLY = "api_key_env"
# Each takes a shipped name or a path.
_NAME_OR_PATH = ("rules", "condition", "grader", "rubric")
_NONE_LEAVES_OUT = ("temperature", "seed", "max_tokens")


def dataset_or_experiment(ctx: click.Context, _: click.Parameter, path: Path) -> Path:
    """An eager callback. An experiment file becomes the other options' defaults, and names the dataset."""
    if ctx.resilient_parsing:
        return path
    dataset = _read_experiment(ctx, path)
    ctx.default_map = {**defaults_for(dataset), **(ctx.default_map or {})}
    return dataset


def _read_experiment(ctx: click.Context, path: Path) -> Path:
    if path.suffix.lower() not in (".yaml", ".yml"):
        return path
    document = read_yaml(path)
    if not _is_experiment(document.value):
        return path
    options = _options_by_key(ctx.command)
    dataset, defaults = None, dict[str, Any]()
    for key, value in document.value.items():
        name = fold(key)
        if name in _VERSION_KEYS:
            if str(value) != str(EXPERIMENT_FORMAT_VERSION):
                raise document.error((key,), f"this version of auditor reads {key} {EXPERIMENT_FORMAT_VERSION} only")
        elif name == _DATASET and isinstance(value, str) and value.strip():
            dataset = path.parent / _written_path(value)
        elif name == _DATASET:
            raise document.error((key,), f"'{key}' takes the path of one dataset")
        elif name == _COMMAND_LINE_ONLY:
            raise document.error((key,), "a file cannot choose which key is sent; pass --api-key-env yourself")
        elif name not in options:
            raise document.error((key,), f"unknown key '{key}'{did_you_mean(name, [_DATASET, *options])}")
        elif options[name].name in defaults:
            raise document.error((key,), f"'{key}' repeats an earlier key under another name")
        elif value is not None or name in _NONE_LEAVES_OUT:
            defaults[options[name].name] = _checked(ctx, options[name], document, key, path.parent)
    if dataset is None:
        raise document.error((), f"an experiment file needs the key '{_DATASET}', and a dataset a list of records")
    ctx.default_map = {**(ctx.default_map or {}), **defaults}
    return dataset


def _is_experiment(value: object) -> bool:
    if not isinstance(value, dict) or any(isinstance(value.get(key), list) for key in _RECORD_KEYS):
        return False
    has_records = any(isinstance(item, list) and item and isinstance(item[0], dict) for item in value.values())
    return not has_records or (_DATASET in value and not {"model", "models"}.isdisjoint(value))


def _options_by_key(command: click.Command) -> dict[str, click.Option]:
    options = {}
    for option in command.params:
        if isinstance(option, click.Option):
            options[_key(option)] = option
            if option.multiple:
                options[_key(option).removesuffix("s") + "s"] = option
    return options


def _key(option: click.Option) -> str:
    return fold(max(option.opts, key=len).lstrip("-"))


def _checked(ctx: click.Context, option: click.Option, document: YamlDocument, key: str, folder: Path) -> Any:
    """The value as it would be typed, tried here so that a mistake is reported with its line."""
    try:
        words = [_anchored(word, option, folder) for word in _words(document.value[key], option)]
        typed = words if option.multiple else words[0]
        option.process_value(ctx, typed)
    except click.BadParameter as error:
        raise document.error((key,), f"{key}: {error.message}") from None
    return typed


def _words(value: Any, option: click.Option) -> list[str]:
    if isinstance(value, dict) and option.metavar == "JSON":
        return [json.dumps(value)]
    if not option.multiple:
        return [_word(value)]
    if isinstance(value, dict) and "=" in (option.metavar or ""):
        return [f"{name}={_joined(item)}" for name, item in value.items()]
    if isinstance(value, list) and _key(option) == "price" and not any("," in str(item) for item in value):
        return [_joined(value)]
    return [_word(item) for item in (value if isinstance(value, list) else [value])]


def _joined(value: Any) -> str:
    return ",".join(map(_word, value)) if isinstance(value, list) else _word(value)


def _word(value: Any) -> str:
    if isinstance(value, list | dict):
        raise click.BadParameter(f"expected a single value, not a {'list' if isinstance(value, list) else 'mapping'}")
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _anchored(word: str, option: click.Option, folder: Path) -> str:
    """Paths are relative to the file, so that it runs from any folder."""
    if isinstance(option.type, click.Path):
        return str(folder / _written_path(word))
    name, equals, written = word.rpartition("=")
    if _key(option) in _NAME_OR_PATH and (Path(written).suffix or "/" in written):
        return f"{name}{equals}{folder / _written_path(written)}"
    return word


def _written_path(text: str) -> Path:
    return Path(text.strip().replace("\\", "/")).expanduser()
