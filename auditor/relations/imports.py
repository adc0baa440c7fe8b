"""`imports`: an import statement names the module, a submodule of it, or takes that name from a module."""

import re
from collections.abc import Iterator

from auditor.core.observations import FALSE, TRUE, Observation, Proof
from auditor.languages.manifests import is_manifest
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
        return search.matcher.imports(search)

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
        lines = [file.lines[each.line - 1] for each in imports] + [it for it in file.lines if "import(" in it]
        if (len(word) > 3 and any(word.lower() in each.lower() for each in lines)) or _has_a_way_in(
            project, file, value
        ):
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


def _has_a_way_in(project: Project, file: SourceFile, value: str) -> bool:
    """Whether an import of another name may bring it: one that a module or a manifest passes on, or a loader's."""
    word, imports = last_word(value), project.index(file.code).imports
    named = (each for each in project.code if f"/{word}." in f"/{each.path}")
    homes = [project.index(project.file(each)) for each in (*project.symbols.modules(value), *named)]
    if any(home.outer_named(each.name) for home in homes for each in imports):
        return True
    for record in imports:
        for source in map(project.file, project.imported(file, record) if record.name else ()):
            is_declared = any(each.kind != "variable" for each in project.index(source).outer_named(record.name))
            if source.find_word(word) >= 0 and not is_declared:
                return True
    if homes and "." in value and any(closed.is_quoted_in(each, value) for each in project.symbols.files_with(word)):
        return True
    package = re.escape(value).replace("_", "[-_]")
    renaming = re.compile(rf'(?:package ?= ?"|"npm:){package}["@]')
    return any(renaming.search(project.file(each).text) for each in project.entries if is_manifest(each.path))


def _top(module: str) -> str:
    return re.split(r"[./:]", module.removeprefix("node:"))[0]


RELATION = Imports()
