"""Which assignments reach a name: LibCST's scopes, narrowed by the order in which statements run."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, TypeVar

import libcst as cst
from libcst import metadata as meta
from libcst.metadata import scope_provider

from auditor.languages import outline as o
from auditor.languages.python.scopes import Meaning
from auditor.languages.python.vocabulary import BUILTINS

Found = TypeVar("Found")

_MOST_ALIASES = 4
# Fields that hold a name without reading it.
_NOT_READ = ("keyword", "name", "rest")


def split_chain(node: cst.CSTNode) -> tuple[cst.CSTNode, list[str]]:
    names = []
    while isinstance(node, cst.Attribute):
        names.append(node.attr.value)
        node = node.value
    return node, names[::-1]


def chain_of(node: cst.CSTNode) -> str:
    base, names = split_chain(node)
    return ".".join([base.value, *names]) if isinstance(base, cst.Name) else ""


class ParsedModule:
    """A parsed module with each node's parent, position and scope."""

    def __init__(self, wrapper: meta.MetadataWrapper) -> None:
        self.parents = wrapper.resolve(meta.ParentNodeProvider)
        self.spans = wrapper.resolve(meta.PositionProvider)
        self._contexts = wrapper.resolve(meta.ExpressionContextProvider)
        self._scopes = wrapper.resolve(meta.ScopeProvider)
        self.global_names: dict[meta.Scope, set[str]] = defaultdict(set)
        for node in self.parents:
            self._complete_scopes(node)

    def _complete_scopes(self, node: cst.CSTNode) -> None:
        """LibCST binds no `case` captures, and binds `:=` inside the comprehension that it should escape."""
        if isinstance(node, cst.Global):
            self.global_names[self.scope(node)] |= {item.name.value for item in node.names}
        elif isinstance(node, cst.MatchAs | cst.MatchStar | cst.MatchMapping):
            if (name := node.rest if isinstance(node, cst.MatchMapping) else node.name) is not None:
                self.scope(node).record_assignment(name.value, name)
        elif isinstance(node, cst.NamedExpr) and isinstance(scope := self.scope(node), meta.ComprehensionScope):
            outer = scope.parent
            while isinstance(outer, meta.ComprehensionScope):
                outer = outer.parent
            scope.record_nonlocal_overwrite(chain_of(node.target))
            outer.record_assignment(chain_of(node.target), node.target)

    def line(self, node: cst.CSTNode) -> int:
        return self.spans[node].start.line

    def above(self, node: cst.CSTNode, kind: type[Found] | Any) -> Iterator[Any]:
        while (parent := self.parents.get(node)) is not None:
            if isinstance(parent, kind):
                yield parent
            node = parent

    def scope(self, node: cst.CSTNode) -> meta.Scope:
        found = self._scopes.get(node)
        return found if found is not None else self.scope(self.parents[node])

    def owner(self, node: cst.CSTNode) -> int:
        """The line of the function that a node runs in, or 0."""
        scope, line = self.scope(node), 0
        while not isinstance(scope, meta.GlobalScope):
            if isinstance(scope, meta.FunctionScope):
                if isinstance(scope.node, cst.FunctionDef):
                    return self.line(scope.node.name)
                line = self.line(scope.node)
            scope = scope.parent
        return line

    def qualified_name(self, scope: meta.Scope) -> str:
        if isinstance(scope, meta.GlobalScope):
            return ""
        named = isinstance(scope, meta.FunctionScope | meta.ClassScope)
        return o.dotted(self.qualified_name(scope.parent), (getattr(scope, "name", "") or "") if named else "")

    def is_read(self, node: cst.Name | cst.Attribute) -> bool:
        parent = self.parents[node]
        if any(self.above(node, cst.Import | cst.ImportFrom)) or isinstance(parent, cst.NameItem):
            return False
        if isinstance(node, cst.Attribute) or isinstance(parent, cst.AugAssign):
            return True
        if any(getattr(parent, field, None) is node for field in _NOT_READ):
            return False
        if isinstance(parent, cst.MatchKeywordElement):
            return False
        return self._contexts.get(node, meta.ExpressionContext.LOAD) is meta.ExpressionContext.LOAD

    def imports(self, node: cst.Import | cst.ImportFrom) -> list[o.Import]:
        if isinstance(node, cst.Import):
            return [
                o.Import(self.line(item), item.evaluated_name, "", item.evaluated_alias or "") for item in node.names
            ]
        module = "." * len(node.relative) + (chain_of(node.module) if node.module else "")
        if isinstance(node.names, cst.ImportStar):
            return [o.Import(self.line(node), module, "*")]
        return [
            o.Import(self.line(item), module, item.evaluated_name, item.evaluated_alias or "") for item in node.names
        ]


class Bindings:
    def __init__(self, tree: ParsedModule) -> None:
        self._tree = tree

    def resolve(
        self, chain: str, node: cst.CSTNode, deferred: bool = False, aliases: int = _MOST_ALIASES
    ) -> list[Meaning]:
        """Everything that a dotted name may mean where the node stands."""
        root, _, rest = chain.partition(".")
        scope = self._tree.scope(node)
        meanings: list[Meaning] = []
        found = self._assignments(scope, root)
        while found:
            home = found[0].scope
            late = deferred or self._runs_later(scope, home)
            earlier = found if late else [each for each in found if self._precedes(each, node)]
            in_class = isinstance(home, meta.ClassScope)
            if not earlier and isinstance(home, meta.GlobalScope) and root in BUILTINS:
                break
            if earlier or not in_class:
                meanings += self._meanings(earlier or found, root, rest, node, late)
                if len(found) == 1 and aliases and (value := self._aliased(found[0])) is not None:
                    further = self.resolve(o.dotted(chain_of(value), rest), split_chain(value)[0], aliases=aliases - 1)
                    meanings += [meaning for meaning in further if meaning[1] != o.LOCAL]
            if not in_class or any(self._dominates(each, node) for each in earlier):
                break
            found = self._assignments(home.globals, root)
        return meanings or [(chain, o.BUILTIN if root in BUILTINS else o.UNBOUND, 0)]

    def _assignments(self, scope: meta.Scope, name: str) -> list[meta.Assignment]:
        found = [each for each in scope[name] if isinstance(each, meta.Assignment)]
        real = [each for each in found if isinstance(each.scope, meta.FunctionScope) or not self._only_declares(each)]
        if found and not real and isinstance(found[0].scope, meta.ClassScope):
            return self._assignments(scope.globals, name)
        return sorted(real, key=self._takes_effect)

    def _only_declares(self, assignment: meta.Assignment) -> bool:
        parent = self._tree.parents[assignment.node]
        return isinstance(parent, cst.AnnAssign) and parent.value is None

    def _runs_later(self, scope: meta.Scope, home: meta.Scope) -> bool:
        while scope is not home and not isinstance(scope, meta.GlobalScope):
            if isinstance(scope, meta.FunctionScope):
                return True
            scope = scope.parent
        return False

    def _takes_effect(self, assignment: meta.Assignment) -> tuple[int, int]:
        """The position after which the name is bound."""
        node = assignment.node
        if self._from_inner_scope(assignment) or isinstance(assignment.scope, meta.ComprehensionScope):
            return 0, 0
        if isinstance(assignment.scope, scope_provider.AnnotationScope) or isinstance(node, cst.Param):
            return 0, 0
        if isinstance(node, cst.Name):
            binder = next(self._tree.above(node, cst.BaseSmallStatement | cst.BaseStatement | cst.NamedExpr))
            node = (
                binder.iter
                if isinstance(binder, cst.For)
                else node
                if isinstance(binder, cst.BaseStatement)
                else binder
            )
        end = self._tree.spans[node].end
        return end.line, end.column

    def _from_inner_scope(self, assignment: meta.Assignment) -> bool:
        """Made under `global` or `nonlocal`, at a time that the source does not show."""
        scope = self._tree.scope(assignment.node)
        while (
            isinstance(scope, meta.ComprehensionScope | scope_provider.AnnotationScope)
            and scope is not assignment.scope
        ):
            scope = scope.parent
        return scope is not assignment.scope

    def _precedes(self, assignment: meta.Assignment, node: cst.CSTNode) -> bool:
        start = self._tree.spans[node].start
        return self._takes_effect(assignment) <= (start.line, start.column)

    def _sure_within(self, assignment: meta.Assignment) -> cst.CSTNode | None:
        """The node whose later parts always see the assignment."""
        if self._from_inner_scope(assignment) or self._only_declares(assignment):
            return None
        for above in self._tree.above(assignment.node, cst.CSTNode):
            if isinstance(above, cst.NamedExpr | cst.AugAssign):
                return None
            if isinstance(above, cst.For) and isinstance(assignment.node, cst.Name):
                return above.body
            if isinstance(
                above, cst.BaseSuite | cst.Module | cst.ExceptHandler | cst.ExceptStarHandler | cst.MatchCase
            ):
                return above
        return None

    def _dominates(self, assignment: meta.Assignment, node: cst.CSTNode) -> bool:
        block = self._sure_within(assignment)
        return self._precedes(assignment, node) and any(above is block for above in self._tree.above(node, cst.CSTNode))

    def _ends_scope(self, assignment: meta.Assignment) -> bool:
        """Whether it is unconditional, so that it is in force once its scope has run."""
        block = self._sure_within(assignment)
        return block is not None and isinstance(self._tree.parents.get(block), cst.FunctionDef | cst.ClassDef | None)

    def _meanings(
        self, found: list[meta.Assignment], root: str, rest: str, node: cst.CSTNode, late: bool
    ) -> list[Meaning]:
        meanings: list[Meaning] = []
        for index, assignment in enumerate(found):
            for name, origin, line in self._meaning(assignment, root, rest):
                if origin == o.IMPORT:
                    others = [later for later in found[index + 1 :] if name not in self._names(later, root, rest)]
                    if any(self._dominates(later, node) for later in others):
                        continue
                    if late and any(map(self._ends_scope, others)):
                        origin = o.REBOUND
                meanings.append((name, origin, line))
        return list(dict.fromkeys(meanings))

    def _names(self, assignment: meta.Assignment, root: str, rest: str) -> list[str]:
        return [name for name, origin, _ in self._meaning(assignment, root, rest) if origin == o.IMPORT]

    def _meaning(self, assignment: meta.Assignment, root: str, rest: str) -> list[Meaning]:
        node, scope, chain = assignment.node, assignment.scope, o.dotted(root, rest)
        if isinstance(node, cst.Import | cst.ImportFrom):
            return [
                (o.dotted(record.target if record.name or record.alias else root, rest), o.IMPORT, record.line)
                for record in self._tree.imports(node)
                if (record.alias or record.name or record.module.partition(".")[0]) == root
            ]
        if isinstance(node, cst.FunctionDef | cst.ClassDef):
            if isinstance(scope, meta.ClassScope):
                return [(o.dotted(self._tree.qualified_name(scope), chain), o.MEMBER, 0)]
            return [(chain, o.DEFINITION, 0)]
        if isinstance(node, cst.Param) and (owner := self.class_of_self(node, scope)) is not None:
            members = owner.assignments[rest.partition(".")[0]]
            if any(isinstance(getattr(member, "node", None), cst.FunctionDef | cst.ClassDef) for member in members):
                return [(o.dotted(self._tree.qualified_name(owner), rest), o.MEMBER, 0)]
        return [(chain, o.VARIABLE if isinstance(scope, meta.GlobalScope) else o.LOCAL, 0)]

    def class_of_self(self, parameter: cst.Param, scope: meta.Scope) -> meta.Scope | None:
        function = getattr(scope, "node", None)
        if not isinstance(function, cst.FunctionDef):
            return None
        if any(chain_of(decorator.decorator) == "staticmethod" for decorator in function.decorators):
            return None
        first = [*function.params.posonly_params, *function.params.params][:1]
        outer = self._tree.scope(function)
        return outer if first and first[0] is parameter and isinstance(outer, meta.ClassScope) else None

    def _aliased(self, assignment: meta.Assignment) -> cst.CSTNode | None:
        """The dotted name that a variable is set to."""
        parent = self._tree.parents[assignment.node]
        statement = self._tree.parents[parent] if isinstance(parent, cst.AssignTarget) else parent
        if self._from_inner_scope(assignment) or not isinstance(statement, cst.Assign | cst.AnnAssign):
            return None
        is_name = statement.value is not None and chain_of(statement.value) not in ("", "None", "True", "False")
        return statement.value if is_name else None
