"""Finds the nodes of a syntax tree by their place in the text."""

from bisect import bisect_right
from functools import lru_cache
from operator import attrgetter

from auditor.languages.trees import Node, parse

# ast-grep counts a node's column whenever it is asked for its place, which takes time in the length of the line.
_LONG_LINE = 2000
_START = attrgetter("start")


class Placed:
    """A node, with the offsets of its first character and of the one after its last."""

    __slots__ = ("_children", "end", "kind", "node", "start")

    def __init__(self, node: Node, start: int, end: int) -> None:
        self.node, self.kind, self.start, self.end = node, node.kind(), start, end
        self._children: list[Node] | None = None

    def child_at(self, offset: int) -> "Placed | None":
        """The last child that starts at the offset or before it."""
        if self._children is None:
            self._children = self.node.children()
        if not (before := bisect_right(self._children, offset, key=_start_of)):
            return None
        extent = (child := self._children[before - 1]).range()
        return Placed(child, extent.start.index, extent.end.index)


class _PlacedByText(Placed):
    """For a text with a long line. Where only space lies between its children, their texts show where they are."""

    __slots__ = ("_placed", "_text")

    def __init__(self, node: Node, start: int, end: int, text: str) -> None:
        super().__init__(node, start, end)
        self._text = text
        self._placed: list[Placed] | None = None

    def child_at(self, offset: int) -> Placed | None:
        if self._placed is None:
            children = self.node.children()
            spans = self._side_by_side(children) or [(_start_of(each), each.range().end.index) for each in children]
            self._placed = [_PlacedByText(each, *span, self._text) for each, span in zip(children, spans, strict=True)]
        before = bisect_right(self._placed, offset, key=_START)
        return self._placed[before - 1] if before else None

    def _side_by_side(self, children: list[Node]) -> list[tuple[int, int]] | None:
        spans, at = [], self.start
        for own in (child.text() for child in children):
            start = self._text.find(own, at, self.end)
            if start < 0 or self._text[at:start].strip():
                return None
            spans.append((start, at := start + len(own)))
        return None if self._text[at : self.end].strip() else spans


def placed_root(text: str, grammar: str) -> Placed:
    root = parse(text, grammar)
    return _PlacedByText(root, 0, len(text), text) if _has_a_long_line(text) else Placed(root, 0, len(text))


@lru_cache(maxsize=4)
def _has_a_long_line(text: str) -> bool:
    return any(text.find("\n", at, at + _LONG_LINE) < 0 for at in range(0, len(text) - _LONG_LINE, _LONG_LINE))


def _start_of(node: Node) -> int:
    return int(node.range().start.index)
