"""Lexical scopes, and what a name that is read in one of them stands for."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from auditor.languages import outline as o

# A name and the members taken of it: `a.b.c`. One that starts from an expression begins with `o.EXPRESSION`.
Chain = tuple[str, ...]

# A name that stands for another chain, as Rust's `Self` does. It never reaches an outline.
ALIAS = "alias"
# The origin of a word in code that no grammar reads, such as the body of a macro.
OPAQUE = "opaque"
# The origin of a member whose owner only other definitions can tell. Its name is the way there: `open.().read`.
INFERRED = "inferred"
# The steps on such a way that are no member: a call, and taking the value out of a promise, a result or an option.
CALLED, UNWRAPPED = "()", "!"

_MOST_ALIASES = 8


class Binding(NamedTuple):
    origin: str
    # A definition's qualified name, or an import's target.
    name: str = ""
    import_line: int = 0
    # A variable's type, or what an alias stands for.
    chain: Chain = ()
    # The moment from which it holds. Zero for the whole of its scope.
    since: int = 0
    # A variable or a function, which does not hide a type or a module of its name.
    is_value: bool = False


class LexicalScope:
    __slots__ = ("bindings", "parent", "placement", "prefix")

    def __init__(self, parent: "LexicalScope | None" = None, prefix: str = "", placement: str = o.TOP_LEVEL) -> None:
        self.parent = parent
        # What qualifies the names that are defined here, and where they stand.
        self.prefix = prefix
        self.placement = placement
        self.bindings: dict[str, list[Binding]] = {}

    def find(self, name: str, moment: int, is_type: bool) -> tuple[Binding, "LexicalScope"] | None:
        scope: LexicalScope | None = self
        while scope is not None:
            if name in scope.bindings:
                for binding in reversed(scope.bindings[name]):
                    if binding.since <= moment and not (is_type and binding.is_value):
                        return binding, scope
            scope = scope.parent
        return None


class Use(NamedTuple):
    """A chain where code reads it. It is resolved later, since a name may be bound further down."""

    chain: Chain
    role: str
    line: int
    scope: LexicalScope
    moment: int
    # Whether its head can only be a type or a module.
    is_type: bool = False
    # What its head is looked up as, in a language that keeps methods apart from variables.
    key: str = ""
    # The name that an export gives it, if that is another.
    exported_as: str = ""


class UseResolver:
    """Resolves the uses of one file."""

    def __init__(self, builtins: Collection[str]) -> None:
        self._builtins = builtins
        # The declared type of each field, by its qualified name.
        self.fields: dict[str, tuple[Chain, LexicalScope]] = {}

    def references(self, use: Use) -> Iterator[o.Reference]:
        """`this.store.save()` refers to `Cart.store`, and calls `Store.save` if the field is declared so."""
        chain, role, line, scope, moment, is_type, key, exported_as = use
        if CALLED in chain:
            yield from self._inferred(chain, use)
            return
        found = scope.find(key or chain[0], moment, is_type)
        if found and len(chain) == 1 and found[0].origin == o.LOCAL:
            return  # Most are a local variable, which says nothing.
        written = exported_as or ".".join(chain)
        chain, found = self._unaliased(chain, found, is_type)
        if found is None or len(chain) == 1 or not found[0].is_value:
            origin, name, import_line = self._named(chain, found)
            if origin != o.LOCAL or len(chain) > 1:
                yield o.Reference(name, origin, role, line, "" if name == written else written, import_line)
            return
        binding, scope = found
        if binding.origin != o.LOCAL:
            yield o.Reference(binding.name, binding.origin, o.INSPECT, line, chain[0])
        owner = self._type(binding.chain, scope, binding.since or moment)
        for position, member in enumerate(chain[1:], 2):
            if owner is None:
                yield from self._inferred(use.chain, use) if role == o.CALL else ()
                yield o.Reference(".".join(chain), o.LOCAL, role, line, "" if ".".join(chain) == written else written)
                return
            name, is_last = o.dotted(owner[0], member), position == len(chain)
            spelt = written if is_last else ".".join(chain[:position])
            yield o.Reference(name, o.MEMBER, role if is_last else o.INSPECT, line, spelt, owner[1])
            owner = self._type(*self.fields[name], moment) if name in self.fields else None

    def _inferred(self, chain: Chain, use: Use) -> Iterator[o.Reference]:
        scope, moment = use.scope, use.moment
        for _ in range(_MOST_ALIASES):
            found = (CALLED in chain[1:2] and scope.find(f"{chain[0]}()", moment, False)) or scope.find(
                chain[0], moment, False
            )
            if found is None or found[0].origin not in (o.LOCAL, ALIAS):
                _, name, line = self._named(chain, found)
                yield o.Reference(name, INFERRED, use.role, use.line, chain[-1], line)
                return
            binding, scope = found
            if not binding.chain:
                return
            chain, moment = binding.chain + chain[1:], binding.since - 1 if binding.since else moment

    def _type(self, chain: Chain, scope: LexicalScope, moment: int) -> tuple[str, int] | None:
        """Its name, and the line that imports it. None for one that is not stated, or is a type parameter."""
        if not chain or CALLED in chain:
            return None
        origin, name, line = self._named(*self._unaliased(chain, scope.find(chain[0], moment, True), True))
        return None if origin == o.LOCAL else (name, line)

    def _named(self, chain: Chain, found: tuple[Binding, LexicalScope] | None) -> tuple[str, str, int]:
        if found is None:
            unknown = o.BUILTIN if chain[0] in self._builtins else o.UNBOUND
            return o.LOCAL if chain[0] == o.EXPRESSION else unknown, ".".join(chain), 0
        binding = found[0]
        return binding.origin, o.dotted(binding.name or chain[0], ".".join(chain[1:])), binding.import_line

    @staticmethod
    def _unaliased(
        chain: Chain, found: tuple[Binding, LexicalScope] | None, is_type: bool
    ) -> tuple[Chain, tuple[Binding, LexicalScope] | None]:
        for _ in range(_MOST_ALIASES):
            if found is None or found[0].origin != ALIAS:
                return chain, found
            alias, scope = found
            chain, found = alias.chain + chain[1:], scope.find(alias.chain[0], alias.since or 1 << 60, is_type)
        return (o.EXPRESSION, *chain), None
