"""Searches of every item's texts at once, for rules with `group_by: true`."""

from collections.abc import Callable, Iterator, Mapping, Sequence

from auditor.answers.number import value_of
from auditor.answers.text import TEXT
from auditor.core.findings import Finding, fault
from auditor.core.rows import Key, Row
from auditor.files import patterns
from auditor.quality.item_text import key_text, quoted
from auditor.rules.variables import Current

_AROUND = 25
# However small the share, so many rows are no habit, unless they are most of the rows.
_FEW_ROWS = 5
_NAMES = {"context": "passage", "answer": "key"}
_CONTROLS = {"\a": "bell", "\b": "backspace", "\t": "tab", "\v": "vertical tab", "\f": "form feed", "\r": "return"}
_SHOWN = {ord(control): f"<{name}>" for control, name in _CONTROLS.items()} | {0: " | "}
_READERS: dict[str, Callable[[Sequence[Row]], list[str]]] = {
    "question": lambda items: [item.claim.text for item in items],
    "context": lambda items: [item.claim.context or "" for item in items],
    "choices": lambda items: ["\n".join(item.claim.choices) for item in items],
    "answer": lambda items: [_keys(key) if (key := item.key) and key.type == TEXT.name else "" for item in items],
    "solution": lambda items: [(item.key and item.key.solution) or "" for item in items],
}


class ItemTexts:
    """A subject: each field of the rows at hand, row by row and as one text."""

    def __init__(self, current: Current) -> None:
        self._current = current
        self._rows: Sequence[Row] = ()
        self._fields: dict[str, tuple[list[str], str]] = {}

    def holding(self, field: str, signs: str) -> Iterator[tuple[Row, str]]:
        if self._rows is not self._current.rows:
            self._rows, self._fields = self._current.rows, {}
        if field not in self._fields:
            texts = _READERS[field](self._rows)
            self._fields[field] = texts, "".join(set(texts) if field == "context" else texts)
        texts, whole = self._fields[field]
        # One character is found many times faster than several.
        held = [sign for sign in signs.split("|") if whole and all(each in whole for each in (*sign, sign))]
        rows = {row for sign in held for row, text in enumerate(texts) if text and sign in text}
        return ((self._rows[row], texts[row]) for row in rows)


def free_of(
    fields: Sequence[str], wanted: Mapping[str, str], habit: float = 1, *, texts: ItemTexts, current: Current
) -> Iterator[Finding]:
    """No field matches a pattern. `wanted` maps a sign, or several between bars, to the pattern of texts with it.

    What more than the share `habit` of the rows have is the dataset's way of writing, and no fault.
    """
    found: dict[int, Finding] = {}
    most = max(habit * len(current.rows), min(_FEW_ROWS, len(current.rows) // 2 + 1))
    for field in fields:
        for signs, pattern in sorted(wanted.items()):
            held = ((item, patterns.search(pattern, text)) for item, text in texts.holding(field, signs))
            matches = [(item, match) for item, match in held if match]
            for item, match in matches if len(matches) <= most else ():
                excerpt = match.string[max(0, match.start() - _AROUND) : match.end() + _AROUND].translate(_SHOWN)
                message = f"{quoted(excerpt)} in its {_NAMES.get(field, field)}"
                found.setdefault(item.position, fault(message, [item.id], field=field))
    yield from (found[row] for row in sorted(found))


def not_negative(asking: str, *, current: Current) -> Iterator[Finding]:
    """No question that matches the pattern has a number below zero as its key."""
    for item in current.rows:
        is_negative = str(item.answer).startswith("-") and value_of(str(item.answer))
        if is_negative and (asked := patterns.search(asking, item.claim.text)):
            yield fault(f"the key to {quoted(asked[0])} is {key_text(item)}", [item.id])


def _keys(key: Key) -> str:
    """The accepted answers, parted by null characters. One that is stated but empty, as in an empty box, is a space."""
    return "\0".join(text or " " for text in key.written)
