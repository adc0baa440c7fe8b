"""What an expression sees of a row: `row`, `item`, `parent` and `index`."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any
from unicodedata import normalize

from auditor.answers.choice import answer_texts, letter
from auditor.answers.number import NUMBER, spelt, value_of
from auditor.core.observations import Reason, Unknowable
from auditor.core.rows import FACT_FIELDS, ITEM_FIELDS, Answer, Key, Record, Row
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.nested import Origin
from auditor.datasets.table import fold
from auditor.rules.selectors import field_of

_Field = Callable[[Row], Any]
_NO_KEY = Key("")
# The fields of an item that take few values in a set, however large it is.
FEW_VALUED = {"answer", "answers", "type", "kind", "strays", "restated", "scored", "choice_count", "blanks", "repeats"}


@dataclass
class Current:
    """A subject for the functions that take the names of fields: the row, or the group, that a rule is at."""

    dataset: Dataset
    rows: Sequence[Row] = ()
    # The names that were asked for and are no column, each with whether none beside it was one either.
    strays: dict[str, bool] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._known = {*map(fold, self.dataset.columns), *FACT_FIELDS}

    @property
    def row(self) -> Row:
        return self.rows[0]

    def columns_among(self, names: Collection[str]) -> list[str]:
        found = [name for name in names if fold(name) in self._known]
        self.strays |= {name: not found for name in names if name not in found}
        return found

    def some_of(self, names: Collection[str]) -> list[str]:
        """Those that are columns. Raises Unknowable where none is."""
        if not (found := self.columns_among(names)):
            raise Unknowable(Reason.MISSING_FIELD, f"the dataset has no column {' or '.join(names)}")
        return found


def as_number(value: Fraction) -> int | float | str:
    """As an expression holds it. One that is too large to be exact as a number is a text."""
    return spelt(value) if abs(value) >= 2**63 else int(value) if value.denominator == 1 else float(value)


def item_fields(dataset: Dataset) -> Mapping[str, _Field]:
    """How to read each field of `item`. Plain rows have only those that their layout gives."""
    facts = dataset.rows
    if not any(fact.key for fact in facts[:1]):
        named = {name: _by_name(name) for name in dataset.columns if name in (*FACT_FIELDS, *ITEM_FIELDS)}
        as_an_item = {new: named[old] for new, old in (("question", "claim"), ("answer", "truth")) if old in named}
        return {**named, **as_an_item, "id": _by_name("id"), "kind": _by_name("kind"), "scored": lambda _: True}
    has_keys = any(_key(fact).written for fact in facts)
    return {
        "id": lambda fact: fact.claim.id,
        "question": lambda fact: fact.claim.text,
        "context": lambda fact: fact.claim.context,
        "choices": lambda fact: list(fact.claim.choices),
        "answer": lambda fact: _typed(fact, fact.answer),
        "solution": lambda fact: _key(fact).solution,
        "kind": lambda fact: fact.kind,
        "type": lambda fact: fact.answer_type,
        "answers": lambda fact: [_typed(fact, each) for each in fact.accepted],
        "answer_texts": lambda fact: list(answer_texts(fact)),
        "choice_count": lambda fact: len(fact.claim.choices),
        "blanks": _blanks,
        "repeats": lambda fact: repeats(fact.claim.choices),
        "written": lambda fact: list(_key(fact).written),
        "strays": lambda fact: list(_key(fact).strays),
        "offsets": lambda fact: list(_key(fact).offsets),
        "restated": lambda fact: _restated(fact, dataset),
        # A null key leaves an item out of scores. A set with no keys at all leaves none out.
        "scored": lambda fact: bool(_key(fact).written) or not has_keys,
    }


def scope_of(fact: Row, origin: Origin, fields: Mapping[str, _Field]) -> Record:
    item = {name: read(fact) for name, read in fields.items()}
    return {"row": origin.own, "item": item, "parent": origin.parent, "index": origin.position}


def repeats(choices: Sequence[str], ignore_case: bool = False) -> list[Record]:
    """The `text` and `letters` of each choice that stands more than once. `Aa` is not `aa`, unless case is ignored."""
    texts = [normalize("NFC", choice.strip()) for choice in choices]
    texts = [text.casefold() for text in texts] if ignore_case else texts
    if len(set(texts)) == len(texts):
        return []
    letters = {text: [letter(at) for at, other in enumerate(texts) if other == text] for text in texts if text}
    return [{"text": text, "letters": own} for text, own in letters.items() if len(own) > 1]


def _blanks(fact: Row) -> list[str]:
    choices = fact.claim.choices
    return [] if all(map(str.strip, choices)) else [letter(at) for at, each in enumerate(choices) if not each.strip()]


def _by_name(name: str) -> _Field:
    return lambda fact: field_of(fact, name)


def _key(fact: Row) -> Key:
    return fact.key or _NO_KEY


def _typed(fact: Row, answer: Answer | None) -> Any:
    if fact.answer_type == NUMBER.name and isinstance(answer, str) and (value := value_of(answer)) is not None:
        return as_number(value)
    return answer


def _restated(fact: Row, dataset: Dataset) -> Record | None:
    """The key once more, as a second column states it."""
    second = _key(fact).restated
    if not (second and second.written):
        return None
    columns = [dataset.columns[name] for name in ("answer", "answer_index")]
    return {"written": second.written[0], "answers": list(second.accepted), "columns": columns}
