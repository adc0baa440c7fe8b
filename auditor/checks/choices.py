"""Lists of choices, each named by its letter."""

from collections import defaultdict
from collections.abc import Sequence
from unicodedata import normalize

from auditor.answers.choice import letter
from auditor.core.facts import Record
from auditor.quality.item_text import quoted

_MOST_SHOWN = 10


def lettered(choices: Sequence[str], letters: Sequence[str] | None = None) -> str:
    """The choices as a message shows them; with `letters`, only those."""
    pairs = [(letter(at), choice) for at, choice in enumerate(choices)]
    if letters is not None:
        return " or ".join(f"{name} {quoted(choice, 40)}" for name, choice in pairs if name in letters)
    return ", ".join(f"{name} {quoted(choice, 30)}" for name, choice in pairs[:_MOST_SHOWN])


def repeats(choices: Sequence[str], ignore_case: bool = False) -> list[Record]:
    """The `text` and `letters` of each choice that stands more than once. `Aa` is not `aa`, unless case is ignored."""
    texts = [normalize("NFC", choice.strip()) for choice in choices]
    texts = [text.casefold() for text in texts] if ignore_case else texts
    if len(set(texts)) == len(texts):
        return []
    letters = defaultdict(list)
    for position, text in enumerate(texts):
        letters[text].append(letter(position))
    return [{"text": text, "letters": own} for text, own in letters.items() if text and len(own) > 1]


def blanks(choices: Sequence[str]) -> list[str]:
    """The letters of the choices that are empty."""
    return [letter(position) for position, choice in enumerate(choices) if not choice.strip()]
