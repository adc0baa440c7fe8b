"""The bulk reader, on ast-grep's tree. It reads Python 2 and any Python 3, and survives broken syntax.

The standard library's `ast` would be no faster than ast-grep with its error scan, and knows only the host's grammar.
"""

import re

from auditor.languages import outline as o
from auditor.languages.python.nodes import string_value
from auditor.languages.python.walker import PythonWalker
from auditor.languages.trees import Node, line_of, parse

_TRIPLE_QUOTE = re.compile("'''|\"\"\"")
_UNCALLED_IMPORTERS = {name: re.compile(rf"{name}\b(?!\()") for name in ("import_module", "__import__")}
# Nested past the stack, or recovered from an error into a shape that valid code never has.
_UNWALKABLE = (RecursionError, AttributeError, ValueError, IndexError)


class FastParse:
    """One parse of a file. The bodies of plain functions are walked only on request."""

    def __init__(self, text: str) -> None:
        root, lines = parse(text, "python"), text.split("\n")
        damage = _damage(root, len(lines))
        self._walker = PythonWalker(lines, defers=not damage and not _may_alias_an_importer(text))
        try:
            self.sketch = self._walker.sketch(root, damage)
        except _UNWALKABLE:
            self.sketch = o.Sketch(o.Outline((), (), (), ((1, len(lines)),)), (), (), {})

    def body(self, number: int) -> o.Body | None:
        """One of the sketch's bodies; None if it cannot be walked."""
        try:
            return self._walker.body(number)
        except _UNWALKABLE:
            return None


def read_outline(text: str) -> o.Outline:
    parsed = FastParse(text)
    parsed.sketch.read.update((number, parsed.body(number)) for number in range(len(parsed.sketch.bodies)))
    return parsed.sketch.completed()


def literal_lines(text: str, value: str) -> list[int]:
    """The lines where the value is a whole string literal, docstrings aside."""
    strings: list[Node] = parse(text, "python").find_all(kind="string")
    return [
        line_of(node)
        for node in strings
        if string_value(node) == value and node.parent().kind() not in ("expression_statement", "concatenated_string")
    ]


def _may_alias_an_importer(text: str) -> bool:
    """If so, a body could import something without saying "import"."""
    return any(name in text and pattern.search(text) for name, pattern in _UNCALLED_IMPORTERS.items())


def _damage(root: Node, last_line: int) -> tuple[tuple[int, int], ...]:
    spans = []
    # A token that the parser had to invent has no text.
    for node in root.find_all(any=[{"kind": "ERROR"}, {"regex": "^$"}]):
        if node.kind() != "module":
            # An unclosed triple quote turns all later text into code, and code into text.
            to_end = len(_TRIPLE_QUOTE.findall(node.text())) % 2
            spans.append((line_of(node), last_line if to_end else node.range().end.line + 1))
    return tuple(spans)
