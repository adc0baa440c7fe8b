"""Small questions about the nodes of ast-grep's Python grammar."""

import re
from collections.abc import Sequence

from auditor.languages.trees import Node

COMPREHENSIONS = ("list_comprehension", "set_comprehension", "dictionary_comprehension", "generator_expression")
UNPACKING = frozenset(
    {"pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list", "parenthesized_expression"}
    | {"list_splat_pattern", "dictionary_splat_pattern", "list_splat", "as_pattern_target"}
)

_DEFINITIONS = ("function_definition", "class_definition")
_LINE_JOINS = re.compile(r"[\s\\]+")
_PLAIN_STRING = re.compile(r"""[rRuU]{0,2}('''|\"\"\"|'|")(.*)\1""", re.DOTALL).fullmatch


def last_line_of(node: Node, lines: Sequence[str]) -> int:
    """Trailing comments belong to no definition."""
    last = int(node.range().end.line)
    if lines[last].lstrip()[:1] not in ("#", ""):
        return last + 1
    while parts := [part for part in node.children() if part.kind() != "comment"]:
        node = parts[-1]
    return int(node.range().end.line) + 1


def parts_of(node: Node) -> list[Node]:
    return [part for part in node.named_children() if part.kind() not in ("comment", "line_continuation")]


def name_of(node: Node) -> str:
    return _LINE_JOINS.sub("", node.text())


def string_value(node: Node) -> str | None:
    found = _PLAIN_STRING(node.text()) if node.kind() == "string" else None
    return found[2] if found else None


def split_chain(node: Node) -> tuple[Node, list[str]]:
    """The expression that an attribute chain starts from, and the attributes taken of it."""
    names: list[str] = []
    while True:
        kind = node.kind()
        if kind == "attribute":
            names.append(node.field("attribute").text())
            node = node.field("object")
        # The grammar reads `*a.b` as `(*a).b`.
        elif kind in ("parenthesized_expression", "list_splat") and len(inner := parts_of(node)) == 1:
            node = inner[0]
        else:
            return node, names[::-1]


def chain_of(node: Node) -> str:
    """The dotted name that an expression is, if it is one."""
    base, names = split_chain(node)
    return ".".join([base.text(), *names]) if base.kind() == "identifier" else ""


def parameter_target(parameter: Node) -> Node:
    """Its name, with any stars."""
    return parts_of(parameter)[0] if parameter.kind().endswith("_parameter") else parameter


def qualified_name(definition: Node) -> str:
    around = (each for each in (definition, *definition.ancestors()) if each.kind() in _DEFINITIONS)
    return ".".join(reversed([each.field("name").text() for each in around]))
