"""`depends_on`: a chain of imports inside the repository."""

import posixpath
from collections.abc import Collection, Sequence

from auditor.core.observations import FALSE, TRUE, UNVERIFIABLE, Observation, Reason, Unknowable, any_of
from auditor.languages.project import Project
from auditor.languages.registry import titles
from auditor.languages.source import SourceFile
from auditor.relations.query import ABSENT, Query
from auditor.relations.relation import Focus, Question, Relation, Site
from auditor.subjects.patterns import Pattern, parse_pattern
from auditor.subjects.snapshot import Entry


class DependsOn(Relation):
    name = "depends_on"
    focus = Focus.IMPORTS
    resolves_names = True
    spans_files = True

    def check(self, file: SourceFile, query: Query) -> Observation:
        raise Unknowable(Reason.NO_ANALYSER, "a chain of imports cannot be followed in one file")

    def observe(self, site: Site, question: Question) -> Observation:
        scope = site.scope(question.subject)
        if not scope.members and not scope.gaps:
            return site.no_subject(question)
        starts = [member.entry for member in scope.members if site.project.file(member.entry).is_analysed]
        return any_of([_from_files(site, starts, question), *(gap.observation for gap in scope.gaps)], ABSENT)


def _from_files(site: Site, starts: Sequence[Entry], question: Question) -> Observation:
    if not starts:
        return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"no {titles()} file matches '{question.subject}'")
    project, value = site.project, question.value
    if value in site.subjects:
        return _leads_to(project, starts, [], site.patterns(value))
    first_in = {project.file(entry).analyser: entry.path for entry in reversed(starts)}
    names = {language: name for language in first_in if (name := language.module_name(value))}
    if names:
        places = [
            place
            for language, name in names.items()
            for place in project.resolver(language).places_of(name, first_in[language])
        ]
        return _leads_to(project, starts, list(names.values()), places)
    if not posixpath.splitext(value)[1] and not {"/", "\\"} & set(value):
        raise Unknowable(Reason.NOT_A_NAME, f"'{value}' is neither a module's name nor a path")
    return _leads_to(project, starts, [], [parse_pattern(value)])


def _leads_to(
    project: Project, starts: Sequence[Entry], names: Sequence[str], targets: Collection[Pattern]
) -> Observation:
    """Whether imports lead from one of the files to a dotted name, or to a file that a pattern covers."""
    graph = project.graph
    reach = graph.reach(starts)
    goal = next(filter(None, map(reach.named, names)), None)
    if goal is None and targets:
        goal = next((path for path in reach.paths if any(pattern.covers(path) for pattern in targets)), None)
    if goal is not None:
        return Observation(TRUE, Reason.IMPORT_CHAIN, graph.chain(reach, goal))
    words = [name.rpartition(".")[2] for name in names]
    words = words or [posixpath.basename(each.path).split(".")[0] for each in targets]
    for path in [*(entry.path for entry in starts), *reach.paths]:
        if path in graph.blind_spots:
            return graph.blind_spots[path].observation
        for word in words if path in graph.computed else ():
            if any(f"{start}{word}{quote}" in graph.file(path).text for quote in "'\"" for start in (quote, ".")):
                detail = f"{path} imports a computed name, and holds '{word}' in a string"
                return Observation(UNVERIFIABLE, Reason.COMPUTED_IMPORT, (), detail)
    return Observation(FALSE, Reason.NO_IMPORT_CHAIN)


RELATION = DependsOn()
