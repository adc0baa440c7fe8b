"""`depends_on`: a chain of imports inside the repository."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from auditor.core.observations import (
    AMBIGUOUS,
    FALSE,
    TRUE,
    UNVERIFIABLE,
    Observation,
    Outcome,
    Proof,
    Reason,
    Unknowable,
    any_of,
)
from auditor.languages.mentions import SyntaxRole
from auditor.languages.naming import ending_in
from auditor.languages.project import Project
from auditor.languages.registry import titles
from auditor.languages.source import SourceFile
from auditor.languages.suffixes import is_code
from auditor.relations.code import AMBIGUITIES
from auditor.relations.proof import UNQUOTED, names_it, package_spellings
from auditor.relations.query import ABSENT, Query
from auditor.relations.relation import Focus, Question, Relation, Site
from auditor.subjects.patterns import Pattern, parse_pattern
from auditor.subjects.scope import Member
from auditor.subjects.snapshot import Entry


class DependsOn(Relation):
    name = "depends_on"
    meaning = "a chain of imports leads from the subject to the value"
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
        seen = _from_files(site, starts, question)
        if seen.outcome == FALSE:
            seen = _through_companions(site, starts, question) or seen
        if seen.outcome == AMBIGUOUS and seen.reason in question.options:
            seen = seen._replace(outcome=Outcome(str(question.options[seen.reason])))
        return any_of([seen, *(gap.observation for gap in scope.gaps)], ABSENT)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Whoever denies a dependency may mean a direct one."""
        return super().proof(site, question, seen) if len(seen.witnesses) == 1 else None

    def account(self, value: str) -> tuple[Sequence[str], Focus]:
        is_path = "/" in value or is_code(value)
        return re.findall(r"\w+", posixpath.basename(value).partition(".")[0] if is_path else value), self.focus

    def files_read(self, site: Site, question: Question) -> Iterable[Member]:
        starts = [member.entry for member in site.scope(question.subject).members]
        reached = site.project.graph.reach(starts).paths
        return [Member(entry, None) for entry in (*starts, *map(site.project.graph.entry, reached))]


def _through_companions(site: Site, starts: Sequence[Entry], question: Question) -> Observation | None:
    project = site.project
    together = (project.resolver(project.file(entry).analyser).companions(entry.path) for entry in starts)
    others = [entry for entry in dict.fromkeys(each for files in together for each in files) if entry not in starts]
    if not others:
        return None
    witnesses = [project.file(each).witness(1) for each in others if f"/{each.path}".endswith(f"/{question.value}")]
    seen = _from_files(site, others, question)
    if not witnesses and seen.outcome != TRUE:
        return None
    return Observation(
        AMBIGUOUS, Reason.SAME_PACKAGE, (*witnesses[:1],) or seen.witnesses, AMBIGUITIES[Reason.SAME_PACKAGE]
    )


def _from_files(site: Site, starts: Sequence[Entry], question: Question) -> Observation:
    if not starts:
        return Observation(UNVERIFIABLE, Reason.NO_ANALYSER, (), f"no {titles()} file matches '{question.subject}'")
    project, value = site.project, question.value
    if value in site.subjects:
        return _leads_to(project, starts, [], site.patterns(value))
    first_in = {project.file(entry).analyser: entry.path for entry in reversed(starts)}
    names = {language: name for language in first_in if (name := language.module_name(value))}
    answers = []
    if names:
        places = [
            place
            for language, name in names.items()
            for place in project.resolver(language).places_of(name, first_in[language])
        ]
        answers.append(_leads_to(project, starts, list(names.values()), places))
    # What is a module's name in one of the subject's languages may be a path in another.
    has_slash = not {"/", "\\"}.isdisjoint(value)
    is_path = has_slash or (is_code(value) if names else posixpath.splitext(value)[1])
    is_a_file = has_slash and "." in posixpath.basename(value) and project.snapshot.find(value) is not None
    if is_a_file or (is_path and len(names) < len(first_in)):
        answers.append(_to_path(project, starts, value))
        if not names:
            return answers[0]
    no_name = Observation(UNVERIFIABLE, Reason.NOT_A_NAME, (), f"'{value}' is neither a module's name nor a path")
    seen = any_of(answers, no_name)
    return seen if seen.outcome in (TRUE, AMBIGUOUS) else next(_near_misses(project, starts, question), seen)


def _to_path(project: Project, starts: Sequence[Entry], value: str) -> Observation:
    target = parse_pattern(value)
    is_short = not target.is_glob and project.snapshot.find(target.path) is None
    longer = ending_in(target.path, (entry.path for entry in project.entries)) if is_short else []
    seen = _leads_to(project, starts, [], [target, *map(Pattern, longer)])
    if seen.outcome == TRUE and len(longer) > 1:
        return Observation(UNVERIFIABLE, Reason.PARTIAL_PATH, seen.witnesses, f"{value} is the end of several paths")
    return next(_paths_in_strings(project, starts, target), seen) if seen.outcome == FALSE else seen


def _near_misses(project: Project, starts: Sequence[Entry], question: Question) -> Iterator[Observation]:
    """Among the files that the subject reaches."""
    graph, value = project.graph, question.value
    name, reach = value.split("."), graph.reach(starts)
    own = {entry.path for entry in starts}
    for path in dict.fromkeys([*(entry.path for entry in starts), *reach.paths]):
        if path in graph.blind_spots or not (file := graph.file(path)).is_analysed:
            continue
        for spelling in package_spellings(file, value):
            if goal := reach.named(spelling):
                if question.options.get(UNQUOTED) and spelling.lower() == value.lower():
                    yield Observation(TRUE, Reason.IMPORT_CHAIN, graph.chain(reach, goal))
                detail = f"the code has `{spelling}`, which may be what '{value}' means"
                yield Observation(UNVERIFIABLE, Reason.OTHER_SPELLING, graph.chain(reach, goal), detail)
        is_standard = name[0] in file.analyser.standard_modules
        if file.find_word(name[-1]) < 0:
            continue
        for record in project.index(file).imports if not is_standard else ():
            if name[-1] in re.findall(r"\w+", record.target) and (len(name) == 1 or name[0] in record.target):
                detail = f"{record.target} is imported, which may be what '{value}' means"
                yield Observation(AMBIGUOUS, Reason.NAMESAKE, (file.witness(record.line),), detail)
        for mention in file.mentions(name[-1]) if path in own or not is_standard else ():
            if mention.role is SyntaxRole.CODE and not is_standard and _defines(project, file, name):
                detail = f"the code has `{name[-1]}`, which is a definition and no module"
                yield Observation(AMBIGUOUS, Reason.UNACCOUNTED, (file.witness(mention.line),), detail)
            is_string = mention.role is SyntaxRole.STRING and names_it(mention.content, name, is_standard)
            if is_string and (path in own or f"{mention.content}.".startswith(f"{value}.")):
                detail = AMBIGUITIES[Reason.NAMED_IN_STRING]
                yield Observation(AMBIGUOUS, Reason.NAMED_IN_STRING, (file.witness(mention.line),), detail)


def _paths_in_strings(project: Project, starts: Sequence[Entry], target: Pattern) -> Iterator[Observation]:
    """A file can be loaded with no import, as by `new Worker("./a.js")` or `include!("a.rs")`."""
    name = posixpath.basename(target.path)
    stem = posixpath.splitext(name)[0]
    # A relative path may leave out the suffix, as in `jest.mock("./db")`.
    quoted = re.compile(rf"""["'`]((?:[^"'`\s]*/)?{re.escape(name)}|\.\.?/(?:[^"'`\s]*/)?{re.escape(stem)})["'`]""")
    for file in map(project.file, starts if "." in name else ()):
        for line in dict.fromkeys(file.word_lines(stem)):
            text = file.lines[line - 1].lstrip()
            found = set() if text.startswith(file.analyser.comment_marks) else set(quoted.findall(text))
            if found and found.difference(record.module for record in project.index(file).imports):
                yield Observation(AMBIGUOUS, Reason.NAMED_IN_STRING, (file.witness(line),), "a string names the file")


def _defines(project: Project, file: SourceFile, name: list[str]) -> bool:
    """A claim may name a class or a function where a module is meant."""
    return any(each.name == name[-1] for each in project.index(file).outer_named(name[-1]))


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
