"""What one Python definition says of itself: its bases, parameters, decorators, values and exceptions."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from functools import lru_cache

from auditor.languages import outline as o
from auditor.languages.declarations import Declaration, Kind, Parameter, Spread, Written
from auditor.languages.python.literals import constant
from auditor.languages.python.locals import bindings_at, own_nodes
from auditor.languages.python.nodes import chain_of, parameter_target, parts_of
from auditor.languages.trees import Node, line_of, parse

_DEFINING = ("function_definition", "class_definition", "assignment", "type_alias_statement")
_SPREADS = {"list_splat_pattern": Spread.POSITIONAL, "dictionary_splat_pattern": Spread.NAMED}
_SEQUENCES = ("pattern_list", "tuple_pattern", "list_pattern", "expression_list", "tuple", "list")
_ATTRS = ("define", "frozen", "mutable", "attrs", "s")
_PLAIN_DECORATORS = ("staticmethod", "classmethod", "abstractmethod", "overload", "override", "final")
# What the language raises with no `raise`.
_RAISED_BY_CALL = {
    "int": "ValueError TypeError",
    "float": "ValueError TypeError",
    "open": "OSError IOError FileNotFoundError PermissionError",
    "next": "StopIteration",
    "getattr": "AttributeError",
    "import_module": "ImportError ModuleNotFoundError",
    "index": "ValueError",
    "remove": "ValueError KeyError",
    "pop": "KeyError IndexError",
    "decode": "UnicodeDecodeError",
    "encode": "UnicodeEncodeError",
    "exit": "SystemExit",
}
_RAISED_BY_NODE = {
    "subscript": "KeyError IndexError",
    "import_statement": "ImportError ModuleNotFoundError",
    "import_from_statement": "ImportError ModuleNotFoundError",
}


def _statements_at(text: str, line: int) -> Iterator[Node]:
    """The defining statements whose name stands on a line, outermost first."""
    waiting = [parse(text, "python")]
    while waiting:
        node = waiting.pop()
        if node.kind() in _DEFINING and line_of(node.field("name") or node) == line:
            yield node
        children = node.named_children()
        last = bisect_right(children, line, key=line_of)
        first = last
        while first and children[first - 1].range().end.line + 1 >= line:
            first -= 1
        waiting += reversed(children[first:last])


@lru_cache(16)
def _updated(text: str) -> dict[str, list[int]]:
    """The lines of `+=` and its like, by the name that each changes."""
    lines = defaultdict(list)
    for node in parse(text, "python").find_all(kind="augmented_assignment"):
        lines[node.field("left").text().rpartition(".")[2]].append(line_of(node))
    return lines


def node_of(text: str, definition: o.Definition) -> Node:
    """The `def`, `class` or assignment; None for another way to bind a name."""
    word = definition.name.rpartition(".")[2]
    for node in list(_statements_at(text, definition.line)) or _statements_at(text, definition.first):
        name = node.field("name")
        if definition.kind != "variable":
            if name is not None and name.text() == word:
                return node
        elif name is None and (node.field("left") or parts_of(node)[0]).find(regex=f"^{word}$") is not None:
            return node
    return None


def assigned(node: Node, word: str) -> Node:
    """The expression that an assignment gives to a name; None if it has none of its own."""
    if node.kind() == "type_alias_statement":
        return parts_of(node)[1]
    target, value = node.field("left"), node.field("right")
    while value is not None and value.kind() == "assignment":
        value = value.field("right")
    if target.kind() not in _SEQUENCES:
        return value
    targets, values = parts_of(target), parts_of(value) if value.kind() in _SEQUENCES else []
    if len(targets) != len(values) or any("splat" in each.kind() for each in (*targets, *values)):
        return None
    return next((part for name, part in zip(targets, values, strict=True) if name.text().split(".")[-1] == word), None)


def decorators_of(node: Node) -> tuple[Written, ...]:
    whole = node.parent()
    applied = [parts_of(part)[0] for part in parts_of(whole) if part.kind() == "decorator"]
    return tuple(_name_in(each, "call", "function") for each in applied)


def declaration(text: str, definition: o.Definition) -> Declaration:
    node = node_of(text, definition)
    if definition.kind == "variable" or node is None:
        return _variable(text, node, definition)
    return _class(node) if definition.kind == "class" else _function(node, definition)


def _name_in(node: Node, wrapper: str, field: str) -> Written:
    """`f` of `f(x)`, or `Base` of `Base[T]`."""
    inner = node.field(field) if node.kind() == wrapper else node
    return Written(chain_of(inner) or node.text(), line_of(node))


def _last(name: Written) -> str:
    return name.text.rpartition(".")[2]


def _class(node: Node) -> Declaration:
    listed, decorators = node.field("superclasses"), decorators_of(node)
    arguments = [] if listed is None else parts_of(listed)
    bases = tuple(_name_in(each, "subscript", "value") for each in arguments if each.kind() != "keyword_argument")
    applied, extended = set(map(_last, decorators)), set(map(_last, bases))
    kinds, doubtful = {Kind.CLASS, Kind.TYPE}, {Kind.STRUCT, Kind.TRAIT}
    if "dataclass" in applied:
        kinds.add(Kind.DATACLASS)
    elif applied - {"final", "total_ordering"}:
        doubtful.add(Kind.DATACLASS)
    if extended & {"Protocol", "Interface"}:
        kinds.add(Kind.INTERFACE)
    elif "ABC" in extended or "abstractmethod" in node.text() or "NotImplementedError" in node.text():
        doubtful.add(Kind.INTERFACE)
    has_fields = "dataclass" in applied or not applied.isdisjoint(_ATTRS) or "NamedTuple" in extended
    fields = tuple(_fields(node)) if has_fields else None
    return Declaration(frozenset(kinds), frozenset(doubtful), bases, decorators, fields)


def _fields(node: Node) -> Iterator[Parameter]:
    for statement in parts_of(node.field("body")):
        field = parts_of(statement)[0] if statement.kind() == "expression_statement" else statement
        annotation = field.field("type") if field.kind() == "assignment" else None
        if annotation is None or "ClassVar" in annotation.text() or "KW_ONLY" in annotation.text():
            continue
        value = field.field("right")
        default = None if value is None else value.text()
        if value is not None and value.kind() == "call" and value.field("function").text().endswith(("field", "ib")):
            given = {each.field("name").text(): each.field("value").text() for each in _keywords(value)}
            if given.get("init") == "False":
                continue
            default = given.get("default", default if any("factory" in name for name in given) else None)
        yield Parameter(field.field("left").text(), line_of(field), default)


def _keywords(call: Node) -> list[Node]:
    return [each for each in parts_of(call.field("arguments")) if each.kind() == "keyword_argument"]


def _function(node: Node, definition: o.Definition) -> Declaration:
    decorators, returns = decorators_of(node), node.field("return_type")
    applied = set(map(_last, decorators))
    owner = next(
        (each for each in node.ancestors() if each.kind() in ("class_definition", "function_definition")), None
    )
    kinds, doubtful = {Kind.FUNCTION}, set[Kind]()
    if owner is not None and owner.kind() == "class_definition":
        is_property = any(name.endswith(("property", "setter", "getter", "deleter")) for name in applied)
        kinds = {Kind.PROPERTY if is_property else Kind.METHOD}
        doubtful = {Kind.FUNCTION, Kind.METHOD, *([Kind.PROPERTY] if applied.difference(_PLAIN_DECORATORS) else [])}
    if node.text().startswith("async"):
        kinds.add(Kind.ASYNC)
    elif applied.difference(_PLAIN_DECORATORS):
        doubtful.add(Kind.ASYNC)
    raised = list(_raised(node.field("body")))
    return Declaration(
        frozenset(kinds),
        frozenset(doubtful),
        decorators=decorators,
        parameters=tuple(_parameters(node.field("parameters"))),
        returns=None if returns is None else Written(returns.text(), line_of(returns)),
        raises=tuple(name for name, is_sure in raised if is_sure),
        may_raise=tuple(name for name, is_sure in raised if not is_sure),
        is_overload=not applied.isdisjoint(("overload", "setter", "deleter", "register")),
    )


def _parameters(listed: Node) -> Iterator[Parameter]:
    for parameter in parts_of(listed):
        target, default = parameter_target(parameter), parameter.field("value")
        if not target.kind().endswith("_separator"):
            spread = _SPREADS.get(target.kind(), Spread.NOTHING)
            yield Parameter(target.text().lstrip("* "), line_of(target), default and default.text(), spread)


def _raised(body: Node) -> Iterator[tuple[Written, bool]]:
    """Each exception, with whether a statement raises it by name."""
    for node in own_nodes(body, "raise_statement", "assert_statement", "call", *_RAISED_BY_NODE):
        kind, line = node.kind(), line_of(node)
        if kind == "raise_statement":
            yield from _raised_by(node)
        elif kind == "assert_statement":
            yield Written("AssertionError", line), False
        else:
            callee = node.field("function").text().rpartition(".")[2] if kind == "call" else ""
            names = _RAISED_BY_CALL.get(callee) or _RAISED_BY_NODE.get(kind, "")
            yield from ((Written(name, line), False) for name in names.split())


def _raised_by(statement: Node) -> Iterator[tuple[Written, bool]]:
    line, parts = line_of(statement), parts_of(statement)
    if not parts:
        handler = next((each for each in statement.ancestors() if each.kind().startswith("except")), None)
        yield from _caught(handler, line)
        return
    raised = parts_of(parts[0])[0] if parts[0].kind() == "expression_list" else parts[0]  # Python 2's `raise E, "why"`.
    if raised.kind() == "call" and raised.field("function").text().endswith(".with_traceback"):
        raised = raised.field("function").field("object")
    name = _name_in(raised, "call", "function").text
    bindings = bindings_at(raised, name.partition(".")[0])
    if bindings is None or any(each.kind in ("import", "definition") for each in bindings):
        yield Written(name if chain_of(raised) or raised.kind() == "call" else "", line), True
        return
    for binding in bindings:
        if binding.kind == "except" and "." not in name:
            yield from _caught(binding.statement, line)
        elif binding.kind == "value" and "." not in name and binding.value.kind() != "none":
            yield Written(_name_in(binding.value, "call", "function").text, line), True
        elif binding.kind != "value" or "." in name:
            yield Written(name if name.startswith(("self.", "cls.")) else "", line), True


def _caught(handler: Node, line: int) -> Iterator[tuple[Written, bool]]:
    header = [] if handler is None else parts_of(handler)[:-1]
    caught = [parts_of(each)[0] if each.kind() == "as_pattern" else each for each in header]
    names = [part for each in caught for part in (parts_of(each) if each.kind() == "tuple" else [each])]
    yield from ((Written(chain_of(name), line), False) for name in names)


def _changes(text: str, definition: o.Definition) -> list[re.Match[str]]:
    """The first place that fills a collection, or sets a class's attribute from outside."""
    owner, _, word = definition.name.rpartition(".")
    filled = rf"{word}(?:\[[^\n]*\] *=[^=]|\.(?:append|extend|insert|add|update|setdefault|remove|pop)\()"
    pattern = rf"{filled}|(?:{re.escape(owner)}|cls)\.{word} *=[^=]" if owner else filled
    # An instance's collection starts empty, and is meant to be filled.
    found = None if definition.placement == o.INSTANCE else re.search(rf"\b(?:{pattern})", text)
    return [found] if found else []


def _variable(text: str, node: Node, definition: o.Definition) -> Declaration:
    word = definition.name.rpartition(".")[2]
    if node is None:
        return Declaration(frozenset({Kind.VARIABLE}), frozenset(Kind), values=(Written("", definition.line),))
    value, annotation = assigned(node, word), node.field("type")
    source = "" if value is None else value.text()
    if value is not None and (name := chain_of(value)) and bindings_at(value, name.partition(".")[0]) is not None:
        source = ""  # A local name, which must not be taken for the module's.
    values = [] if definition.placement == o.DECLARED else [Written(source, definition.line)]
    if re.search(rf"{re.escape(word)}\W*[-+*/%&|^@<>]=", text):
        values += [Written("", line) for line in _updated(text).get(word, ())]
    values += [Written("", text.count("\n", 0, each.start()) + 1) for each in _changes(text, definition)]
    noted = "" if annotation is None else annotation.text()
    kinds, doubtful = {Kind.VARIABLE}, {Kind.CONSTANT, *([Kind.PROPERTY] if "." in definition.name else [])}
    if word.isupper() or "Final" in noted:
        kinds.add(Kind.CONSTANT)
    if node.kind() == "type_alias_statement" or "TypeAlias" in noted:
        kinds.add(Kind.TYPE)
    if constant(source) is None:
        doubtful = set(Kind)
    return Declaration(frozenset(kinds), frozenset(doubtful), values=tuple(values))
