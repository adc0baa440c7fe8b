"""The places where a reply seems to state an answer. Which of them is its final one is decided elsewhere."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import Any, NamedTuple

from auditor.answers.maths.boxes import boxes, closing_brace
from auditor.answers.words import LETTER, any_of, lowered


class Form(Enum):
    OBJECT = auto()  # {"verdict": "true"}
    LABEL = auto()  # ANSWER: true
    MARKUP = auto()  # \boxed{true}, <answer>true</answer>
    PHRASE = auto()  # The answer is true.
    BARE = auto()  # true


class Statement(NamedTuple):
    start: int
    end: int
    form: Form
    # None where something is stated that cannot be made out, as in an object that is cut short.
    text: str | None


# A reply that states its answer more often than this has none.
MOST_STATEMENTS = 200
_TOO_MANY = MOST_STATEMENTS + 1
_OBJECT_START = re.compile(r'\{\s*"')
_LOOSE_START = re.compile(r"""\{\s*+(?:["'“]?[^\W\d][\w -]{0,80}+["'”]?\s*+(?::|\Z)|"[^"\n]{0,80}+"\s*+:)""")
# Each failed attempt may read to the end of the reply.
_MOST_BROKEN_OBJECTS = 200
_STRING = r"""(?:"(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|“[^”]*+”)"""
_SCALAR = rf"(?:{_STRING}|[\w.+-]++)"
_PAIR = re.compile(
    rf"\s*+({_SCALAR})\s*+:\s*+({_SCALAR}|\[(?:{_STRING}|[^\]\"'])*+\])\s*+(?://[^\n]*+\s*+)?(?:,(?:\s*+//[^\n]*+)?|(?=\}}))",
    re.DOTALL,
)
_OBJECT_END = re.compile(r"\s*+\}")
_LAST_MEMBER = re.compile(r"""\n[ \t]*+"(\w+)": *("[^"\n]*"|[\w.+-]+)\s*\n\s*\}\Z""")
_LONGEST_VALUE = 2000
_MARKUP = re.compile(
    rf"<(\w+)>([^<]{{0,{_LONGEST_VALUE}}})</\1>|<\|begin_of_box\|>([^<]*+)<\|end_of_box\|>"
    r"|^#### (?=[-$\d])([^\n a-z]++)[ ]*$",
    re.IGNORECASE | re.MULTILINE,
)
_QUALIFIED = re.compile(r"(?:\b(?:the|my|this|final|correct|right|best|exact)[ _]){0,3}\Z")
_HEADINGS = ("#", "##", "###", "####", "**")


def json_objects(text: str) -> Iterator[dict[str, Any]]:
    """Each outermost JSON object in the text, bare, fenced or amid prose, with its keys in lower case."""
    return (found for _, _, found in _valid_objects(text))


def object_spans(text: str) -> Iterator[tuple[int, int]]:
    return ((start, end) for start, end, _ in _valid_objects(text))


def find_statements(text: str, names: Sequence[str], subjects: Sequence[str] = ()) -> list[Statement]:
    """In order. `names` are the keys and labels that state the answer; `subjects` only do so before "is"."""
    found, rest = [], text
    if "{" in text:
        pieces, position = [], 0
        for start, end, members in _objects(text, names):
            pieces += [text[position:start], "\0" * (end - start)]
            position = end
            if members is None:
                if any(name in text[start:end].lower() for name in names):
                    found.append(Statement(start, end, Form.OBJECT, _member(text[start:end], names)))
            elif keys := [key for key in _keys(tuple(names)) if key in members]:
                found.append(Statement(start, end, Form.OBJECT, _scalar_text(members[keys[0]])))
        rest = "".join([*pieces, text[position:]])
    found = found[:_TOO_MANY] + [Statement(*box[:2], Form.MARKUP, box.text) for box in boxes(rest)[:_TOO_MANY]]
    for each in islice(_MARKUP.finditer(rest), _TOO_MANY) if "<" in rest or "####" in rest else ():
        if each[1] is None or each[1].lower() in _keys(tuple(names)):
            found.append(Statement(*each.span(), Form.MARKUP, each[each.lastindex or 0]))
    inner, low = list(found), lowered(rest)
    for name in [name for name, start in _starts((*names, *subjects), low.isascii()) if start in low]:
        for each in islice(_named(name).finditer(low), _TOO_MANY):
            start, (first, last) = each.start(), each.span("value")
            start = _QUALIFIED.search(low, max(0, start - 24), start).start()  # type: ignore[union-attr]
            heads = each["heading"] is None or low[low.rfind("\n", 0, start) + 1 : start].strip() in _HEADINGS
            # In `Answer: \boxed{4}` the box is the statement.
            boxed = any(other.start < min(last, first + 12) and start < other.end for other in inner)
            if heads and not boxed and (each["is"] or name in names):
                found.append(Statement(start, last, Form.PHRASE if each["is"] else Form.LABEL, rest[first:last]))
    return sorted(found, key=lambda statement: statement.start)


@cache
def _keys(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(key for name in names for key in (name, f"final_{name}", f"final {name}"))


@cache
def _starts(names: tuple[str, ...], only_ascii: bool) -> list[tuple[str, str]]:
    return [(name, name.partition("_")[0]) for name in names if name.isascii() or not only_ascii]


@cache
def _named(name: str) -> re.Pattern[str]:
    """It starts with the name itself, which makes the search quick."""
    spelt = re.escape(name).replace("_", "[ _]")
    alone = f"(?<!{LETTER}{spelt})" if re.match(LETTER, name) else ""
    return re.compile(
        rf"{spelt}{alone}(?:,? ?{any_of('qualifier')},?){{0,2}}(?: \([^()\n]{{1,30}}\))?[*_\"'` ]{{0,6}}"
        rf"(?:(?P<is>{any_of('is')}(?:,? {any_of('adverb')},?)?[*_ ]{{0,3}}[:：]?)|[:：=]|[-–—] |(?P<heading>\n))"
        rf"[*_]{{0,3}}\s{{0,20}}(?:(?:\\\[|\$\$) ?\n\s{{0,20}})?(?=(?P<value>[^\n]{{0,{_LONGEST_VALUE}}}))"
    )


def _member(broken: str, names: Sequence[str]) -> str | None:
    """The answer of an object that cannot be read, if it closes the object on a line of its own."""
    found = _LAST_MEMBER.search(broken[-_LONGEST_VALUE:])
    return found[2].strip('"') if found and found[1].lower() in names else None


def _valid_objects(text: str) -> Iterator[tuple[int, int, dict[str, Any]]]:
    position = broken = 0
    while broken < _MOST_BROKEN_OBJECTS and (start := _OBJECT_START.search(text, position)):
        try:
            found, position = _DECODER.raw_decode(text, start.start())
            yield start.start(), position, found
        except (ValueError, RecursionError) as error:
            position = max(getattr(error, "pos", 0), start.end())
            broken += 1


def _objects(text: str, names: Sequence[str]) -> Iterator[tuple[int, int, dict[str, Any] | None]]:
    """Outermost objects, also as models miswrite them. One that cannot be read hides what is inside it."""
    position = broken = 0
    while opening := _LOOSE_START.search(text, position):
        start, members = opening.start(), None
        try:
            members, position = _DECODER.raw_decode(text, start)
        except (ValueError, RecursionError):
            broken += 1
            if broken > _MOST_BROKEN_OBJECTS:
                position = len(text)
            elif loose := _loose_object(text, start):
                members, position = loose
            elif end := closing_brace(text, start, len(text)):
                position = end
            else:
                # Either the answer is cut short, or prose quotes the first line of some code.
                line, line_end = text.rfind("\n", 0, start) + 1, (text + "\n").index("\n", start)
                own = not text[line:start].strip() or any(name in text[start:line_end].lower() for name in names)
                position = len(text) if own else line_end
        yield start, position, members


def _loose_object(text: str, start: int) -> tuple[dict[str, Any], int] | None:
    """A flat object with Python's words, other quotes, a bad escape, a comment or a last comma."""
    pairs, position = [], start + 1
    while pair := _PAIR.match(text, position):
        pairs.append((pair[1].strip("\"'“”"), pair[2].strip("\"'“”")))
        position = pair.end()
    end = _OBJECT_END.match(text, position)
    return (_fold_keys(pairs), end.end()) if end else None


def _scalar_text(value: object) -> str | None:
    """A list is written out, since it may be a point or a set of choices."""
    if isinstance(value, int | float) or (isinstance(value, list) and len(value) > 1):
        return json.dumps(value)
    return value if isinstance(value, str) else None


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key given two values keeps neither."""
    folded: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        folded[name] = value if folded.get(name, value) == value else None
    return folded


# Models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(object_pairs_hook=_fold_keys, strict=False)
