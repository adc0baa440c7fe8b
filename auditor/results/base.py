"""What all results share, and their way to and from JSON."""

import json
import pkgutil
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import Any

import msgspec

from auditor import results

FORMAT_VERSION = 1


class Part(msgspec.Struct):
    """A piece of a result. A field that is `msgspec.UNSET` is left out of the JSON."""


class Output(Part, tag_field="command", kw_only=True):
    """All that one command reports. A subclass names its command as its `tag`."""

    format_version: int = FORMAT_VERSION

    @property
    def command(self) -> str:
        return str(self.__struct_config__.tag)


def to_plain(result: object) -> Any:
    """Dictionaries, lists and scalars, as `json.loads` would give them."""
    try:
        return msgspec.json.decode(msgspec.json.encode(result, enc_hook=_plain_number))
    except UnicodeEncodeError:
        return json.loads(_to_ascii_json(result))


def to_json(result: object) -> bytes:
    try:
        return msgspec.json.format(msgspec.json.encode(result, enc_hook=_plain_number), indent=2) + b"\n"
    except UnicodeEncodeError:  # A file name that is not UTF-8.
        return _to_ascii_json(result).encode() + b"\n"


@cache
def output_types() -> Mapping[str, type[Output]]:
    """Each command's result, by the name in its JSON."""
    for module in pkgutil.iter_modules(results.__path__, f"{results.__name__}."):
        import_module(module.name)
    return {str(each.__struct_config__.tag): each for each in _descendants(Output)}


def _descendants(base: type[Output]) -> Iterator[type[Output]]:
    for child in base.__subclasses__():
        yield child
        yield from _descendants(child)


def _to_ascii_json(result: object) -> str:
    return json.dumps(msgspec.to_builtins(result, enc_hook=_plain_number), indent=2)


def _plain_number(value: object) -> float:
    """NumPy's float is a `float` to mypy, but not to msgspec."""
    if isinstance(value, float):
        return float(value)
    raise TypeError(f"{type(value).__name__} has no JSON form")
