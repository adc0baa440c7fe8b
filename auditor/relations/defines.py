"""`defines`: a module-level `def`, `class` or assignment, or a member by its qualified name."""

from collections.abc import Iterator

from auditor.core.observations import AMBIGUOUS, UNVERIFIABLE, Reason
from auditor.languages.project import Project, Symbol
from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.relations.code import CodeRelation
from auditor.relations.relation import Focus


class Defines(CodeRelation):
    name = "defines"
    focus = Focus.DEFINITIONS
    locates_name = True
    # A class that is not there defines nothing, like a file that is not there.
    symbol_must_exist = False

    def may_name(self, file: SourceFile, name: list[str]) -> bool:
        quoted = any(f"{quote}{name[-1]}{quote}" in file.text for quote in "'\"")
        return quoted or file.analyser.may_define(file, name[-1]) or self.reaches(file, name)

    def reaches(self, file: SourceFile, name: list[str], project: Project | None = None) -> bool:
        """A class may inherit what its file never spells."""
        return len(name) > 1 and file.find_word(name[-2]) >= 0

    def sightings(self, search: Search) -> Iterator[Sighting]:
        yield from search.file.analyser.matcher.defines(search)
        yield from _inherited(search)


def _inherited(search: Search) -> Iterator[Sighting]:
    *owners, member = [*(search.symbol.split(".") if search.symbol else []), *search.name]
    symbols, language = search.project.symbols, search.file.analyser
    for owner in search.index.definitions(owners[-1]) if owners else ():
        if owner.kind == "class":
            found, unread = symbols.member(Symbol(search.file.path, owner.name), member, inherited_only=True)
            known = {base: language.outside_member(base, member) for base in unread}
            source = str(found[0].symbol) if found else next((base for base, has in known.items() if has), None)
            if source is not None:
                yield Sighting(AMBIGUOUS, Reason.INHERITED, (owner.line,), f"{owner.name} inherits it from {source}")
            elif search.symbol and (unknown := [base for base, has in known.items() if has is None]):
                detail = f"{owner.name} may inherit it from {unknown[0]}, which is not in the repository"
                yield Sighting(UNVERIFIABLE, Reason.UNREAD_BASE, (owner.line,), detail)


RELATION = Defines()
