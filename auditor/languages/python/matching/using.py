"""Where Python code uses a name."""

from collections.abc import Iterator
from dataclasses import replace

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, UNVERIFIABLE, Reason
from auditor.languages import outline as o
from auditor.languages.python.matching.importing import names
from auditor.languages.python.matching.places import resolved
from auditor.languages.python.matching.spelling import (
    STANDARD_MODULES,
    absolute,
    is_own,
    local_spelling,
    poses_as_standard,
    position_in,
    starts_with,
)
from auditor.languages.search import WHOLE_FILE, Focus, Search, Sighting, within

_TYPING = ("typing.", "typing_extensions.")


def uses(search: Search) -> Iterator[Sighting]:
    referred = False
    for reference in _candidates(search):
        if within(reference.line, search.spans) and (match := _match(search, reference)) != FALSE:
            referred = referred or match == TRUE
            yield _sighting(search, reference, match)
    yield from _imports(search, referred)
    if not referred:
        yield from _definitions(search)
        yield from resolved(search, Reason.USED)
        yield from through_variables(search)


def through_variables(search: Search) -> Iterator[Sighting]:
    """A function that uses `load = partial(json.loads)` is near to calling `json.loads`."""
    lines = list(search.file.word_lines(search.name[-1])) if search.symbol else []
    lines += [each.line for each in search.index.references(search.name[-1]) if each.written] if lines else []
    for variable in search.index.outer_definitions if lines else ():
        span = ((variable.first, variable.last),)
        if variable.kind == "variable" and any(within(line, span) for line in lines):
            read = (line for line in search.file.word_lines(variable.name.rpartition(".")[2]) if not within(line, span))
            line = next((line for line in read if within(line, search.spans)), None)
            made = uses(replace(search, symbol=None, spans=span, focus=Focus.USES)) if line else iter(())
            if line and any(each.outcome == TRUE for each in made):
                yield Sighting(AMBIGUOUS, Reason.UNACCOUNTED, (variable.line, line), f"{variable.name} is made from it")


def _candidates(search: Search) -> Iterator[o.Reference]:
    yield from search.index.references(search.name[-1])
    if search.name[-1] in search.file.package:
        yield from (reference for reference in search.index.references("") if reference.name.startswith("."))


def _match(search: Search, reference: o.Reference) -> str:
    """Whether a reference is to the name; ambiguous when it is to a namesake."""
    name, origin = search.name, reference.origin
    if origin == o.LOCAL:
        return FALSE
    if origin in (o.IMPORT, o.REBOUND, o.UNSETTLED):
        return _match_import(search, reference)
    if origin in (o.BUILTIN, o.UNBOUND):
        return TRUE if reference.name.split(".")[: len(name)] == name else FALSE
    name = local_spelling(search.file, name)
    parts = reference.name.split(".")
    at = position_in(parts, name)
    if origin == o.MEMBER:
        is_it = at >= 0 and at + len(name) > 1
    else:
        is_it = at == 0 or (at == 1 and origin == o.DEFINITION and any(search.index.definitions(parts[1])))
    if not is_it:
        return FALSE
    return AMBIGUOUS if search.name[0] in STANDARD_MODULES and name == search.name else TRUE


def _match_import(search: Search, reference: o.Reference) -> str:
    name, file = search.name, search.file
    parts = absolute(file, reference.name)
    written = reference.written.split(".") if reference.written else parts
    at = position_in(parts, name)
    if starts_with(file, parts, at):
        return TRUE
    if reference.written and not _is_imported_as(search, reference.import_line, written[0]):
        return FALSE  # A variable that holds the import. The line that sets it is a reference of its own.
    if written[: len(name)] == name:
        return AMBIGUOUS if poses_as_standard(name, parts) else TRUE
    if at < 0:
        return FALSE
    # The parts up to `bound` are what the import gives a name to; the rest are attributes taken of it.
    bound = len(parts) - len(written)
    standard = name[0] in STANDARD_MODULES
    if at <= bound < at + len(name):
        return TRUE
    if at < bound:
        return TRUE if is_own(file, parts) and not standard else AMBIGUOUS
    if standard:
        return FALSE
    return TRUE if at == bound + 1 or is_own(file, parts) else AMBIGUOUS


def _is_imported_as(search: Search, line: int, word: str) -> bool:
    return any(each.line == line and (each.alias or each.name) == word for each in search.index.imports)


def _sighting(search: Search, reference: o.Reference, match: str) -> Sighting:
    lines = (reference.import_line, reference.line)
    if reference.origin == o.UNSETTLED:
        return Sighting(UNVERIFIABLE, Reason.UNSETTLED_BINDING, lines)
    if match == AMBIGUOUS:
        return Sighting(AMBIGUOUS, Reason.NAMESAKE, lines)
    if reference.role == o.EXPORT:
        return Sighting(AMBIGUOUS, Reason.RE_EXPORT, lines)
    if reference.role == o.ANNOTATION and not reference.name.startswith(_TYPING):
        return Sighting(AMBIGUOUS, Reason.ANNOTATION_ONLY, lines)
    if reference.origin == o.REBOUND:
        return Sighting(AMBIGUOUS, Reason.REBOUND, lines)
    if reference.origin == o.UNBOUND and any(record.name == "*" for record in search.index.imports):
        return Sighting(AMBIGUOUS, Reason.STAR_IMPORT, lines)
    return Sighting(TRUE, Reason.USED, lines)


def _imports(search: Search, referred: bool) -> Iterator[Sighting]:
    file, name = search.file, search.name
    for record in search.index.imports:
        here = within(record.line, search.spans)
        if record.dynamic and not record.module:
            if here and (line := _quoted_line(search)):
                yield Sighting(UNVERIFIABLE, Reason.COMPUTED_IMPORT, (line, record.line))
            continue
        match = names(file, record, name)
        if record.name == "*":
            yield from _star_import(search, record, match)
        elif match == FALSE or not here:
            continue
        elif match == AMBIGUOUS:
            yield Sighting(AMBIGUOUS, Reason.NAMESAKE, (record.line,))
        elif record.dynamic or record.module == "__future__":
            yield Sighting(TRUE, Reason.USED, (record.line,))
        elif not referred:
            exported = record.alias == (record.name or record.module) or file.path.endswith("__init__.py")
            yield Sighting(AMBIGUOUS, Reason.RE_EXPORT if exported else Reason.IMPORT_ONLY, (record.line,))


def _star_import(search: Search, record: o.Import, match: str) -> Iterator[Sighting]:
    """Any name with no binding may come from it, so `math.sqrt` may be what a bare `sqrt` means."""
    if match != FALSE and search.spans is WHOLE_FILE:
        yield Sighting(AMBIGUOUS, Reason.STAR_IMPORT, (record.line,))
        return
    of_module = search.name[:-1] == record.module.split(".")
    if match != FALSE or of_module:
        for reference in search.index.references(search.name[-1]) if of_module else search.index.all_references():
            if reference.origin == o.UNBOUND and within(reference.line, search.spans):
                yield Sighting(AMBIGUOUS, Reason.STAR_IMPORT, (record.line, reference.line))
                return


def _quoted_line(search: Search) -> int:
    value, file = ".".join(search.name), search.file
    quoted = [f"{quote}{value}{end}" for quote in "'\"" for end in (quote, ".")]
    return next((line for line in file.word_lines(value) if any(text in file.lines[line - 1] for text in quoted)), 0)


def _definitions(search: Search) -> Iterator[Sighting]:
    name = ".".join(local_spelling(search.file, search.name))
    for definition in search.index.definitions(search.name[-1]):
        named = definition.name == name or (definition.kind != "variable" and definition.name.endswith(f".{name}"))
        if named and within(definition.line, search.spans):
            yield Sighting(AMBIGUOUS, Reason.DEFINED_ONLY, (definition.line,))
