"""What a Rust definition says of itself. Its `impl` blocks may be anywhere, so the resolver finds those."""

from collections.abc import Iterator
from typing import NamedTuple

from auditor.languages.declarations import Declaration, Kind, Parameter, Written
from auditor.languages.rust.walker import attributes_before, derived, referent
from auditor.languages.shared.declarations import Declarations, has_part, kinds, parts_of_kind, written
from auditor.languages.source import SourceFile
from auditor.languages.trees import Node, line_of, parse

_KINDS = {
    "struct_item": (kinds(Kind.STRUCT), kinds(Kind.CLASS, Kind.DATACLASS, Kind.EXCEPTION)),
    "union_item": (kinds(), kinds(Kind.CLASS, Kind.STRUCT)),
    "enum_item": (kinds(Kind.ENUM), kinds(Kind.CLASS, Kind.EXCEPTION)),
    "trait_item": (kinds(Kind.TRAIT), kinds(Kind.CLASS, Kind.INTERFACE)),
}


class ImplBlock(NamedTuple):
    """`impl trait for owner`."""

    owner: Written
    trait: Written | None
    # Whether the owner is a type parameter.
    is_for_any: bool


def impl_blocks(file: SourceFile) -> Iterator[ImplBlock]:
    for node in parse(file.text, "rust").find_all(kind="impl_item"):
        owner, trait = _path(referent(node.field("type"))), node.field("trait")
        parameters = parts_of_kind(node.field("type_parameters"), "type_parameter")
        is_for_any = any(each.field("name").text() == owner.text for each in parameters)
        yield ImplBlock(owner, None if trait is None or has_part(node, "!") else _path(trait), is_for_any)


def _path(node: Node) -> Written:
    return Written(node.text().partition("<")[0].removeprefix("::").replace("::", "."), line_of(node))


class RustDeclarations(Declarations):
    updates = ("compound_assignment_expr",)
    holders = ("Option", "Result")

    def of_type(self) -> Declaration:
        if self.node.kind() not in _KINDS:
            aliased = self.named(self.node.field("type") or self.node)
            return Declaration(kinds(Kind.TYPE), kinds(Kind.CLASS, Kind.STRUCT, Kind.ENUM), values=(aliased,))
        sure, doubtful = _KINDS[self.node.kind()]
        bounds = self.node.field("bounds")
        supertraits = (
            [self.named(each) for each in self.walker.parts(bounds) if each.kind() != "lifetime"] if bounds else []
        )
        return Declaration(sure | {Kind.TYPE}, doubtful, (*supertraits, *self._derived()))

    def of_function(self) -> Declaration:
        if self.node.kind() == "macro_definition":
            return Declaration(doubtful_kinds=kinds(Kind.FUNCTION))
        node = self.node.field("value") or self.node
        listed = self.walker.parts(node.field("parameters"))
        patterns = (each.field("pattern") or each for each in listed if each.kind() != "attribute_item")
        names = (
            name
            for each in patterns
            for name in each.find_all(
                any=[{"kind": "identifier"}, {"kind": "self"}, {"kind": "shorthand_field_identifier"}]
            )
        )
        parameters = tuple(Parameter(self.walker.name_of(name), line_of(name)) for name in names)
        is_async = any(has_part(each, "async") for each in parts_of_kind(node, "function_modifiers"))
        declared = self.function(is_async, is_method=any(each.name == "self" for each in parameters))
        return declared._replace(parameters=parameters, returns=written(node.field("return_type")))

    def result_node(self) -> Node | None:
        return referent(self.node.field("return_type"))

    def of_variable(self) -> Declaration:
        kind, value = self.node.kind(), self.node.field("value")
        declared = self.variable(value, kind != "field_declaration" and not has_part(self.node, "mutable_specifier"))
        # A field is set where its struct is made, and a variant counts on from the one above.
        return declared._replace(values=(Written("", self.definition.line),)) if value is None else declared

    def decorators(self) -> tuple[Written, ...]:
        return (*(self.named(self.walker.parts(each)[0]) for each in self._attributes()), *self._derived())

    def _attributes(self) -> list[Node]:
        return [self.walker.parts(item)[0] for item in attributes_before(self.node)][::-1]

    def _derived(self) -> Iterator[Written]:
        for attribute in self._attributes():
            arguments = attribute.field("arguments")
            if arguments is not None and attribute.text().startswith("derive"):
                yield from (Written(".".join(chain), line_of(arguments) + down) for down, chain in derived(arguments))
