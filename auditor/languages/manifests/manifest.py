"""What a manifest declares."""

import re
from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple


class Need(Enum):
    """Each with its phrase."""

    REQUIRED = "required"
    OPTIONAL = "optional"
    DEVELOPMENT = "for development, tests or the build"
    INDIRECT = "needed only by another dependency"
    PINNED = "given a version, for whatever may need it"


class Dependency(NamedTuple):
    name: str
    line: int
    need: Need = Need.REQUIRED
    # What else it is rightly called.
    aliases: tuple[str, ...] = ()
    # The versions that will do, as `versions.py` reads them.
    version: str = ""
    # The extra, group or section that lists it.
    group: str = ""


class Field(NamedTuple):
    """Something else that it states. A language's name is the key of the versions of it that will do."""

    key: str
    value: str
    line: int


class Included(NamedTuple):
    """Another manifest, whose dependencies count as this one's."""

    # From this one's folder.
    path: str
    need: Need = Need.REQUIRED
    # Whether it is rightly missing from the repository.
    may_be_absent: bool = False


class Manifest(NamedTuple):
    dependencies: Sequence[Dependency] = ()
    included: Sequence[Included] = ()
    # False where it leaves the project's dependencies to another file, or to a program.
    is_complete: bool = True
    fields: Sequence[Field] = ()
    # The keys of which it has every value, though that be none.
    closed: tuple[str, ...] = ()


def stated(text: str, section: Mapping[str, Any], title: str, keys: Mapping[str, str]) -> list[Field]:
    """The strings of one section. `keys` leads from its own keys to the fields'."""
    found = ((key, own, section.get(own)) for own, key in keys.items())
    return [Field(key, value, line_of(text, own, title)) for key, own, value in found if isinstance(value, str)]


def listed_as(key: str, text: str, names: Iterable[str], title: str) -> list[Field]:
    return [Field(key, name, line_of(text, name, title)) for name in names]


def table(value: object, *keys: str) -> Mapping[str, Any]:
    """The table under some keys; an empty one if there is none. Raises ValueError for anything else."""
    if value is None:
        return {}
    if not isinstance(value, dict):
        raise ValueError(f"expected a table, not {value!r:.40}")
    return table(value.get(keys[0]), *keys[1:]) if keys else value


def line_of(text: str, name: str, section: str) -> int:
    """TOML and JSON readers keep no places, so this finds the name after the first mention of its section."""
    start = re.search(rf"(?<![\w-]){re.escape(section)}[\"']?\s*[\]=:.]", text)
    named = re.compile(rf"^[^#\n]*?(?<![\w@/-]){re.escape(name)}(?![\w/-])", re.MULTILINE)
    found = named.search(text, text.rfind("\n", 0, start.start()) + 1 if start else 0) or named.search(text)
    return text.count("\n", 0, found.end()) + 1 if found else 1
