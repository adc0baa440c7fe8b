"""A question's choices, from a cell, from several columns, or from the question's own lines."""

import hashlib
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from auditor.answers.base import is_blank
from auditor.answers.choice import letter
from auditor.datasets.cells import cell_list, cell_mapping
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import wording

_PREFIX = re.compile(r"\s*(?:\(([A-Za-z])\)|([A-Za-z]) ?\)|([A-Z])[.:](?= )) ?")
_AT_LINE_START = re.compile(r"^[ \t]*(?:\(([A-Za-z])\)|([A-Z])[).:])(?:[ \t]|$)", re.MULTILINE)
_WITHIN_A_LINE = re.compile(r"(?<!\S)\(([A-Z])\) ?")
_BULLETS = re.compile(r"\n(?:Options|Choices):[ \t]*((?:\r?\n- [^\r\n]*)+)\s*\Z")
_HEADING = re.compile(r"(?:^|\s)(?:Options|Choices|Answer [Cc]hoices):\Z")


class Choices(NamedTuple):
    texts: tuple[str, ...] = ()
    # The dataset's own name for each, where it gives one.
    names: tuple[str, ...] = ()


def listed_choices(cell: Any, scored: bool = False) -> Choices | None:
    """None when the cell holds no list of choices. In a `scored` object, each choice is a name with a 1 or a 0."""
    if type(cell) is list and set(map(type, cell)) == {str}:
        return _named(cell)
    if is_blank(cell):
        return Choices()
    if (mapping := cell_mapping(cell)) is not None:
        if isinstance(mapping.get("text"), list):
            return _named(mapping["text"], mapping.get("label"))
        if scored:
            return _named(list(mapping))
        filled = {name: text for name, text in mapping.items() if text is not None}
        return _named(list(filled.values()), list(filled))
    values = cell_list(cell)
    if values is None:
        inline = choices_in(cell)[1] if isinstance(cell, str) else Choices()
        return inline if len(inline.texts) > 1 else None
    if values and all(isinstance(value, dict) and "text" in value for value in values):
        return _named([value["text"] for value in values], [value.get("label") for value in values])
    return _named(values)


def spread_choices(cells: Sequence[Any]) -> Choices | None:
    """A question with fewer choices than there are columns leaves the last ones empty."""
    filled = max((position + 1 for position, cell in enumerate(cells) if not is_blank(cell)), default=0)
    return _named(cells[:filled])


def unordered_choices(question: str, right: Any, wrong: Sequence[Any]) -> Choices | None:
    """In an order that follows from their words alone: it gives no key away, and a new key leaves it as it is."""
    if any(isinstance(cell, list | dict) for cell in (right, *wrong)):
        return None
    if is_blank(right):
        return Choices()

    def place(text: str) -> tuple[bytes, str]:
        words = " ".join(wording(question, [text]))
        return hashlib.sha256(words.encode(errors="replace")).digest(), text

    return Choices(tuple(sorted((_written(cell) for cell in (right, *wrong) if not is_blank(cell)), key=place)))


def choices_in(question: str) -> tuple[str, Choices]:
    """The question without its lettered or bulleted choices, and those choices."""
    marks = _last_run(_AT_LINE_START, question)
    if len(marks) < 2 and len(within := _last_run(_WITHIN_A_LINE, question)) > 1:
        marks = within
    if not marks:
        bullets = _BULLETS.search(question)
        if bullets is None:
            return question, Choices()
        return question[: bullets.start()], Choices(tuple(line[2:] for line in bullets[1].strip().splitlines()))
    last, _, rest = question[marks[-1].end() :].partition("\n")
    texts = [question[mark.end() : after.start()] for mark, after in pairwise(marks)]
    stem = _HEADING.sub("", question[: marks[0].start()].rstrip())
    return f"{stem}\n{rest}".strip(), Choices(tuple(text.rstrip() for text in (*texts, last)))


def _last_run(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The last marks that count A, B, C. Earlier ones belong to worked examples."""
    run: list[re.Match[str]] = []
    latest = run
    for mark in pattern.finditer(text):
        name = _letter_of(mark)
        if name == "A":
            run = [mark]
        elif run and name == letter(len(run)):
            run.append(mark)
        # A lone "A:" after the choices is where the answer goes.
        latest = run if len(run) > 1 or (not latest and run and "(" in run[0][0]) else latest
    return latest


def _named(values: Sequence[Any], names: Any = None) -> Choices | None:
    types, texts = set(map(type, values)), tuple(values)
    if list in types or dict in types:
        return None
    if types != {str}:
        texts = tuple(map(_written, values))
    if len(texts) > 1 and _PREFIX.match(texts[0]):
        marks = [mark for text in texts if (mark := _PREFIX.match(text))]
        if list(map(_letter_of, marks)) == list(map(letter, range(len(texts)))):
            texts = tuple(mark.string[mark.end() :] for mark in marks)
    own = tuple(cell_text(name) or "" for name in names) if isinstance(names, list) else ()
    return Choices(texts, own if len(own) == len(texts) and all(own) else ())


def _written(cell: Any) -> str:
    return cell if isinstance(cell, str) else cell_text(cell) or ""


def _letter_of(mark: re.Match[str]) -> str:
    return mark[mark.lastindex or 0].upper()
