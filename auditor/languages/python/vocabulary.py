"""Names that mean something to Python itself."""

import builtins
import re

# Fixed, so that an outline is the same whichever Python reads it.
_SOMETIMES_BUILTIN = (
    "_ __IPYTHON__ exit quit help copyright credits license WindowsError PythonFinalizationError _IncompleteInputError"
)
BUILTINS = frozenset(dir(builtins)) - frozenset(_SOMETIMES_BUILTIN.split())
DYNAMIC_IMPORTERS = frozenset({"importlib.import_module", "importlib.__import__", "builtins.__import__", "__import__"})
TYPE_TESTS = frozenset({"isinstance", "issubclass"})
TYPE_COMMENT = re.compile(r"#\s*type:(?!\s*ignore\b)[^#]*")

_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_DOTTED_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\.[^\W\d]\w*)*")
_PROSE = re.compile(r"\w\s+\w")


def names_in_annotation(text: str) -> list[str]:
    """The dotted names in a quoted annotation such as "list[pathlib.Path]"; none if it is a sentence."""
    bare = _QUOTED.sub("", text)
    return [] if _PROSE.search(bare) else _DOTTED_NAME.findall(bare)
