"""What is particular to Go's syntax."""

from auditor.languages import outline as o
from auditor.languages.go.vocabulary import BUILTINS
from auditor.languages.go_paths import package_names
from auditor.languages.shared.scopes import Chain
from auditor.languages.shared.walker import CLASS, FUNCTION, VARIABLE, Walker
from auditor.languages.trees import Node


class GoWalker(Walker):
    type_names = ("type_identifier", "package_identifier")
    member_names = ("field_identifier",)
    members = {"selector_expression": ("operand", "field"), "qualified_type": ("package", "name")}
    wrappers = ("parenthesized_expression", "parenthesized_type", "generic_type", "pointer_type")
    blocks = (
        *("block", "if_statement", "for_statement", "expression_switch_statement", "function_type"),
        *("expression_case", "type_case", "default_case", "communication_case"),
    )
    skipped = ("comment", "package_clause", "interpreted_string_literal", "raw_string_literal")
    inert = ("package_clause", "import_spec")
    builtins = BUILTINS

    def on_import_spec(self, node: Node) -> None:
        path, name = node.field("path").text()[1:-1], node.field("name")
        alias = name.text() if name else ""
        if alias == ".":
            self.add_import(o.Import(self.line(node), path, "*"))
        elif alias:
            self.add_import(o.Import(self.line(node), path, alias=alias), *{alias} - {"_"})
        else:
            self.add_import(o.Import(self.line(node), path), *package_names(path))

    # Definitions

    def on_function_declaration(self, node: Node) -> None:
        self._function(node, self.define(node.field("name"), FUNCTION, node))

    def on_method_declaration(self, node: Node) -> None:
        receiver = next(iter(self.parts(node.field("receiver"))), None)
        owner = self.chain(receiver and receiver.field("type"))
        outer = self.enter(owner[-1] if owner else o.EXPRESSION, o.IN_CLASS)
        for argument in receiver.find_all(kind="type_elem") if receiver else ():
            self.bind_type_parameter(argument)
        self._function(node, self.define(node.field("name"), FUNCTION, node, key=""))
        self.scope = outer

    def on_method_elem(self, node: Node) -> None:
        self._function(node, self.define(node.field("name"), FUNCTION, node, key=""))

    def on_func_literal(self, node: Node) -> None:
        self._function(node, None)

    def _function(self, node: Node, name: str | None) -> None:
        outer = self.enter(name)
        for field in ("type_parameters", "receiver", "parameters", "result"):
            self.visit(node.field(field))
        self.function_body(node.field("body"))
        self.scope = outer

    def on_type_spec(self, node: Node) -> None:
        outer = self.enter(self.define(node.field("name"), CLASS, node), o.IN_CLASS)
        self.visit_parts(node, node.field("name"))
        self.scope = outer

    on_type_alias = on_type_spec

    def on_field_declaration(self, node: Node) -> None:
        declared = node.field("type")
        self.visit(declared)
        outer = self.scope
        if outer.placement == o.TOP_LEVEL:  # Of a struct with no name.
            self.enter()
        for name in _names(node):
            self.define(name, VARIABLE, node, self.chain(declared), key="")
        self.scope = outer

    def on_type_parameter_declaration(self, node: Node) -> None:
        for name in _names(node):
            self.bind_type_parameter(name)
        self.visit(node.field("type"))

    def on_parameter_declaration(self, node: Node) -> None:
        self.visit(node.field("type"))
        is_single = node.kind() == "parameter_declaration"
        for name in _names(node):
            self.bind_local(name, self.chain(node.field("type")) if is_single else ())

    on_variadic_parameter_declaration = on_parameter_declaration

    def on_var_spec(self, node: Node) -> None:
        self._variables(node, _names(node), node.field("value"), node.field("type"))

    on_const_spec = on_var_spec

    def on_short_var_declaration(self, node: Node) -> None:
        left = node.field("left")
        if left is None or not any(part.kind() == ":=" for part in node.children()):
            self.visit_parts(node)
        else:
            self._variables(node, self.parts(left), node.field("right"), None)

    on_range_clause = on_receive_statement = on_short_var_declaration

    def _variables(self, node: Node, names: list[Node], values: Node | None, declared: Node | None) -> None:
        self.visit(declared)
        self.visit(values)
        given = self.parts(values) if values is not None and values.kind() == "expression_list" else []
        for position, name in enumerate(names):
            value = given[position] if len(given) == len(names) else None
            # Of several results, the first is the one whose methods are called.
            type_chain = self.chain(declared) or self._made_by(value or (given[0] if given and not position else None))
            if value is not None and value.kind() == "func_literal":
                self.define(name, FUNCTION, node)
            elif self.scope.placement == o.NESTED:
                self.bind_local(name, type_chain)
            elif name.text() != "_":
                self.define(name, VARIABLE, node, type_chain)

    def _made_by(self, value: Node | None) -> Chain:
        """The type of `T{}` or `&T{}`, or the way to a call's result."""
        if value is not None and value.kind() == "unary_expression":
            value = value.field("operand")
        return (
            self.chain(value.field("type"))
            if value is not None and value.kind() == "composite_literal"
            else self.result_of(value)
        )

    def on_type_switch_statement(self, node: Node) -> None:
        outer, alias = self.enter(), node.field("alias")
        cases = [part for part in self.parts(node) if part.kind().endswith("_case")]
        self.visit_parts(node, alias, *cases)
        if alias is not None:
            self.bind_local(alias)
        for case in cases:
            self.visit(case)
        self.scope = outer

    # References

    def on_call_expression(self, node: Node) -> None:
        callee = node.field("function")
        if callee.kind() == "index_expression":  # An instance of a generic function, or an element of a table.
            self.visit(callee.field("index"))
            self.refer(callee.field("operand"))
        else:
            self.refer(callee, o.CALL)
        self.visit(node.field("type_arguments"))
        self.visit(node.field("arguments"))

    def on_type_conversion_expression(self, node: Node) -> None:
        """The grammar reads `Map[int](x)` so too."""
        if chain := self.chain(node.field("type")):
            self.use(chain, o.CALL, node)
        self.visit_parts(node)

    def on_composite_literal(self, node: Node) -> None:
        self.refer(node.field("type"), o.VALUE)
        self.visit(node.field("body"))

    def on_keyed_element(self, node: Node) -> None:
        """Only the literal's type, which may be elsewhere, says whether a bare key is a field or a constant."""
        key = node.field("key")
        parts = self.parts(key)
        if len(parts) == 1 and parts[0].kind() == "identifier":
            self.refer_to_member(key)
        else:
            self.visit(key)
        self.visit(node.field("value"))


def _names(node: Node) -> list[Node]:
    return [each for each in node.field_children("name") if each.is_named()]
