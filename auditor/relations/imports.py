"""`imports`: an import statement names the module, a submodule of it, or takes that name from a module."""

import re
from collections.abc import Iterator

from auditor.core.observations import FALSE, TRUE, Observation, Proof
from auditor.languages.project import Project
from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.relations import closed
from auditor.relations.code import CodeRelation, last_word
from auditor.relations.query import Query
from auditor.relations.relation import Focus, Question, Site


class Imports(CodeRelation):
    name = "imports"
    meaning = "the subject imports the value"
    focus = Focus.IMPORTS

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.file.analyser.matcher.imports(search)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """A file's imports are a closed list. A function's are not, since it has those of its file."""
        if seen.outcome != FALSE:
            return super().proof(site, question, seen)
        files = closed.files_read_whole(site, question)
        is_closed = all(not symbol and self._is_closed(site.project, file, question.value) for file, symbol in files)
        return Proof.CLOSED_LIST if files and is_closed else None

    def _is_closed(self, project: Project, file: SourceFile, value: str) -> bool:
        language, word = file.analyser, last_word(value)
        imports = project.index(file.code).imports
        if language.computed_imports.search(file.text) or any(each.dynamic or not each.module for each in imports):
            return False
        # Code may have it with no import of its own: by its package, a prelude or a full path.
        if any(closed.stands_in_code(file, each) for each in closed.loose_spellings(file, word)):
            return False
        if any(word.lower() in file.lines[each.line - 1].lower() for each in imports if len(word) > 3):
            return False
        # A package may pass on what the module defines.
        homes = [project.index(project.file(each)) for each in project.symbols.modules(value)]
        if any(home.outer_named(each.name) for home in homes for each in imports):
            return False
        standard = language.standard_modules
        if _top(value) in standard or project.symbols.modules(value) or project.symbols.named(value):
            return not any(each.name == "*" and not each.alias for each in imports)
        if all(_top(each.module) in standard for each in imports):
            return value.islower()
        # Otherwise it may be a product's name, as Pillow is for `PIL`, unless code somewhere imports it as it stands.
        query = Query(value, project=project, thorough=False)
        others = (each for each in project.symbols.files_with(word) if each.analyser is language)
        return any(self.check(each, query).outcome == TRUE for each in others)

    def may_hold_unspelt(self, value: str) -> bool:
        """A definition can be imported by a second name, and a module cannot."""
        return "/" not in value and not (value.isidentifier() and value.islower())


def _top(module: str) -> str:
    return re.split(r"[./:]", module.removeprefix("node:"))[0]


RELATION = Imports()
