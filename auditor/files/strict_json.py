"""JSON that refuses what would be misread: duplicate keys, broken Unicode and extreme nesting."""

import json
import re
from collections import Counter
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError

_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    mapping = dict(pairs)
    if len(mapping) != len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"the key '{key}' appears twice in the object that starts with {pairs[0]!r:.60}")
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
        line, problem = line or error.lineno, f"invalid JSON at column {error.colno}: {error.msg}"
    except RecursionError:
        problem = f"nested deeper than the limit of {limits.NESTING} levels"
    except UnicodeEncodeError:
        problem = "a \\u escape holds half of a surrogate pair, which is not text"
    except ValueError as error:
        problem = str(error)
    raise AuditError(f"{name}:{line}: {problem}" if line else f"{name}: {problem}")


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
