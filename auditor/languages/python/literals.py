"""Short pieces of Python read by the standard library's parser: literals and annotations. Nothing is run."""

import ast
import warnings
from functools import lru_cache

from auditor.languages.declarations import Constant

_LONGEST = 20_000
_BUILTIN_SPELLING = {
    **{name: name.lower() for name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type", "Deque", "DefaultDict")},
    **{"NoneType": "None", "string": "str", "boolean": "bool", "integer": "int", "dictionary": "dict"},
}


@lru_cache(maxsize=4096)
def expression(text: str) -> ast.expr | None:
    if len(text) > _LONGEST or not text.strip():
        return None
    try:
        with warnings.catch_warnings(action="ignore"):  # Such as for an invalid escape.
            return ast.parse(f"({text}\n)", mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def constant(text: str) -> Constant | None:
    node = expression(text)
    try:
        value = ast.literal_eval(node or ast.Name(""))
    except (ValueError, TypeError, RecursionError, MemoryError, OverflowError):
        return None
    return Constant(value, isinstance(value, bool))


def dotted_name(node: ast.expr | None) -> str:
    if isinstance(node, ast.Attribute):
        return f"{head}.{node.attr}" if (head := dotted_name(node.value)) else ""
    return node.id if isinstance(node, ast.Name) else ""


def alternatives(node: ast.expr | None) -> list[ast.expr]:
    """The members of a union, however it is spelt, with quotes and wrappers such as `Final` taken off."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return alternatives(expression(node.value)) or [node]
    if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
        return alternatives(node.left) + alternatives(node.right)
    if isinstance(node, ast.Subscript):
        generic, arguments = dotted_name(node.value).rpartition(".")[2], type_arguments(node)
        if generic in ("Union", "Optional"):
            members = [member for each in arguments for member in alternatives(each)]
            return members + [ast.Constant(None)] * (generic == "Optional")
        if generic in ("Annotated", "ClassVar", "Final", "Required", "NotRequired", "InitVar") and arguments:
            return alternatives(arguments[0])
    return [] if node is None else [node]


def type_arguments(node: ast.Subscript) -> list[ast.expr]:
    return node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]


def type_spelling(text: str) -> str:
    node = expression(text)
    return _spelt(node) if node else "".join(text.split())


def _spelt(node: ast.expr) -> str:
    members = alternatives(node)
    if len(members) > 1:
        return "|".join(sorted(set(map(_spelt, members))))
    node = members[0] if members else node
    if isinstance(node, ast.Subscript):
        generic = _spelt(node.value)
        spell = ast.unparse if generic == "Literal" else _spelt
        return f"{generic}[{','.join(map(spell, type_arguments(node)))}]"
    if isinstance(node, ast.List):
        return f"[{','.join(map(_spelt, node.elts))}]"
    name = dotted_name(node).rpartition(".")[2]
    return _BUILTIN_SPELLING.get(name, name) or ast.unparse(node)
