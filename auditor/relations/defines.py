"""`defines`: a module-level `def`, `class` or assignment, or a member by its qualified name."""

from collections.abc import Iterator

from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.relations.code import CodeRelation
from auditor.relations.query import Query
from auditor.relations.relation import Focus


class Defines(CodeRelation):
    name = "defines"
    focus = Focus.DEFINITIONS
    locates_name = True
    # A class that is not there defines nothing, like a file that is not there.
    symbol_must_exist = False

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        name = file.analyser.split_name(file, query.value) if file.is_analysed else None
        return name is None or file.analyser.may_define(file, name[-1])

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.file.analyser.matcher.defines(search)


RELATION = Defines()
