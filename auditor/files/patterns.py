"""Regular expressions written by users, each search under a time limit."""

from functools import lru_cache

import regex

from auditor.core import limits
from auditor.core.errors import AuditError

_TOKEN = regex.compile(r"\\[pPN]\{[^}]*\}|\\.|\[\^?\]?(?:[^\]\\]|\\.)*+\]|\{(\d+)(?:,\d*)?\}|\S", regex.DOTALL)


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises ValueError, which configuration models report with a file and line."""
    if _unrolled_size(pattern) > limits.REGEX_REPEATS:
        raise ValueError(f"the regular expression '{pattern:.200}' repeats past the limit of {limits.REGEX_REPEATS:,}")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except MemoryError:
        raise
    except Exception as error:  # Besides regex.error, odd patterns raise KeyError, AttributeError and others.
        raise ValueError(f"invalid regular expression '{pattern}': {error}") from None


def _unrolled_size(pattern: str) -> int:
    """The engine writes counted repeats out when it compiles, before any timeout applies."""
    groups, last = [0], 0
    for token in _TOKEN.finditer(pattern):
        if token[1]:
            repeated = last * max(1, int(token[1][:12]))
            groups[-1] += repeated - last
            last = repeated
        elif token[0] == "(":
            groups.append(0)
        else:
            last = groups.pop() if token[0] == ")" and len(groups) > 1 else 1
            groups[-1] += last
    return sum(groups)


def search(pattern: str, text: str) -> regex.Match[str] | None:
    try:
        return compile_pattern(pattern).search(text, timeout=limits.REGEX_SECONDS)
    except ValueError as error:
        raise AuditError(str(error)) from None
    except TimeoutError:
        raise AuditError(
            f"the regular expression '{pattern}' ran past the time limit of {limits.REGEX_SECONDS:g} s; "
            "simplify its nested repeats"
        ) from None
