"""What one file imports, defines and refers to. It depends on the file's bytes alone, so it caches by blob."""

from collections.abc import Iterable
from operator import attrgetter
from typing import NamedTuple, TypeVar

# Raise it whenever the rows below change shape. A language has a version of its own for what its readers put in them.
FORMAT = 3

# What a reference's first name is bound to.
IMPORT = "import"
DEFINITION = "definition"
MEMBER = "member"  # A method reached through its own object, or from the class body.
VARIABLE = "variable"  # At module level.
BUILTIN = "builtin"
UNBOUND = "unbound"
LOCAL = "local"  # A parameter, a local variable or an expression: an unknown receiver.
REBOUND = "rebound"  # An import that the module replaces later, seen from a function that may run before or after.
UNSETTLED = "unsettled"  # The fast reader leaves this binding to the exact one.

# What the code does with a reference.
CALL = "call"
DECORATOR = "decorator"
ARGUMENT = "argument"
VALUE = "value"
INSPECT = "inspect"  # A base class, a caught exception, a type test or an assignment's target.
ANNOTATION = "annotation"
EXPORT = "export"

# Where a definition stands.
TOP_LEVEL = "top-level"
IN_CLASS = "in-class"
NESTED = "nested"
DECLARED = "declared"  # Annotated, never assigned.
INSTANCE = "instance"  # Set on the object, inside a method.
GLOBAL = "global"  # Bound inside a function, through `global`.

# Receivers that have no name.
EXPRESSION = "?"
STRING = '""'

# Roles in which an attribute of an unknown receiver may be a call, and so is worth keeping.
CALL_LIKE = frozenset({CALL, DECORATOR, ARGUMENT})


# The name under which a module exports what it is, as against what it has.
DEFAULT = "default"

# Lines, first and last.
Span = tuple[int, int]


class Import(NamedTuple):
    line: int
    # With leading dots when relative. Empty for a dynamic import whose argument is computed.
    module: str
    # What `from module import` takes; "*" for everything.
    name: str = ""
    alias: str = ""
    dynamic: bool = False

    @property
    def target(self) -> str:
        return dotted(self.module, self.name) if self.name not in ("", "*") else self.module


class Definition(NamedTuple):
    # Qualified by the classes and functions around it.
    name: str
    kind: str  # function, class or variable
    placement: str
    line: int
    # The lines it spans, decorators included.
    first: int
    last: int


class Reference(NamedTuple):
    # Resolved through imports and aliases: `np.zeros` is `numpy.zeros`.
    name: str
    origin: str
    role: str
    line: int
    # As the source spells it, when that differs.
    written: str = ""
    import_line: int = 0


class Outline(NamedTuple):
    imports: tuple[Import, ...]
    definitions: tuple[Definition, ...]
    # In line order. Inside a function, only the first of identical references is kept.
    references: tuple[Reference, ...]
    # The first and last line of each stretch of broken syntax.
    damage: tuple[tuple[int, int], ...] = ()


Row = TypeVar("Row", Definition, Reference)
_LINE = attrgetter("line")


class Body(NamedTuple):
    definitions: tuple[Definition, ...]
    references: tuple[Reference, ...]


class Sketch(NamedTuple):
    """An outline whose function bodies are read on demand. Most questions need few of them."""

    # Complete, but for what is inside `bodies`.
    outline: Outline
    # The first and last line of each function body that has no effect outside itself, in order.
    bodies: tuple[tuple[int, int], ...]
    # Each name that an import or assignment outside those bodies makes stand for a dotted name.
    aliases: tuple[tuple[str, str], ...]
    # The bodies read so far, by number. None for one that cannot be read.
    read: dict[int, Body | None]

    def completed(self) -> Outline:
        """Once every body has been read."""
        parts = [Body(self.outline.definitions, self.outline.references), *filter(None, self.read.values())]
        unread = tuple(self.bodies[number] for number in sorted(self.read) if self.read[number] is None)
        return Outline(
            self.outline.imports,
            in_line_order(each for part in parts for each in part.definitions),
            in_line_order(each for part in parts for each in part.references),
            self.outline.damage + unread,
        )


def in_line_order(rows: Iterable[Row]) -> tuple[Row, ...]:
    return tuple(sorted(sorted(rows), key=_LINE))


def dotted(head: str, tail: str) -> str:
    """Join two parts of a name; either may be empty, and the head may be the dots of a relative import."""
    return f"{head}.{tail}" if head and tail and not head.endswith(".") else head + tail


def first_of_each(owned: list[tuple[Reference, int]]) -> tuple[Reference, ...]:
    """Drop repeats. Each reference comes with the line of the function around it, or 0."""
    kept: dict[tuple[object, ...], Reference] = {}
    for line, reference, owner in sorted([(reference.line, reference, owner) for reference, owner in owned]):
        name, origin, role, _, written, import_line = reference
        kept.setdefault((name, origin, role, written, import_line, owner or -line), reference)
    return tuple(kept.values())
