"""An experiment file holds the options of `audit run`. Its keys come from `Experiment`, so the two cannot drift."""

import json
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.table import fold
from auditor.files.strict_yaml import YamlDocument, read_yaml
from auditor.models.options import entries
from auditor.workflows.experiment.options import (
    alternatives,
    is_repeatable,
    option_types,
    read_arm_list,
    read_option,
    read_side_files,
)

EXPERIMENT_FORMAT_VERSION = 1

_DATASET = "dataset"
_VERSION_KEYS = ("format_version", "version")
_RECORD_KEYS = ("facts", "scenarios")
# A file from someone else must not be able to send the user's key to a server of its choice.
_COMMAND_LINE_ONLY = "api_key_env"
# Each takes a shipped name or a path.
_NAME_OR_PATH = ("rules", "conditions", "graders", "rubric")
_NONE_LEAVES_OUT = ("temperature", "seed", "max_tokens")
# What to do with the experiment, which a file may say as well.
_INVOCATION = {"out": Path, "dry_run": bool, "show": Sequence[str], "output_format": str}
_KEY_OF = {"pins": "pin_provider", "output_format": "format"}


class ExperimentFile(NamedTuple):
    dataset: Path
    # As they would be typed, by the names that `experiment_of` takes, and `out`, `dry_run`, `show`, `output_format`.
    options: dict[str, Any]


def read_experiment_file(path: Path) -> ExperimentFile | None:
    """None when the path is a dataset."""
    if path.suffix.lower() not in (".yaml", ".yml"):
        return None
    document = read_yaml(path)
    if not _is_experiment(document.value):
        return None
    names = _names_by_key()
    dataset, options = None, dict[str, Any]()
    for written, value in document.value.items():
        key, place = fold(written), (written,)
        if key in _VERSION_KEYS:
            if str(value) != str(EXPERIMENT_FORMAT_VERSION):
                raise document.error(place, f"this version of auditor reads {written} {EXPERIMENT_FORMAT_VERSION} only")
        elif key == _DATASET and isinstance(value, str) and value.strip():
            dataset = path.parent / _written_path(value)
        elif key == _DATASET:
            raise document.error(place, f"'{written}' takes the path of one dataset")
        elif key == _COMMAND_LINE_ONLY:
            raise document.error(place, "a file cannot choose which key is sent; pass --api-key-env yourself")
        elif key not in names:
            raise document.error(place, f"unknown key '{written}'{did_you_mean(key, [_DATASET, *names])}")
        elif names[key] in options:
            raise document.error(place, f"'{written}' repeats an earlier key under another name")
        elif value is not None or key in _NONE_LEAVES_OUT:
            options[names[key]] = _checked(names[key], document, written, path.parent)
    if dataset is None:
        raise document.error((), f"an experiment file needs the key '{_DATASET}', and a dataset a list of records")
    return ExperimentFile(dataset, options)


def _is_experiment(value: object) -> bool:
    if not isinstance(value, dict) or any(isinstance(value.get(key), list) for key in _RECORD_KEYS):
        return False
    has_records = any(isinstance(item, list) and item and isinstance(item[0], dict) for item in value.values())
    return not has_records or (_DATASET in value and not {"model", "models"}.isdisjoint(value))


@cache
def _types() -> Mapping[str, Any]:
    return {**option_types(), **_INVOCATION}


@cache
def _names_by_key() -> Mapping[str, str]:
    """The key of an option that takes several values may be singular or plural."""
    names: dict[str, str] = {}
    for name in _types():
        key = _KEY_OF.get(name, name)
        singular = key.removesuffix("s")
        names |= dict.fromkeys((singular, f"{singular}s") if _takes_several(name) else (key,), name)
    return names


def _takes_several(name: str) -> bool:
    return is_repeatable(_types()[name]) or (name != "extra_body" and Mapping in alternatives(_types()[name]))


def _checked(name: str, document: YamlDocument, key: str, folder: Path) -> Any:
    """The value as it would be typed, tried here so that a mistake is reported with its line."""
    try:
        typed = _as_typed(name, document.value[key], folder)
        value = read_option(name, typed, _types()[name])
    except AuditError as error:
        raise document.error((key,), f"{key}: {str(error).removeprefix(f'{name}: ')}") from None
    return value if isinstance(value, bool) else typed


def _as_typed(name: str, value: Any, folder: Path) -> Any:
    if name == "extra_body" and isinstance(value, dict):
        return json.dumps(value)
    if name == "data":
        return [f"{each}={folder / _written_path(str(path))}" for each, path in read_side_files(value).items()]
    if name == "arms":
        arms = (arm.partition("=") for arm in read_arm_list(value))
        return [f"{arm}{equals}{path and folder / _written_path(path)}" for arm, equals, path in arms]
    if is_repeatable(_types()[name]):
        return [_word(name, each, folder) for each in (value if isinstance(value, list) else [value])]
    return entries(value, paired=name == "prices") if _takes_several(name) else _word(name, value, folder)


def _word(name: str, value: Any, folder: Path) -> Any:
    """Paths are relative to the file, so that it runs from any folder."""
    if isinstance(value, list | dict):
        raise AuditError(f"expected a single value, not a {'list' if isinstance(value, list) else 'mapping'}")
    word = "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    if Path in alternatives(_types()[name]):
        return str(folder / _written_path(word))
    label, equals, written = word.rpartition("=")
    if name in _NAME_OR_PATH and (Path(written).suffix or "/" in written):
        return f"{label}{equals}{folder / _written_path(written)}"
    return word


def _written_path(text: str) -> Path:
    return Path(text.strip().replace("\\", "/")).expanduser()
