"""What words.toml says of a name."""

import re
import tomllib
from functools import cache, lru_cache
from pathlib import Path


@cache
def _lists() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@lru_cache(maxsize=1024)
def standard_type(name: str) -> str | None:
    return next((standard for standard, names in _lists()["types"].items() if name.lower() in names), None)


@lru_cache(maxsize=1024)
def kind_of_column(name: str) -> str | None:
    words = set(re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower()))
    return next((kind for kind, own in _lists()["columns"].items() if words.intersection(own)), None)
