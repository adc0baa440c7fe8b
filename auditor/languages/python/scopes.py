"""Python's scoping rules, as far as the fast reader settles them."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from auditor.languages import outline as o
from auditor.languages.python.vocabulary import BUILTINS

MODULE, FUNCTION, CLASS, COMPREHENSION, TYPE_PARAMETERS = "module", "function", "class", "comprehension", "parameters"
# A binding for the first parameter of a method.
SELF = "self"
# A name's meaning: what it resolves to, its origin, and the line of its import.
Meaning = tuple[str, str, int]

_END = 1 << 60
_MOST_ALIASES = 4


@dataclass(slots=True)
class StatementRun:
    """A run of statements. Positions count the name accesses seen so far."""

    end: int = _END


@dataclass(slots=True)
class PythonBinding:
    kind: str
    position: int
    # The block whose remaining statements are sure to see this binding.
    block: StatementRun | None
    # An import's target, or the dotted name that a variable is set to.
    target: str = ""
    line: int = 0


@dataclass(slots=True, eq=False)
class PythonScope:
    kind: str
    parent: "PythonScope | None" = None
    # The qualified name of the function or class.
    name: str = ""
    # The line of the innermost function, or 0 outside any.
    owner: int = 0
    body: StatementRun = field(default_factory=StatementRun)
    bindings: dict[str, list[PythonBinding]] = field(default_factory=dict)
    # Names under `global` or `nonlocal`, with the keyword.
    declared: dict[str, str] = field(default_factory=dict)
    # The dotted names resolved here so far, each with its role.
    seen: set[tuple[str, str]] = field(default_factory=set)

    def outwards(self) -> Iterator["PythonScope"]:
        scope: PythonScope | None = self
        while scope is not None:
            yield scope
            scope = scope.parent

    def nearest(self, *kinds: str) -> "PythonScope":
        """The innermost scope of one of these kinds, or else the module."""
        scope = self
        while scope.kind not in kinds and scope.parent is not None:
            scope = scope.parent
        return scope

    def hand_over_declared_names(self) -> None:
        """Move bindings made under `global` and `nonlocal` to the scopes that own the names."""
        for name, keyword in self.declared.items():
            functions = [scope for scope in self.outwards() if scope.kind == FUNCTION and keyword == "nonlocal"]
            owners = (scope for scope in functions if name in scope.bindings and name not in scope.declared)
            owner = next(owners, self.nearest(MODULE))
            if owner is not self:
                for binding in self.bindings.pop(name, ()):
                    moved = PythonBinding(
                        binding.kind, 0, None, binding.target if binding.kind == o.IMPORT else "", binding.line
                    )
                    owner.bindings.setdefault(name, []).append(moved)


def resolve(scope: PythonScope, chain: str, position: int, aliases_left: int = _MOST_ALIASES) -> list[Meaning]:
    """Everything that a dotted name may mean at a position in a scope."""
    root, _, rest = chain.partition(".")
    meanings: list[Meaning] = []
    current: PythonScope | None = scope
    sees_class, deferred = True, False
    while current is not None:
        bindings = current.bindings.get(root)
        if bindings and (sees_class or current.kind != CLASS):
            earlier = bindings if deferred else [binding for binding in bindings if binding.position <= position]
            if earlier or current.kind != CLASS:
                if not earlier and current.kind == MODULE and root in BUILTINS:
                    break
                meanings += _meanings(current, earlier or bindings, root, rest, position, deferred)
                only = bindings[0]
                if len(bindings) == 1 and only.kind == o.VARIABLE and only.target and aliases_left:
                    aliased = resolve(current, o.dotted(only.target, rest), only.position - 1, aliases_left - 1)
                    meanings += [meaning for meaning in aliased if meaning[1] != o.LOCAL]
                if current.kind != CLASS or any(_dominates(binding, position) for binding in earlier):
                    return meanings
            # A class body reads a name that it binds, but has not bound yet, from the module.
            current = current.nearest(MODULE)
            deferred = bool(scope.owner)
            continue
        deferred = deferred or current.kind == FUNCTION
        sees_class = sees_class and current.kind == TYPE_PARAMETERS
        is_global = current.parent is not None and current.declared.get(root) == "global"
        current = current.nearest(MODULE) if is_global else current.parent
    return meanings or [(chain, o.BUILTIN if root in BUILTINS else o.UNBOUND, 0)]


def _dominates(binding: PythonBinding, position: int) -> bool:
    return binding.block is not None and binding.position <= position < binding.block.end


def _meanings(
    scope: PythonScope, bindings: list[PythonBinding], root: str, rest: str, position: int, deferred: bool
) -> list[Meaning]:
    chain = f"{root}.{rest}" if rest else root
    meanings = []
    for index, binding in enumerate(bindings):
        if binding.kind == o.IMPORT:
            replaced = binding is not bindings[-1] and any(
                (later.kind, later.target) != (o.IMPORT, binding.target)
                and (_dominates(later, position) or (deferred and later.block is scope.body))
                for later in bindings[index + 1 :]
            )
            meaning = (o.dotted(binding.target, rest), o.UNSETTLED if replaced else o.IMPORT, binding.line)
        elif binding.kind == o.DEFINITION and scope.kind == CLASS:
            meaning = (o.dotted(scope.name, chain), o.MEMBER, 0)
        elif binding.kind == o.DEFINITION:
            meaning = (chain, o.DEFINITION, 0)
        elif binding.kind == SELF and _is_method(scope.nearest(CLASS), rest.partition(".")[0]):
            meaning = (o.dotted(scope.nearest(CLASS).name, rest), o.MEMBER, 0)
        else:
            meaning = (chain, o.VARIABLE if scope.kind == MODULE else o.LOCAL, 0)
        if meaning not in meanings:
            meanings.append(meaning)
    return meanings


def _is_method(owner: PythonScope, name: str) -> bool:
    return any(binding.kind == o.DEFINITION for binding in owner.bindings.get(name, ()))
