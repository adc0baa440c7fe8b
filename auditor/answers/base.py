"""What every kind of answer can do."""

import pkgutil
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple, Protocol, TypeVar

from auditor import answers

A = TypeVar("A")


class NotAnAnswer(ValueError):
    """A cell holds something, and it is no answer of this kind. That is never the same thing as a null label."""


class Share(NamedTuple):
    k: int
    n: int


class AnswerType(Protocol[A]):
    """`choices` are those of the question, in the dataset's order; most kinds have none."""

    name: str

    def parse(self, cell: Any, choices: Sequence[str] = ()) -> A | None:
        """The answer in a cell, or None for a null one. Raises NotAnAnswer."""

    def spell(self, answer: A | None, like: Iterable[Any], choices: Sequence[str] = ()) -> Any:
        """A cell that holds the answer, written in the way of the cells `like`."""

    def show(self, answer: A | None) -> str:
        """For people, and for fingerprints."""

    def same(self, one: A, other: A) -> bool:
        """Whether an answer is right when the other is the key."""

    def scores(self, counts: Mapping[tuple[A, A | None], int]) -> Mapping[str, Share]:
        """This kind's own rates, from how often each key met each answer. An answer of None is "unknown"."""


@cache
def answer_types() -> Mapping[str, AnswerType[Any]]:
    modules = (import_module(each.name) for each in pkgutil.iter_modules(answers.__path__, f"{answers.__name__}."))
    return {module.ANSWER_TYPE.name: module.ANSWER_TYPE for module in modules if hasattr(module, "ANSWER_TYPE")}
