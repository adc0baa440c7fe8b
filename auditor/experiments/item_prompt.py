"""The prompt for an item, which fits its kind of answer; and the baselines that answer without reading it."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol

from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import CHOICE, letter
from auditor.answers.choice_set import CHOICE_SET
from auditor.answers.number import NUMBER
from auditor.datasets.fingerprints import fingerprint
from auditor.experiments.item_arms import Shown
from auditor.models.options import Message
from auditor.scoring.cells import BASELINE_PREFIX

_TASK = "Answer the question."
_GUESS = "The question is withheld. Guess which of its choices is the right one."
_AS_LINE = 'End your reply with a line of the form "ANSWER: X", where X is {wanted}.'
_AS_JSON = 'Reply with JSON only: {{"answer": "X"}}, where X is {wanted}.'
_WANTED = {
    CHOICE.name: "the letter of one choice",
    BOOLEAN.name: "true or false (yes is true)",
    NUMBER.name: "a number alone, with no unit",
}
# It is no part of the hash, so that runs of other items can still be resumed and compared.
_SEVERAL = "the letters of all the choices that apply, which may be one or more"
_ONE_OF = "one of: {labels}"
_SPAN = "the answer in as few words as possible, copied from the passage"
_SHORT = "the answer in as few words as possible"
_PASSAGE = "<passage>\n{context}\n</passage>"
_QUESTION = "Question: {question}"
_CHOICE = "{letter}. {text}"


class ItemPrompt(Protocol):
    @property
    def hash(self) -> str: ...

    def messages(self, key: str, shown: Shown, answer_type: str, labels: Sequence[str]) -> list[Message]:
        """`labels` is the closed set of words that the keys of the item's file come from, if it has one."""


class StandardItemPrompt:
    def __init__(self, as_json: bool) -> None:
        self._form = _AS_JSON if as_json else _AS_LINE
        self.hash = fingerprint(
            [_TASK, _GUESS, self._form, _WANTED, _ONE_OF, _SPAN, _SHORT, _PASSAGE, _QUESTION, _CHOICE]
        )

    def messages(self, key: str, shown: Shown, answer_type: str, labels: Sequence[str]) -> list[Message]:
        wanted = (_SEVERAL if answer_type == CHOICE_SET.name else _WANTED.get(answer_type)) or (
            _ONE_OF.format(labels=", ".join(sorted(labels))) if labels else _SPAN if shown.context else _SHORT
        )
        parts = [
            shown.context and _PASSAGE.format(context=shown.context.replace("</passage>", "<\\/passage>")),
            shown.question and _QUESTION.format(question=shown.question),
            lettered(shown.choices),
        ]
        task = _GUESS if shown.question is None else _TASK
        return [
            {"role": "system", "content": f"{task} {self._form.format(wanted=wanted)}"},
            {"role": "user", "content": "\n\n".join(filter(None, parts))},
        ]


def lettered(choices: Sequence[str]) -> str:
    return "\n".join(_CHOICE.format(letter=letter(position), text=text) for position, text in enumerate(choices))


def answer_schema(choices: int) -> dict[str, Any]:
    """For --json-mode. Given a number of choices, the answer must be one of their letters."""
    answer = {"type": "string", **({"enum": list(map(letter, range(choices)))} if choices else {})}
    return {"type": "object", "properties": {"answer": answer}, "required": ["answer"], "additionalProperties": False}


def _constant(shown: Shown, answer_type: str) -> str | None:
    return letter(0) if shown.choices else "true" if answer_type == BOOLEAN.name else None


def _longest(shown: Shown, answer_type: str) -> str | None:
    return letter(shown.choices.index(max(shown.choices, key=len))) if shown.choices else None


# Each gives None for an item that it cannot answer.
ITEM_BASELINES: dict[str, Callable[[Shown, str], str | None]] = {
    f"{BASELINE_PREFIX}constant": _constant,
    f"{BASELINE_PREFIX}longest": _longest,
}
