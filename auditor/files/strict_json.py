"""JSON that refuses what would be misread: duplicate keys, broken Unicode and extreme nesting."""

import json
import re
from sys import intern
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.files.text import line_at

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_STRING_OR_BRACKET = re.compile(r'("(?:[^"\\]++|\\.)*+")(\s*:)?|[\[\]{}]')
# What the text at a syntax error starts with, and the likely cause.
_CAUSES = {
    ("//", "/*", "#"): "JSON has no comments",
    ("'", "“", "”"): 'JSON takes straight double quotes (")',
    ("True", "False", "None"): "JSON writes true, false and null in lower case",
    ("\xa0", "\u200b", "\ufeff"): "an invisible character, such as a no-break space, is there",
    ("<<<<<<<",): "a merge conflict is unresolved",
}


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    # Each line of a JSON Lines file would otherwise keep its own copy of every key.
    mapping = {intern(key): value for key, value in pairs}
    if len(mapping) != len(pairs):
        raise ValueError("a key appears twice")
    return mapping


_DECODER = json.JSONDecoder(object_pairs_hook=_unique_keys)


def parse_json(text: str, name: str, line: int | None = None) -> Any:
    """Parse a whole file, or the numbered line of a JSON Lines file."""
    try:
        value = _DECODER.decode(text)
        if len(text) > 2 * limits.NESTING and text.count("[") + text.count("{") > limits.NESTING:
            _check_nesting(value)
        if "\\u" in text and _SURROGATE_ESCAPE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
        return value
    except json.JSONDecodeError as error:
        position, problem = error.pos, f"invalid JSON at column {error.colno}: {_cause(error)}"
    except (RecursionError, ValueError) as error:
        position, problem = _locate(text) or (0, str(error).partition(";")[0])
    raise AuditError(f"{name}:{line or line_at(text, position)}: {problem}")


def _cause(error: json.JSONDecodeError) -> str:
    before, rest = error.doc[: error.pos].rstrip(), error.doc[error.pos :].lstrip(" \t\r\n")
    if not rest or error.msg.startswith("Unterminated"):
        return "it ends too early, so it may be cut off"
    if (before.endswith(",") and rest[0] in "]}") or (rest[0] == "," and rest[1:].lstrip()[:1] in "]}"):
        return "remove the trailing comma"
    if error.msg.startswith("Invalid \\"):
        return "a backslash must be doubled, also in a Windows path"
    return next((cause for starts, cause in _CAUSES.items() if rest.startswith(starts)), error.msg.removesuffix(" at"))


def _locate(text: str) -> tuple[int, str] | None:
    """Where well-formed JSON breaks one of our own rules. The decoder cannot say, so this reads it again."""
    open_keys: list[set[str]] = []
    for token in _STRING_OR_BRACKET.finditer(text):
        if token[1]:
            string = json.loads(token[1])
            if _SURROGATE.search(string):
                return token.start(), "a \\u escape holds half of a surrogate pair, which is not text"
            if token[2]:
                if string in open_keys[-1]:
                    return token.start(), f"the key {string!r:.80} appears twice in one object"
                open_keys[-1].add(string)
        elif token[0] in "[{":
            open_keys.append(set())
            if len(open_keys) > limits.NESTING:
                return token.start(), f"nested deeper than the limit of {limits.NESTING} levels"
        else:
            open_keys.pop()
    return None


def _check_nesting(value: Any) -> None:
    level = [value] if isinstance(value, dict | list) else []
    for _ in range(limits.NESTING):
        level = [
            child
            for parent in level
            for child in (parent.values() if type(parent) is dict else parent)
            if type(child) is dict or type(child) is list
        ]
        if not level:
            return
    raise RecursionError
