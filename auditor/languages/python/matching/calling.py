"""Where Python code calls a name."""

import re
from collections.abc import Iterator
from dataclasses import replace

from auditor.core.observations import AMBIGUOUS, TRUE, UNVERIFIABLE, Reason
from auditor.languages import outline as o
from auditor.languages.python.matching.places import needs_types, resolved
from auditor.languages.python.matching.spelling import (
    STANDARD_MODULES,
    absolute,
    local_spelling,
    poses_as_standard,
)
from auditor.languages.python.matching.using import through_variables
from auditor.languages.python.vocabulary import BUILTINS
from auditor.languages.search import Search, Sighting, within

_OWN_CLASS = re.compile(r"\b(?:cls|type\(self\)|self\.__class__)\(")
_REASON_OF_ROLE = {o.DECORATOR: Reason.DECORATOR, o.ARGUMENT: Reason.CALLBACK, o.VALUE: Reason.CALLBACK}


def calls(search: Search) -> Iterator[Sighting]:
    for sighting in _by_outline(search):
        # Otherwise each member of that name is judged at its own place, by its receiver's type.
        if sighting.reason != Reason.UNKNOWN_RECEIVER or (len(search.name) > 1 and not needs_types(search)):
            yield sighting
    yield from resolved(search, Reason.CALLED)
    yield from through_variables(search)
    yield from _through_own_class(search)
    if is_implicit(search.name):
        yield from _implicit(search)


def _through_own_class(search: Search) -> Iterator[Sighting]:
    for owner in search.index.outer_named(search.name[-1]):
        for line in range(owner.first, owner.last + 1) if owner.kind == "class" else ():
            if within(line, search.spans) and _OWN_CLASS.search(search.file.lines[line - 1]):
                yield Sighting(AMBIGUOUS, Reason.UNKNOWN_RECEIVER, (line,), "it makes an object of its own class")


def is_implicit(name: list[str]) -> bool:
    """The language calls a special method with no mention of it."""
    return name[-1].startswith("__") and name[-1].endswith("__") and name[-1] != "__import__"


def _implicit(search: Search) -> Iterator[Sighting]:
    if len(search.name) > 1 and search.name[-1] in ("__init__", "__new__"):
        yield from calls(replace(search, name=search.name[:-1]))
        yield from _inherited_constructors(search)
    else:
        yield Sighting(UNVERIFIABLE, Reason.OPAQUE_CODE, (), "Python calls special methods with no mention of them")


def _inherited_constructors(search: Search) -> Iterator[Sighting]:
    symbols = search.project.symbols
    for reference in search.index.all_references():
        if reference.role == o.CALL and within(reference.line, search.spans):
            for made in symbols.of_reference(search.file, reference):
                owners = [each.symbol for each in symbols.ancestors(made)] if symbols.kind(made) == "class" else []
                if any(symbols.is_named(each, search.name[:-1]) for each in owners):
                    runs = symbols.member(made, search.name[-1]).found
                    is_it = any(symbols.is_named(each.symbol, search.name) for each in runs)
                    yield Sighting(
                        *((TRUE, Reason.CALLED) if is_it else (AMBIGUOUS, Reason.INHERITED)), (reference.line,)
                    )


def _by_outline(search: Search) -> Iterator[Sighting]:
    for reference in search.index.references(search.name[-1]):
        is_call = reference.role == o.CALL
        if not (is_call or reference.role in _REASON_OF_ROLE) or not within(reference.line, search.spans):
            continue
        reason = _match(search, reference)
        lines = (reference.line, reference.import_line)
        if reason is None or (not is_call and reference.origin == o.VARIABLE and "." not in reference.name):
            continue
        if reference.origin == o.UNSETTLED:
            yield Sighting(UNVERIFIABLE, Reason.UNSETTLED_BINDING, lines)
        elif not is_call:
            yield Sighting(AMBIGUOUS, _REASON_OF_ROLE[reference.role], lines)
        else:
            yield Sighting(TRUE if reason == Reason.CALLED else AMBIGUOUS, reason, lines)


def _match(search: Search, reference: o.Reference) -> str | None:
    """How a reference is related to the name, if at all."""
    name, origin = search.name, reference.origin
    parts = absolute(search.file, reference.name)
    on_variable = origin == o.LOCAL or (origin == o.VARIABLE and len(parts) > 1)
    if (reference.written or reference.name).split(".") == name:
        if on_variable and _is_module_or_class(search, name[0]):
            return Reason.UNKNOWN_RECEIVER
        if len(name) > 1 and poses_as_standard(name, parts):
            return Reason.NAMESAKE
        return Reason.REBOUND if origin == o.REBOUND else Reason.CALLED
    if parts[-1] != name[-1]:
        return None
    if on_variable:
        # `json.loads` may be what `codec.loads()` calls, but hardly what `f(codec.loads)` or `"".loads()` is about.
        far_fetched = len(name) > 1 and (parts[0] == o.STRING or reference.role != o.CALL)
        return None if far_fetched else Reason.UNKNOWN_RECEIVER
    if origin in (o.DEFINITION, o.MEMBER, o.VARIABLE):
        name = local_spelling(search.file, name)
    if parts[-len(name) :] == name or (origin == o.BUILTIN and name == ["builtins", *parts]):
        if origin == o.REBOUND:
            return Reason.REBOUND
        if origin == o.UNBOUND and len(parts) > len(name):
            return Reason.UNKNOWN_RECEIVER
        # `calls open` is not settled by `gzip.open()`.
        return Reason.NAMESAKE if len(name) == 1 < len(parts) and name[0] in BUILTINS else Reason.CALLED
    if origin == o.UNBOUND:
        starred = any(record.name == "*" for record in search.index.imports)
        return Reason.UNKNOWN_RECEIVER if len(parts) > 1 else Reason.STAR_IMPORT if starred else None
    return Reason.NAMESAKE if _may_be_exported(parts, name, origin) else None


def _is_module_or_class(search: Search, word: str) -> bool:
    """If so, a claim means that, and not a variable that is spelt the same."""
    return (
        word in STANDARD_MODULES
        or any(word in (each.module.partition(".")[0], each.alias or each.name) for each in search.index.imports)
        or any(each.name == word and each.kind == "class" for each in search.index.outer_definitions)
    )


def _may_be_exported(parts: list[str], name: list[str], origin: str) -> bool:
    """`pkg.helper` may be `pkg.core.helper`, exported by the package."""
    if origin != o.IMPORT or len(name) < 2 or name[0] not in parts[:-1]:
        return False
    module = parts[parts.index(name[0]) : -1]
    shared = min(len(module), len(name) - 1)
    return module[:shared] == name[:shared]
