"""ast-grep's syntax trees, in any language that it parses."""

from functools import lru_cache
from typing import Any

from ast_grep_py import SgRoot

# A syntax node. The grammar guarantees the fields that are read, which its optional types cannot say.
Node = Any


@lru_cache(maxsize=4)
def parse(text: str, language: str) -> Node:
    """For checks that search the tree itself. Their questions come a file at a time."""
    return SgRoot(text, language).root()


def line_of(node: Node) -> int:
    return int(node.range().start.line) + 1
