"""A short text, which may be maths."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from auditor.answers.base import AnswerType, NotAnAnswer, Textual, is_blank
from auditor.answers.maths.compare import same_value
from auditor.answers.maths.latex import undressed

# A capital A may be a name, as in "A minor". In a key it is taken for one.
_ARTICLE = re.compile(r"^(?:the|an?) (?=\w\w)")
# Punctuation that only parts words. Between digits, or in "C++" and "] )", a sign is part of the answer.
_PARTING = re.compile(r"(?<=[^\W\d])[.,;:!?]+(?= |$)|(?<=\w) ?[.,;:](?= )|(?<=[^\W\d]{2}) ?[-–] ?(?=[^\W\d]{2})")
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
    given, wanted = (_PARTING.sub(" ", _INITIAL.sub(r"\1", plain(text).replace("’", "'"))) for text in (answer, key))
    if not key.startswith("A "):
        wanted = _ARTICLE.sub("", wanted)
    return bool(wanted.strip()) and wanted.split() in (given.split(), _ARTICLE.sub("", given).split())
