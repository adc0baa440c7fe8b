"""ast-grep's syntax trees, in any language that it parses."""

import re
from collections import OrderedDict
from functools import lru_cache
from itertools import islice
from typing import Any

from ast_grep_py import SgRoot

from auditor.core import limits
from auditor.core.observations import Reason, Unknowable

# A syntax node. The grammar guarantees the fields that are read, which its optional types cannot say.
Node = Any

# A tree takes a few hundred bytes for each token, and a failed allocation ends the process.
MOST_TOKENS = 1_000_000
_CHARACTERS_KEPT = limits.MIB
_TOKEN = re.compile(r"\w+|[^\w\s]")

_trees: OrderedDict[tuple[str, str], Node] = OrderedDict()


def parse(text: str, language: str) -> Node:
    """The latest trees are kept. Raises Unknowable for a text that would take too much memory."""
    key = (text, language)
    if key in _trees:
        _trees.move_to_end(key)
        return _trees[key]
    refuse_if_too_large(text)
    room = _CHARACTERS_KEPT - len(text) - sum(len(kept) for kept, _ in _trees)
    while _trees and (room < 0 or len(_trees) > 64):
        room += len(_trees.popitem(last=False)[0][0])
    tree = _trees[key] = SgRoot(text, language).root()
    return tree


def is_kept(text: str, language: str) -> bool:
    return (text, language) in _trees


def refuse_if_too_large(text: str) -> None:
    if len(text) > MOST_TOKENS and _has_too_many_tokens(text):
        raise Unknowable(Reason.FILE_TOO_LARGE, f"a file of over {MOST_TOKENS:,} words and signs is not parsed")


@lru_cache(maxsize=4)
def _has_too_many_tokens(text: str) -> bool:
    return next(islice(_TOKEN.finditer(text), MOST_TOKENS, None), None) is not None


def line_of(node: Node) -> int:
    return int(node.range().start.line) + 1
