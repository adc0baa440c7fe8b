"""What the readers of a definition's own source share."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from typing import ClassVar

from auditor.languages import outline as o
from auditor.languages.declarations import Declaration, Kind, Written
from auditor.languages.shared.scopes import Chain
from auditor.languages.shared.walker import CLASS, FUNCTION, VARIABLE, Walker
from auditor.languages.trees import Node, line_of


class Declarations(ABC):
    # The kinds of node that give a variable a value, and those that change its value.
    assignments: ClassVar[Collection[str]] = ("assignment_expression",)
    updates: ClassVar[Collection[str]] = ()
    # Those whose body runs apart from the function around them.
    closures: ClassVar[Collection[str]] = ()

    # The types that hold one value, which code takes out with `await`, `?` and the like.
    holders: ClassVar[Collection[str]] = ()

    def __init__(self, walker: Walker, node: Node, definition: o.Definition) -> None:
        self.walker, self.node, self.definition = walker, node, definition
        self.name = definition.name.rpartition(".")[2]
        self.is_member = definition.placement in (o.IN_CLASS, o.INSTANCE)

    def read(self) -> Declaration:
        readers = {CLASS: self.of_type, FUNCTION: self.of_function, VARIABLE: self.of_variable}
        reader = readers.get(self.definition.kind, Declaration)
        return reader()._replace(decorators=self.decorators())

    @abstractmethod
    def of_type(self) -> Declaration: ...

    @abstractmethod
    def of_function(self) -> Declaration: ...

    @abstractmethod
    def of_variable(self) -> Declaration: ...

    def decorators(self) -> tuple[Written, ...] | None:
        return None

    def result_type(self, is_unwrapped: bool) -> Chain:
        """The type whose members a function's result has. Nothing if it is not one named type."""
        node = self.result_node()
        chain = self.walker.chain(node)
        if node is not None and is_unwrapped and chain and chain[-1] in self.holders:
            arguments = node.find(kind="type_arguments")
            node = self.walker.parts(arguments)[0] if arguments else None
        return self.walker.chain(node)

    def result_node(self) -> Node | None:
        return self.node.field("return_type")

    def function(self, is_async: bool = False, is_method: bool | None = None) -> Declaration:
        is_method = self.is_member if is_method is None else is_method
        kinds = {Kind.FUNCTION, *([Kind.METHOD] if is_method else ()), *([Kind.ASYNC] if is_async else ())}
        return Declaration(frozenset(kinds), frozenset({Kind.METHOD} if self.is_member else ()) - kinds)

    def variable(self, value: Node | None, is_constant: bool) -> Declaration:
        """A field is what some call a property, and a name in capitals what some call a constant."""
        kinds = {Kind.CONSTANT if is_constant else Kind.VARIABLE}
        doubtful = {
            Kind.VARIABLE,
            *([Kind.PROPERTY] if self.is_member else ()),
            *([Kind.CONSTANT] if self.name.isupper() else ()),
        }
        stated = [] if value is None else [self.named(value)]
        values = stated if stated and is_constant else [*stated, *self._assigned()]
        return Declaration(frozenset(kinds), frozenset(doubtful - kinds), values=tuple(dict.fromkeys(values)))

    def named(self, node: Node) -> Written:
        """As a dotted name, if it is one."""
        return Written(".".join(self.walker.chain(node)) or node.text(), line_of(node))

    def thrown(self, body: Node | None, made_by: str, field: str) -> tuple[tuple[Written, ...], tuple[Written, ...]]:
        """What a body throws itself, and what the closures in it do."""
        own: list[Written] = []
        inner: list[Written] = []
        if body is None:
            return (), ()
        for statement in body.find_all(kind="throw_statement"):
            value = self.walker.parts(statement)[0]
            written = self.named(value.field(field)) if value.kind() == made_by else Written("", line_of(value))
            inside = (each for each in statement.ancestors() if each.range().start.index >= body.range().start.index)
            (inner if any(each.kind() in self.closures for each in inside) else own).append(written)
        return tuple(own), tuple(inner)

    def _assigned(self) -> Iterator[Written]:
        """Anything in the file that may set the name. Too many make the value unverifiable, and never wrong."""
        kinds = [{"kind": kind} for kind in (*self.assignments, *self.updates)]
        for node in self.node.get_root().root().find_all(any=kinds):
            target = node.field("left") or self.walker.parts(node)[0]
            targets = self.walker.parts(target) if target.kind() == "expression_list" else [target]
            if any(each.text().rpartition(".")[2] == self.name for each in targets):
                is_plain = len(targets) == 1 and has_part(node, "=") and self._is_its_own(targets[0])
                yield self.named(node.field("right")) if is_plain else Written("", line_of(node))

    def _is_its_own(self, target: Node) -> bool:
        """Whether an assignment is surely to this variable, and not to a namesake."""
        index = self.walker.references_at(line_of(target))
        return (
            any(each.name == self.definition.name and each.origin != o.LOCAL for each in index)
            or line_of(target) == self.definition.line
        )


def has_part(node: Node | None, *kinds: str) -> bool:
    return node is not None and any(part.kind() in kinds for part in node.children())


def parts_of_kind(node: Node | None, *kinds: str) -> list[Node]:
    return [part for part in node.named_children() if part.kind() in kinds] if node is not None else []


def kinds(*given: Kind) -> frozenset[Kind]:
    return frozenset(given)


def written(node: Node | None) -> Written | None:
    return None if node is None else Written(node.text(), line_of(node))
