"""Where Python code defines a name."""

from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, TRUE, Reason
from auditor.languages import outline as o
from auditor.languages.python.matching.spelling import (
    local_spelling,
)
from auditor.languages.search import Search, Sighting


def defines(search: Search) -> Iterator[Sighting]:
    spellings = {".".join(search.name), ".".join(local_spelling(search.file, search.name))}
    inside = f"{search.symbol}." if search.symbol else ""
    for definition in search.index.definitions(search.name[-1]):
        if not definition.name.startswith(inside):
            continue
        lines = (definition.line,)
        if definition.name in spellings or definition.name.removeprefix(inside) in spellings:
            if definition.placement == o.GLOBAL:
                yield Sighting(AMBIGUOUS, Reason.ASSIGNED_IN_FUNCTION, lines)
            elif definition.placement == o.DECLARED and "." not in definition.name:
                yield Sighting(AMBIGUOUS, Reason.DECLARED_ONLY, lines)
            else:
                yield Sighting(TRUE, Reason.DEFINED, lines)
        elif definition.kind != "variable" and any(definition.name.endswith(f".{name}") for name in spellings):
            yield Sighting(AMBIGUOUS, Reason.METHOD_OR_NESTED, lines)
