"""A short text."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

from auditor.answers.base import AnswerType, NotAnAnswer, Textual, is_blank

_ARTICLE = re.compile(r"^(?:the|an?) (?=\w\w)")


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

    def same(self, one: str, other: str) -> bool:
        return one == other or _ARTICLE.sub("", plain(one)) == _ARTICLE.sub("", plain(other))


TEXT: AnswerType[str] = Text()
ANSWER_TYPE = TEXT


def plain(text: str) -> str:
    """Without letter case, spacing, quotes around it or a full stop. Other signs stay: `] )` may be the answer."""
    words = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return words.rstrip(".").strip('"“”').rstrip(".") or words
