"""Which of a function's own statements may have bound a name, at one place in it."""

from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from auditor.languages.python.nodes import COMPREHENSIONS, UNPACKING, parameter_target, parts_of
from auditor.languages.trees import Node

_FUNCTIONS = ("function_definition", "lambda")
_BINDERS = (
    "assignment augmented_assignment named_expression for_statement as_pattern case_pattern function_definition "
    "class_definition import_statement import_from_statement global_statement nonlocal_statement"
)


class Local(NamedTuple):
    # parameter, value, item (of a loop), entered (by `with`), except, import, definition, outer or other
    kind: str
    statement: Node
    value: Node = None
    annotation: Node = None
    # Which part of the value the name takes, for each level of unpacking.
    positions: tuple[int, ...] = ()


def own_nodes(body: Node, *kinds: str) -> Iterator[Node]:
    """Those of a function's body that lie in no inner function or class."""
    nodes = body.find_all(any=[{"kind": kind} for kind in (*kinds, "function_definition", "class_definition")])
    skip_to = 0
    for node in nodes:
        span = node.range()
        if span.start.index >= skip_to:
            if node.kind() in ("function_definition", "class_definition"):
                skip_to = span.end.index
            if node.kind() in kinds:
                yield node


def bindings_at(node: Node, name: str) -> list[Local] | None:
    """None for a name of the module's, or of a class body's."""
    child, deferred = node, False
    for above in node.ancestors():
        kind = above.kind()
        if kind in COMPREHENSIONS:
            clauses = [each for each in parts_of(above) if each.kind() == "for_in_clause"]
            found = [local for each in clauses if each != child for bound, local in _loop(each) if bound == name]
            if found:
                return found[-1:]
        elif kind in _FUNCTIONS and child == above.field("body"):
            found = _locals_of(above).get(name, [])
            if any(each.kind == "outer" for each in found):
                return None if any(each.statement.kind() == "global_statement" for each in found) else found
            if found:
                return found if deferred else _reaching(found, node)
            deferred = True
        child = above
    return None


def _reaching(found: list[Local], node: Node) -> list[Local]:
    """The last binding that is sure to have run, and those since. An annotation speaks for them all."""
    start, above = node.range().start.index, node.ancestors()
    earlier = [each for each in found if _takes_effect(each) <= start]
    sure = [position for position, each in enumerate(earlier) if each.kind == "parameter" or _block_of(each) in above]
    reaching = earlier[sure[-1] if sure else 0 :]
    if any(each.kind() in ("for_statement", "while_statement") for each in above):
        loop = [each for each in above if each.kind() in ("for_statement", "while_statement")][-1].range()
        if not sure or _takes_effect(earlier[sure[-1]]) < loop.start.index:
            reaching += [each for each in found if start < _takes_effect(each) <= loop.end.index]
    declared = [each for each in found if each.annotation is not None and each.kind != "parameter"]
    return declared[:1] or reaching or found


def _takes_effect(local: Local) -> int:
    last = local.value if local.kind in ("item", "entered", "except") else local.statement
    return int(last.range().end.index)


def _block_of(local: Local) -> Node:
    if local.kind == "item":
        return local.statement.field("body")
    if local.kind == "except":
        return local.statement
    return next((each for each in local.statement.ancestors() if each.kind() == "block"), None)


@lru_cache(maxsize=64)
def _locals_of(function: Node) -> dict[str, list[Local]]:
    found = defaultdict(list)
    listed = function.field("parameters")
    for parameter in [] if listed is None else parts_of(listed):
        target = parameter_target(parameter)
        is_plain = target.kind() == "identifier"
        local = Local("parameter", parameter, parameter.field("value"), parameter.field("type") if is_plain else None)
        found[target.text().lstrip("* ")].append(local)
    for node in own_nodes(function.field("body"), *_BINDERS.split()):
        for name, local in _bound_by(node):
            found[name].append(local)
    return found


def _bound_by(node: Node) -> Iterator[tuple[str, Local]]:
    kind = node.kind()
    if kind in ("assignment", "named_expression"):
        value = node.field("right") or node.field("value")
        while value is not None and value.kind() == "assignment":
            value = value.field("right")
        local = Local("other" if value is None else "value", node, value, node.field("type"))
        yield from _unpacked(node.field("left") or node.field("name"), local)
    elif kind == "for_statement":
        yield from _loop(node)
    elif kind == "as_pattern" and (target := node.field("alias")) is not None:
        is_handler = node.parent().kind().startswith("except")
        local = Local("except" if is_handler else "entered", node.parent() if is_handler else node, parts_of(node)[0])
        yield from _unpacked((parts_of(target) or [target])[0], local)
    elif kind in ("function_definition", "class_definition"):
        yield node.field("name").text(), Local("definition", node)
    elif kind.startswith("import"):
        for item in node.field_children("name"):
            yield (item.field("alias") or item).text().partition(".")[0], Local("import", node)
    elif kind in ("global_statement", "nonlocal_statement"):
        yield from ((name.text(), Local("outer", node)) for name in parts_of(node))
    elif kind == "case_pattern" and node.text().lstrip("*").isidentifier():
        yield node.text().lstrip("*"), Local("other", node)


def _loop(node: Node) -> Iterator[tuple[str, Local]]:
    return _unpacked(node.field("left"), Local("item", node, node.field("right")))


def _unpacked(target: Node, local: Local) -> Iterator[tuple[str, Local]]:
    if target.kind() in ("identifier", "as_pattern_target"):
        yield target.text(), local
    elif target.kind() in UNPACKING:
        parts = parts_of(target)
        is_spread = any("splat" in each.kind() for each in (target, *parts))
        for position, part in enumerate(parts):
            inner = local._replace(positions=(*local.positions, position))
            yield from _unpacked(part, Local("other", local.statement) if is_spread else inner)
