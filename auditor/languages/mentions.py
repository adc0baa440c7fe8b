"""Every place where a word stands in a file, by its syntax tree. No outline has a say, so none can hide one."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from auditor.languages.trees import Node, line_of, parse

_CODE_IN_STRING = ("interpolation", "template_substitution", "string_interpolation")
_QUOTES = re.compile(r"""\A[A-Za-z]{0,2}#*(\"\"\"|'''|["'`])(.*)\1#*\Z""", re.DOTALL)


class Standing(Enum):
    COMMENT = auto()  # Docstrings too.
    STRING = auto()
    OPAQUE = auto()  # A macro's body, or syntax that the parser does not know.
    CODE = auto()


class Mention(NamedTuple):
    standing: Standing
    line: int
    # The smallest node that holds the word; for a string, the whole literal.
    node: Node

    @property
    def content(self) -> str:
        """A string's text, without its quotes."""
        text: str = self.node.text()
        return quoted[2] if (quoted := _QUOTES.match(text)) else text


def find_mentions(text: str, grammar: str, word: str, opaque: Collection[str] = ()) -> Iterator[Mention]:
    """`opaque` holds the kinds of node inside which nothing can be understood."""
    spelt = rf"(?:^|\W){re.escape(word)}(?:$|\W)"
    holds = {"regex": spelt}
    for node in parse(text, grammar).find_all(all=[holds, {"not": {"has": holds}}]):
        line = line_of(node)
        standing, place = _standing(node, opaque)
        own = node.text()
        for found in re.finditer(rf"(?<!\w){re.escape(word)}(?!\w)", own) if "\n" in own else [None]:
            yield Mention(standing, line + (own.count("\n", 0, found.start()) if found else 0), place)


def _standing(node: Node, opaque: Collection[str]) -> tuple[Standing, Node]:
    if "comment" in node.kind():
        return Standing.COMMENT, node
    # A keyword such as `string` is a node of that kind, with no name.
    path = [node, *node.ancestors()] if node.is_named() else node.ancestors()
    kinds = [each.kind() for each in path]
    if any("comment" in kind for kind in kinds[:3]):
        return Standing.COMMENT, node
    literal = None
    for each, kind in zip(path[:3], kinds, strict=False):
        if kind in _CODE_IN_STRING or (literal is not None and "string" not in kind) or "concatenated" in kind:
            break
        if "string" in kind:
            literal = each
        elif kind not in ("escape_sequence", "identifier"):
            break
    if literal is not None:
        return Standing.STRING, literal
    return (Standing.OPAQUE if any(kind == "ERROR" or kind in opaque for kind in kinds) else Standing.CODE), node
