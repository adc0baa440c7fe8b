"""What a TypeScript or JavaScript definition says of itself."""

from collections.abc import Iterator

from auditor.languages.declarations import Declaration, Kind, Parameter, Spread, Written
from auditor.languages.shared.declarations import Declarations, has_part, kinds, parts_of_kind
from auditor.languages.trees import Node, line_of
from auditor.languages.typescript.walker import FUNCTIONS, decorators_before, uncast

_NAMES = ("identifier", "shorthand_property_identifier_pattern", "this")


class ScriptDeclarations(Declarations):
    updates = ("augmented_assignment_expression", "update_expression")
    holders = ("Promise",)
    closures = (*FUNCTIONS, "function_declaration", "method_definition")

    @property
    def _value(self) -> Node | None:
        value = self.node.field("value") or self.node.field("right")
        return value and uncast(value)

    def of_type(self) -> Declaration:
        kind = self.node.kind()
        if kind == "type_alias_declaration":
            return Declaration(
                kinds(Kind.TYPE), kinds(Kind.INTERFACE, Kind.ENUM), values=(self.named(self.node.field("value")),)
            )
        if kind == "enum_declaration":
            return Declaration(kinds(Kind.TYPE, Kind.ENUM), bases=())
        node = self._value or self.node
        clauses = [*parts_of_kind(node, "extends_type_clause")]
        for heritage in parts_of_kind(node, "class_heritage"):
            clauses += parts_of_kind(heritage, "extends_clause", "implements_clause") or [heritage]
        bases = tuple(
            self.named(each)
            for clause in clauses
            for each in self.walker.parts(clause)
            if each.kind() != "type_arguments"
        )
        return Declaration(
            kinds(Kind.TYPE, Kind.INTERFACE if kind == "interface_declaration" else Kind.CLASS), bases=bases
        )

    def of_function(self) -> Declaration:
        node = self._value or self.node
        listed = node.field("parameters")
        given = self.walker.parts(listed) if listed is not None else [node.field("parameter")]
        own, inner = self.thrown(node.field("body"), "new_expression", "constructor")
        declared, result = self.function(has_part(node, "async")), node.field("return_type")
        if has_part(node, "get", "set"):
            declared = Declaration(kinds(Kind.PROPERTY), declared.kinds)
        elif node is not self.node:  # It is held by a variable or a field.
            declared = declared._replace(doubtful_kinds=kinds(Kind.VARIABLE, Kind.CONSTANT, Kind.PROPERTY))
        return declared._replace(
            parameters=tuple(parameter for each in given for parameter in self._parameters(each)),
            returns=result and Written(result.text().removeprefix(":").strip(), line_of(result)),
            raises=own,
            may_raise=inner,
            is_overload=node.field("body") is None or has_part(node, "get", "set"),
        )

    def result_node(self) -> Node | None:
        return (self._value or self.node).field("return_type")

    def _parameters(self, node: Node, default: Node | None = None) -> Iterator[Parameter]:
        """Each key that a pattern takes from an options object is a parameter too."""
        kind = node.kind()
        if kind in _NAMES:
            is_bag = (
                node.text()
                .lower()
                .endswith(("options", "opts", "config", "params", "props", "args", "settings", "init"))
            )
            yield Parameter(
                node.text(),
                line_of(node),
                default and uncast(default).text(),
                Spread.NAMED if is_bag else Spread.NOTHING,
            )
        elif kind.endswith("_parameter"):
            yield from self._parameters(node.field("pattern"), node.field("value"))
            for shape in node.find_all(kind="property_signature")[:1] if node.field("pattern").kind() in _NAMES else ():
                yield Parameter(node.field("pattern").text(), line_of(shape), spread=Spread.NAMED)
        elif kind.endswith("assignment_pattern"):
            yield from self._parameters(node.field("left"), node.field("right"))
        elif kind == "pair_pattern":
            value = node.field("value")
            stated = value.field("right") if value.kind() == "assignment_pattern" else None
            yield Parameter(self.walker.name_of(node.field("key")), line_of(node), stated and stated.text())
            yield from self._parameters(value)
        elif kind == "rest_pattern":
            spread = Spread.NAMED if node.parent().kind() == "object_pattern" else Spread.POSITIONAL
            yield from (each._replace(spread=spread) for each in self._parameters(self.walker.parts(node)[0]))
        elif kind.endswith("_pattern"):
            yield from (parameter for each in self.walker.parts(node) for parameter in self._parameters(each))

    def of_variable(self) -> Declaration:
        node, parent = self.node, self.node.parent()
        is_constant = has_part(parent, "const") or parent.kind() == "enum_body"
        name = node.field("name")
        is_taken_apart = name is not None and name.kind().endswith("_pattern")
        is_passed = node.kind().endswith("_parameter") or (self._value is None and is_constant)
        declared = self.variable(node if node.kind() == "shorthand_property_identifier" else self._value, is_constant)
        if is_taken_apart or is_passed:
            declared = declared._replace(values=(Written("", self.definition.line),))
        # A call may make anything: a component, a class, a schema.
        is_computed = self._value is None or self._value.kind() in (
            "call_expression",
            "identifier",
            "member_expression",
        )
        doubtful = (
            kinds(Kind.FUNCTION, Kind.CLASS, Kind.METHOD)
            if is_computed
            else kinds(Kind.ENUM)
            if self._value and self._value.kind() == "object"
            else kinds()
        )
        if self.is_member:
            doubtful |= kinds(Kind.CONSTANT) if has_part(node, "readonly") else kinds()
            declared = declared._replace(kinds=declared.kinds | {Kind.PROPERTY})
        return declared._replace(doubtful_kinds=(declared.doubtful_kinds | doubtful) - declared.kinds)

    def decorators(self) -> tuple[Written, ...]:
        applied = (
            self.walker.parts(each)[0]
            for each in (*decorators_before(self.node), *parts_of_kind(self.node, "decorator"))
        )
        return tuple(self.named(each.field("function") or each) for each in applied)
