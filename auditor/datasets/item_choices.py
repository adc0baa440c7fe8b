"""A question's choices, from a cell, from several columns, or from the question's own lines."""

import hashlib
import re
from collections.abc import Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any, NamedTuple

from auditor.answers.base import is_blank
from auditor.answers.choice import letter
from auditor.datasets.cells import cell_list, cell_mapping
from auditor.datasets.columns import usual_names
from auditor.datasets.fields import cell_text
from auditor.datasets.fingerprints import wording

_PREFIX = re.compile(r"\s*(?:[(（]([A-Za-z])[)）]|([A-Za-z]) ?\)|([A-Z])(?:[.:?．、：]|(?= \S))) ?")
_AT_LINE_START = re.compile(r"^[ \t]*(?:\(([A-Za-z])\)|([A-Z])[).:])(?:[ \t]|$)", re.MULTILINE)
_WITHIN_A_LINE = re.compile(r"(?<!\S)\(([A-Z])\) ?")
_BARE_MARK = re.compile(
    r"(?:(?:\s*[,;])?\s+|^|[;；]|(?<=[?$:\x80-\uffff]))(?:[(（]([A-Za-z])[)）]|([A-Za-z]) ?\)|([A-Z])[.:．、：]) ?"
)
_NUMBERED_NAME = re.compile(r"(?<!\S)([A-Z][a-z]+ ?)(\d{1,2}): ?")
_BULLETS = re.compile(r"\n(?:Options|Choices):[ \t]*((?:\r?\n- [^\r\n]*)+)\s*\Z")
# The rest of a sentence that was wrapped.
_RUNS_ON = re.compile(r"[a-z][^\n:?]*(?:\n|\Z)")
_SHORTEST_WRAPPED_LINE = 50
_HEADING = re.compile(r"(?:^|\s)(?:(?:The o|O)ptions|Choices|Answer [Cc]hoices):\Z")


class Choices(NamedTuple):
    texts: tuple[str, ...] = ()
    # The dataset's own name for each, where it gives one.
    names: tuple[str, ...] = ()


_NO_CHOICES = Choices()


def listed_choices(cell: Any, scored: bool = False, separator: str | None = None) -> Choices | None:
    """None when the cell holds no list of choices. In a `scored` object, each choice is a name with a 1 or a 0."""
    if type(cell) is list and set(map(type, cell)) == {str}:
        return _named(cell)
    if is_blank(cell):
        return Choices()
    if separator and isinstance(cell, str):
        return _named([text.strip() for text in cell.strip().split(separator)])
    if (mapping := cell_mapping(cell)) is not None:
        if isinstance(mapping.get("text"), list):
            return _named(mapping["text"], mapping.get("label"))
        are_marks = all(type(mark) in (int, float, bool) and mark in (0, 1) for mark in mapping.values())
        if scored or (are_marks and any(len(str(name)) > 1 for name in mapping) and len(mapping) > 2):
            return _named(list(mapping))
        filled = {name: text for name, text in mapping.items() if text is not None}
        return _named(list(filled.values()), list(filled))
    values = cell_list(cell)
    if values is None:
        inline = choices_in(cell, loosely=True)[1] if isinstance(cell, str) else Choices()
        return inline if len(inline.texts) > 1 else None
    if values and all(isinstance(value, dict) for value in values):
        text, name = (
            next((key for key in usual_names("choice")[part] if key in values[0]), None) for part in ("text", "name")
        )
        if text and all(text in value for value in values):
            return _named([value[text] for value in values], [value.get(name) for value in values])
    return _named(values)


def spread_choices(cells: Sequence[Any]) -> Choices | None:
    """A question with fewer choices than there are columns leaves the last ones empty."""
    filled = max((position + 1 for position, cell in enumerate(cells) if not is_blank(cell)), default=0)
    return _named(cells[:filled])


def named_by_keys(
    choices: Sequence[Choices | None], columns: Sequence[str], keys: Sequence[Any]
) -> Sequence[Choices | None]:
    """Where keys are the names of the choices' columns, as `option_b` is, or a letter in fixed words."""
    texts = [key.strip() for key in keys[:200] if isinstance(key, str) and key.strip()]
    known = {name.casefold() for name in columns if len(name) > 1}
    names = columns if 2 * sum(text.casefold() in known for text in texts) > len(texts) else _worded_letters(texts)
    if not names or any(each and key in each.texts for each, key in zip(choices[:200], keys, strict=False)):
        return choices
    return [each and each._replace(names=tuple(names[: len(each.texts)])) for each in choices]


def _worded_letters(keys: Sequence[str]) -> list[str]:
    parted = [re.fullmatch(r"(.*)(?<![A-Za-z])([A-J])(?![A-Za-z])(.*)", key) if len(key) < 40 else None for key in keys]
    frames = {found and (found[1], found[3]) for found in parted}
    if (
        len(set(keys)) < 2
        or len(frames) != 1
        or not (frame := frames.pop())
        or not any(map(str.isalpha, "".join(frame)))
    ):
        return []
    return [name.join(frame) for name in ascii_uppercase]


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


def choices_in(question: str, loosely: bool = False) -> tuple[str, Choices]:
    """The question without its lettered or bulleted choices, and those choices.

    Marks that are found `loosely` may be initials or the parts of a problem, unless the keys name them.
    """
    if not (loosely or "(" in question or "\n" in question):
        return question, _NO_CHOICES
    if loosely and (found := _numbered_in(question) or _printed_in(question)):
        return found
    marks = _last_run(_AT_LINE_START, question)
    within = _last_run(_WITHIN_A_LINE, question) if len(marks) < 2 else []
    marks = within if len(within) > 1 else marks
    if not marks and (bullets := _BULLETS.search(question)):
        return question[: bullets.start()], Choices(tuple(line[2:] for line in bullets[1].strip().splitlines()))
    if loosely and len(bare := _last_run(_BARE_MARK, question)) >= max(2, len(marks) + (marks is not within)):
        marks = bare
    if not marks:
        return question, Choices()
    last, _, rest = question[marks[-1].end() :].partition("\n")
    if last.rstrip()[-1:].isalpha() and len(last) > _SHORTEST_WRAPPED_LINE and (wrapped := _RUNS_ON.match(rest)):
        last, rest = f"{last}\n{wrapped[0]}", rest[wrapped.end() :]
    texts = [question[mark.end() : after.start()] for mark, after in pairwise(marks)]
    stem = _HEADING.sub("", question[: marks[0].start()].rstrip())
    return f"{stem}\n{rest}".strip(), Choices(tuple(text.rstrip() for text in (*texts, last)))


def _printed_in(question: str) -> tuple[str, Choices] | None:
    """A list of lettered texts, as Python prints one, at the question's end."""
    start = max(question.rfind(opening) for opening in ("['", '["'))
    texts = cell_list(question[start:]) if start > 0 else None
    choices = texts and _named(texts)
    if not choices or list(choices.texts) == texts:
        return None
    return _HEADING.sub("", question[:start].rstrip()), choices


def _numbered_in(question: str) -> tuple[str, Choices] | None:
    """Choices such as `Option1: this Option2: that`. A closing request for one of those names goes with them."""
    runs: dict[str, list[re.Match[str]]] = {}
    for mark in _NUMBERED_NAME.finditer(question):
        if int(mark[2]) == len(run := runs.setdefault(mark[1], [])) + 1:
            run.append(mark)
    # Steps may be numbered too, within the question or within a choice.
    found = sorted((run for run in runs.values() if len(run) > 1), key=lambda run: run[-1].end())
    if not found:
        return None
    marks = found[-1]
    names = tuple(mark[1] + mark[2] for mark in marks)
    last = re.sub(rf"\s[A-Z][a-z]+(?: [a-z]+)?: (?i:{names[0]})/\S+\s*\Z", "", question[marks[-1].end() :])
    texts = [question[mark.end() : after.start()] for mark, after in pairwise(marks)]
    return question[: marks[0].start()].strip(), Choices(tuple(text.strip() for text in (*texts, last)), names)


def _last_run(pattern: re.Pattern[str], text: str) -> list[re.Match[str]]:
    """The last marks that count A, B, C. Earlier ones belong to worked examples."""
    run: list[re.Match[str]] = []
    latest = paused = run
    for mark in pattern.finditer(text):
        name = _letter_of(mark)
        if name == "A":
            paused, run = run if len(run) > 1 else paused, [mark]
        elif run and name == letter(len(run)):
            run.append(mark)
        elif len(run) == 1 and paused and name == letter(len(paused)):
            run, paused = [*paused, mark], []  # That A stood within a choice.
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
            rests = tuple(mark.string[mark.end() :] for mark in marks)
            # In "A is true", "B is true", the letters are what the choices say.
            is_bare = any(mark[0].strip().isalpha() for mark in marks)
            texts = (
                texts
                if is_bare and len({rest.partition(" ")[0] for rest in rests}) == 1 and rests[0][:1].islower()
                else rests
            )
    own = tuple(cell_text(name) or "" for name in names) if isinstance(names, list) else ()
    return Choices(texts, own if len(own) == len(texts) and all(own) else ())


def _written(cell: Any) -> str:
    return cell if isinstance(cell, str) else cell_text(cell) or ""


def _letter_of(mark: re.Match[str]) -> str:
    return mark[mark.lastindex or 0].upper()
