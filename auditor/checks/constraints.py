"""The arguments of a checker that marks replies, beside the prompt that should ask for them."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from auditor.answers.words import words
from auditor.core.findings import Finding, Severity, fault
from auditor.core.rows import Record
from auditor.files import patterns
from auditor.quality.item_text import quoted

_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"")
_DIGITS = r"\d{1,3}(?:[, ]\d{3})+(?!\d)|\d{1,15}"
# Stands for the one number that is being read, in a prompt and in a pattern.
_NUMBER_MARK = "\x01"
_AROUND = 60


class _Mention(NamedTuple):
    value: int
    # The prompt around it, with a mark in its place.
    marked: str
    written: str


def named_arguments(names: Sequence[str], arguments: Sequence[Mapping[str, Any] | None]) -> list[Record]:
    """Each `name` with the arguments that it is `given`. A table adds the others as nulls, and makes 3 into 3.0."""
    return [
        {"name": name, "given": {key: _whole(value) for key, value in (given or {}).items() if value is not None}}
        for name, given in zip(names, arguments, strict=False)
    ]


def takes(given: Mapping[str, Any], names: Sequence[str]) -> Iterator[Finding]:
    """Just these arguments are given."""
    if missing := [name for name in names if given.get(name) in (None, "", [])]:
        yield fault(f"it lacks {' and '.join(missing)}")
    elif unknown := sorted(set(given) - set(names)):
        yield fault(f"it takes no {' or '.join(unknown)}")


def texts_asked(prompt: str, given: Mapping[str, Any], names: Sequence[str]) -> Iterator[Finding]:
    """The prompt holds the texts of these arguments, whatever their case and spacing."""
    said = _folded(prompt).replace(" ", "")
    for name in filter(given.__contains__, names):
        texts = given[name] if isinstance(given[name], list) else [given[name]]
        if absent := [text for text in map(str, texts) if _folded(text).replace(" ", "") not in said]:
            yield fault(f"it looks for {' and '.join(map(quoted, absent))} ({name}), which the prompt does not hold")


def numbers_asked(prompt: str, given: Mapping[str, Any], wording: Mapping[str, Any]) -> Iterator[Finding]:
    """The prompt states each count, and bounds it as the checker does. rules/instructions.yaml shows a `wording`."""
    counts = {name: given[name] for name in wording["counts"] if type(given.get(name)) is int}
    mentions = list(_mentions(_folded(prompt), wording["words"])) if counts else []
    relation = next((given[name] for name in wording["relations"] if name in given), None)
    for name, count in sorted(counts.items()):
        checked = f"it checks {f'for {relation} ' if relation else 'for '}{count} ({name})"
        near = [each for each in mentions if each.value in (count, count - 1) or (relation and each.value == count + 1)]
        if any(_asks_for(count, relation, each, _bound(each, wording["bounds"])) for each in near):
            continue
        unit = wording["counts"][name]
        of_unit = [each for each in mentions if unit and re.search(rf"{_NUMBER_MARK}\+?[ -]{unit}\b", each.marked)]
        # "Use a few" and "use none" need no number.
        is_implied = count <= 1 and not any(_bound(each, wording["bounds"]) for each in near)
        if stated := [each for each in of_unit if each in near] or ([] if is_implied else of_unit):
            bound = _bound(stated[0], wording["bounds"])
            is_by_one = stated[0] in near and (not bound or bound[0] == relation)
            shown = _phrase(stated[0], wording["bounds"])
            yield fault(
                f"{checked}, but the prompt says {shown}", severity=Severity.WARNING if is_by_one else Severity.ERROR
            )
        elif count > 2 and not near and patterns.search(wording["language"], prompt.casefold()):
            yield fault(f"{checked}, a number that the prompt does not state", severity=Severity.WARNING)


def _asks_for(count: int, relation: str | None, mention: _Mention, bound: tuple[str, int, int] | None) -> bool:
    """A number with no bound may end a range, and so be one less than the checker's."""
    if bound is None:
        return mention.value == count or (relation is not None and mention.value == count - 1)
    return (bound[0], mention.value + bound[1]) == (relation or bound[0], count)


def _mentions(prompt: str, more_words: Mapping[str, int]) -> Iterator[_Mention]:
    values = {word: value for value, word in enumerate(words("numbers"))} | dict(more_words)
    word = rf"\b(?:{'|'.join(map(re.escape, values))})\b"
    for found in re.finditer(rf"({_DIGITS})|{word}(?:[ -]{word})*", prompt):
        value = int(re.sub(r"\D", "", found[1])) if found[1] else 0
        for part in () if found[1] else map(values.__getitem__, re.split("[ -]", found[0])):
            value = value * part if value and part >= 100 else value + part
        before, after = prompt[max(0, found.start() - _AROUND) : found.start()], prompt[found.end() :][:_AROUND]
        yield _Mention(value, f"{before}{_NUMBER_MARK}{after}", found[0])


def _bound(mention: _Mention, bounds: Sequence[Sequence[Any]]) -> tuple[str, int, int] | None:
    """Its relation, what that adds to the number, and where its words begin."""
    for pattern, relation, added in bounds:
        if found := patterns.search(pattern.replace("N", _NUMBER_MARK), mention.marked):
            return relation, added, found.start()
    return None


def _phrase(mention: _Mention, bounds: Sequence[Sequence[Any]]) -> str:
    start = bound[2] if (bound := _bound(mention, bounds)) else mention.marked.index(_NUMBER_MARK)
    before, _, after = mention.marked[start:].partition(_NUMBER_MARK)
    return quoted(before + mention.written + re.split(r"(?<=\w)(?! or | more| less| fewer)\W", after)[0])


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def _whole(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value
