"""Where Python code defines a name."""

from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, TRUE, Reason
from auditor.languages import outline as o
from auditor.languages.project import Symbol
from auditor.languages.python.matching.spelling import local_spelling
from auditor.languages.search import Search, Sighting


def defines(search: Search) -> Iterator[Sighting]:
    spellings = {".".join(search.name), ".".join(local_spelling(search.file, search.name))}
    inside = f"{search.symbol}." if search.symbol else ""
    for definition in search.index.definitions(search.name[-1]):
        if not f".{definition.name}".count(f".{inside}"):
            continue
        lines = (definition.line,)
        own = f".{definition.name}".partition(f".{inside}")[2]
        if definition.name in spellings or own in spellings or _is_public_name(search, definition):
            if definition.placement == o.GLOBAL:
                yield Sighting(AMBIGUOUS, Reason.ASSIGNED_IN_FUNCTION, lines)
            elif definition.placement == o.DECLARED and "." not in definition.name:
                yield Sighting(AMBIGUOUS, Reason.DECLARED_ONLY, lines)
            else:
                yield Sighting(TRUE, Reason.DEFINED, lines)
        elif any(definition.name.endswith(f".{name}") for name in spellings):
            yield Sighting(AMBIGUOUS, Reason.METHOD_OR_NESTED, lines)
        elif _may_be_public_name(search, definition):
            yield Sighting(AMBIGUOUS, Reason.NAMESAKE, lines)


def _is_public_name(search: Search, definition: o.Definition) -> bool:
    symbol = Symbol(search.file.path, definition.name)
    return len(search.name) > 1 and search.project.symbols.is_named(symbol, search.name)


def _may_be_public_name(search: Search, definition: o.Definition) -> bool:
    """`shop.Cart` may be this file's `Cart`, unless it is shown to be another, or `shop` is a class."""
    own = definition.name.split(".")
    qualifiers, symbols = search.name[: -len(own)], search.project.symbols
    if not qualifiers or search.name[-len(own) :] != own or not qualifiers[-1].lstrip("_")[:1].islower():
        return False
    return not any(each.path for each in symbols.public(search.name))
