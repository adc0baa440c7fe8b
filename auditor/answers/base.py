"""What every kind of answer can do."""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, Protocol, TypeVar

from auditor import answers
from auditor.core.rows import Answer, Row

A = TypeVar("A")

# Letters, digits and signs as an East Asian keyboard types them. NFKC would also make 5² into 52.
FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}


class NotAnAnswer(ValueError):
    """A cell holds something, and it is no answer of this kind. That is never the same thing as a null label."""


class AnswerType(Protocol[A]):
    """`choices` are those of the question, in the dataset's order; most kinds have none."""

    name: str

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> A | None:
        """The answer in a cell, or None for a null one. Raises NotAnAnswer."""

    def spell(self, answer: A | None, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        """A cell that holds the answer, written in the way of the cells `like`."""

    def show(self, answer: A | None) -> str:
        """For people, and for fingerprints."""

    def same(self, one: A, other: A, question: str = "") -> bool:
        """Whether an answer is right when the other is the key. The question may name what a number counts."""


class Textual:
    """Shared by the kinds whose answers are `str`."""

    def show(self, answer: str | None) -> str:
        return "null" if answer is None else answer

    def same(self, one: str, other: str, question: str = "") -> bool:
        return one == other


def is_blank(cell: Any) -> bool:
    return cell is None or cell != cell or (isinstance(cell, str) and not cell.strip())


@cache
def answer_types() -> Mapping[str, AnswerType[Any]]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(answers.__path__, f"{answers.__name__}."))
    return {module.ANSWER_TYPE.name: module.ANSWER_TYPE for module in modules if hasattr(module, "ANSWER_TYPE")}


def is_right(fact: Row, answer: Answer) -> bool:
    same = answer_types()[fact.answer_type].same
    return any(same(answer, accepted, fact.claim.text) for accepted in fact.accepted)


def show_answer(answer: Answer | None) -> str:
    return answer if isinstance(answer, str) else answer_types()["boolean"].show(answer)
