"""A short text, which may be maths."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from auditor.answers.base import AnswerType, NotAnAnswer, Textual, is_blank
from auditor.answers.maths.compare import same_value
from auditor.answers.maths.latex import undressed
from auditor.answers.words import words

_ARTICLES = ("the", "a", "an")
_RATIO = re.compile(r"(?<=\d) : ?(?=\d)")
# Punctuation that only parts words. Between digits, or in "C++" and "] )", a sign is part of the answer.
_PARTING = re.compile(
    r"(?<=[^\W\d])(?:[.,;:!?]+(?= |$)|,)|(?<=\w) ?[.,;:](?= )|(?<=[^\W\d]{2}) ?[-–] ?(?=[^\W\d]{2})"
    r"|^\((?=[^\W\d]\)$)|(?<=^\([^\W\d])\)$"
)
_INITIAL = re.compile(r"\b([^\W\d])\. ?(?=[^\W\d]\b)")


class Text(Textual):
    name = "text"

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> str | None:
        if isinstance(cell, list | dict):
            raise NotAnAnswer(f"{cell!r:.80} is not a single value")
        if is_blank(cell):
            return None
        return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell).strip()

    def spell(self, answer: str | None, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        return answer

    def same(self, one: str, other: str, question: str = "") -> bool:
        if one == other or _same_words(one, other):
            return True
        answer, key = undressed(one), undressed(other)
        return ((answer, key) != (one, other) and _same_words(answer, key)) or same_value(answer, key, question)


TEXT: AnswerType[str] = Text()
ANSWER_TYPE = TEXT


def plain(text: str) -> str:
    """Without letter case, spacing, quotes around it or a full stop. Other signs stay: `] )` may be the answer."""
    words = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return words.rstrip(".").strip('"“”').rstrip(".") or words


def _same_words(answer: str, key: str) -> bool:
    if key.startswith(("'", "[", "{")):  # A program's output, in which every sign counts.
        return plain(answer) == plain(key)
    wanted = _words(key)
    return bool(wanted) and _words(answer) == wanted


def _words(text: str) -> list[str]:
    """Without a leading article, or the punctuation that only parts them."""
    text = _INITIAL.sub(r"\1", _RATIO.sub(":", plain(text).replace("’", "'")))
    first, *rest = _PARTING.sub(" ", text).split() or [""]
    is_article = first in _ARTICLES and rest and len(rest[0]) > 1 and rest[0][:2].isalnum()
    if is_article and not (first == "a" and rest[0] in words("after_a_name") and len(rest) < 3):
        return rest
    return [first, *rest] if first else []
