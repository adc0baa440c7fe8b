"""Checks that other packages add, through an entry point."""

from functools import cache, cached_property

from auditor.core.errors import AuditError
from auditor.core.observations import OUTCOMES, TRUE, Observation, Reason, Unknowable
from auditor.languages.source import SourceFile
from auditor.relations.query import FileCheck, Query
from auditor.relations.relation import Relation

ENTRY_POINT_GROUP = "auditor.checks"


@cache
def custom_relations() -> tuple[str, ...]:
    from importlib.metadata import entry_points

    return tuple(sorted(entry_points(group=ENTRY_POINT_GROUP).names))


class CustomRelation(Relation):
    def __init__(self, name: str) -> None:
        self.name = name

    def check(self, file: SourceFile, query: Query) -> Observation:
        check = self._check
        try:
            seen = check(file, query)
        except Unknowable:
            raise
        except Exception as error:
            raise Unknowable(Reason.CHECK_FAILED, f"the check '{self.name}' raised {error!r} on {file.path}") from error
        if not isinstance(seen, Observation) or seen.outcome not in OUTCOMES:
            raise AuditError(f"the custom check '{self.name}' must return an Observation, not {seen!r:.80}")
        if seen.outcome == TRUE and not seen.witnesses:
            raise AuditError(f"the custom check '{self.name}' answered true without a witness")
        return seen

    @cached_property
    def _check(self) -> FileCheck:
        from importlib.metadata import entry_points

        try:
            check: FileCheck = entry_points(group=ENTRY_POINT_GROUP)[self.name].load()
        except Exception as error:
            raise AuditError(f"cannot load the custom check '{self.name}': {error!r}") from error
        return check
