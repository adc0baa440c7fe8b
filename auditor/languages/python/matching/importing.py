"""Where Python code imports a name."""

from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Reason
from auditor.languages.outline import IMPORT, VALUE, Import, Reference
from auditor.languages.python.matching.spelling import (
    STANDARD_MODULES,
    absolute,
    is_own,
    poses_as_standard,
    position_in,
    resolver_of,
    starts_with,
)
from auditor.languages.resolver import ImportTarget
from auditor.languages.search import Search, Sighting, within
from auditor.languages.source import SourceFile


def names(file: SourceFile, record: Import, name: list[str]) -> str:
    """Whether one import is of the name: true, false, or ambiguous for something else named like a standard module."""
    if name[-1] not in record.target and name[-1] != record.alias and not record.module.startswith("."):
        return FALSE
    target = absolute(file, record.target)
    at = position_in(target, name)
    if starts_with(file, target, at):
        return TRUE
    if name == [record.alias]:
        return AMBIGUOUS if poses_as_standard(name, target) else TRUE
    if at < 0:
        return FALSE
    if at + len(name) == len(target) and (record.name not in ("", "*") or record.alias):
        return TRUE
    if not is_own(file, target):
        return FALSE
    if name[0] not in STANDARD_MODULES:
        return TRUE
    return AMBIGUOUS if target[0] == "" else FALSE


def imports(search: Search) -> Iterator[Sighting]:
    for record in search.index.imports:
        if within(record.line, search.spans) and (outcome := names(search.file, record, search.name)) != FALSE:
            if outcome == AMBIGUOUS:
                yield Sighting(AMBIGUOUS, Reason.NAMESAKE, (record.line,))
            elif record.dynamic:
                yield Sighting(AMBIGUOUS, Reason.DYNAMIC_IMPORT, (record.line,))
            else:
                yield Sighting(TRUE, Reason.IMPORTED, (record.line,))
        elif within(record.line, search.spans) and (sighting := _through_the_project(search, record)):
            yield sighting


def _through_the_project(search: Search, record: Import) -> Sighting | None:
    symbols, name = search.project.symbols, search.name
    if record.name == "*":
        files = search.project.imported(search.file, record)
        supplies = any(
            all(each) and symbols.is_named(each, name) for each in symbols.at(ImportTarget(files, name[-1:]))
        )
        return Sighting(AMBIGUOUS, Reason.STAR_IMPORT, (record.line,)) if supplies else None
    if (
        record.name
        and len(name) > 1
        and record.name in (name[-1], *resolver_of(search).passed_on(search.file).get(name[-1], ()))
    ):
        reference = Reference(record.target, IMPORT, VALUE, record.line, "", record.line)
        if any(symbols.is_named(each, name) for each in symbols.of_reference(search.file, reference)):
            return Sighting(TRUE, Reason.IMPORTED, (record.line,))
    return None
