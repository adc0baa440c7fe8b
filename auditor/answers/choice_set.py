"""Several of a question's choices, in any order: `A, C and D` is `ACD`."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from auditor.answers.base import FULL_WIDTH, AnswerType, NotAnAnswer, Textual, is_blank
from auditor.answers.choice import span
from auditor.answers.words import any_of


class ChoiceSet(Textual):
    name = "choices"

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> str | None:
        if is_blank(cell):
            return None
        letters = sorted(letters_in(str(cell)))
        if not letters or (choices and ord(letters[-1]) - ord("A") >= len(choices)):
            raise NotAnAnswer(f"{cell!r:.80} is not a list of the choices' letters{span(len(choices))}")
        return "".join(letters)

    def spell(self, answer: str | None, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        parting = re.match(r"[A-Z]([,; ]*)", str(next(iter(like), "")))
        return answer and (parting[1] if parting else "").join(answer)

    def same(self, one: str, other: str, question: str = "") -> bool:
        return one == other or set(letters_in(one)) == set(letters_in(other)) != set()


CHOICE_SET: AnswerType[str] = ChoiceSet()
ANSWER_TYPE = CHOICE_SET


def letters_in(text: str) -> list[str]:
    """In the order written. Empty unless the text is a list of capitals, each named once."""
    rest = _parting().sub("", text if text.isascii() else text.translate(FULL_WIDTH))
    return list(rest) if re.fullmatch("[A-Z]+", rest) and len(set(rest)) == len(rest) else []


@cache
def _parting() -> re.Pattern[str]:
    return re.compile(rf"""[\s,;&、()\[\]{{}}*'"]|\bAND\b|{any_of("and")}""")
