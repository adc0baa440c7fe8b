"""The standard library's classes, as the running interpreter has them. Nothing of the subject's is imported."""

import sys
import sysconfig
from functools import cache
from importlib import import_module
from importlib.util import find_spec

# Modules that hold common base classes, and whose import does nothing else.
_MODULES = (
    "abc argparse ast builtins codecs collections configparser contextlib dataclasses datetime decimal email enum "
    "fractions functools html http io json logging numbers optparse os pathlib pickle queue socket string subprocess "
    "textwrap threading types typing unittest urllib weakref"
)


@cache
def standard_object(name: str) -> object | None:
    name = name.replace("typing_extensions.", "typing.")
    head, *rest = name.split(".") if "." in name else ["builtins", name]
    if head not in _MODULES.split() or not _is_the_standard_one(head):
        return None
    found: object = import_module(head)
    for position, part in enumerate(rest):
        if not hasattr(found, part) and hasattr(found, "__path__") and part.islower() and not part.startswith("_"):
            try:
                import_module(".".join([head, *rest[: position + 1]]))
            except ImportError:
                return None
        found = getattr(found, part, None)
    return found


def standard_class(name: str) -> type | None:
    found = standard_object(name)
    found = found if isinstance(found, type) else getattr(found, "__origin__", None)  # As for `typing.Dict`.
    if name.endswith((".NamedTuple", ".TypedDict")) and name.startswith("typing"):
        return tuple if name.endswith("Tuple") else dict
    return found if isinstance(found, type) else None


def any_standard_class(name: str) -> type | None:
    """By a claim's name, which may lack its module."""
    spellings = (name, f"collections.abc.{name}", f"typing.{name}", f"os.{name}", f"contextlib.{name}")
    return next(filter(None, map(standard_class, spellings)), None)


def standard_bases(name: str) -> list[str] | None:
    """Each ancestor by its own name, and by any other that its module or the built-ins have for it, as `IOError`."""
    if (found := standard_class(name)) is None:
        return None
    names = ["typing.Generic"] if name.startswith("typing.") and standard_object(name) is not found else []
    for base in found.__mro__:
        module = base.__module__.lstrip("_")
        names.append(f"{module}.{base.__name__}")
        for home in dict.fromkeys((module, module.partition(".")[0], "builtins")):
            offered = vars(sys.modules[home]) if home in sys.modules else {}
            names += [f"{home}.{word}" for word, value in offered.items() if value is base]
    return names


def _is_the_standard_one(module: str) -> bool:
    """`python -m auditor` has the current folder on its path, and that is often the subject."""
    spec = find_spec(module)
    origin = (spec and spec.origin) or ""
    return module in sys.builtin_module_names or origin == "frozen" or origin.startswith(sysconfig.get_path("stdlib"))
