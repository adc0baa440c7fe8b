"""What is particular to Java's syntax."""

from auditor.languages import outline as o
from auditor.languages.java.vocabulary import BUILTINS
from auditor.languages.shared.scopes import Binding, Chain
from auditor.languages.shared.walker import CLASS, FUNCTION, VARIABLE, Walker
from auditor.languages.trees import Node


class JavaWalker(Walker):
    names = ("identifier", "this", "super")
    members = {
        "field_access": ("object", "field"),
        "scoped_identifier": ("scope", "name"),
        "scoped_type_identifier": ("", ""),
    }
    paths = ("scoped_identifier", "scoped_type_identifier")
    wrappers = ("parenthesized_expression", "generic_type")
    calls = {"method_invocation": "name", "object_creation_expression": "type"}
    blocks = (
        "block",
        "constructor_body",
        "for_statement",
        "catch_clause",
        "switch_rule",
        "try_with_resources_statement",
    )
    skipped = (
        *("line_comment", "block_comment", "string_literal", "package_declaration"),
        *("break_statement", "continue_statement"),
    )
    inert = ("package_declaration", "import_declaration", "module_declaration", "break_statement", "continue_statement")
    builtins = BUILTINS

    def on_import_declaration(self, node: Node) -> None:
        path, *wildcard = self.parts(node)
        *package, name = self.chain(path) or ("",)
        if wildcard:
            self.add_import(o.Import(self.line(node), ".".join([*package, name]), "*"))
        elif package:
            record = o.Import(self.line(node), ".".join(package), name)
            self.add_import(record, name)
            self.bind(_method_key(name), Binding(o.IMPORT, record.target, record.line))

    def on_requires_module_directive(self, node: Node) -> None:
        self.add_import(o.Import(self.line(node), node.field("module").text()))

    # Definitions

    def on_class_declaration(self, node: Node) -> None:
        name, base = node.field("name"), node.field("superclass")
        outer = self.enter(self.define(name, CLASS, node), o.IN_CLASS)
        self.bind_instance("this", (name.text(),))
        self.bind_instance("super", self.chain(self.parts(base)[0]) if base else ())
        components = node.field("parameters")
        for component in self.parts(components) if components else ():
            self._variable(component, component)
        self.visit_parts(node, name, components)
        self.scope = outer

    on_interface_declaration = on_enum_declaration = on_class_declaration
    on_record_declaration = on_annotation_type_declaration = on_class_declaration

    def on_method_declaration(self, node: Node) -> None:
        name, body = node.field("name"), node.field("body")
        is_constructor = "constructor" in node.kind()
        outer = self.enter(self.define(name, FUNCTION, node, key="" if is_constructor else _method_key(name.text())))
        self.visit_parts(node, name, body)
        self.function_body(body)
        self.scope = outer

    on_constructor_declaration = on_compact_constructor_declaration = on_method_declaration
    on_annotation_type_element_declaration = on_method_declaration

    def on_lambda_expression(self, node: Node) -> None:
        outer, parameters = self.enter(), node.field("parameters")
        if parameters.kind() == "formal_parameters":
            self.visit(parameters)
        else:
            for name in self.parts(parameters) or [parameters]:
                self.bind_local(name)
        self.visit(node.field("body"))
        self.scope = outer

    def on_enum_constant(self, node: Node) -> None:
        name = node.field("name")
        outer = self.enter(self.define(name, VARIABLE, node), o.IN_CLASS)
        self.visit_parts(node, name)
        self.scope = outer

    def on_field_declaration(self, node: Node) -> None:
        declarators = [part for part in self.parts(node) if part.kind() == "variable_declarator"]
        self.visit_parts(node, *declarators)
        for declarator in declarators:
            self._variable(declarator, node)

    on_constant_declaration = on_local_variable_declaration = on_spread_parameter = on_field_declaration

    def on_formal_parameter(self, node: Node) -> None:
        self._variable(node, node)

    on_catch_formal_parameter = on_resource = on_formal_parameter

    def _variable(self, declarator: Node, whole: Node) -> None:
        name, value = declarator.field("name"), declarator.field("value")
        self.visit_parts(declarator, name)
        if name is None:
            return
        type_chain = () if declarator.field("dimensions") else self.chain(whole.field("type"))
        if type_chain == ("var",):
            is_made = value is not None and value.kind() == "object_creation_expression"
            type_chain = self.chain(value.field("type")) if is_made else self.result_of(value)
        if whole.kind() in ("field_declaration", "constant_declaration") or self.scope.placement == o.IN_CLASS:
            self.define(name, VARIABLE, whole, type_chain)
        else:
            self.bind_local(name, type_chain)

    def on_enhanced_for_statement(self, node: Node) -> None:
        outer, name, body = self.enter(), node.field("name"), node.field("body")
        self.visit_parts(node, name, body)
        declared = self.chain(node.field("type"))
        self.bind_local(name, () if declared == ("var",) else declared)
        self.visit(body)
        self.scope = outer

    def on_instanceof_expression(self, node: Node) -> None:
        self.visit_parts(node, name := node.field("name"))
        if name is not None:
            self.bind_local(name, self.chain(node.field("right")))

    def on_type_pattern(self, node: Node) -> None:
        *declared, name = self.parts(node)
        self.visit_parts(node, name)
        self.bind_local(name, self.chain(declared[-1]) if declared else ())

    on_record_pattern_component = on_type_pattern

    def on_type_parameter(self, node: Node) -> None:
        for part in self.parts(node):
            if part.kind() == "type_identifier":
                self.bind_type_parameter(part)
            else:
                self.visit(part)

    def on_labeled_statement(self, node: Node) -> None:
        self.visit(self.parts(node)[-1])

    # References

    def on_method_invocation(self, node: Node) -> None:
        owner, name = node.field("object"), node.field("name")
        if owner is None:
            self.use((name.text(),), o.CALL, name, key=_method_key(name.text()))
        else:
            self.use((*self.receiver(owner), name.text()), o.CALL, name)
            base, names = self.callee(node)
            if base is not None:
                self.use_result(base, names, name)
        self.visit(node.field("type_arguments"))
        self.visit(node.field("arguments"))

    def callee(self, call: Node) -> tuple[Node | None, Chain]:
        owner = call.field("object")
        base, names = (None, ()) if owner is None else self.split(owner)
        return base, names + super().callee(call)[1]

    def on_method_reference(self, node: Node) -> None:
        owner, *rest = self.parts(node)
        member: Chain = (rest.pop().text(),) if rest and rest[-1].kind() == "identifier" else ()
        self.use((*self.receiver(owner), *member), o.ARGUMENT, node)
        for part in rest:
            self.visit(part)

    def on_object_creation_expression(self, node: Node) -> None:
        made = node.field("type")
        self.refer(made, o.CALL)
        for part in self.parts(node):
            if part.kind() == "class_body":
                outer = self.enter()
                self.bind_instance("this", self.chain(made))
                self.bind_instance("super", self.chain(made))
                self.visit(part)
                self.scope = outer
            elif part != made:
                self.visit(part)

    def on_explicit_constructor_invocation(self, node: Node) -> None:
        target = node.field("constructor")
        found = self.scope.find(target.text(), 0, is_type=False)
        if found and found[0].chain:
            self.use(found[0].chain, o.CALL, target, is_type=True)
        self.visit_parts(node, target)

    def on_annotation(self, node: Node) -> None:
        self.use(self.chain(node.field("name")), o.DECORATOR, node, is_type=True)
        self.visit(node.field("arguments"))

    on_marker_annotation = on_annotation

    def on_element_value_pair(self, node: Node) -> None:
        self.refer_to_member(node.field("key"))
        self.visit(node.field("value"))


def _method_key(name: str) -> str:
    """A method and a variable may share a name."""
    return f"{name}()"
