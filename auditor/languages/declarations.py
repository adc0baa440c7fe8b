"""What a definition's own source says about it. Outlines leave this out, since few questions need it."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Kind(StrEnum):
    """What a claim may say that a definition is. One definition may be several."""

    CLASS = "class"
    FUNCTION = "function"
    METHOD = "method"
    PROPERTY = "property"
    VARIABLE = "variable"
    CONSTANT = "constant"
    ENUM = "enum"
    INTERFACE = "interface"
    STRUCT = "struct"
    TRAIT = "trait"
    TYPE = "type"
    DATACLASS = "dataclass"
    EXCEPTION = "exception"
    ASYNC = "async"


class Written(NamedTuple):
    """A piece of source."""

    text: str
    line: int


class Spread(Enum):
    """What a parameter gathers."""

    NOTHING = auto()
    POSITIONAL = auto()  # `*args`, `...rest`
    NAMED = auto()  # `**kwargs`, or an options object that is not taken apart


class Parameter(NamedTuple):
    name: str
    line: int
    # The source of its default.
    default: str | None = None
    spread: Spread = Spread.NOTHING


class Declaration(NamedTuple):
    """None stands for an idea that the language, or this kind of definition, does not have."""

    kinds: frozenset[Kind] = frozenset()
    # Kinds that careful people would disagree about, such as whether a lower-case variable is a constant.
    doubtful_kinds: frozenset[Kind] = frozenset()
    # Dotted names as the file spells them, without type arguments. Anything else counts as a base that is not known.
    bases: tuple[Written, ...] | None = None
    # Likewise, without `@` and arguments.
    decorators: tuple[Written, ...] | None = None
    # A class has them only where the language makes its constructor from its fields.
    parameters: tuple[Parameter, ...] | None = None
    # The declared return type.
    returns: Written | None = None
    # The names of what its own body raises or declares; "" for a value of unknown type.
    raises: tuple[Written, ...] | None = None
    # What it may pass on with no name of its own: a caught exception raised again, or the KeyError of a subscript.
    may_raise: tuple[Written, ...] = ()
    # The source of each value that is assigned to it; "" for an update such as `+=`.
    values: tuple[Written, ...] | None = None
    # One of several signatures that all hold, as against alternatives of which one does.
    is_overload: bool = False


class Constant(NamedTuple):
    """The value of a literal. Equal constants are equal in any language, and `true` is not 1."""

    value: object
    is_boolean: bool = False
