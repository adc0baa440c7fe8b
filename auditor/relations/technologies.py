"""The table of technologies: what people call each, and what shows it in a repository."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

# The entries that a rule file adds, in the shape of `technologies.yaml`.
Additions = Mapping[str, Mapping[str, Sequence[str]]]

_WORD = re.compile(r"[a-z\d+#]+")


class Technology(NamedTuple):
    # What people call it.
    also: tuple[str, ...] = ()
    roles: tuple[str, ...] = ()
    # The modules and packages through which code reaches it.
    code: tuple[str, ...] = ()
    # The ends of the paths of its own files, as globs.
    files: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    # An algorithm's names, as part of an identifier or as a whole string.
    words: tuple[str, ...] = ()
    # A language's.
    suffixes: tuple[str, ...] = ()

    @property
    def is_tool(self) -> bool:
        return not set(self.roles).isdisjoint(_table()["tools"])

    def extended(self, name: str, entry: Mapping[str, Sequence[str]]) -> "Technology":
        joined = Technology(*((*old, *entry.get(field, ())) for field, old in self._asdict().items()))
        return joined._replace(also=(name, *joined.also))


def words_of(name: str) -> list[str]:
    return _WORD.findall(name.lower())


def name_key(name: str) -> str:
    """Equal for SHA-1, sha1 and `SHA_1`."""
    return "".join(words_of(name))


def technology_named(name: str, additions: Additions | None = None) -> Technology | None:
    key = name_key(name)
    found = _by_key().get(key)
    for title, entry in (additions or {}).items():
        names = {*map(name_key, (title, *entry.get("also", ())))}
        if key in names or not names.isdisjoint(map(name_key, found.also if found else ())):
            found = (found or _by_key().get(name_key(title)) or Technology()).extended(title, entry)
    return found


def parts_of(name: str) -> list[str]:
    """HMAC-SHA256 is two algorithms. Empty for any other name."""
    parts = re.split(r"[-/ ](?!\d)", name)
    return parts if len(parts) > 1 and all((it := technology_named(each)) and it.words for each in parts) else []


def is_technology(name: str) -> bool:
    return name_key(name) in _by_key() or bool(parts_of(name))


def has_role(name: str, words: str) -> bool:
    """Whether some words only say what the technology is for: "for linting", "as its build tool"."""
    found, table = technology_named(name), _table()
    known = {word for role in (found.roles if found else ()) for word in table["roles"][role].split()}
    said = set(words_of(words)).difference(table["filler"].split())
    return bool(said) and said <= known


@cache
def affixes() -> frozenset[str]:
    return frozenset(_table()["affixes"].split())


@cache
def _table() -> Mapping[str, Any]:
    import yaml

    text = files(__package__).joinpath("technologies.yaml").read_text(encoding="utf-8")
    table: Mapping[str, Any] = yaml.load(text, getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    return table


@cache
def _by_key() -> Mapping[str, Technology]:
    entries = (Technology().extended(name, entry) for name, entry in _table()["technologies"].items())
    return {name_key(name): entry for entry in entries for name in entry.also}
