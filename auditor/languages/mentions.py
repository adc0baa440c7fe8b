"""Every place where a word stands in a file, by its syntax tree. No outline has a say, so none can hide one."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from auditor.languages.placed import Placed, placed_root
from auditor.languages.trees import Node

# Asking a node for its ancestors takes time in the square of its depth.
_MOST_DEPTH = 120
_CODE_IN_STRING = ("interpolation", "template_substitution", "string_interpolation")
_QUOTES = re.compile(r"""\A[A-Za-z]{0,2}#*(\"\"\"|'''|["'`])(.*)\1#*\Z""", re.DOTALL)
# The parts of a string that are no prose: the name in a placeholder, and the program of a command line.
EMBEDDED_CODE = re.compile(
    r"""(?:(?<!\{)\{|\{\{(?=[\ .]))\ ?(\.?\w[\w.]*+)(?:\ ?\}|[:!|\[][^{}\s]*\}|\ \|)
    | %\((\w+)\)
    | ["'`]([\w.-]++)(?:\ [\w./]++)?\ --?[A-Za-z]
    | (?:system|[Pp]open|exec\w*|spawn\w*|run|check_\w+|getoutput)\(\s*f?["'`]([\w.-]++)\ (?=\S)
    """,
    re.VERBOSE,
)


class SyntaxRole(Enum):
    COMMENT = auto()  # Docstrings too.
    STRING = auto()
    OPAQUE = auto()  # A macro's body, or syntax that the parser does not know.
    CODE = auto()


class Mention(NamedTuple):
    role: SyntaxRole
    line: int
    # The smallest node that holds the word; for a string, the whole literal.
    node: Node

    @property
    def content(self) -> str:
        """A string's text, without its quotes."""
        text: str = self.node.text()
        return quoted[2] if (quoted := _QUOTES.match(text)) else text


@lru_cache(maxsize=4)  # A minified line may have thousands of mentions.
def stands_in(pattern: re.Pattern[str], line: str, word: str) -> bool:
    """Whether the word is in a match on the line, and in its last group if it has any."""
    parts = (found[found.lastindex or 0] for found in pattern.finditer(line))
    return any(re.search(rf"(?<!\w){re.escape(word)}(?!\w)", part) for part in parts)


def find_mentions(text: str, grammar: str, word: str, opaque: Collection[str] = ()) -> Iterator[Mention]:
    """`opaque` holds the kinds of node inside which nothing can be understood."""
    known, found = _known_in(text, grammar), []
    if word in known:
        yield from known[word]
        return
    for mention in _mentions(text, grammar, word, opaque):
        found.append(mention)
        yield mention
    known[word] = found


@lru_cache(maxsize=1)
def _known_in(text: str, grammar: str) -> dict[str, list[Mention]]:
    """Facts come a file at a time, and several may end in the same word."""
    return {}


def _mentions(text: str, grammar: str, word: str, opaque: Collection[str]) -> Iterator[Mention]:
    line, counted = 1, 0
    # From the root down to the latest place.
    path: list[Placed] = []
    for found in re.finditer(rf"{re.escape(word)}(?!\w)", text):
        at, end = found.span()
        if at and re.match(r"\w\w", text[at - 1 : at + 1]):
            continue
        line, counted = line + text.count("\n", counted, at), at
        path = path or [placed_root(text, grammar)]
        while path[-1].end < end:
            path.pop()
        while len(path) <= _MOST_DEPTH and (child := path[-1].child_at(at)) and child.end >= end:
            path.append(child)
        if len(path) > _MOST_DEPTH:
            yield Mention(SyntaxRole.OPAQUE, line, path[-1].node)
        else:
            standing, node = _standing(path[::-1], opaque)
            yield Mention(standing, line, node)


def _standing(path: list[Placed], opaque: Collection[str]) -> tuple[SyntaxRole, Node]:
    """`path` leads from the smallest node that holds the word up to the root."""
    node = path[0].node
    # A keyword such as `string` is a node of that kind, with no name.
    path = path if node.is_named() else path[1:]
    kinds = [each.kind for each in path]
    if any("comment" in kind for kind in kinds[:3]):
        return SyntaxRole.COMMENT, node
    literal = None
    for each, kind in zip(path[:3], kinds, strict=False):
        if kind in _CODE_IN_STRING or (literal is not None and "string" not in kind) or "concatenated" in kind:
            break
        if "string" in kind:
            literal = each.node
        elif kind not in ("escape_sequence", "identifier"):
            break
    if literal is not None:
        return SyntaxRole.STRING, literal
    return (SyntaxRole.CODE if {"ERROR", *opaque}.isdisjoint(kinds) else SyntaxRole.OPAQUE), node
