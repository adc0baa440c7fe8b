"""What a Go definition says of itself."""

from auditor.languages.declarations import Declaration, Kind, Parameter, Spread, Written
from auditor.languages.shared.declarations import Declarations, kinds, parts_of_kind
from auditor.languages.trees import Node, line_of


class GoDeclarations(Declarations):
    assignments = ("assignment_statement",)
    updates = ("inc_statement", "dec_statement")

    def of_type(self) -> Declaration:
        shape = self.node.field("type")
        if self.node.kind() == "type_alias":
            return Declaration(
                kinds(Kind.TYPE), kinds(Kind.CLASS, Kind.STRUCT, Kind.INTERFACE, Kind.ENUM), values=(self.named(shape),)
            )
        if shape.kind() == "struct_type":
            fields = parts_of_kind(self.walker.parts(shape)[0], "field_declaration")
            embedded = tuple(self.named(each.field("type")) for each in fields if each.field("name") is None)
            return Declaration(kinds(Kind.TYPE, Kind.STRUCT), kinds(Kind.CLASS, Kind.EXCEPTION), embedded)
        if shape.kind() == "interface_type":
            elements = (self.walker.parts(each) for each in parts_of_kind(shape, "type_elem"))
            embedded = tuple(self.named(parts[0]) for parts in elements if len(parts) == 1)
            return Declaration(kinds(Kind.TYPE, Kind.INTERFACE), kinds(Kind.TRAIT), embedded)
        doubtful = kinds(Kind.FUNCTION) if shape.kind() == "function_type" else kinds(Kind.ENUM, Kind.STRUCT)
        return Declaration(kinds(Kind.TYPE), doubtful | {Kind.EXCEPTION}, ())

    def of_function(self) -> Declaration:
        node = self.node if self.node.field("parameters") else self.node.find(kind="func_literal")
        parameters = tuple(
            Parameter(
                name.text(), line_of(name), spread=Spread.POSITIONAL if "variadic" in each.kind() else Spread.NOTHING
            )
            for each in self.walker.parts(node.field("parameters"))
            for name in each.field_children("name")
            if name.is_named()
        )
        result = node.field("result")
        return self.function()._replace(
            parameters=parameters, returns=result and Written(self._results(result), line_of(result))
        )

    def result_node(self) -> Node | None:
        result = self.node.field("result")
        listed = self.walker.parts(result) if result is not None and result.kind() == "parameter_list" else []
        return listed[0].field("type") if listed else result

    def _results(self, result: Node) -> str:
        """Without their names."""
        if result.kind() != "parameter_list":
            return str(result.text())
        types = [
            each.field("type").text()
            for each in self.walker.parts(result)
            for _ in [name for name in each.field_children("name") if name.is_named()] or [None]
        ]
        return types[0] if len(types) == 1 else f"({', '.join(types)})"

    def of_variable(self) -> Declaration:
        names = [each.text() for each in self.node.field_children("name") if each.is_named()]
        listed = self.node.field("value")
        values = self.walker.parts(listed) if listed is not None else []
        value = values[names.index(self.name)] if len(values) == len(names) else listed
        declared = self.variable(value, self.node.kind() == "const_spec")
        # A field is set where its struct is made, and a bare constant repeats the expression above it.
        is_unstated = self.node.kind() == "field_declaration" or (value is None and self.node.kind() == "const_spec")
        return declared._replace(values=(Written("", self.definition.line),)) if is_unstated else declared
