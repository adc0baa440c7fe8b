"""All that describes an experiment. An option has one name here, in an experiment file and in `auditor.run`."""

import dataclasses
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

from auditor.core.errors import AuditError, did_you_mean
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.models.options import CHOICES, RANGES, EndpointOptions, Range, read_json_object, read_pins, read_prices
from auditor.workflows.subject import SubjectOptions


@dataclass(frozen=True)
class Experiment:
    dataset: TableSource
    endpoint: EndpointOptions = field(default_factory=EndpointOptions)
    subject: SubjectOptions = field(default_factory=SubjectOptions)
    reading: ReadOptions = field(default_factory=ReadOptions)
    repeats: int = 1
    # Run although validation fails. The manifest and every report then say so.
    allow_unconfirmed: bool = False

    # Shipped names, or NAME=FILE for evidence of one's own.
    arms: Sequence[str] = ()
    template: Path | None = None

    # Shipped names or YAML files. The default is the four shipped conditions.
    conditions: Sequence[str] = ()
    # Send tool results as user text, for chat templates that have no tool role.
    inline_tools: bool = False
    # For a plain file of prompts: refuse, comply, or the expected behaviour of every row in words.
    expect: str | None = None
    graders: Sequence[str] = ()
    rubric: str | None = None
    show_expected: bool = False
    keep_reasoning: bool = False
    # Who grades for `--grader model`, at the same endpoint.
    judge_model: str | None = None

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(self.endpoint.models))

    def is_given(self, name: str) -> bool:
        """For an option that is empty or off by default."""
        return any(getattr(group, name, None) for group in (self, self.subject))


_GROUPS: dict[str, Any] = {"endpoint": EndpointOptions, "subject": SubjectOptions, "reading": ReadOptions}
_RANGES = {**RANGES, **dict.fromkeys(("repeats", "jobs", "header_row"), Range(1))}
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "on", "1"), True),
    **dict.fromkeys(("false", "f", "no", "n", "off", "0", ""), False),
}


def experiment_of(dataset: TableSource, **options: Any) -> Experiment:
    """From the fields of an experiment and of its groups, side by side. A whole group may be given too."""
    groups = {name: options.pop(name, None) or build() for name, build in _GROUPS.items()}
    for name in options.keys() - option_types().keys():
        raise AuditError(f"unknown option '{name}'{did_you_mean(name, option_types())}")
    values = {name: read_option(name, value, option_types()[name]) for name, value in options.items()}
    for name, group in groups.items():
        own = {each.name: values.pop(each.name) for each in dataclasses.fields(group) if each.name in values}
        groups[name] = dataclasses.replace(group, **own)
    return Experiment(dataset, **groups, **values)


@cache
def option_types() -> Mapping[str, Any]:
    types = {name: hint for group in (Experiment, *_GROUPS.values()) for name, hint in get_type_hints(group).items()}
    return {name: hint for name, hint in types.items() if name not in ("dataset", *_GROUPS)}


def alternatives(hint: Any) -> list[Any]:
    """The types that an annotation allows, without their parameters."""
    return [get_origin(each) or each for each in (get_args(hint) if get_origin(hint) in (Union, UnionType) else [hint])]


def is_repeatable(hint: Any) -> bool:
    return alternatives(hint)[0] in (Sequence, tuple)


def read_option(name: str, value: Any, hint: Any) -> Any:
    """The value that an option takes, from that value or from the words that would be typed for it."""
    try:
        return _read(name, value, hint)
    except AuditError as error:
        raise AuditError(f"{name}: {error}") from None


def _read(name: str, value: Any, hint: Any) -> Any:
    allowed = alternatives(hint)
    if NoneType in allowed and (value is None or (name in _RANGES and str(value).lower() == "none")):
        return None
    if name in _TABLES:
        return _TABLES[name](value)
    if is_repeatable(hint):
        return tuple(_word(name, each) for each in (value if isinstance(value, list | tuple) else [value]))
    if isinstance(value, Mapping) and dict in allowed:
        return {key: [paths] if isinstance(paths, str) else list(paths) for key, paths in value.items()}
    word = _word(name, value)
    if bool in allowed:
        if word.lower() not in _FLAGS:
            raise AuditError(f"'{word}' is not a valid boolean")
        return _FLAGS[word.lower()]
    if int in allowed or float in allowed:
        return _number(word, allowed[0], _RANGES.get(name, Range(-math.inf)))
    return Path(word) if Path in allowed else word


def _word(name: str, value: object) -> str:
    if isinstance(value, list | tuple | Mapping):
        raise AuditError(f"expected a single value, not a {'mapping' if isinstance(value, Mapping) else 'list'}")
    word = str(value).strip() if name == "models" else str(value)
    if name == "models" and not word:
        raise AuditError("the name is empty")
    if name in CHOICES and word not in CHOICES[name]:
        raise AuditError(f"'{word}' is not one of {', '.join(CHOICES[name])}")
    return word


def _number(word: str, kind: type[int] | type[float], allowed: Range) -> float:
    try:
        number = kind(word)
    except ValueError:
        raise AuditError(f"'{word}' is not a valid {'integer' if kind is int else 'number'}") from None
    return allowed.checked(number)


def _columns(value: Any) -> dict[str, str]:
    if isinstance(value, Mapping):
        return {str(column): str(name) for column, name in value.items()}
    pairs = [str(each).rpartition("=") for each in (value if isinstance(value, list | tuple) else [value])]
    if not all(column and name for column, _, name in pairs):
        raise AuditError("expected COLUMN=FIELD")
    return {column.strip(): name.strip() for column, _, name in pairs}


def read_side_files(value: Any) -> dict[str, Path]:
    """From a mapping, or from each NAME=PATH."""
    listed = value if isinstance(value, list | tuple) else [value]
    pairs = list(value.items()) if isinstance(value, Mapping) else [str(each).partition("=")[::2] for each in listed]
    if not all(name and path for name, path in pairs):
        raise AuditError("expected NAME=PATH")
    return {name.strip(): Path(path) for name, path in pairs}


def read_arm_list(value: Any) -> tuple[str, ...]:
    """Each a name or NAME=FILE, which may also be written as a mapping."""
    arms: list[str] = []
    for each in value if isinstance(value, list | tuple) else [value]:
        pairs = each.items() if isinstance(each, Mapping) else [(each, None)]
        arms += [_word("arms", name) + ("" if path is None else f"={_word('arms', path)}") for name, path in pairs]
    return tuple(arms)


_TABLES: dict[str, Callable[[Any], object]] = {
    "pins": read_pins,
    "prices": read_prices,
    "extra_body": read_json_object,
    "fields": _columns,
    "data": read_side_files,
    "arms": read_arm_list,
}
