"""`matches`: an ast-grep pattern."""

from auditor.core.observations import Observation
from auditor.languages.source import SourceFile
from auditor.relations.query import Query, longest_name
from auditor.relations.relation import Arguments, Options, Relation
from auditor.relations.syntax import matches


class Matches(Relation):
    name = "matches"
    arguments = Arguments.PATTERN

    def check(self, file: SourceFile, query: Query) -> Observation:
        return matches(file, query)

    def search_term(self, value: str, options: Options) -> str:
        return longest_name(value)


RELATION = Matches()
