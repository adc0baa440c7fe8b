"""`uses`: executable code refers to the module or name, through any alias."""

from collections.abc import Iterator

from auditor.languages.search import Search, Sighting
from auditor.relations.code import CodeRelation
from auditor.relations.relation import Focus


class Uses(CodeRelation):
    name = "uses"
    meaning = "code in the subject refers to the value"
    focus = Focus.USES

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.file.analyser.matcher.uses(search)


RELATION = Uses()
