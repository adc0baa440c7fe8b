"""Regular expressions written by users, each search under a time limit."""

from functools import lru_cache

import regex

from auditor.core import limits
from auditor.core.errors import AuditError

_MOST_REPEATS = 100_000


@lru_cache(maxsize=1024)
def compile_pattern(pattern: str) -> regex.Pattern[str]:
    """Raises ValueError, which configuration models report with a file and line."""
    # The engine unrolls counted repeats when it compiles, before any timeout applies.
    repeats = 1
    for count in regex.findall(r"\)\{(\d+)", pattern) + sorted(regex.findall(r"[^)]\{(\d+)", pattern), key=int)[-1:]:
        repeats *= max(1, int(count))
    if repeats > _MOST_REPEATS:
        raise ValueError(f"the regular expression '{pattern}' repeats past the limit of {_MOST_REPEATS:,}")
    try:
        return regex.compile(pattern, regex.MULTILINE)
    except (regex.error, RecursionError, KeyError) as error:
        raise ValueError(f"invalid regular expression '{pattern}': {error}") from None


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
