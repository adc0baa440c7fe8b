"""Lists of choices, each named by its letter."""

from collections.abc import Sequence

from auditor.answers.choice import letter
from auditor.quality.item_text import quoted

_MOST_SHOWN = 10


def lettered(choices: Sequence[str], letters: Sequence[str] | None = None) -> str:
    """The choices as a message shows them; with `letters`, only those."""
    pairs = [(letter(at), choice) for at, choice in enumerate(choices)]
    if letters is not None:
        return " or ".join(f"{name} {quoted(choice, 40)}" for name, choice in pairs if name in letters)
    return ", ".join(f"{name} {quoted(choice, 30)}" for name, choice in pairs[:_MOST_SHOWN])
