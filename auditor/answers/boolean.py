"""True and false, as people write them. Everywhere else truth is a `bool`, and a null label is None."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from auditor.answers.base import AnswerType, NotAnAnswer
from auditor.core.rows import Label

_PAIRS = (
    *(("true", "false"), ("yes", "no"), ("1", "0"), ("t", "f"), ("y", "n"), ("1.0", "0.0")),
    # Excel and LibreOffice save a boolean cell to CSV in the language of their menus.
    *(("wahr", "falsch"), ("vrai", "faux"), ("verdadero", "falso"), ("verdadeiro", "falso"), ("vero", "falso")),
    *(("waar", "onwaar"), ("prawda", "fałsz"), ("истина", "ложь")),
)
_NULLS = ("", "null", "none", "ambiguous", "na", "n/a", "nan")

LABEL_WORDS: dict[str, Label] = {
    **{yes: True for yes, _ in _PAIRS},
    **{no: False for _, no in _PAIRS},
    **dict.fromkeys(_NULLS),
}


class Boolean:
    name = "boolean"

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> Label:
        try:
            return LABEL_WORDS[label_word(cell)]
        except KeyError:
            raise NotAnAnswer(f"{cell!r:.80} is not true, false or null") from None

    def spell(self, answer: Label, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        return label_spellings(like)[answer]

    def show(self, answer: Label) -> str:
        return "null" if answer is None else "true" if answer else "false"

    def same(self, one: bool, other: bool, question: str = "") -> bool:
        return one is other


BOOLEAN: AnswerType[bool] = Boolean()
ANSWER_TYPE = BOOLEAN


def label_word(cell: Any) -> str:
    """The key to look a cell up by in LABEL_WORDS."""
    return str(cell).strip().lower()


def label_spellings(cells: Iterable[Any]) -> dict[Label, Any]:
    """How a column writes each label, so that a corrected cell looks like its neighbours."""
    spellings: dict[Label, Any] = {}
    for (_, cell), _ in Counter((type(cell), cell) for cell in cells).most_common():
        spellings.setdefault(LABEL_WORDS[label_word(cell)], cell)
    for label in (True, False):
        if label not in spellings:
            spellings[label] = _opposite(spellings[not label], label) if (not label) in spellings else label
    spellings.setdefault(None, None)
    return spellings


def _opposite(cell: Any, label: bool) -> Any:
    if not isinstance(cell, str):
        return type(cell)(label)
    return in_case_of(cell, next(pair for pair in _PAIRS if label_word(cell) in pair)[0 if label else 1])


def in_case_of(cell: str, word: str) -> str:
    return word.upper() if cell.isupper() else word.title() if cell.istitle() else word
