"""The ways in which an ast-grep pattern can be parsed.

ast-grep parses a pattern as a whole file, where Go's `errors.New($X)` is a conversion and a method is an error. It
then matches nothing, without complaint. So a pattern is parsed in each place where code can stand, and a way of
parsing counts only if it matches the pattern's own text.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from ast_grep_py import SgRoot

from auditor.languages.trees import Node

METAVARIABLE = re.compile(r"\$\$\$(?:[A-Z_][A-Z0-9_]*)?|\$\$?[A-Z_][A-Z0-9_]*(?!\w)")

_HOLE = "…"
_C = ("void f() { …; }", "void f() { … }", "struct S { … };", "void f() { try {} … }")
_CLASSES = ("class A { void f() { …; } }", "class A { … }", "class A { …; }", "class A { void f() { try {} … } }")
_SCRIPT = ("class A { … }", "x = { … }", "x = …", "try {} …", "switch (x) { … }", "… class A {}")
_TYPED_SCRIPT = (*_SCRIPT, "let x: …", "interface A { … }")
# A keyword argument is spelt like an assignment, but a claim about one is seldom about the other.
_KEYWORD_ARGUMENT = "f(…)"
_PLACES = {
    "c": _C,
    "cpp": _C,
    "csharp": (*_CLASSES, "… class A {}"),
    "css": ("a { … }", "a { …; }", "… {}"),
    "go": (
        "func f() {\n…\n}",
        "var x = …\n",
        "var x …\n",
        "type T struct {\n…\n}",
        "type T interface {\n…\n}",
        "var x = T{…}\n",
        "func f() { switch {\n…\n} }",
    ),
    "java": (*_CLASSES, "… class A {}", "class A { … x; }"),
    "javascript": _SCRIPT,
    "json": ("{…}",),
    "php": ("<?php …", "<?php …;", "<?php class A { … }"),
    "python": ("{…}", "try: pass\n…", "if x: pass\n…", "…\ndef f(): pass", _KEYWORD_ARGUMENT),
    "rust": ("fn f() { … }", "fn f() { …; }", "type T = …;", "struct S { … }", "fn f() { match x { … } }"),
    "tsx": (*_TYPED_SCRIPT, "<a … />"),
    "typescript": _TYPED_SCRIPT,
}


class Parsing(NamedTuple):
    # As `find_all` takes it.
    pattern: Any
    # Whether a match may be something else than the pattern's author meant.
    doubtful: bool = False


@lru_cache(maxsize=1024)
def parsings(pattern: str, language: str) -> tuple[Parsing, ...]:
    """None for a pattern that is not one piece of code anywhere."""
    pattern = pattern.strip()
    found: dict[str, Parsing] = {}
    for place in (_HOLE, f"{_HOLE};", *_PLACES.get(language, ())):
        before, _, after = place.partition(_HOLE)
        for sample in _samples(pattern):
            root = SgRoot(before + sample + after, language).root()
            node = _node_at(root, len(before), len(before) + len(sample)) if root.find(kind="ERROR") is None else None
            if node is None or node.kind() in found:
                continue
            for rule in ({"context": before + pattern + after, "selector": node.kind()}, pattern):
                if any(each.text() == node.text() for each in find_all(root, rule)):
                    found[node.kind()] = Parsing(rule, doubtful=place == _KEYWORD_ARGUMENT and bool(found))
                    break
    return tuple(found.values())


def find_all(root: Node, pattern: Any) -> list[Node]:
    try:
        return list(root.find_all({"rule": {"pattern": pattern}}))
    except RuntimeError:  # ast-grep cannot parse it.
        return []


def _samples(pattern: str) -> Iterator[str]:
    """Code that the pattern must match. `$$$` may stand for arguments, or for statements, which may be left out."""
    shortened = re.sub(r"\$\$\$\w*", "", pattern).strip()
    yield from dict.fromkeys(METAVARIABLE.sub(filler, each) for filler in "x1" for each in (pattern, shortened) if each)


def _node_at(root: Node, start: int, end: int) -> Node | None:
    """The innermost named node that is exactly this stretch of text."""
    exact, node = None, root
    while node is not None:
        span = node.range()
        if (span.start.index, span.end.index) == (start, end):
            exact = node
        holding = (each for each in node.named_children() if each.range().start.index <= start < each.range().end.index)
        node = next(holding, None)
    return exact
