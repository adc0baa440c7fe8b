"""The places where a reply seems to state an answer. Which of them is its final one is decided elsewhere."""

import json
import re
from collections.abc import Iterator, Sequence
from enum import Enum, auto
from functools import cache
from itertools import islice
from typing import Any, NamedTuple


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
_BRACE = re.compile(r"[{}]")
_BOXED = re.compile(r"\\(?:boxed|fbox)\s*\{")
_LONGEST_VALUE = 2000
_VALUE = rf"[^\n]{{0,{_LONGEST_VALUE}}}"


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
                    found.append(Statement(start, end, Form.OBJECT, None))
            elif keys := [key for name in names for key in (name, f"final_{name}", f"final {name}") if key in members]:
                found.append(Statement(start, end, Form.OBJECT, _scalar_text(members[keys[0]])))
        rest = "".join([*pieces, text[position:]])
    markup, label, phrase = _patterns(tuple(names), tuple(subjects))
    found = found[:_TOO_MANY] + list(islice(_boxed(rest), _TOO_MANY))
    for each in islice(markup.finditer(rest), _TOO_MANY):
        found.append(Statement(*each.span(), Form.MARKUP, each[each.lastindex or 0]))
    inner = list(found)
    for form, pattern in ((Form.LABEL, label), (Form.PHRASE, phrase)):
        for each in islice(pattern.finditer(rest), _TOO_MANY):
            start, (first, last) = each.start(), each.span(1)
            # In `Answer: \boxed{4}` the box is the statement.
            if not any(other.start < min(last, first + 12) and start < other.end for other in inner):
                found.append(Statement(start, last, form, each[1]))
    return sorted(found, key=lambda statement: statement.start)


@cache
def _patterns(names: tuple[str, ...], subjects: tuple[str, ...]) -> tuple[re.Pattern[str], ...]:
    name, subject = ("|".join(re.escape(n).replace("_", "[ _]") for n in each) for each in (names, names + subjects))
    qualified = r"(?<![^\W_])(?:(?:the|my|this|final|correct|right|best|exact)[ _]){0,3}"
    patterns = (
        rf"<((?:final_)?(?:{name}))>([^<]{{0,{_LONGEST_VALUE}}})</\1>"
        rf"|<\|begin_of_box\|>([^<]*+)<\|end_of_box\|>|^#### (?=[-$\d])([^\n a-z]++)[ ]*$",
        rf"""{qualified}(?:{name})(?: \(\w+(?:/| or )[\w/ ]{{1,20}}\))?"""
        rf"""[*_"'` ]{{0,6}}(?:[:：=]|[-–—] )[*_]{{0,3}}\s{{0,20}}(?=({_VALUE}))""",
        rf"{qualified}(?:{subject})[*_]{{0,3}} is(?: therefore| thus| indeed)?\b[*_:]{{0,4}}\s{{1,20}}(?=({_VALUE}))",
    )
    return tuple(re.compile(pattern, re.IGNORECASE | re.MULTILINE) for pattern in patterns)


def _boxed(text: str) -> Iterator[Statement]:
    for opening in _BOXED.finditer(text):
        end = _closing_brace(text, opening.end() - 1, _LONGEST_VALUE)
        yield Statement(
            opening.start(), end or opening.end(), Form.MARKUP, text[opening.end() : end - 1] if end else None
        )


def _closing_brace(text: str, start: int, most: int) -> int | None:
    """The position after the brace that closes the one at `start`."""
    depth = 0
    for brace in _BRACE.finditer(text, start, start + most):
        depth += 1 if brace[0] == "{" else -1
        if not depth:
            return brace.end()
    return None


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
            elif end := _closing_brace(text, start, len(text)):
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
    return value if isinstance(value, str) else json.dumps(value) if isinstance(value, int | float) else None


def _fold_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key given two values keeps neither."""
    folded: dict[str, Any] = {}
    for key, value in pairs:
        name = key.strip().lower()
        folded[name] = value if folded.get(name, value) == value else None
    return folded


# Models put raw line breaks inside strings.
_DECODER = json.JSONDecoder(object_pairs_hook=_fold_keys, strict=False)
