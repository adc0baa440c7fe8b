"""What a Java definition says of itself."""

from auditor.languages.declarations import Declaration, Kind, Parameter, Spread, Written
from auditor.languages.shared.declarations import Declarations, has_part, kinds, parts_of_kind, written
from auditor.languages.trees import Node, line_of

_KINDS = {
    "class_declaration": (kinds(Kind.CLASS), kinds(Kind.DATACLASS)),
    "interface_declaration": (kinds(Kind.INTERFACE), kinds(Kind.CLASS, Kind.TRAIT)),
    "annotation_type_declaration": (kinds(), kinds(Kind.CLASS, Kind.INTERFACE)),
    "enum_declaration": (kinds(Kind.ENUM), kinds(Kind.CLASS)),
    "record_declaration": (kinds(Kind.CLASS), kinds(Kind.DATACLASS, Kind.STRUCT)),
}
_IMPLIED_BASES = {"enum_declaration": "Enum", "record_declaration": "Record"}


class JavaDeclarations(Declarations):
    updates = ("update_expression",)
    closures = ("lambda_expression", "class_body")

    def of_type(self) -> Declaration:
        node = self.node
        sure, doubtful = _KINDS[node.kind()]
        clauses = parts_of_kind(node, "superclass", "super_interfaces", "extends_interfaces")
        lists = (next(iter(parts_of_kind(clause, "type_list")), clause) for clause in clauses)
        bases = [self.named(each) for listed in lists for each in self.walker.parts(listed)]
        if node.kind() in _IMPLIED_BASES:
            bases.append(Written(_IMPLIED_BASES[node.kind()], self.definition.line))
        components = node.field("parameters")
        return Declaration(
            sure | {Kind.TYPE}, doubtful, tuple(bases), parameters=components and self._parameters(components)
        )

    def of_function(self) -> Declaration:
        node = self.node
        own, inner = self.thrown(node.field("body"), "object_creation_expression", "type")
        declared = [self.named(each) for clause in parts_of_kind(node, "throws") for each in self.walker.parts(clause)]
        asserted = (Written("AssertionError", line_of(each)) for each in node.find_all(kind="assert_statement"))
        listed = node.field("parameters")
        return self.function(is_method=True)._replace(
            parameters=listed and self._parameters(listed),
            returns=written(node.field("type")),
            raises=(*own, *declared),
            may_raise=(*inner, *asserted),
            is_overload=True,
        )

    def result_node(self) -> Node | None:
        return self.node.field("type")

    def _parameters(self, listed: Node) -> tuple[Parameter, ...]:
        found = []
        for each in parts_of_kind(listed, "formal_parameter", "spread_parameter"):
            name = each.field("name") or self.walker.parts(each)[-1]
            found.append(
                Parameter(
                    name.text(), line_of(name), spread=Spread.NOTHING if each.field("name") else Spread.POSITIONAL
                )
            )
        return tuple(found)

    def of_variable(self) -> Declaration:
        if self.node.kind() == "enum_constant":
            return Declaration(kinds(Kind.CONSTANT), kinds(Kind.VARIABLE, Kind.ENUM))
        declarators = parts_of_kind(self.node, "variable_declarator")
        value = next((each.field("value") for each in declarators if each.field("name").text() == self.name), None)
        is_final = self.node.kind() == "constant_declaration" or has_part(self._modifiers, "final")
        declared = self.variable(value, is_final and value is not None)
        return (
            declared._replace(doubtful_kinds=declared.doubtful_kinds | {Kind.CONSTANT} - declared.kinds)
            if is_final
            else declared
        )

    def decorators(self) -> tuple[Written, ...]:
        """Those that follow a method's type parameters are not among its modifiers."""
        return tuple(
            self.named(each.field("name"))
            for holder in (self._modifiers, self.node)
            for each in parts_of_kind(holder, "annotation", "marker_annotation")
        )

    @property
    def _modifiers(self) -> Node | None:
        return next(iter(parts_of_kind(self.node, "modifiers")), None)
