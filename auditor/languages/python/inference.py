"""What an expression may be, from annotations, constructors and return types. The code is read, and never run."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.observations import Unknowable
from auditor.languages.outline import Import
from auditor.languages.project import Symbol
from auditor.languages.python import literals
from auditor.languages.python.declaring import assigned, decorators_of, node_of
from auditor.languages.python.locals import Local, bindings_at, own_nodes
from auditor.languages.python.nodes import parts_of, qualified_name, string_value
from auditor.languages.python.standard import standard_class
from auditor.languages.python.vocabulary import DYNAMIC_IMPORTERS
from auditor.languages.source import SourceFile
from auditor.languages.symbols import UNKNOWN, Defined
from auditor.languages.trees import Node

if TYPE_CHECKING:
    from auditor.languages.project import Project


class Value(NamedTuple):
    symbol: Symbol
    # An object of that class, as against the class, function, variable or module itself.
    is_instance: bool = False
    # For a container, what each of its type arguments may be.
    arguments: tuple[tuple["Value", ...], ...] = ()
    # For a member, what it was taken of.
    owner: "Value | None" = None


NOT_KNOWN = Value(UNKNOWN)

_MOST_STEPS = 24
_LITERALS = {
    **dict.fromkeys(("string", "concatenated_string"), "str"),
    **dict.fromkeys(("dictionary", "dictionary_comprehension"), "dict"),
    **dict.fromkeys(("comparison_operator", "not_operator", "true", "false"), "bool"),
    "integer": "int",
    "float": "float",
}
_COLLECTIONS = {
    **dict.fromkeys(("list", "list_comprehension"), "list"),
    **dict.fromkeys(("set", "set_comprehension"), "set"),
    "generator_expression": "typing.Iterator",
}
_MAPPINGS = ("dict", "mapping", "dictionary")
_SAME_ITEMS = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "iter", "collections.deque")
_ONE_ITEM = ("next", "min", "max")
_IMPORTERS = {*DYNAMIC_IMPORTERS, "pytest.importorskip"}
_SAYS_NOTHING = ("Any", "object", "Callable")


def _outside(name: str, *arguments: Iterable[Value]) -> Value:
    return Value(Symbol("", name), True, tuple(map(tuple, arguments)))


class Inference:
    def __init__(self, project: "Project") -> None:
        self._project = project
        self._symbols = project.symbols
        self._results: dict[tuple[str, Symbol], list[Value]] = {}
        self._depth = 0

    def named(self, file: SourceFile, node: Node) -> list[Value]:
        """What a name or an attribute stands for. A variable is itself here, and not what it holds."""
        return self._guarded(lambda: self._named(file, node))

    def evaluate(self, file: SourceFile, node: Node) -> list[Value]:
        return self._guarded(lambda: self._evaluate(file, node))

    def _guarded(self, find: Callable[[], Iterable[Value]]) -> list[Value]:
        if self._depth > _MOST_STEPS:
            return [NOT_KNOWN]
        self._depth += 1
        try:
            return list(dict.fromkeys(find()))
        except (Unknowable, RecursionError):
            return [NOT_KNOWN]
        finally:
            self._depth -= 1

    def _once(self, question: str, symbol: Symbol, find: Callable[[], Iterable[Value]]) -> list[Value]:
        """Each answer starts afresh, so that it is the same whichever question led to it."""
        if (question, symbol) not in self._results:
            self._results[question, symbol] = [NOT_KNOWN]  # It may be defined by way of itself.
            depth, self._depth = self._depth, 0
            self._results[question, symbol] = self._guarded(find)
            self._depth = depth
        return self._results[question, symbol]

    # Names

    def _named(self, file: SourceFile, node: Node) -> Iterator[Value]:
        if node.kind() == "attribute":
            name = node.field("attribute").text()
            for owner in self.evaluate(file, node.field("object")) or [NOT_KNOWN]:
                yield from self._member(owner, name)
            return
        bindings = bindings_at(node, node.text())
        if bindings is None:
            scope = next((each for each in node.ancestors() if each.kind().endswith("_definition")), None)
            inside = qualified_name(scope) if scope is not None and scope.kind() == "class_definition" else ""
            yield from map(Value, self._symbols.resolve(file, node.text(), inside))
        for binding in bindings or ():
            values = list(self._local(file, node.text(), binding))
            for position in binding.positions:
                values = [part for value in values for part in _part_of(value, position)]
            yield from values

    def _local(self, file: SourceFile, name: str, binding: Local) -> Iterable[Value]:
        if binding.kind == "parameter" and (own := self._receiver(file, binding.statement)):
            return [own]
        if binding.annotation is not None:
            declared = self._annotated(file, binding.annotation.text())
            return declared if binding.kind == "parameter" else self._declared_or_given(file, declared, binding.value)
        if binding.kind == "import":
            return map(Value, self._symbols.resolve(file, name))
        if binding.kind == "definition":
            return [Value(Symbol(file.path, qualified_name(binding.statement)))]
        if binding.kind not in ("value", "item", "entered", "except"):
            return [NOT_KNOWN]
        values = self.evaluate(file, binding.value)
        if binding.kind == "item":
            return [item for value in values for item in self._items(value)]
        if binding.kind == "entered":
            return [entered for value in values for entered in self._entered(value)]
        return _instances(values) if binding.kind == "except" else values

    def _declared_or_given(self, file: SourceFile, declared: list[Value], value: Node) -> list[Value]:
        return self.evaluate(file, value) if value is not None and declared == [NOT_KNOWN] else declared

    def _receiver(self, file: SourceFile, parameter: Node) -> Value | None:
        """`self` or `cls`."""
        listed = parameter.parent()
        method = listed.parent()
        owner = next(
            (each for each in method.ancestors() if each.kind().endswith(("n_definition", "s_definition"))), None
        )
        if owner is None or owner.kind() != "class_definition" or method.kind() == "lambda":
            return None
        applied = [each.text for each in decorators_of(method)]
        if parts_of(listed)[0] != parameter or "staticmethod" in applied or parameter.text().startswith("*"):
            return None
        is_class = "classmethod" in applied or method.field("name").text() in ("__new__", "__init_subclass__")
        return Value(Symbol(file.path, qualified_name(owner)), not is_class)

    def _member(self, owner: Value, name: str) -> list[Value]:
        if owner.symbol.name == "super" and owner.arguments:
            return self._class_member(owner.arguments[0][0], name, inherited_only=True)
        if self._symbols.kind(owner.symbol) == "class":
            return self._class_member(owner, name)
        return [Value(symbol, owner=owner) for symbol in self._symbols.take(owner.symbol, [name])]

    def _class_member(self, owner: Value, name: str, inherited_only: bool = False) -> list[Value]:
        if name == "__class__":
            return [Value(owner.symbol)]
        found, unread = self._symbols.member(owner.symbol, name, inherited_only)
        symbols = self._symbols.unaliased(found)
        if not found:
            symbols = [Symbol("", f"{base}.{name}") for base in unread if hasattr(standard_class(base), name)][:1]
        if not symbols and not inherited_only:
            # A mixin relies on what the classes that are made from it provide.
            members = (self._symbols.member(heir, name).found for heir in self._symbols.heirs(owner.symbol))
            provided = {each.symbol for found in members for each in found}
            symbols = list(provided) if len(provided) == 1 else []
        if not symbols:
            return [NOT_KNOWN._replace(owner=owner)]
        return [Value(symbol, owner=None if inherited_only else owner) for symbol in symbols]

    # Expressions

    def _evaluate(self, file: SourceFile, node: Node) -> Iterable[Value]:
        kind = node.kind()
        if kind in ("identifier", "attribute"):
            return self._narrowed(file, node) or [
                each for value in self.named(file, node) for each in self._held(value)
            ]
        if kind == "call":
            return self._call(file, node)
        if kind == "none":
            return []
        if kind in _LITERALS:
            return [_outside(_LITERALS[kind])]
        parts = parts_of(node)
        if kind in _COLLECTIONS:
            return [_outside(_COLLECTIONS[kind], self.evaluate(file, parts[0]) if parts else [NOT_KNOWN])]
        if kind in ("tuple", "expression_list"):
            return [_outside("tuple", *(self.evaluate(file, part) for part in parts[:8]))]
        if kind in ("parenthesized_expression", "await", "named_expression") and parts:
            return self.evaluate(file, parts[-1])
        if kind in ("conditional_expression", "boolean_operator"):
            return self.evaluate(file, parts[0]) + self.evaluate(file, parts[-1])
        if kind == "subscript":
            owners = self.evaluate(file, parts[0])
            return owners if parts[1].kind() == "slice" else [each for it in owners for each in self._at(it, parts[1])]
        return [NOT_KNOWN]

    def _narrowed(self, file: SourceFile, node: Node) -> list[Value]:
        """Under `if isinstance(x, T)`."""
        child, start = node, f"isinstance({node.text()},"
        for above in node.ancestors():
            kind = above.kind()
            if kind == "function_definition":
                break
            test = None
            if kind in ("if_statement", "elif_clause") and child == above.field("consequence"):
                test = above.field("condition")
            elif kind == "conditional_expression" and child == parts_of(above)[0]:
                test = parts_of(above)[1]
            elif (
                kind == "boolean_operator" and child == above.field("right") and above.field("operator").text() == "and"
            ):
                test = above.field("left")
            for part in _conjuncts(test) if test is not None and start in test.text() else ():
                if part.kind() == "call" and part.text().startswith(start):
                    return _instances(self.evaluate(file, parts_of(part.field("arguments"))[-1]))
            child = above
        return []

    def _held(self, value: Value) -> list[Value]:
        """What reading a variable or a property gives."""
        kind = None if value.is_instance else self._symbols.kind(value.symbol)
        if kind == "variable":
            return self._once("holds", value.symbol, lambda: self._variable(value.symbol))
        if kind == "function" and value.owner is not None:
            _, node = self._node(self._symbols.definitions(value.symbol)[0])
            if node is not None and any(each.text.endswith("property") for each in decorators_of(node)):
                return self._returned(value)
        return [value]

    def _variable(self, symbol: Symbol) -> Iterator[Value]:
        nodes = [self._node(each) for each in self._symbols.definitions(symbol)]
        for file, node in nodes:
            annotation = None if node is None else node.field("type")
            if annotation is not None and (declared := self._annotated(file, annotation.text())) != [NOT_KNOWN]:
                yield from declared
                return
        for file, node in nodes:
            value = None if node is None else assigned(node, symbol.name.rpartition(".")[2])
            yield from [NOT_KNOWN] if value is None else self.evaluate(file, value)

    def _node(self, defined: Defined) -> tuple[SourceFile, Node]:
        file = self._project.file_at(defined.path).code
        return file, node_of(file.text, defined.definition)

    def _call(self, file: SourceFile, node: Node) -> Iterator[Value]:
        listed = node.field("arguments")
        arguments = parts_of(listed) if listed.kind() == "argument_list" else [listed]
        for callee in self.evaluate(file, node.field("function")):
            if callee.symbol.path or callee.is_instance:
                yield from self._result(callee)
            elif callee.owner is not None and callee.owner.is_instance:
                yield from self._of_container(callee.owner, callee.symbol.name.rpartition(".")[2])
            else:
                yield from self._of_outside(file, node, callee.symbol.name, arguments)

    def _result(self, callee: Value) -> list[Value]:
        if callee.is_instance:
            return self._method(callee, "__call__")
        kind = self._symbols.kind(callee.symbol)
        return [Value(callee.symbol, True)] if kind == "class" else self._returned(callee) if kind else [NOT_KNOWN]

    def _method(self, owner: Value, name: str) -> list[Value]:
        if self._symbols.kind(owner.symbol) != "class" or not self._symbols.member(owner.symbol, name).found:
            return [NOT_KNOWN]
        return [each for method in self._member(owner, name) for each in self._returned(method)]

    def _returned(self, function: Value) -> list[Value]:
        own = Value(function.owner.symbol, True) if function.owner is not None else NOT_KNOWN
        values = self._once("returns", function.symbol, lambda: self._returns(function.symbol))
        return [own if each.symbol.name.endswith(".Self") and not each.symbol.path else each for each in values]

    def _returns(self, symbol: Symbol) -> Iterator[Value]:
        definitions = [each for each in self._symbols.definitions(symbol) if each.definition.kind == "function"]
        nodes = [(file, node) for file, node in map(self._node, definitions) if node is not None]
        getters = [(file, node) for file, node in nodes if not any(".setter" in it.text for it in decorators_of(node))]
        if not getters:
            yield NOT_KNOWN
            return
        file, node = getters[-1]
        if (annotation := node.field("return_type")) is not None:
            yield from self._annotated(file, annotation.text())
        elif any(own_nodes(node.field("body"), "yield")):
            yield NOT_KNOWN
        else:
            for statement in own_nodes(node.field("body"), "return_statement"):
                yield from (value for part in parts_of(statement) for value in self.evaluate(file, part))

    def _of_outside(self, file: SourceFile, call: Node, name: str, arguments: Sequence[Node]) -> Iterable[Value]:
        first = self.evaluate(file, arguments[0]) if arguments and name != "super" else []
        items = [item for value in first for item in self._items(value)] or [NOT_KNOWN]
        if name == "super":
            owner = next((each for each in call.ancestors() if each.kind() == "class_definition"), None)
            return [_outside(name, [Value(Symbol(file.path, qualified_name(owner)), True)]) if owner else NOT_KNOWN]
        if name in _IMPORTERS and arguments and (module := string_value(arguments[0])):
            location = self._project.resolver(file.analyser).locate(module, Import(0, module), file.path)
            return map(Value, self._symbols.at(location) if location else [Symbol("", module)])
        if name == "getattr" and len(arguments) > 1 and (member := string_value(arguments[1])):
            return [each for owner in first for found in self._member(owner, member) for each in self._held(found)]
        if name.endswith(".cast") and arguments:
            return self._annotated(file, arguments[0].text())
        if name in ("copy.copy", "copy.deepcopy", "dataclasses.replace", "contextlib.closing"):
            return first
        if name == "type" or name.endswith(".__new__"):
            return [Value(value.symbol, name != "type") for value in first]
        if name in _ONE_ITEM:
            return items
        if name in _SAME_ITEMS:
            return [_outside(name if standard_class(name) and name != "reversed" else "typing.Iterable", items)]
        if name in ("enumerate", "zip"):
            columns = [[item for it in self.evaluate(file, each) for item in self._items(it)] for each in arguments]
            row = _outside("tuple", *([[_outside("int")], items] if name == "enumerate" else columns))
            return [_outside("typing.Iterator", [row])]
        is_class = name.rpartition(".")[2][:1].isupper() or standard_class(name) is not None
        return [_outside(name) if is_class else NOT_KNOWN]

    # Containers

    def _of_container(self, owner: Value, method: str) -> Iterable[Value]:
        if method == "copy":
            return [owner]
        if not owner.arguments:
            return [NOT_KNOWN]
        if method in ("get", "pop", "popleft", "setdefault"):
            return owner.arguments[-1]
        views = {
            "keys": owner.arguments[0],
            "values": owner.arguments[-1],
            "items": [_outside("tuple", *owner.arguments)],
        }
        return [_outside("typing.Iterable", views[method]) if method in views else NOT_KNOWN]

    def _items(self, container: Value) -> Sequence[Value]:
        if container.symbol.path:
            iterators = self._method(container, "__iter__") if container.is_instance else []
            return [item for each in iterators if not each.symbol.path for item in self._items(each)] or [NOT_KNOWN]
        if container.symbol.name.lower().endswith("tuple"):
            return [item for argument in container.arguments for item in argument] or [NOT_KNOWN]
        return container.arguments[0] if container.arguments else [NOT_KNOWN]

    def _at(self, container: Value, key: Node) -> Sequence[Value]:
        if not container.is_instance:
            return [container]  # `Queue[int]` is still the class.
        if container.symbol.path:
            return self._method(container, "__getitem__")
        if container.symbol.name.lower().endswith(_MAPPINGS):
            return container.arguments[-1] if container.arguments else [NOT_KNOWN]
        return _part_of(container, int(key.text())) if key.text().isdecimal() else self._items(container)

    def _entered(self, manager: Value) -> Sequence[Value]:
        if not manager.symbol.path:  # What `@contextmanager` wraps, or a file.
            return manager.arguments[0] if manager.arguments else [NOT_KNOWN]
        entered = self._method(manager, "__enter__")
        return self._method(manager, "__aenter__") if entered == [NOT_KNOWN] else entered

    # Annotations

    def _annotated(self, file: SourceFile, text: str) -> list[Value]:
        return self._guarded(lambda: self._of_type(file, literals.expression(text)))

    def _of_type(self, file: SourceFile, annotation: ast.expr | None) -> Iterator[Value]:
        for node in literals.alternatives(annotation) or [ast.Name("Any")]:
            if isinstance(node, ast.Constant) and node.value in (None, ...):
                continue
            name = literals.dotted_name(node.value if isinstance(node, ast.Subscript) else node)
            listed = literals.type_arguments(node) if isinstance(node, ast.Subscript) else []
            arguments = tuple(filter(None, (tuple(self._of_type(file, each)) for each in listed)))
            if not name or name.rpartition(".")[2] in _SAYS_NOTHING:
                yield NOT_KNOWN
            elif name.rpartition(".")[2] in ("Type", "type"):
                yield from (Value(each.symbol) for each in arguments[0]) if arguments else [NOT_KNOWN]
            elif name.endswith(("Awaitable", "Coroutine")) and arguments:
                yield from arguments[-1]
            else:
                yield from (each for it in self._symbols.resolve(file, name) for each in self._of_class(it, arguments))

    def _of_class(self, symbol: Symbol, arguments: tuple[tuple[Value, ...], ...]) -> Iterable[Value]:
        kind = self._symbols.kind(symbol)
        if kind == "variable":
            return self._once("means", symbol, lambda: self._alias(symbol))
        return [Value(symbol, True, arguments) if kind == "class" or (symbol.name and not symbol.path) else NOT_KNOWN]

    def _alias(self, symbol: Symbol) -> Iterable[Value]:
        """A type alias, or a type variable with its bound."""
        file, node = self._node(self._symbols.definitions(symbol)[-1])
        value = None if node is None else assigned(node, symbol.name.rpartition(".")[2])
        meant = None if value is None else literals.expression(value.text())
        if isinstance(meant, ast.Call):
            meant = next((each.value for each in meant.keywords if each.arg == "bound"), None)
        return self._of_type(file, meant)


def _instances(classes: Iterable[Value]) -> list[Value]:
    flat = (each for value in classes for each in ([it for part in value.arguments for it in part] or [value]))
    return [NOT_KNOWN if each.is_instance or each == NOT_KNOWN else Value(each.symbol, True) for each in flat]


def _part_of(value: Value, position: int) -> Sequence[Value]:
    if value.symbol.path or not value.arguments:
        return [NOT_KNOWN]
    if value.symbol.name.lower().endswith("tuple") and len(value.arguments) > 1:
        return value.arguments[position] if position < len(value.arguments) else [NOT_KNOWN]
    return value.arguments[0]


def _conjuncts(test: Node) -> Iterator[Node]:
    if test.kind() == "parenthesized_expression":
        yield from _conjuncts(parts_of(test)[0])
    elif test.kind() == "boolean_operator" and test.field("operator").text() == "and":
        yield from _conjuncts(test.field("left"))
        yield from _conjuncts(test.field("right"))
    else:
        yield test
