"""What is particular to Rust's syntax."""

import re
from collections.abc import Iterator

from ast_grep_py import SgRoot

from auditor.languages import outline as o
from auditor.languages.rust.vocabulary import EXPRESSION_MACROS, POINTERS, PRELUDE
from auditor.languages.shared.scopes import CALLED, UNWRAPPED, Chain
from auditor.languages.shared.walker import CLASS, FUNCTION, MODULE, VARIABLE, Walker
from auditor.languages.trees import Node

# `{name}` and `{name:>width$}` in a format string read variables.
_CAPTURED = re.compile(r"\{\{|\{([^\W\d]\w*)[:}]|([^\W\d]\w*)\$")
_DERIVED = re.compile(r"[^\W\d]\w*(?:\s*::\s*\w+)*")
_CONSTRUCTORS = ("new", "default")


class RustWalker(Walker):
    names = ("identifier", "self", "super", "crate")
    type_names = ("type_identifier", "primitive_type")
    member_names = ("field_identifier",)
    members = {
        "field_expression": ("value", "field"),
        "scoped_identifier": ("path", "name"),
        "scoped_type_identifier": ("path", "name"),
    }
    paths = ("scoped_identifier", "scoped_type_identifier")
    wrappers = (
        *("parenthesized_expression", "generic_function", "generic_type", "generic_type_with_turbofish"),
        *("bracketed_type", "qualified_type"),
    )
    unwrappers = ("try_expression",)
    blocks = ("block", "while_expression", "match_arm")
    skipped = (
        *("line_comment", "block_comment", "string_literal", "raw_string_literal"),
        *("lifetime", "label", "visibility_modifier"),
    )
    inert = ("use_declaration", "extern_crate_declaration", "lifetime", "label", "visibility_modifier")
    builtins = PRELUDE
    may_import = re.compile(r"(?:^|[{};])\s*(?:use [\w:]+\s*(?:[;{*]|as )|extern crate )", re.MULTILINE)

    def name_of(self, node: Node) -> str:
        return str(node.text()).removeprefix("r#")

    def first_line(self, whole: Node, first: int) -> int:
        return min([first, *map(self.line, attributes_before(whole))])

    # Imports

    def on_use_declaration(self, node: Node) -> None:
        is_public = node.child(0).kind() == "visibility_modifier"
        for leaf, (*module, name), alias in self._use_tree(node.field("argument"), ()):
            if name == "*" or module:
                record = o.Import(self.line(leaf), ".".join(module), name, alias)
            else:
                record = o.Import(self.line(leaf), name, alias=alias)
            self.add_import(record, *{alias or name} - {"*", "_"})
            if is_public:
                self.export(record, alias or name)

    def _use_tree(self, node: Node, prefix: Chain) -> Iterator[tuple[Node, Chain, str]]:
        kind = node.kind()
        if kind == "scoped_use_list":
            yield from self._use_tree(node.field("list"), prefix + self.chain(node.field("path")))
        elif kind == "use_list":
            for part in self.parts(node):
                yield from self._use_tree(part, prefix)
        elif kind == "use_wildcard":
            yield node, (*prefix, *self.chain(next(iter(self.parts(node)), None)), "*"), ""
        else:
            alias = node.field("alias")
            path = self.chain(node.field("path") if alias else node)
            if whole := prefix if prefix and path == ("self",) else prefix + path:
                yield node, whole, self.name_of(alias) if alias else ""

    def on_extern_crate_declaration(self, node: Node) -> None:
        name, alias = node.field("name").text(), node.field("alias")
        self.add_import(
            o.Import(self.line(node), name, alias=alias.text() if alias else ""), (alias or node.field("name")).text()
        )

    # Definitions

    def on_mod_item(self, node: Node) -> None:
        outer = self.enter(self.define(node.field("name"), MODULE, node), o.TOP_LEVEL)
        self.visit(node.field("body"))
        self.scope = outer

    def on_struct_item(self, node: Node) -> None:
        name = node.field("name")
        is_variant = node.kind() == "enum_variant"
        qualified = self.define(name, VARIABLE, node, key="") if is_variant else self.define(name, CLASS, node)
        self._members(node, qualified, () if is_variant else (self.name_of(name),), name)

    on_enum_item = on_union_item = on_trait_item = on_enum_variant = on_struct_item

    def on_impl_item(self, node: Node) -> None:
        owner = self.chain(referent(node.field("type")))
        self._members(node, o.dotted(self.scope.prefix, owner[-1] if owner else o.EXPRESSION), owner, None)

    def _members(self, node: Node, prefix: str, own_type: Chain, name: Node | None) -> None:
        outer = self.enter(prefix, o.IN_CLASS)
        if own_type:
            self.bind_alias("Self", own_type)
        self.visit_parts(node, name)
        self.scope = outer

    def on_function_item(self, node: Node) -> None:
        name, body = node.field("name"), node.field("body")
        outer = self.enter(self.define(name, FUNCTION, node, key=self._key(node), is_declared=body is None))
        self.visit_parts(node, name, body)
        self.function_body(body)
        self.scope = outer

    on_function_signature_item = on_function_item

    def on_const_item(self, node: Node) -> None:
        name = node.field("name")
        if name.text() != "_":
            key = "" if node.kind() == "field_declaration" else self._key(node)
            self.define(name, VARIABLE, node, self._type(node.field("type")), key=key)
        self.visit_parts(node, name)

    on_static_item = on_field_declaration = on_const_item

    def on_type_item(self, node: Node) -> None:
        name = node.field("name")
        outer = self.enter(self.define(name, CLASS, node, key=self._key(node)))
        self.visit_parts(node, name)
        self.scope = outer

    on_associated_type = on_type_item

    def _key(self, item: Node) -> str | None:
        """An item of an `impl` or a trait is not in scope by its bare name."""
        return "" if (owner := item.parent().parent()) and owner.kind() in ("impl_item", "trait_item") else None

    def on_type_parameter(self, node: Node) -> None:
        self.bind_type_parameter(node.field("name"))
        self.visit_parts(node, node.field("name"))

    on_const_parameter = on_type_parameter

    # Variables

    def on_self_parameter(self, node: Node) -> None:
        self.bind_instance("self", ("Self",))

    def on_parameter(self, node: Node) -> None:
        self.visit(node.field("type"))
        self._pattern(node.field("pattern"), self._type(node.field("type")))

    def on_let_declaration(self, node: Node) -> None:
        pattern, value = node.field("pattern"), node.field("value")
        self.visit_parts(node, pattern)
        if value is not None and value.kind() == "closure_expression" and pattern.kind() == "identifier":
            self.define(pattern, FUNCTION, node)
        else:
            self._pattern(pattern, self._type(node.field("type")) or self._made_by(value))

    on_let_condition = on_let_declaration

    def on_if_expression(self, node: Node) -> None:
        outer = self.enter()
        self.visit(node.field("condition"))
        self.visit(node.field("consequence"))
        self.scope = outer
        self.visit(node.field("alternative"))

    def on_for_expression(self, node: Node) -> None:
        self.visit(node.field("value"))
        outer = self.enter()
        self._pattern(node.field("pattern"))
        self.visit(node.field("body"))
        self.scope = outer

    def on_closure_expression(self, node: Node) -> None:
        outer, parameters = self.enter(), node.field("parameters")
        for parameter in self.parts(parameters):
            if parameter.kind() == "parameter":
                self.visit(parameter)
            else:
                self._pattern(parameter)
        self.visit_parts(node, parameters)
        self.scope = outer

    def on_match_pattern(self, node: Node) -> None:
        guard = node.field("condition")
        for part in self.parts(node)[: -1 if guard else None]:
            self._pattern(part)
        self.visit(guard)

    def _pattern(self, node: Node, type_chain: Chain = ()) -> None:
        """A bare name in a pattern binds a variable, unless it is spelt like a constant or a variant."""
        kind = node.kind()
        if kind == "self" or (kind == "identifier" and not node.text()[0].isupper()):
            self.bind_local(node, type_chain)
        elif kind == "shorthand_field_identifier":
            self.refer_to_member(node)
            self.bind_local(node)
        elif kind.endswith("_pattern"):
            for part in self.parts(node):
                self._pattern(part, type_chain if kind == "mut_pattern" else ())
        elif kind in self.names or kind in self.members:
            self.refer(node, o.INSPECT)
        else:
            self.visit(node)

    def _type(self, node: Node | None) -> Chain:
        chain = self.chain(referent(node))
        return () if chain and chain[-1] in POINTERS else chain

    def _made_by(self, value: Node | None) -> Chain:
        """The type of `T { .. }`, and by convention of `T::new()`."""
        kind = value.kind() if value is not None else ""
        if value is not None and kind == "struct_expression":
            chain = self.chain(value.field("name"))
            return () if len(chain) > 1 and chain[-2][0].isupper() else chain  # That is an enum's variant.
        if value is not None and kind == "call_expression" and value.field("function").kind() == "scoped_identifier":
            *owner, name = self.chain(value.field("function")) or ("",)
            if name in _CONSTRUCTORS and owner and owner[-1][0].isupper() and owner[-1] not in (*POINTERS, "Default"):
                return tuple(owner)
        return self.result_of(value)

    def result_of(self, node: Node | None, calls_left: int = 5) -> Chain:
        if node is not None and node.kind() == "await_expression":  # An `async fn` declares what is awaited.
            node = self.parts(node)[0]
        way = super().result_of(node, calls_left)
        return (*way[:-2], UNWRAPPED) if way[-2:-1] in (("unwrap",), ("expect",)) and CALLED in way[:-2] else way

    # References

    def on_call_expression(self, node: Node) -> None:
        self.refer(node.field("function"), o.CALL)
        self.visit(node.field("arguments"))

    def on_struct_expression(self, node: Node) -> None:
        self.refer(node.field("name"), o.VALUE)
        self.visit(node.field("body"))

    def on_shorthand_field_initializer(self, node: Node) -> None:
        self.refer_to_member(self.parts(node)[-1])
        self.visit_parts(node)

    # Macros

    def on_macro_definition(self, node: Node) -> None:
        name, *rules = self.parts(node)
        self.define(name, FUNCTION, node, key=f"{name.text()}!")
        for rule in rules:
            self.opaque(rule)

    def on_macro_invocation(self, node: Node) -> None:
        chain, body = self.chain(node.field("macro")), self.parts(node)[-1]
        is_own = len(chain) == 1 and self.scope.find(f"{chain[0]}!", 0, is_type=False) is not None
        if chain:
            self.use(chain, o.CALL, node, is_type=not is_own, key=f"{chain[0]}!" if is_own else "")
        if not is_own and chain in (("matches",), ("cfg",)):
            self._tokens(body)
        elif is_own or not chain or chain[-1] not in EXPRESSION_MACROS or not self._expressions(body):
            self.opaque(body)

    def _expressions(self, body: Node) -> bool:
        """Walks a macro's arguments as the expressions of an array, if they are that."""
        text = body.text()[1:-1]
        root: Node = SgRoot(f"const _: _ = [{text}\n];", "rust").root()
        if root.find(kind="ERROR") is not None:
            return False
        offset, self.line_offset = self.line_offset, self.line(body)
        for argument in self.parts(root.child(0).field("value")):
            if argument.kind() == "assignment_expression":  # `name = value`
                argument = argument.field("right")
            self.visit(argument)
            if argument.kind().endswith("string_literal"):
                for captured in filter(None, map("".join, _CAPTURED.findall(argument.text()))):
                    self.use((captured,), o.VALUE, argument)
        self.line_offset = offset
        return True

    def on_attribute(self, node: Node) -> None:
        path, arguments = self.parts(node)[0], node.field("arguments")
        self.use(self.chain(path) or (o.EXPRESSION,), o.DECORATOR, node, is_type=True)
        self.visit(node.field("value"))
        if arguments is not None and path.text() == "derive":
            for line, chain in derived(arguments):
                self.line_offset += line
                self.use(chain, o.DECORATOR, arguments, is_type=True)
                self.line_offset -= line
        elif arguments is not None:
            self._tokens(arguments)

    def _tokens(self, node: Node) -> None:
        """Of an attribute or a pattern, which neither define nor import."""
        for name in node.find_all(kind="identifier"):
            self.use((o.EXPRESSION, self.name_of(name)), o.VALUE, name)


def derived(arguments: Node) -> Iterator[tuple[int, Chain]]:
    """Each path in `derive(...)`, with how many lines down it is."""
    for line, text in enumerate(arguments.text().split("\n")):
        for path in _DERIVED.findall(text.partition("//")[0]):
            yield line, tuple(re.split(r"\s*::\s*", path))


def attributes_before(item: Node) -> Iterator[Node]:
    while (item := item.prev()) is not None and item.kind().endswith(("attribute_item", "comment")):
        if item.kind() == "attribute_item":
            yield item


def referent(node: Node | None) -> Node | None:
    """`T` of `&mut T` or `&dyn T`."""
    while node is not None and node.kind() in ("reference_type", "dynamic_type", "abstract_type"):
        node = node.field("type") or node.field("trait")
    return node
