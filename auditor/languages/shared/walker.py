"""From a syntax tree to an outline.

A language's walker has a method `on_KIND` for each kind of node that defines, binds or calls. Any other node is
searched for names, so a construct that nobody thought of gives references, and never an absence.
"""

import itertools
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any, ClassVar

from auditor.languages import outline as o
from auditor.languages.shared.scopes import (
    ALIAS,
    CALLED,
    OPAQUE,
    UNWRAPPED,
    Binding,
    Chain,
    LexicalScope,
    Use,
    UseResolver,
)
from auditor.languages.trees import Node, parse

FUNCTION, CLASS, VARIABLE, MODULE = "function", "class", "variable", "module"

_MOST_CALLS = 5

Handler = Callable[[Any, Node], None]


class Walker:
    # The kinds of node that are one name. A type's is looked up among types and modules.
    names: ClassVar[Collection[str]] = ("identifier",)
    type_names: ClassVar[Collection[str]] = ("type_identifier",)
    # Those that name a member of something that the walker did not follow.
    member_names: ClassVar[Collection[str]] = ()
    # Those that take a member, each with the fields of its owner and of the member. No fields: its first and last part.
    members: ClassVar[Mapping[str, tuple[str, str]]] = {}
    # Those of them whose owner can only be a type or a module.
    paths: ClassVar[Collection[str]] = ()
    # Those that stand for their first part, as `(a)` and `List<T>` do.
    wrappers: ClassVar[Collection[str]] = ()
    # Those that call, each with the field of what it calls, and those that take a value out of another.
    calls: ClassVar[Mapping[str, str]] = {"call_expression": "function"}
    unwrappers: ClassVar[Collection[str]] = ()
    # Those that only open a scope.
    blocks: ClassVar[Collection[str]] = ()
    # Those with no name of the program's in them.
    skipped: ClassVar[Collection[str]] = ()
    # Those whose names are all read as imports, or are not the program's.
    inert: ClassVar[Collection[str]] = ()
    builtins: ClassVar[Collection[str]] = ()
    # What a type's name is read as.
    type_role: ClassVar[str] = o.INSPECT
    # A body that holds this may import, so it cannot be left for later.
    may_import: ClassVar[re.Pattern[str] | None] = None

    _handlers: ClassVar[dict[str, Handler]]

    def __init_subclass__(cls) -> None:
        groups: list[tuple[Iterable[str], Handler]] = [
            ([*cls.type_names, *cls.members], cls.refer),
            ({*cls.names} - {*cls.type_names}, cls.refer_to_name),
            (cls.member_names, cls.refer_to_member),
            (cls.blocks, cls.block),
            (cls.skipped, cls.skip),
        ]
        cls._handlers = {kind: handler for kinds, handler in groups for kind in kinds}
        cls._handlers |= {name[3:]: getattr(cls, name) for name in dir(cls) if name.startswith("on_")}

    def __init__(self, text: str, grammar: str) -> None:
        self.scope = self.top_scope = LexicalScope()
        self.imports: list[o.Import] = []
        # Added to each line, while a piece of the file is parsed on its own.
        self.line_offset = 1
        self._nodes: dict[o.Definition, Node] = {}
        self._read: dict[int, o.Body | None] = {}
        self._names = UseResolver(self.builtins)
        self._definitions: list[o.Definition] = []
        self._references: list[o.Reference] = []
        self._uses: list[Use] = []
        self._aliases: list[tuple[str, str]] = []
        self._moment = 0
        self._depth = 0
        # Inside a body that is all on one line, that line. Asking a node for it is slow in minified code.
        self._only_line = 0
        self._later: list[tuple[Node, LexicalScope]] = []
        self._spans: list[tuple[int, int]] = []
        root = parse(text, grammar)
        damage = tuple(map(self.span, root.find_all(kind="ERROR")))
        try:
            self.visit(root)
        except RecursionError:
            self.sketch = o.Sketch(o.Outline((), (), (), (self.span(root),)), (), (), {})
        else:
            outline = o.Outline(tuple(self.imports), *self._collect(), damage)
            self.sketch = o.Sketch(outline, tuple(self._spans), tuple(self._aliases), {})

    def body(self, number: int) -> o.Body | None:
        if number not in self._read:
            self._read[number] = self._walk_body(number)
        return self._read[number]

    def node_of(self, definition: o.Definition) -> Node | None:
        if definition not in self._nodes:
            self.references_at(definition.line)
        return self._nodes.get(definition)

    def references_at(self, line: int) -> list[o.Reference]:
        bodies = (self.body(number) for number, (first, last) in enumerate(self._spans) if first <= line <= last)
        parts = (self.sketch.outline.references, *(body.references for body in bodies if body))
        return [each for part in parts for each in part if each.line == line]

    def _walk_body(self, number: int) -> o.Body | None:
        node, self.scope = self._later[number]
        self._depth, self.line_offset, self._only_line = 1, 1, 0
        try:
            self.visit(node)
        except RecursionError:
            self._collect()
            return None
        return self._collect()

    def _collect(self) -> o.Body:
        resolved = itertools.chain.from_iterable(map(self._names.references, self._uses))
        body = o.Body(o.in_line_order(self._definitions), o.in_line_order({*self._references, *resolved}))
        self._definitions, self._references, self._uses = [], [], []
        return body

    # Walking

    def visit(self, node: Node | None) -> None:
        if node is not None:
            handler = self._handlers.get(node.kind())
            if handler is not None:
                handler(self, node)
            else:
                for part in node.named_children():
                    self.visit(part)

    def visit_parts(self, node: Node, *but: Node | None) -> None:
        for part in node.named_children():
            if part not in but:
                self.visit(part)

    def skip(self, node: Node) -> None:
        pass

    def block(self, node: Node) -> None:
        outer = self.enter()
        self.visit_parts(node)
        self.scope = outer

    def enter(self, prefix: str | None = None, placement: str = o.NESTED) -> LexicalScope:
        """Opens a scope, and returns the one to go back to. Whatever is inside a function stays nested."""
        outer = self.scope
        placement = o.NESTED if outer.placement == o.NESTED else placement
        self.scope = LexicalScope(outer, outer.prefix if prefix is None else prefix, placement)
        return outer

    def function_body(self, node: Node | None) -> None:
        """Most questions need few bodies, so one that has its lines to itself is left until it is asked for."""
        if node is None:
            return
        first, last = self.span(node)
        if not self._depth:
            is_apart = first < last and (not self._spans or self._spans[-1][1] < first)
            if is_apart and not (self.may_import and self.may_import.search(node.text())):
                self._later.append((node, self.scope))
                self._spans.append((first, last))
                return
        outer_line, self._only_line = self._only_line, first if first == last else 0
        self._depth += 1
        self.visit(node)
        self._depth -= 1
        self._only_line = outer_line

    def line(self, node: Node) -> int:
        return self._only_line or int(node.range().start.line) + self.line_offset

    def span(self, node: Node) -> tuple[int, int]:
        if self._only_line:
            return self._only_line, self._only_line
        extent = node.range()
        return extent.start.line + self.line_offset, extent.end.line + self.line_offset

    # Binding

    def bind(self, name: str, binding: Binding) -> None:
        self.scope.bindings.setdefault(name, []).append(binding)

    def bind_local(self, node: Node, type_chain: Chain = (), hoisted: bool = False, is_value: bool = True) -> None:
        """The outline keeps this one place of a local name, to account for the others."""
        name = self.name_of(node)
        self._moment += 1
        self.bind(name, Binding(o.LOCAL, "", 0, type_chain, 0 if hoisted else self._moment, is_value))
        self._references.append(o.Reference(name, o.LOCAL, o.INSPECT, self.line(node)))

    def bind_type_parameter(self, node: Node) -> None:
        self.bind_local(node, hoisted=True, is_value=False)

    def bind_instance(self, word: str, type_chain: Chain) -> None:
        self.bind(word, Binding(o.LOCAL, chain=type_chain, is_value=True))

    def bind_alias(self, name: str, chain: Chain) -> None:
        self.bind(name, Binding(ALIAS, chain=chain))
        if not self._depth:
            self._aliases.append((name, ".".join(chain)))

    def add_import(self, record: o.Import, *names: str) -> None:
        """`names` are what the file may call it by."""
        self.imports.append(record)
        for name in names:
            self.bind(name, Binding(o.IMPORT, record.target, record.line))
            self._aliases.append((name, record.target))

    def export(self, record: o.Import, name: str) -> None:
        self._references.append(o.Reference(record.target, o.IMPORT, o.EXPORT, record.line, name, record.line))

    def define(
        self,
        name_node: Node,
        kind: str,
        whole: Node,
        type_chain: Chain = (),
        *,
        key: str | None = None,
        is_declared: bool = False,
    ) -> str:
        """Returns its qualified name. `key` is what this scope then knows it by: by default its name; "" for none."""
        name, scope = self.name_of(name_node), self.scope
        qualified = o.dotted(scope.prefix, name)
        placement = o.DECLARED if is_declared and scope.placement == o.TOP_LEVEL else scope.placement
        first, last = self.span(whole)
        definition = o.Definition(qualified, kind, placement, self.line(name_node), self.first_line(whole, first), last)
        self._definitions.append(definition)
        self._nodes[definition] = whole
        if type_chain:
            self._names.fields[qualified] = (type_chain, scope)
        if key != "":
            own = o.MEMBER if placement == o.IN_CLASS else o.VARIABLE
            origin = own if kind == VARIABLE or (kind == FUNCTION and own == o.MEMBER) else o.DEFINITION
            self.bind(key or name, Binding(origin, qualified, 0, type_chain, 0, self.is_value(kind)))
        return qualified

    def is_value(self, kind: str) -> bool:
        return kind in (FUNCTION, VARIABLE)

    def first_line(self, whole: Node, first: int) -> int:
        """Some grammars put a definition's decorators before its node."""
        return first

    def name_of(self, node: Node) -> str:
        return str(node.text())

    # Referring

    def refer(self, node: Node, role: str = "") -> None:
        names, base, last, is_type = self._unwind(node, visiting=True)
        if base is not None:
            self.visit(base)
        if last is not None:
            chain = tuple(names) if base is None else (o.EXPRESSION, *names)
            default = self.type_role if last.kind() in self.type_names else o.VALUE
            self.use(chain, role or default, last, is_type)
            if base is not None and role == o.CALL:
                self.use_result(base, tuple(names), last)

    def refer_to_name(self, node: Node) -> None:
        """The commonest node by far, which has no chain to unwind."""
        self.use((self.name_of(node),), o.VALUE, node)

    def use_result(self, call: Node, members: Chain, node: Node) -> None:
        if way := self.result_of(call):
            self.use((*way, *members), o.CALL, node)

    def result_of(self, node: Node | None, calls_left: int = _MOST_CALLS) -> Chain:
        """The way to the value of a call, such as `open.().read.()`. Nothing for any other expression."""
        if node is None or not calls_left:
            return ()
        kind = node.kind()
        if kind in self.unwrappers:
            return (*way, UNWRAPPED) if (way := self.result_of(self.parts(node)[0], calls_left - 1)) else ()
        if kind not in self.calls:
            return ()
        owner, names = self.callee(node)
        if owner is None:
            return (*names, CALLED) if names else ()
        return (*way, *names, CALLED) if (way := self.result_of(owner, calls_left - 1)) and names else ()

    def callee(self, call: Node) -> tuple[Node | None, Chain]:
        """The expression that a call starts from, if it is no name, and the names after that."""
        return self.split(call.field(self.calls[call.kind()]))

    def split(self, node: Node) -> tuple[Node | None, Chain]:
        names, base, _, _ = self._unwind(node, visiting=False)
        return base, tuple(names)

    def field_type(self, name: str) -> Chain:
        """The declared type of one of the file's variables, or the way to its value."""
        return self._names.fields[name][0] if name in self._names.fields else ()

    def refer_to_member(self, node: Node) -> None:
        self.use((o.EXPRESSION, self.name_of(node)), o.INSPECT, node)

    def use(
        self, chain: Chain, role: str, node: Node, is_type: bool = False, key: str = "", exported_as: str = ""
    ) -> None:
        self._uses.append(Use(chain, role, self.line(node), self.scope, self._moment, is_type, key, exported_as))

    def add_reference(self, reference: o.Reference) -> None:
        self._references.append(reference)

    def opaque(self, node: Node) -> None:
        """Its names may be anything."""
        for name in node.find_all(kind="identifier"):
            self._references.append(o.Reference(self.name_of(name), OPAQUE, o.VALUE, self.line(name)))

    def chain(self, node: Node | None) -> Chain:
        """The names that a node is, if it is nothing else."""
        names, base, _, _ = self._unwind(node, visiting=False) if node is not None else ([], None, None, False)
        return tuple(names) if base is None else ()

    def receiver(self, node: Node) -> Chain:
        """Walks the node, and gives the chain that a member of it goes on from."""
        names, base, _, _ = self._unwind(node, visiting=True)
        self.visit(base)
        return tuple(names) if base is None else (o.EXPRESSION, *names)

    def _unwind(self, node: Node, visiting: bool) -> tuple[list[str], Node | None, Node | None, bool]:
        """A chain's names, the expression that it starts from, its last name, and whether its head is a type."""
        names: list[str] = []
        last, is_type = None, False
        while True:
            kind = node.kind()
            if kind in self.names or kind in self.type_names:
                names.append(self.name_of(node))
                return names[::-1], None, last or node, is_type or kind in self.type_names
            if kind in self.members:
                owner_field, member_field = self.members[kind]
                parts = [node.field(owner_field), node.field(member_field)] if owner_field else self.parts(node)
                owner, member = parts[0], parts[-1]
                if owner is not None:
                    names.append(self.name_of(member))
                    last, is_type = last or member, kind in self.paths
                node = member if owner is None else owner
            elif kind in self.wrappers and (parts := self.parts(node)):
                node = parts[0]
                for part in parts[1:] if visiting else ():
                    self.visit(part)
            else:
                return names[::-1], node, last, False

    def parts(self, node: Node) -> list[Node]:
        return [part for part in node.named_children() if not part.kind().endswith("comment")]
