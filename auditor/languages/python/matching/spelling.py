"""The ways in which one dotted name may be spelt."""

import sys

from auditor.languages.python.resolver import PythonResolver
from auditor.languages.search import Search
from auditor.languages.source import SourceFile

STANDARD_MODULES = sys.stdlib_module_names


def absolute(file: SourceFile, name: str) -> list[str]:
    """A dotted name in parts. A relative one starts with "", since what lies above the repository is unknown."""
    if not name.startswith("."):
        return name.split(".")
    rest = name.lstrip(".")
    kept = len(file.package) - (len(name) - len(rest) - 1)
    return ["", *file.package[: max(kept, 0)], *(rest.split(".") if rest else ())]


def starts_with(file: SourceFile, parts: list[str], at: int) -> bool:
    """Whether a position is the start of an absolute name. A relative import's starts at the file's top package."""
    return at == 0 or (at == 1 and parts[0] == "" and bool(file.package) and parts[1] == file.package[0])


def position_in(parts: list[str], name: list[str]) -> int:
    """Where the name's parts first stand together, or -1."""
    size = len(name)
    return next((at for at, part in enumerate(parts) if part == name[0] and parts[at : at + size] == name), -1)


def is_own(file: SourceFile, parts: list[str]) -> bool:
    """Whether an imported name comes from the package that the file is in."""
    return parts[0] == "" or parts[0] in file.package


def poses_as_standard(name: list[str], target: list[str]) -> bool:
    """For a name that is an alias of the target, as `re` is after `import regex as re`."""
    return name[0] in STANDARD_MODULES and name[0] not in target


def local_spelling(file: SourceFile, name: list[str]) -> list[str]:
    """`pkg.mod.helper` is plain `helper` inside pkg/mod.py."""
    for size in range(min(len(file.module), len(name) - 1), 0, -1):
        if name[:size] == file.module[-size:]:
            return name[size:]
    return name


def resolver_of(search: Search) -> PythonResolver:
    resolver = search.project.resolver(search.file.analyser)
    assert isinstance(resolver, PythonResolver)
    return resolver
