"""The one exception that means bad usage or input."""

import difflib
from collections.abc import Iterable, Sequence


class AuditError(Exception):
    """Bad usage or input. The message names the cause and the place; the command line exits with 2."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A suffix for an error message, or nothing when no choice is close."""
    by_folded = {choice.casefold(): choice for choice in choices}
    close = difflib.get_close_matches(word.casefold(), by_folded, n=1)
    return f" (did you mean '{by_folded[close[0]]}'?)" if close else ""


def abridge(items: Sequence[str], most: int = 10) -> str:
    """A comma-separated list that stays readable however long it is."""
    shown = ", ".join(items[:most]).replace("\n", "\\n")
    return shown if len(items) <= most else f"{shown} and {len(items) - most} more"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}" if number == 1 else f"{number} {noun}s"
