"""What is particular to the syntax of TypeScript and JavaScript, with their two kinds of module."""

import re
from collections.abc import Iterator

from auditor.languages import outline as o
from auditor.languages.outline import DEFAULT
from auditor.languages.shared.scopes import Chain, LexicalScope
from auditor.languages.shared.walker import CLASS, FUNCTION, MODULE, VARIABLE, Walker
from auditor.languages.trees import Node
from auditor.languages.typescript.vocabulary import BUILTINS

FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
CASTS = ("parenthesized_expression", "non_null_expression", "as_expression", "satisfies_expression")

_PLAIN_KEYS = ("property_identifier", "private_property_identifier", "string", "identifier")
_EXPORTS = (("exports",), ("module", "exports"))
_PARAMETER_PROPERTY = ("accessibility_modifier", "readonly", "override_modifier")
# Types that say nothing of which class a member belongs to.
_SHAPES = (
    "Partial",
    "Readonly",
    "Required",
    "Pick",
    "Omit",
    "Record",
    "ReturnType",
    "InstanceType",
    "NonNullable",
    "Awaited",
)


class ScriptWalker(Walker):
    names = ("identifier", "this", "super", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
    member_names = ("property_identifier", "private_property_identifier")
    members = {
        "member_expression": ("object", "property"),
        "nested_identifier": ("object", "property"),
        "nested_type_identifier": ("module", "name"),
    }
    wrappers = ("parenthesized_expression", "non_null_expression", "generic_type", "type_annotation")
    calls = {"call_expression": "function", "new_expression": "constructor"}
    unwrappers = ("await_expression",)
    blocks = ("statement_block", "for_statement", "switch_body", "class_static_block", "conditional_type")
    skipped = ("comment", "string", "regex", "jsx_closing_element", "jsx_text")
    inert = ("import_statement", "export_clause", "namespace_export", "jsx_closing_element", "object_pattern")
    builtins = BUILTINS
    type_role = o.ANNOTATION
    may_import = re.compile(r"\b(?:require|import)\s*\(")

    def __init__(self, text: str, grammar: str) -> None:
        # The scopes in which `var` binds.
        self._functions: set[LexicalScope] = set()
        self._loads = self.may_import is not None and self.may_import.search(text) is not None
        super().__init__(text, grammar)

    def name_of(self, node: Node) -> str:
        return str(node.text()).strip("'\"")

    def first_line(self, whole: Node, first: int) -> int:
        return min([first, *map(self.line, decorators_before(whole))])

    def is_value(self, kind: str) -> bool:
        return kind == VARIABLE

    # ES modules

    def on_import_statement(self, node: Node) -> None:
        clause = self.parts(node)[0]
        source = node.field("source") or clause.field("source")
        if source is None:
            return
        module, line = self.name_of(source), self.line(source)
        taken = list(self._taken(clause)) if clause.kind().endswith("clause") else []
        for place, name, alias in taken:
            record = o.Import(self.line(place) if place.kind() == "import_specifier" else line, module, name, alias)
            self.add_import(record, alias or name)
        if not taken:
            self.add_import(o.Import(line, module))

    def _taken(self, clause: Node) -> Iterator[tuple[Node, str, str]]:
        for part in self.parts(clause):
            kind = part.kind()
            if kind == "identifier":
                yield part, DEFAULT if clause.kind() == "import_clause" else "", part.text()
            elif kind == "namespace_import":
                yield part, "", self.parts(part)[0].text()
            elif kind == "named_imports":
                yield from self._specifiers(part)

    def _specifiers(self, node: Node) -> Iterator[tuple[Node, str, str]]:
        for each in self.parts(node):
            name, alias = each.field("name"), each.field("alias")
            if name is not None:
                yield each, self.name_of(name), self.name_of(alias) if alias else ""

    def on_import_alias(self, node: Node) -> None:
        name, target = self.parts(node)[:2]
        self.refer(target)
        self.bind_alias(name.text(), self.chain(target))

    def on_export_statement(self, node: Node) -> None:
        source, parts = node.field("source"), self.parts(node)
        clause = next((part for part in parts if part.kind() in ("export_clause", "namespace_export")), None)
        listed = list(self._specifiers(clause)) if clause is not None and clause.kind() == "export_clause" else []
        if source is not None:
            alias = (
                self.name_of(self.parts(clause)[0])
                if clause is not None and clause.kind() == "namespace_export"
                else ""
            )
            for place, name, exported in listed or [(source, "" if clause else "*", alias)]:
                self.add_import(record := o.Import(self.line(place), self.name_of(source), name, exported))
                self.export(record, exported or name)
        elif clause is not None:
            for place, name, alias in listed:
                self.use((name,), o.EXPORT, place, exported_as=alias)
        elif parts and any(part.kind() in (DEFAULT, "=") for part in node.children()):
            self._default_export(node, parts[-1])
        else:
            self.visit_parts(node)

    def _default_export(self, whole: Node, value: Node) -> None:
        self.visit_parts(whole, value)
        name = value.field("name")
        if name is not None and value.kind() in (*FUNCTIONS, "class"):
            self._value(value, self.define(name, CLASS if value.kind() == "class" else FUNCTION, whole))
        elif value.kind() == "object":
            self._members_of(value, self.scope.prefix, self.scope.placement)
        elif value.kind() == "class":
            self._value(value, DEFAULT)
        elif not self.chain(value):
            self.visit(value)
        if chain := self.chain(name or value):
            self.use(chain, o.EXPORT, name or value, exported_as=DEFAULT)

    # CommonJS

    def _loaded(self, node: Node | None) -> o.Import | None:
        """What `require("a")`, `require("a").b` or `await import("a")` loads."""
        name = ""
        while node is not None and node.kind() in (*CASTS, "await_expression", "member_expression"):
            if node.kind() == "member_expression":
                if name:
                    return None
                name = node.field("property").text()
            node = self.parts(node)[0]
        if node is None or node.kind() != "call_expression":
            return None
        loader, arguments = node.field("function").text(), self.parts(node.field("arguments"))
        if loader not in ("require", "import") or not arguments:
            return None
        if loader == "import" and name in ("then", "catch", "finally"):
            return None
        is_plain = arguments[0].kind() in ("string", "template_string") and "${" not in arguments[0].text()
        module = arguments[0].text()[1:-1] if is_plain else ""
        return o.Import(self.line(arguments[0]), module, name, dynamic=loader == "import" or not module)

    def _bind_loaded(self, pattern: Node, record: o.Import) -> bool:
        if pattern.kind() == "identifier":
            self.add_import(record._replace(alias=pattern.text()), pattern.text())
            return True
        if pattern.kind() != "object_pattern" or record.name:
            return False
        self.add_import(record)
        for part in self.parts(pattern):
            key, local = _picked(part)
            if key is None or local is None:
                self._pattern(part)
            else:
                alias = "" if local.text() == key.text() else local.text()
                self.add_import(record._replace(name=self.name_of(key), alias=alias), local.text())
        return True

    def _use_loaded(self, node: Node, role: str) -> bool:
        """For a module that is loaded and not given a name."""
        record = self._loaded(node)
        if record is None:
            return False
        self.add_import(record)
        if record.module and (record.name or record.dynamic or role == o.CALL):
            self.add_reference(o.Reference(record.target, o.IMPORT, role, record.line, "", record.line))
        for arguments in node.find_all(kind="arguments")[:1]:
            self.visit(arguments)
        return True

    def on_assignment_expression(self, node: Node) -> None:
        left, right = node.field("left"), node.field("right")
        chain = self.chain(left)
        self.refer(left, o.INSPECT)
        if chain in _EXPORTS:
            self._whole_export(right)
            return
        if left.kind() != "member_expression" or (owner := self._owner_of(chain[:-1], right)) is None:
            self.visit(right)
            return
        inner, self.scope = self.scope, owner
        name = self.define(left.field("property"), _kind_of(right), node, self._made_by(right), key="")
        self.scope = inner
        self._value(right, name, (owner.prefix,) if "prototype" in chain else ())

    def _owner_of(self, chain: Chain, value: Node) -> LexicalScope | None:
        """Where `chain.name = value` defines the name, if it does."""
        if chain in _EXPORTS:
            return self.top_scope
        if chain == ("this",):
            found = self.scope.find("this", 0, is_type=False)
            return LexicalScope(self.scope, found[0].chain[-1], o.INSTANCE) if found and found[0].chain else None
        if chain and (self.scope is self.top_scope or _kind_of(value) != VARIABLE):
            return LexicalScope(self.scope, ".".join(part for part in chain if part != "prototype"), o.IN_CLASS)
        return None

    def _whole_export(self, value: Node) -> None:
        record = self._loaded(value)
        if record is not None and record.module and not record.name:
            self.add_import(record := record._replace(name="*"))
            self.export(record, "*")
        else:
            self._default_export(value, value)

    # Definitions

    def on_function_declaration(self, node: Node) -> None:
        name = self.define(node.field("name"), FUNCTION, node, is_declared=self._is_ambient(node))
        self._callable(node, name)

    on_generator_function_declaration = on_function_signature = on_function_declaration

    def on_arrow_function(self, node: Node) -> None:
        self._callable(node, None)

    on_function_expression = on_generator_function = on_function_type = on_constructor_type = on_arrow_function
    on_call_signature = on_construct_signature = on_arrow_function

    def _callable(self, node: Node, name: str | None, this: Chain | None = ()) -> None:
        """`this` is the type of `this` inside; None keeps that of the scope around."""
        outer = self.enter(name)
        self._functions.add(self.scope)
        own_name = node.field("name") if node.kind() in FUNCTIONS else None
        if own_name is not None and own_name.text() != (name or "").rpartition(".")[2]:
            self.define(own_name, FUNCTION, node)
        if this is not None and node.kind() != "arrow_function":
            self.bind_instance("this", this)
        self.visit(node.field("type_parameters"))
        if (single := node.field("parameter")) is not None:
            self.bind_local(single, hoisted=True)
        for parameter in self.parts(listed) if (listed := node.field("parameters")) else ():
            self._parameter(parameter, outer)
        self.visit(node.field("return_type") or node.field("type"))
        self.function_body(node.field("body"))
        self.scope = outer

    def _parameter(self, node: Node, owner: LexicalScope) -> None:
        pattern = node.field("pattern")
        if pattern is None:
            self._pattern(node)
            return
        type_chain = self._type(node.field("type"))
        self.visit_parts(node, pattern)
        self._pattern(pattern, type_chain)
        if pattern.kind() == "identifier" and any(part.kind() in _PARAMETER_PROPERTY for part in node.children()):
            inner, self.scope = self.scope, owner
            self.define(pattern, VARIABLE, node, type_chain, key="")
            self.scope = inner

    def on_class_declaration(self, node: Node) -> None:
        name = node.field("name")
        self._class(node, self.define(name, CLASS, node, is_declared=self._is_ambient(node)))

    on_abstract_class_declaration = on_class_declaration

    def on_interface_declaration(self, node: Node) -> None:
        self._class(node, self.define(node.field("name"), CLASS, node))

    on_enum_declaration = on_type_alias_declaration = on_interface_declaration

    def on_class(self, node: Node) -> None:
        name = node.field("name")
        if node.is_named():
            self._class(node, self.define(name, CLASS, node) if name else o.dotted(self.scope.prefix, "class"))

    def _class(self, node: Node, name: str) -> None:
        outer = self.enter(name, o.IN_CLASS)
        self.bind_instance("this", (name.rpartition(".")[2],))
        self.bind_instance("super", ())
        self.visit_parts(node, node.field("name"))
        self.scope = outer

    def on_class_heritage(self, node: Node) -> None:
        first = self.parts(node)[0]
        if first.kind() != "implements_clause":
            self.bind_instance("super", self.chain(first.field("value") if first.kind() == "extends_clause" else first))
        self.visit_parts(node)

    def on_enum_body(self, node: Node) -> None:
        for member in self.parts(node):
            self.define(member.field("name") or member, VARIABLE, member)
            self.visit(member.field("value"))

    def on_object_type(self, node: Node) -> None:
        """Only that which an alias names has members that a claim could name."""
        parent = node.parent()
        while parent.kind() == "intersection_type":
            parent = parent.parent()
        outer = self.enter(placement=o.IN_CLASS if parent.kind() == "type_alias_declaration" else o.NESTED)
        self.visit_parts(node)
        self.scope = outer

    def on_method_definition(self, node: Node) -> None:
        self._callable(node, self._member(node, FUNCTION), None if node.parent().kind() == "class_body" else ())

    on_method_signature = on_abstract_method_signature = on_method_definition

    def on_public_field_definition(self, node: Node) -> None:
        key, value = node.field("name") or node.field("property"), node.field("value")
        name = self._member(node, _kind_of(value), self._type(node.field("type")) or self._made_by(value))
        self.visit_parts(node, key, value)
        if value is not None:
            self._value(value, name)

    on_field_definition = on_property_signature = on_public_field_definition

    def _member(self, node: Node, kind: str, type_chain: Chain = ()) -> str | None:
        key = node.field("name") or node.field("property") or node.field("key")
        for decorator in node.field_children("decorator") if node.kind() == "method_definition" else ():
            self.visit(decorator)
        if key.kind() in _PLAIN_KEYS:
            return self.define(key, kind, node, type_chain, key="")
        self.visit(key)
        return None

    def on_internal_module(self, node: Node) -> None:
        name = node.field("name")
        if name.kind() == "string":  # `declare module "x"` describes another module.
            outer = self.enter(self.name_of(name), o.IN_CLASS)
        else:
            outer = self.enter(self.define(name, MODULE, node), o.TOP_LEVEL)
        self._functions.add(self.scope)
        if (body := node.field("body")) is not None:
            self.visit_parts(body)
        self.scope = outer

    on_module = on_internal_module

    def _is_ambient(self, node: Node) -> bool:
        return bool(node.parent().kind() == "ambient_declaration")

    # Variables

    def on_variable_declarator(self, node: Node) -> None:
        pattern, value, statement = node.field("name"), node.field("value"), node.parent()
        self.visit(node.field("type"))
        record = self._loaded(value)
        if record is not None and record.module and self._bind_loaded(pattern, record):
            if record.dynamic:  # Loading it at run time is a use of it.
                self.add_reference(o.Reference(record.module, o.IMPORT, o.INSPECT, record.line, "", record.line))
            return
        inner = self.scope
        if statement.kind() == "variable_declaration":
            self.scope = self._function_scope()
        kind, name = _kind_of(value), None
        type_chain = self._type(node.field("type")) or self._made_by(value)
        source = self.chain(value) if statement.child(0).kind() == "const" else ()
        if pattern.kind() != "identifier":
            self._pattern(pattern, whole=node if self.scope.placement == o.TOP_LEVEL else None, source=source)
        elif kind != VARIABLE or self.scope.placement == o.TOP_LEVEL:
            name = self.define(pattern, kind, node, type_chain, is_declared=self._is_ambient(statement))
        else:
            self.bind_local(pattern, type_chain, hoisted=True)
        if pattern.kind() == "identifier" and source and not type_chain and source[0] != pattern.text():
            self.bind_alias(pattern.text(), source)
        self.scope = inner
        if value is not None:
            self._value(value, name)

    def _function_scope(self) -> LexicalScope:
        scope = self.scope
        while scope.parent is not None and scope not in self._functions:
            scope = scope.parent
        return scope

    def _value(self, value: Node, name: str | None, this: Chain = ()) -> None:
        """What is defined inside a value is named after what holds it."""
        bare = uncast(value)
        if name is None or bare.kind() not in (*FUNCTIONS, "class", "object"):
            self.visit(value)
            return
        while value.kind() in CASTS:
            value, *types = self.parts(value)
            for each in types:
                self.visit(each)
        if bare.kind() == "class":
            self._class(bare, name)
        elif bare.kind() == "object":
            self._members_of(bare, name, o.IN_CLASS)
        else:
            self._callable(bare, name, this)

    def _members_of(self, node: Node, prefix: str, placement: str) -> None:
        outer = self.enter(prefix, placement)
        for part in self.parts(node):
            if part.kind() == "pair":
                value = part.field("value")
                if placement == o.TOP_LEVEL and (chain := self.chain(value)):
                    self.use(chain, o.EXPORT, value, exported_as=self.name_of(part.field("key")))
                else:
                    self._value(value, self._member(part, _kind_of(value)))
            elif part.kind() == "shorthand_property_identifier" and placement == o.TOP_LEVEL:
                self.refer(part, o.EXPORT)
            elif part.kind() == "shorthand_property_identifier":
                self.define(part, VARIABLE, part, key="")
                self.visit(part)
            else:
                self.visit(part)
        self.scope = outer

    def on_object(self, node: Node) -> None:
        outer = self.enter()
        self.visit_parts(node)
        self.scope = outer

    def on_pair(self, node: Node) -> None:
        value = node.field("value")
        if _kind_of(value) == VARIABLE:
            self.visit_parts(node)
        else:
            self._value(value, self._member(node, _kind_of(value)))

    def _pattern(self, node: Node, type_chain: Chain = (), whole: Node | None = None, source: Chain = ()) -> None:
        """Binds each name in a pattern. `whole` is the top-level definition that it is part of."""
        kind = node.kind()
        if kind in ("identifier", "shorthand_property_identifier_pattern", "this"):
            self.define(node, VARIABLE, whole) if whole else self.bind_local(node, type_chain, hoisted=True)
        elif kind == "object_pattern":
            for part in self.parts(node):
                self._pattern(part, whole=whole)
                key, local = _picked(part)
                if key is not None:
                    taken = (*(source or (o.EXPRESSION,)), self.name_of(key))
                    self.use(taken, o.VALUE, key)
                    if local is not None and local.text() != taken[0]:
                        self.bind_alias(local.text(), taken)
        elif kind == "pair_pattern":
            self._pattern(node.field("value"), whole=whole)
            self.visit(node.field("key") if node.field("key").kind() not in _PLAIN_KEYS else None)
        elif kind.endswith("assignment_pattern"):
            self._pattern(node.field("left"), type_chain, whole)
            self.visit(node.field("right"))
        elif kind in ("array_pattern", "rest_pattern"):
            for part in self.parts(node):
                self._pattern(part, whole=whole)
        else:
            self.visit(node)

    def on_for_in_statement(self, node: Node) -> None:
        outer, left = self.enter(), node.field("left")
        self._pattern(left) if node.field("kind") else self.visit(left)
        self.visit_parts(node, left)
        self.scope = outer

    def on_catch_clause(self, node: Node) -> None:
        outer, caught = self.enter(), node.field("parameter")
        if caught is not None:
            self._pattern(caught)
        self.visit_parts(node, caught)
        self.scope = outer

    def on_type_parameter(self, node: Node) -> None:
        name = node.field("name") or self.parts(node)[0]
        if name.kind() in ("type_identifier", "identifier"):
            self.bind_type_parameter(name)
            self.visit_parts(node, name)
        else:
            self.visit_parts(node)

    on_mapped_type_clause = on_infer_type = on_index_signature = on_required_parameter = on_type_parameter
    on_optional_parameter = on_type_parameter

    def _type(self, node: Node | None) -> Chain:
        chain = self.chain(node)
        return () if chain and chain[-1] in _SHAPES else chain

    def _made_by(self, value: Node | None) -> Chain:
        return (
            self.chain(value.field("constructor"))
            if value is not None and value.kind() == "new_expression"
            else self.result_of(value)
        )

    # References

    def on_call_expression(self, node: Node) -> None:
        callee = node.field("function") or node.field("constructor")
        while callee.kind() == "await_expression":  # The grammar reads `await f<T>()` as `(await f)<T>()`.
            callee = self.parts(callee)[0]
        kind = callee.kind()
        if (
            kind in ("import", "identifier")
            and callee.text() in ("import", "require")
            and self._use_loaded(node, o.VALUE)
        ):
            return
        if kind == "super":
            found = self.scope.find("super", 0, is_type=False)
            if found and found[0].chain:
                self.use(found[0].chain, o.CALL, callee)
        elif not (self._loads and self._use_loaded(callee, o.CALL)):
            self.refer(callee, o.CALL)
        self.visit(node.field("type_arguments"))
        self.visit(node.field("arguments"))

    on_new_expression = on_call_expression

    def on_decorator(self, node: Node) -> None:
        applied = self.parts(node)[0]
        self.visit(applied) if applied.kind() == "call_expression" else self.refer(applied, o.DECORATOR)

    def on_type_query(self, node: Node) -> None:
        for part in self.parts(node):
            self.refer(part, o.ANNOTATION)

    def on_jsx_opening_element(self, node: Node) -> None:
        name = node.field("name")
        # A lower-case tag is the browser's, whatever a variable is called.
        is_tag = name is not None and name.kind() == "identifier" and name.text()[0].islower()
        if is_tag:
            self.refer_to_member(name)
        self.visit_parts(node, name if is_tag else None)

    on_jsx_self_closing_element = on_jsx_opening_element


def decorators_before(node: Node) -> Iterator[Node]:
    """The grammar puts those of a method, and of an exported class, beside it."""
    while (node := node.prev()) is not None and node.kind() in ("decorator", "comment", "export", "default"):
        if node.kind() == "decorator":
            yield node


def uncast(value: Node) -> Node:
    while value.kind() in CASTS:
        value = next(part for part in value.named_children() if part.kind() != "comment")
    return value


def _kind_of(value: Node | None) -> str:
    kind = uncast(value).kind() if value is not None else ""
    return FUNCTION if kind in FUNCTIONS else CLASS if kind == "class" else VARIABLE


def _picked(part: Node) -> tuple[Node | None, Node | None]:
    """The key that one part of an object pattern takes, and the plain name that it binds."""
    if part.kind() == "object_assignment_pattern":
        part = part.field("left")
    if part.kind() == "shorthand_property_identifier_pattern":
        return part, part
    if part.kind() != "pair_pattern" or part.field("key").kind() not in _PLAIN_KEYS:
        return None, None
    value = part.field("value")
    return part.field("key"), value if value.kind() == "identifier" else None
