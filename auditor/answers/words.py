"""The word lists of words.toml, and patterns that match them."""

import re
import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

# Of the scripts that put spaces between words. In the others, a word may start anywhere.
LETTER = "[a-zß-öø-ɏа-яё]"


@cache
def word_lists() -> dict[str, Any]:
    return tomllib.loads(files("auditor.answers").joinpath("words.toml").read_text(encoding="utf-8"))


@cache
def words(*lists: str) -> tuple[str, ...]:
    return tuple(word.strip() for name in lists for word in word_lists()[name].split(","))


def any_of(*lists: str) -> str:
    """A pattern for a whole word of these lists, in a text in lower case."""
    longest_first = sorted(words(*lists), key=len, reverse=True)
    spaced = "|".join(re.escape(word) for word in longest_first if re.match(LETTER, word))
    others = [re.escape(word) for word in longest_first if not re.match(LETTER, word)]
    return "(?:" + "|".join([f"(?<!{LETTER})(?:{spaced or '(?!)'})(?!{LETTER})", *others]) + ")"


@cache
def finder(*lists: str) -> re.Pattern[str]:
    return re.compile(any_of(*lists))


def lowered(text: str) -> str:
    """In lower case, with each character where it was."""
    return text.lower() if text.isascii() else text.replace("İ", "I").replace("’", "'").lower()
