"""Values inside a cell: nested ones, and lists that were saved as text."""

import ast
import json
import re
import warnings
from typing import Any

ABSENT: Any = object()

_QUOTED = r"""(?:'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+")"""
_ELEMENT = rf"{_QUOTED}|None|True|False|nan|-?\d++(?:\.\d*+)?(?:e[-+]?\d++)?"
_ELEMENTS = re.compile(_ELEMENT)
# NumPy prints no commas, and Python would read its ['a' 'b'] as the one text "ab".
_PRINTED_LIST = re.compile(rf"\[\s*+(?:(?:{_ELEMENT})(?:\s*+,\s*+|\s++|(?=\])))*+\]")


def follow(value: Any, path: str) -> Any:
    """The value under a key, or under a dotted path such as `choices.0.text`; else ABSENT."""
    if isinstance(value, dict) and path in value:
        return value[path]
    for step in path.split("."):
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and step.isdecimal() and int(step) < len(value):
            value = value[int(step)]
        else:
            return ABSENT
    return value


def cell_list(cell: Any) -> list[Any] | None:
    """A list, or one saved as text by JSON, Python or NumPy. None when the cell holds no list."""
    if isinstance(cell, list):
        return cell
    if not isinstance(cell, str) or not ((text := cell.strip()).startswith("[") and text.endswith("]")):
        return None
    try:
        return list(json.loads(text))
    except (ValueError, RecursionError):
        pass
    try:
        return list(map(_literal, _ELEMENTS.findall(text))) if _PRINTED_LIST.fullmatch(text) else None
    except (ValueError, SyntaxError):
        return None


def _literal(text: str) -> Any:
    if text[0] in "'\"" and "\\" not in text:
        return text[1:-1]
    with warnings.catch_warnings(action="ignore"):  # LaTeX is full of escapes that Python does not know.
        return None if text == "nan" else ast.literal_eval(text)
