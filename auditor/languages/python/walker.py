"""One pass over ast-grep's tree of a Python file, noting each binding and each name that is read."""

import re
from collections.abc import Callable

from auditor.languages import outline as o
from auditor.languages.python.nodes import (
    COMPREHENSIONS,
    UNPACKING,
    chain_of,
    last_line_of,
    name_of,
    parameter_target,
    parts_of,
    split_chain,
    string_value,
)
from auditor.languages.python.scopes import (
    CLASS,
    COMPREHENSION,
    FUNCTION,
    MODULE,
    SELF,
    TYPE_PARAMETERS,
    Meaning,
    PythonBinding,
    PythonScope,
    StatementRun,
    resolve,
)
from auditor.languages.python.vocabulary import DYNAMIC_IMPORTERS, TYPE_TESTS, names_in_annotation
from auditor.languages.trees import Node, line_of

_PLAIN_CHAIN = re.compile(r"[^\W\d]\w*(?:\.\w+)*").fullmatch
# Most functions have only bare parameters, which are quicker to read as text.
_PLAIN_PARAMETERS = re.compile(r"\(([\w, ]*)\)").fullmatch
_IMPORT = re.compile(r"import\b(?<!\wimport)")
_DECLARATION = re.compile(r"(?:global|nonlocal)[ \t\\]")
_LEAVES = {"comment", "integer", "float", "true", "false", "none", "ellipsis", "pass_statement", "line_continuation"}


def _keeps_to_itself(body: str) -> bool:
    """Whether a function body adds nothing to an outline but its own references and inner definitions."""
    if "import" in body and ("import_module" in body or "__import__" in body or _IMPORT.search(body)):
        return False
    return not (("global" in body or "nonlocal" in body) and _DECLARATION.search(body))


def _says_nothing_new(scope: PythonScope, chain: str, role: str) -> bool:
    """Most names in a function are plain locals or repeats. Resolving them would double the cost of a read."""
    root, dot, _ = chain.partition(".")
    bindings = scope.bindings.get(root)
    if bindings:
        first = bindings[0]
        if scope.kind == CLASS or (len(bindings) > 1 and any(each.kind != o.VARIABLE for each in bindings)):
            return False  # Its meaning may change from line to line.
        is_plain = first.kind == o.VARIABLE and not (first.target and len(bindings) == 1)
        if (is_plain and not (dot and role in o.CALL_LIKE)) or (first.kind == SELF and not dot):
            return True
    repeated = (chain, role) in scope.seen
    scope.seen.add((chain, role))
    return repeated


class PythonWalker:
    def __init__(self, lines: list[str], defers: bool) -> None:
        self._lines = lines
        # Inside an `if` or a loop, what a function sees depends on where it stands, so it is read in its turn.
        self._defers = defers
        self._open_blocks = 0
        self._deferred: list[tuple[PythonScope, Node]] = []
        self._scope = PythonScope(MODULE)
        self._scopes = [self._scope]
        self._block = self._scope.body
        self._imports: list[o.Import] = []
        self._definitions: list[o.Definition] = []
        self._accesses: list[tuple[PythonScope, str, str, Node]] = []
        self._from_module: dict[str, list[Meaning]] = {}
        self._references: list[tuple[o.Reference, int]] = []

    def sketch(self, root: Node, damage: tuple[tuple[int, int], ...]) -> o.Sketch:
        self.children(root, o.VALUE)
        for scope in self._scopes:
            scope.hand_over_declared_names()
        references = self._resolve_from(0)
        aliases = {
            (name, binding.target): None
            for scope in self._scopes
            for name, bindings in scope.bindings.items()
            for binding in bindings
            if binding.target
        }
        return o.Sketch(
            o.Outline(tuple(sorted(self._imports)), o.in_line_order(self._definitions), references, damage),
            tuple((line_of(body), last_line_of(body, self._lines)) for _, body in self._deferred),
            tuple(aliases),
            {},
        )

    def body(self, number: int) -> o.Body:
        self._scope, node = self._deferred[number]
        self._block, self._defers, start = self._scope.body, False, len(self._accesses)
        self._references, self._definitions = [], []
        self.children(node, o.VALUE)
        return o.Body(o.in_line_order(self._definitions), self._resolve_from(start))

    def _resolve_from(self, start: int) -> tuple[o.Reference, ...]:
        for position, (scope, chain, role, node) in enumerate(self._accesses[start:], start):
            if scope.owner and _says_nothing_new(scope, chain, role):
                continue
            for name, origin, import_line in self._resolve(scope, chain, position):
                if origin == o.LOCAL and (role not in o.CALL_LIKE or "." not in name):
                    continue
                if role == o.EXPORT and not import_line:
                    continue
                line = line_of(node)
                reference = o.Reference(name, origin, role, line, "" if name == chain else chain, import_line)
                self._references.append((reference, scope.owner))
                if role == o.CALL and name in DYNAMIC_IMPORTERS:
                    self._imports.append(o.Import(line, self._imported_by(node), dynamic=True))
                    scope.seen.discard((chain, role))  # The next such call imports something else.
        return o.first_of_each(self._references)

    def _resolve(self, scope: PythonScope, chain: str, position: int) -> list[Meaning]:
        """A name that a function takes from the module, where it is bound at most once, means the same in all."""
        root, outer = chain.partition(".")[0], scope
        while outer.parent is not None and root not in outer.bindings:
            outer = outer.parent
        if not scope.owner or outer.parent is not None or len(outer.bindings.get(root, ())) > 1:
            return resolve(scope, chain, position)
        if chain not in self._from_module:
            self._from_module[chain] = resolve(scope, chain, position)
        return self._from_module[chain]

    def visit(self, node: Node, role: str) -> None:
        _VISITORS.get(node.kind(), PythonWalker.children)(self, node, role)

    def children(self, node: Node, role: str) -> None:
        for child in node.named_children():
            kind = child.kind()
            if kind == "identifier":  # The commonest node by far.
                self._accesses.append((self._scope, child.text(), role, child))
            elif kind not in _LEAVES:
                _VISITORS.get(kind, PythonWalker.children)(self, child, role)

    def _skip(self, node: Node, role: str) -> None:
        pass

    # Names and expressions

    def _identifier(self, node: Node, role: str) -> None:
        self._accesses.append((self._scope, node.text(), role, node))

    def _attribute(self, node: Node, role: str, place: Node = None) -> None:
        text = node.text()
        if not _PLAIN_CHAIN(text):
            base, names = split_chain(node)
            if base.kind() != "identifier":
                self.visit(base, role if role in (o.ANNOTATION, o.INSPECT) else o.VALUE)
                if names and role in o.CALL_LIKE:
                    receiver = o.STRING if base.kind() in ("string", "concatenated_string") else o.EXPRESSION
                    reference = o.Reference(".".join([receiver, *names]), o.LOCAL, role, node.range().end.line + 1)
                    self._references.append((reference, self._scope.owner))
                return
            text = ".".join([base.text(), *names])
        self._accesses.append((self._scope, text, role, place or node))

    def _operand(self, node: Node, role: str, place: Node = None) -> None:
        """Give a role to an expression that is a name, and not to the names inside any other."""
        kind = node.kind()
        if kind == "identifier":
            self._accesses.append((self._scope, node.text(), role, place or node))
        elif kind == "keyword_argument":
            self._operand(node.field("value"), role)
        elif kind in ("attribute", "parenthesized_expression"):
            self._attribute(node, role, place)
        elif kind not in _LEAVES:
            _VISITORS.get(kind, PythonWalker.children)(self, node, o.VALUE)

    def _call(self, node: Node, role: str) -> None:
        function, arguments = node.field("function"), node.field("arguments")
        self._operand(function, o.CALL, node)
        if arguments.kind() != "argument_list":
            self.visit(arguments, o.VALUE)
        elif function.text() in TYPE_TESTS:
            self.children(arguments, o.INSPECT)
        else:
            for argument in arguments.named_children():
                self._operand(argument, o.ARGUMENT)

    def _imported_by(self, call: Node) -> str:
        arguments = parts_of(call.field("arguments"))
        first = arguments[0].field("value") or arguments[0] if arguments else None
        return (first and string_value(first)) or ""

    def _keyword_argument(self, node: Node, role: str) -> None:
        self.visit(node.field("value"), role)

    def _operators(self, node: Node, role: str) -> None:
        rights = []
        while node.kind() in ("binary_operator", "boolean_operator"):  # Long sums would overflow the stack.
            rights.append(node.field("right"))
            node = node.field("left")
        for operand in (node, *reversed(rights)):
            self.visit(operand, role)

    def _string(self, node: Node, role: str) -> None:
        text = node.text()
        if text[0] == "`" or role == o.ANNOTATION:  # Backquotes are Python 2's repr().
            code = text.strip("`").replace(" ", ",") if text[0] == "`" else string_value(node) or ""
            self._accesses += [(self._scope, name, role, node) for name in names_in_annotation(code)]
        elif "{" in text and text[0] not in "'\"":
            for part in node.named_children():
                if part.kind() == "interpolation":
                    self.children(part, role)

    def _subscript(self, node: Node, role: str) -> None:
        if role != o.ANNOTATION:
            self.children(node, role)
            return
        base, *items = parts_of(node)
        items = parts_of(items[0]) if node.kind() == "generic_type" else items
        self.visit(base, role)
        # The strings in Literal[...], and after Annotated's first item, are values and not names.
        types = {"Literal": 0, "Annotated": 1}.get(base.text().rpartition(".")[2], len(items))
        for index, item in enumerate(items):
            if index < types or not item.text().endswith(("'", '"')):
                self.visit(item, role)

    def _member_type(self, node: Node, role: str) -> None:
        self.visit(parts_of(node)[0], role)

    # Bindings

    def _bind(self, name: str, kind: str = o.VARIABLE, target: str = "", line: int = 0, sure: bool = True) -> None:
        binding = PythonBinding(kind, len(self._accesses), self._block if sure else None, target, line)
        self._scope.bindings.setdefault(name, []).append(binding)

    def _store(self, node: Node, statement: Node = None, alias_of: str = "") -> None:
        """Bind an assignment's target. With `statement`, it also counts as a definition."""
        kind = node.kind()
        if kind == "identifier":
            self._bind(node.text(), target=alias_of)
            if statement is not None:
                self._define(node.text(), "variable", line_of(node), statement)
        elif kind in UNPACKING:
            for part in parts_of(node):
                self._store(part, statement)
        else:
            self.visit(node, o.INSPECT)

    def _set_on_instance(self, target: Node, statement: Node) -> None:
        if target.kind() in UNPACKING:
            for part in parts_of(target):
                self._set_on_instance(part, statement)
        elif target.kind() == "attribute":
            receiver = self._scope.bindings.get(target.field("object").text())
            if receiver and receiver[0].kind == SELF:
                name = o.dotted(self._scope.nearest(CLASS).name, target.field("attribute").text())
                lines = (line_of(target), line_of(statement), last_line_of(statement, self._lines))
                self._definitions.append(o.Definition(name, "variable", o.INSTANCE, *lines))

    def _define(self, name: str, kind: str, line: int, whole: Node, declared: bool = False) -> None:
        scope = self._scope
        if scope.kind != MODULE and scope.declared.get(name) == "global":
            placement = o.GLOBAL
        elif scope.owner and kind == "variable":
            return
        else:
            name = o.dotted(scope.name, name)
            placement = (
                o.NESTED if scope.owner else o.DECLARED if declared else o.IN_CLASS if scope.name else o.TOP_LEVEL
            )
        self._definitions.append(
            o.Definition(name, kind, placement, line, line_of(whole), last_line_of(whole, self._lines))
        )

    def _assignment(self, node: Node, role: str) -> None:
        targets, annotation, value = [node.field("left")], node.field("type"), node.field("right")
        while value is not None and value.kind() == "assignment":
            targets.append(value.field("left"))
            value = value.field("right")
        if annotation is not None:
            self.visit(annotation, o.ANNOTATION)
        if value is None and targets[0].kind() == "identifier":
            self._define(targets[0].text(), "variable", line_of(node), node, declared=True)
            if self._scope.kind == FUNCTION:
                self._bind(targets[0].text(), sure=False)
            return
        if value is not None:
            self._exports(targets[0], value)
            self.visit(value, o.VALUE)
        defines = not self._scope.owner or self._scope.declared
        alias_of = chain_of(value) if value is not None else ""
        for target in targets:
            self._store(target, node if defines else None, alias_of)
            if self._scope.owner:
                self._set_on_instance(target, node)

    def _augmented_assignment(self, node: Node, role: str) -> None:
        target, value = node.field("left"), node.field("right")
        self._exports(target, value)
        self.visit(value, o.VALUE)
        self.visit(target, o.INSPECT)
        if target.kind() == "identifier":
            self._bind(target.text(), sure=False)

    def _exports(self, target: Node, value: Node) -> None:
        if self._scope.kind == MODULE and target.text() == "__all__":
            for string in value.find_all(kind="string"):
                if (name := string_value(string)) and name.isidentifier():
                    # Resolved like a name in a function, since the list often stands above the imports.
                    self._accesses.append((PythonScope(FUNCTION, self._scope), name, o.EXPORT, string))

    def _named_expression(self, node: Node, role: str) -> None:
        self.visit(node.field("value"), o.VALUE)
        inner, self._scope = self._scope, self._scope.nearest(FUNCTION, CLASS)
        name = node.field("name")
        self._bind(name.text(), sure=False)
        self._define(name.text(), "variable", line_of(name), name)
        self._scope = inner

    def _delete(self, node: Node, role: str) -> None:
        for target in parts_of(node):
            if target.kind() in UNPACKING:
                self._delete(target, role)
            elif target.kind() != "identifier":
                self.visit(target, o.INSPECT)

    def _declare(self, node: Node, role: str) -> None:
        for name in parts_of(node):
            self._scope.declared[name.text()] = node.kind().removesuffix("_statement")

    def _import(self, node: Node, role: str) -> None:
        kind, source = node.kind(), node.field("module_name")
        module = "__future__" if kind == "future_import_statement" else "" if source is None else name_of(source)
        if any(part.kind() == "wildcard_import" for part in node.named_children()):
            self._imports.append(o.Import(line_of(node), module, "*"))
        for item in node.field_children("name"):
            aliased = item.kind() == "aliased_import"
            name, alias = (name_of(item.field("name")), item.field("alias").text()) if aliased else (name_of(item), "")
            record = (
                o.Import(line_of(item), module, name, alias) if module else o.Import(line_of(item), name, "", alias)
            )
            self._imports.append(record)
            root = name.partition(".")[0]
            self._bind(alias or root, o.IMPORT, record.target if module or alias else root, record.line)

    # Blocks

    def _open_block(self) -> StatementRun:
        outer, self._block = self._block, StatementRun()
        self._open_blocks += 1
        return outer

    def _close_block(self, outer: StatementRun) -> None:
        self._block.end = len(self._accesses)
        self._open_blocks -= 1
        self._block = outer

    def _nested_block(self, node: Node, role: str) -> None:
        outer = self._open_block()
        self.children(node, o.VALUE)
        self._close_block(outer)

    def _for(self, node: Node, role: str) -> None:
        self.visit(node.field("right"), o.VALUE)
        outer = self._open_block()
        self._store(node.field("left"))
        self.children(node.field("body"), o.VALUE)
        self._close_block(outer)
        if (otherwise := node.field("alternative")) is not None:
            self.children(otherwise, o.VALUE)

    def _as_pattern(self, node: Node, role: str) -> None:
        value, target = parts_of(node)
        self.visit(value, role)
        self._store(target)

    def _except(self, node: Node, role: str) -> None:
        *header, body = parts_of(node)
        outer = self._open_block()
        # Python 2's `except Error, name` against Python 3.14's `except Error, OtherError`.
        binds = len(header) == 2 and header[1].kind() == "identifier" and header[1].text().islower()
        for caught in header[:1] if binds else header:
            self.visit(caught, o.INSPECT)
        if binds:
            self._store(header[1])
        self.children(body, o.VALUE)
        self._close_block(outer)

    def _case(self, node: Node, role: str) -> None:
        outer = self._open_block()
        for part in parts_of(node):
            if part.kind() == "case_pattern":
                self._pattern(part)
            else:
                self.children(part, o.VALUE)
        self._close_block(outer)

    def _pattern(self, node: Node) -> None:
        kind, parts = node.kind(), parts_of(node)
        if kind == "identifier":
            self._bind(node.text())
        elif kind == "class_pattern" or (kind == "dotted_name" and len(parts) > 1):
            name = parts[0] if kind == "class_pattern" else node
            self._accesses.append((self._scope, name_of(name), o.INSPECT, name))
        if kind != "dotted_name" or len(parts) == 1:
            for part in parts[1:] if kind in ("class_pattern", "keyword_pattern") else parts:
                self._pattern(part)

    # Scopes

    def _enter(self, kind: str, name: str | None = None, owner: int = 0) -> tuple[PythonScope, StatementRun]:
        outer = self._scope, self._block
        self._scope = PythonScope(kind, outer[0], outer[0].name if name is None else name, owner or outer[0].owner)
        self._scopes.append(self._scope)
        self._block = self._scope.body
        return outer

    def _decorated(self, node: Node, role: str) -> None:
        decorators = [parts_of(part)[0] for part in node.named_children() if part.kind() == "decorator"]
        for decorator in decorators:
            self._operand(decorator, o.DECORATOR)
        static = any(decorator.text() == "staticmethod" for decorator in decorators)
        self._definition(node.field("definition"), role, node, static)

    def _definition(self, node: Node, role: str, whole: Node = None, static: bool = False) -> None:
        name, line = node.field("name").text(), line_of(node.field("name"))
        is_class, outer = node.kind() == "class_definition", (self._scope, self._block)
        self._define(name, "class" if is_class else "function", line, whole or node)
        qualified = o.dotted(self._scope.name, name)
        if is_class:
            self._type_parameters(node.field("type_parameters"))
            if (bases := node.field("superclasses")) is not None:
                self.children(bases, o.INSPECT)
            self._enter(CLASS, qualified)
        else:
            self._function_head(node, qualified, line, outer[0].kind == CLASS and not static)
        body = node.field("body")
        if not is_class and self._defers and not self._open_blocks and _keeps_to_itself(body.text()):
            self._deferred.append((self._scope, body))
        else:
            self.children(body, o.VALUE)
        self._scope, self._block = outer
        self._bind(name, o.DEFINITION)

    def _function_head(self, node: Node, name: str | None, line: int, is_method: bool) -> None:
        listed = node.field("parameters")
        if listed is not None and (plain := _PLAIN_PARAMETERS(listed.text())) and node.field("type_parameters") is None:
            if (returns := node.field("return_type")) is not None:
                self.visit(returns, o.ANNOTATION)
            self._enter(FUNCTION, name, line)
            for index, parameter_name in enumerate(plain[1].replace(",", " ").split()):
                self._bind(parameter_name, SELF if is_method and not index else o.VARIABLE)
            return
        parameters = [] if listed is None else parts_of(listed)
        for parameter in parameters:
            if (default := parameter.field("value")) is not None:
                self.visit(default, o.VALUE)
        self._type_parameters(node.field("type_parameters"))
        for annotation in (*(parameter.field("type") for parameter in parameters), node.field("return_type")):
            if annotation is not None:
                self.visit(annotation, o.ANNOTATION)
        self._enter(FUNCTION, name, line)
        for index, parameter in enumerate(parameters):
            target = parameter_target(parameter)
            if index == 0 and is_method and target.kind() == "identifier":
                self._bind(target.text(), SELF)
            else:
                self._store(target)

    def _lambda(self, node: Node, role: str) -> None:
        outer = self._scope, self._block
        self._function_head(node, None, self._scope.owner or line_of(node), is_method=False)
        self.visit(node.field("body"), o.VALUE)
        self._scope, self._block = outer

    def _type_parameters(self, listed: Node) -> None:
        if listed is None:
            return
        self._enter(TYPE_PARAMETERS)
        for parameter in parts_of(listed):
            self._bind(parameter.find(kind="identifier").text())
        self.children(listed, o.ANNOTATION)

    def _type_alias(self, node: Node, role: str) -> None:
        left, value = parts_of(node)
        head = parts_of(left)[0]
        if head.kind() not in ("identifier", "generic_type"):  # The grammar misreads `type(x).name = value`.
            self._accesses.append((self._scope, "type", o.CALL, node))
            base = split_chain(head)[0]
            self._operand(base, o.ARGUMENT)
            self.visit(value, o.VALUE)
            return
        name, *parameters = parts_of(head) or [head]
        self._store(name, node)
        outer = self._scope, self._block
        self._type_parameters(parameters[0] if parameters else None)
        self.visit(value, o.ANNOTATION)
        self._scope, self._block = outer

    def _comprehension(self, node: Node, role: str) -> None:
        body, first, *clauses = parts_of(node)
        for iterable in first.field_children("right"):  # The only part that the enclosing scope evaluates.
            self.visit(iterable, o.VALUE)
        outer = self._enter(COMPREHENSION)
        self._store(first.field("left"))
        for clause in clauses:
            if clause.kind() == "for_in_clause":
                self.visit(clause.field("right"), o.VALUE)
                self._store(clause.field("left"))
            else:
                self.children(clause, o.VALUE)
        self.visit(body, o.VALUE)
        self._scope, self._block = outer


_VISITORS: dict[str, Callable[[PythonWalker, Node, str], None]] = {
    **dict.fromkeys(_LEAVES, PythonWalker._skip),
    **dict.fromkeys(COMPREHENSIONS, PythonWalker._comprehension),
    **dict.fromkeys(("import_statement", "import_from_statement", "future_import_statement"), PythonWalker._import),
    **dict.fromkeys(("function_definition", "class_definition"), PythonWalker._definition),
    **dict.fromkeys(("binary_operator", "boolean_operator"), PythonWalker._operators),
    **dict.fromkeys(("global_statement", "nonlocal_statement"), PythonWalker._declare),
    **dict.fromkeys(("subscript", "generic_type"), PythonWalker._subscript),
    **dict.fromkeys(("except_clause", "except_group_clause"), PythonWalker._except),
    "identifier": PythonWalker._identifier,
    "attribute": PythonWalker._attribute,
    "call": PythonWalker._call,
    "keyword_argument": PythonWalker._keyword_argument,
    "string": PythonWalker._string,
    "member_type": PythonWalker._member_type,
    "assignment": PythonWalker._assignment,
    "augmented_assignment": PythonWalker._augmented_assignment,
    "named_expression": PythonWalker._named_expression,
    "delete_statement": PythonWalker._delete,
    "block": PythonWalker._nested_block,
    "for_statement": PythonWalker._for,
    "as_pattern": PythonWalker._as_pattern,
    "case_clause": PythonWalker._case,
    "decorated_definition": PythonWalker._decorated,
    "lambda": PythonWalker._lambda,
    "type_alias_statement": PythonWalker._type_alias,
}
