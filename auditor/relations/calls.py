"""`calls`: a call that resolves to the name."""

from collections.abc import Iterator

from auditor.languages.search import Search, Sighting
from auditor.relations.code import CodeRelation
from auditor.relations.relation import Focus


class Calls(CodeRelation):
    name = "calls"
    meaning = "the subject calls the value"
    focus = Focus.CALLS

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.matcher.calls(search)


RELATION = Calls()
