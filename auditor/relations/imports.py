"""`imports`: an import statement names the module, a submodule of it, or takes that name from a module."""

from collections.abc import Iterator

from auditor.languages.search import Search, Sighting
from auditor.relations.code import CodeRelation
from auditor.relations.relation import Focus


class Imports(CodeRelation):
    name = "imports"
    meaning = "the subject imports the value"
    focus = Focus.IMPORTS

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.file.analyser.matcher.imports(search)

    def may_hold_unspelt(self, value: str) -> bool:
        """A definition can be imported by a second name, and a module cannot."""
        return "/" not in value and not (value.isidentifier() and value.islower())


RELATION = Imports()
