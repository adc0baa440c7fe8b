"""Word lists that are kept in YAML, and the words that names and prose are made of."""

import re
from functools import cache
from pathlib import Path
from typing import Any

_OWN = Path(__file__).with_suffix(".yaml")
_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_ENDING = re.compile(r"(?<=...)(?:(?<=(.))\1(?:ing|ed)|ations?|ions?|ing|ies|ied|e[sd]|(?<!s)s|[ey])\Z")


@cache
def word_lists(path: Path = _OWN) -> dict[str, Any]:
    import yaml

    return dict(yaml.load(path.read_bytes(), getattr(yaml, "CSafeLoader", yaml.SafeLoader)))


def parts_of(text: str) -> list[str]:
    """`maxPoolSize` and `MAX_POOL_SIZE` have the same three."""
    return [part.lower() for part in _PART.findall(text)]


def stem(word: str) -> str:
    """The same for "logs", "logged" and "logging"."""
    return _ENDING.sub("", re.sub(r"(?<=...)is(?=e|ing|ation)", "iz", word)) or word
