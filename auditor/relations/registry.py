"""The checks that look at one file at a time: the built-in ones, and those that packages add."""

from functools import cache

from auditor.core.errors import AuditError
from auditor.core.observations import OUTCOMES, TRUE, Observation, Unknowable
from auditor.languages.source import SourceFile
from auditor.relations.calls import calls
from auditor.relations.defines import defines
from auditor.relations.imports import imports
from auditor.relations.query import FileCheck, Query
from auditor.relations.syntax import matches
from auditor.relations.text import contains, literal
from auditor.relations.uses import uses

ENTRY_POINT_GROUP = "auditor.checks"

FILE_CHECKS: dict[str, FileCheck] = {
    "uses": uses,
    "imports": imports,
    "defines": defines,
    "calls": calls,
    "contains": contains,
    "literal": literal,
    "matches": matches,
}
# These two look at the tree as a whole.
RELATIONS = (*FILE_CHECKS, "depends_on", "exists")


def file_check(relation: str) -> FileCheck:
    return FILE_CHECKS.get(relation) or _custom_check(relation)


@cache
def custom_relations() -> tuple[str, ...]:
    from importlib.metadata import entry_points

    return tuple(sorted(entry_points(group=ENTRY_POINT_GROUP).names))


@cache
def _custom_check(relation: str) -> FileCheck:
    from importlib.metadata import entry_points

    try:
        check = entry_points(group=ENTRY_POINT_GROUP)[relation].load()
    except Exception as error:
        raise AuditError(f"cannot load the custom check '{relation}': {error!r}") from error

    def guarded(file: SourceFile, query: Query) -> Observation:
        try:
            seen = check(file, query)
        except Unknowable:
            raise
        except Exception as error:
            raise Unknowable("check-failed", f"the check '{relation}' raised {error!r} on {file.path}") from error
        if not isinstance(seen, Observation) or seen.outcome not in OUTCOMES:
            raise AuditError(f"the custom check '{relation}' must return an Observation, not {seen!r:.80}")
        if seen.outcome == TRUE and not seen.witnesses:
            raise AuditError(f"the custom check '{relation}' answered true without a witness")
        return seen

    return guarded
