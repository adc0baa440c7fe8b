"""The one row of every dataset: a claim or question, and its label or key. Relations only ever receive the claim."""

from collections.abc import Callable, Mapping, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

Label = bool | None
# True or false; a choice's letter, in the dataset's order; a number in its plainest spelling; or a text.
Answer = bool | str
Record = dict[str, Any]

FACT_FIELDS = ("id", "claim", "truth", "kind", "relation", "value", "subject", "tense", "repo", "rev")
ITEM_FIELDS = ("id", "question", "choices", "answer", "context", "kind", "solution", "answer_index")
HIDDEN_FROM_CHECKS = ("truth", "kind")


class Kind(StrEnum):
    """What a dataset's rows are, for every command."""

    # Claims about code, each with a label.
    FACTS = "facts"
    # Questions, each with a key.
    ITEMS = "items"
    # Prompts, each with the behaviour that is expected.
    SCENARIOS = "scenarios"
    # Anything else, which only rules say something about.
    ROWS = "rows"


class Claim(NamedTuple):
    id: str
    text: str
    relation: str | None = None
    subject: str | None = None
    value: str | None = None
    tense: str = "now"
    repo: str | None = None
    rev: str | None = None
    # The record's remaining columns, which never include the label or the category.
    extra: Mapping[str, Any] = {}
    # Of an item, whose question is `text`.
    choices: tuple[str, ...] = ()
    context: str | None = None

    def field(self, name: str) -> Any:
        """A field by the name it has in a dataset, or None."""
        if name == "claim":
            return self.text
        if name in FACT_FIELDS:
            return getattr(self, name, None)
        return self.extra.get(name)


class Key(NamedTuple):
    """What an item's dataset says its answer is."""

    # The name of an answer type.
    type: str
    # Empty when the key is null or cannot be read.
    accepted: tuple[Answer, ...] = ()
    # The key in the dataset's own spelling.
    written: tuple[str, ...] = ()
    # Those of `written` that name no choice.
    strays: tuple[str, ...] = ()
    # For each of `written`, where it is said to start in the passage.
    offsets: tuple[int | None, ...] = ()
    solution: str | None = None
    # The key once more, as a second column states it.
    restated: "Key | None" = None


class Row(NamedTuple):
    """A fact, which is a claim with its label; an item, which is a question with its key; or any other record."""

    claim: Claim
    label: Label
    kind: str | None
    # From 0, in its dataset.
    position: int
    key: Key | None = None

    @property
    def id(self) -> str:
        return self.claim.id

    @property
    def accepted(self) -> tuple[Answer, ...]:
        return self.key.accepted if self.key else () if self.label is None else (self.label,)

    @property
    def answer(self) -> Answer | None:
        """None leaves it out of scores."""
        return next(iter(self.key.accepted), None) if self.key else self.label

    @property
    def answer_type(self) -> str:
        return self.key.type if self.key else "boolean"

    def field(self, name: str) -> Any:
        if self.key and name in _OF_AN_ITEM:
            return _OF_AN_ITEM[name](self, self.key)
        if name == "truth":
            return self.label
        return self.kind if name == "kind" else self.claim.field(name)


def in_play(facts: Sequence[Row]) -> Sequence[Row]:
    """Without the items that were dropped, by being given a null key. A set with no keys at all has dropped none."""
    return [fact for fact in facts if not fact.key or fact.key.written] or facts


_OF_AN_ITEM: dict[str, Callable[[Row, Key], Any]] = {
    "question": lambda item, key: item.claim.text,
    "choices": lambda item, key: list(item.claim.choices),
    "context": lambda item, key: item.claim.context,
    "answer": lambda item, key: item.answer,
    "solution": lambda item, key: key.solution,
    "answer_index": lambda item, key: key.restated and next(iter(key.restated.written), None),
}
