"""The second reader: the same outline from LibCST's parser and scope analysis. It is slow, and shares no walking code.

It settles the bindings that the fast reader leaves open, and confirms every label before `audit correct` changes it.
"""

from collections.abc import Iterator
from typing import Any

import libcst as cst
from libcst import metadata as meta
from libcst.metadata import scope_provider

from auditor.languages import outline as o
from auditor.languages.python.exact_bindings import Bindings, ParsedModule, chain_of, split_chain
from auditor.languages.python.vocabulary import DYNAMIC_IMPORTERS, TYPE_TESTS, names_in_annotation
from auditor.languages.trees import parse

# LibCST's native parser overflows its stack on deep code, which ends the process. It also takes kilobytes a node.
_MOST_DEPTH = 150
_MOST_NODES = 200_000
# ast-grep lists the parts of these, which LibCST nests.
_NESTED_BY_LIBCST = ("if_statement", "concatenated_string", "list_comprehension", "generator_expression")


class _Unparsable(Exception):
    """LibCST reads only valid Python 3. The argument is the line at which it stopped."""


def read_outline(text: str) -> o.Outline:
    """Source that LibCST cannot read gives an outline of nothing but damage."""
    try:
        return _Reader(_parse(text)).outline()
    except (_Unparsable, RecursionError) as error:
        line = error.args[0] if isinstance(error, _Unparsable) else 1
        return o.Outline((), (), (), ((line, line),))


def literal_lines(text: str, value: str) -> list[int]:
    tree = _parse(text)
    return sorted(
        tree.line(node)
        for node, parent in tree.parents.items()
        if _string_value(node) == value and not isinstance(parent, cst.Expr | cst.ConcatenatedString)
    )


def _parse(text: str) -> ParsedModule:
    if not _is_small_enough(text):
        raise _Unparsable(1)
    try:
        return ParsedModule(meta.MetadataWrapper(cst.parse_module(text), unsafe_skip_copy=True))
    except cst.ParserSyntaxError as error:
        raise _Unparsable(error.raw_line) from None
    except Exception:  # Its analyses raise bare exceptions on code that parses but cannot compile.
        raise _Unparsable(1) from None


def _is_small_enough(text: str) -> bool:
    pending, seen = [(parse(text, "python"), 0)], 0
    while pending:
        node, depth = pending.pop()
        parts, seen = node.named_children(), seen + 1
        depth += len(parts) // 2 if node.kind() in _NESTED_BY_LIBCST else 1
        if depth > _MOST_DEPTH or seen + len(parts) > _MOST_NODES:
            return False
        pending += [(part, depth) for part in parts]
    return True


def _string_value(node: cst.CSTNode) -> str | None:
    return node.raw_value if isinstance(node, cst.SimpleString) and "b" not in node.prefix else None


class _Reader:
    def __init__(self, tree: ParsedModule) -> None:
        self._tree = tree
        self._bindings = Bindings(tree)
        self._imports: list[o.Import] = []
        self._definitions: list[o.Definition] = []
        self._references: list[tuple[o.Reference, int]] = []

    def outline(self) -> o.Outline:
        for node, parent in self._tree.parents.items():
            if isinstance(node, cst.Import | cst.ImportFrom):
                self._imports += self._tree.imports(node)
            elif isinstance(node, cst.FunctionDef | cst.ClassDef):
                kind = "class" if isinstance(node, cst.ClassDef) else "function"
                self._define(node.name, kind, node)
            elif isinstance(node, cst.SimpleString):
                self._string(node)
            elif isinstance(node, cst.Name | cst.Attribute) and not isinstance(parent, cst.Attribute):
                self._name(node, parent)
        return o.Outline(
            tuple(sorted(self._imports)), o.in_line_order(self._definitions), o.first_of_each(self._references)
        )

    def _name(self, node: cst.Name | cst.Attribute, parent: cst.CSTNode) -> None:
        if isinstance(node, cst.Name) and (statement := self._assigned_by(node)):
            self._define(node, "variable", statement)
        elif isinstance(node, cst.Attribute) and (statement := self._assigned_by(node)):
            self._set_on_instance(node, statement)
        if not self._tree.is_read(node):
            return
        role = self._role(node)
        base, names = split_chain(node)
        if isinstance(base, cst.Name):
            place = parent if role == o.CALL else node
            self._refer(".".join([base.value, *names]), role, place, base)
        elif role in o.CALL_LIKE:
            receiver = o.STRING if isinstance(base, cst.BaseString) else o.EXPRESSION
            reference = o.Reference(".".join([receiver, *names]), o.LOCAL, role, self._tree.spans[node].end.line)
            self._references.append((reference, self._tree.owner(node)))

    def _set_on_instance(self, node: cst.Attribute, statement: cst.CSTNode) -> None:
        tree, scope = self._tree, self._tree.scope(node)
        parameters = (getattr(each, "node", None) for each in scope.assignments[chain_of(node.value)])
        for parameter in (each for each in parameters if isinstance(each, cst.Param)):
            if (owner := self._bindings.class_of_self(parameter, scope)) is not None:
                name = o.dotted(tree.qualified_name(owner), node.attr.value)
                lines = (tree.line(node), tree.line(statement), tree.spans[statement].end.line)
                self._definitions.append(o.Definition(name, "variable", o.INSTANCE, *lines))

    def _string(self, node: cst.SimpleString) -> None:
        value = _string_value(node) or ""
        statement = next(self._tree.above(node, cst.BaseSmallStatement), None)
        if self._role(node) == o.ANNOTATION and not self._is_plain_value(node):
            for name in names_in_annotation(value):
                self._refer(name, o.ANNOTATION, node, node)
        elif value.isidentifier() and statement and self._sets_exports(statement):
            self._refer(value, o.EXPORT, node, node)

    def _sets_exports(self, statement: Any) -> bool:
        target = (
            statement.targets[0].target if isinstance(statement, cst.Assign) else getattr(statement, "target", None)
        )
        at_top = isinstance(self._tree.scope(statement), meta.GlobalScope)
        return at_top and target is not None and chain_of(target) == "__all__"

    def _is_plain_value(self, string: cst.SimpleString) -> bool:
        """In Literal[...], or after Annotated's first item."""
        element = self._tree.parents[self._tree.parents[string]]
        subscript = self._tree.parents.get(element)
        if not isinstance(subscript, cst.Subscript):
            return False
        generic = chain_of(subscript.value).rpartition(".")[2]
        return generic == "Literal" or (generic == "Annotated" and element is not subscript.slice[0])

    def _refer(self, chain: str, role: str, place: cst.CSTNode, root: cst.CSTNode) -> None:
        if chain.partition(".")[0] in ("None", "True", "False") and isinstance(root, cst.Name):
            return
        line = self._tree.line(place)
        for name, origin, import_line in self._bindings.resolve(chain, root, deferred=role == o.EXPORT):
            if origin == o.LOCAL and not (role in o.CALL_LIKE and "." in name):
                continue
            if role == o.EXPORT and not import_line:
                continue
            reference = o.Reference(name, origin, role, line, chain if chain != name else "", import_line)
            self._references.append((reference, self._tree.owner(root)))
            if isinstance(place, cst.Call) and name in DYNAMIC_IMPORTERS:
                module = _string_value(place.args[0].value) if place.args else None
                self._imports.append(o.Import(line, module or "", dynamic=True))

    def _role(self, node: cst.CSTNode) -> str:
        parent = self._tree.parents[node]
        if isinstance(parent, cst.Call):
            return o.CALL
        if isinstance(parent, cst.Decorator):
            return o.DECORATOR
        child = node
        for above in self._tree.above(node, cst.CSTNode):
            if isinstance(above, cst.Call):
                if child is not above.func and chain_of(above.func) in TYPE_TESTS:
                    return o.INSPECT
                return o.ARGUMENT if child is parent and isinstance(child, cst.Arg) and not child.star else o.VALUE
            if isinstance(above, cst.Annotation | cst.TypeAlias | cst.TypeParameters):
                return o.ANNOTATION
            if isinstance(above, cst.ExceptHandler | cst.ExceptStarHandler | cst.MatchPattern | cst.Del):
                return o.INSPECT
            if child is getattr(above, "target", None) or isinstance(above, cst.AsName):
                return o.INSPECT
            if isinstance(above, cst.ClassDef) and isinstance(child, cst.Arg):
                return o.INSPECT
            if isinstance(
                above, cst.BaseSmallStatement | cst.BaseStatement | cst.Lambda | cst.BaseComp | cst.NamedExpr
            ):
                break
            child = above
        return o.VALUE

    def _assigned_by(self, name: cst.CSTNode) -> cst.CSTNode | None:
        """The assignment that a name is a target of."""
        child: cst.CSTNode = name
        for above in self._tree.above(name, cst.CSTNode):
            if isinstance(above, cst.AssignTarget):
                return self._tree.parents[above]
            if isinstance(above, cst.AnnAssign | cst.NamedExpr) and child is above.target:
                return above if isinstance(above, cst.AnnAssign) else name
            if isinstance(above, cst.TypeAlias) and child is above.name:
                return above
            if not isinstance(above, cst.Tuple | cst.List | cst.Element | cst.StarredElement):
                break
            child = above
        return None

    def _define(self, node: cst.Name, kind: str, whole: cst.CSTNode) -> None:
        tree, name = self._tree, node.value
        scope = tree.scope(node if kind == "variable" else whole)
        while isinstance(scope, meta.ComprehensionScope | scope_provider.AnnotationScope):
            scope = scope.parent
        around = list(self._around(scope))
        in_function = any(isinstance(outer, meta.FunctionScope) for outer in around)
        if around and name in tree.global_names.get(scope, ()):
            placement = o.GLOBAL
        elif in_function and kind == "variable":
            return
        else:
            name = o.dotted(tree.qualified_name(scope), name)
            declared = isinstance(whole, cst.AnnAssign) and whole.value is None
            placement = o.NESTED if in_function else o.DECLARED if declared else o.IN_CLASS if around else o.TOP_LEVEL
        first = min(map(tree.line, [whole, *getattr(whole, "decorators", ())]))
        self._definitions.append(
            o.Definition(name, kind, placement, tree.line(node), first, tree.spans[whole].end.line)
        )

    @staticmethod
    def _around(scope: meta.Scope) -> Iterator[meta.Scope]:
        while not isinstance(scope, meta.GlobalScope):
            yield scope
            scope = scope.parent
