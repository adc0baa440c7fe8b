"""`exists`: a path, a glob or a definition is in the tree."""

import re

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Observation, Proof, Reason, Unknowable, Witness, any_of
from auditor.languages.source import SourceFile
from auditor.relations import closed, defines
from auditor.relations.proof import UNQUOTED
from auditor.relations.query import ABSENT, Query, combine, not_in_tree
from auditor.relations.relation import Arguments, Focus, Question, Relation, Site
from auditor.subjects.patterns import Pattern, cited_line
from auditor.subjects.scope import Member, resolve_scope

_SYMBOL = re.compile(r"\w+|(?:\w+\.)+[A-Z]\w*(?:\.\w+)?")


def present(path: str) -> Observation:
    return Observation(TRUE, Reason.EXISTS, (Witness(path or ".", 1, ""),))


class Exists(Relation):
    name = "exists"
    meaning = "the value is a path that exists"
    arguments = Arguments.PATH
    focus = Focus.DEFINITIONS

    def check(self, file: SourceFile, query: Query) -> Observation:
        return present(file.path)

    def observe(self, site: Site, question: Question) -> Observation:
        seen = any_of((_pattern_exists(site, pattern) for pattern in site.patterns(question.value)), ABSENT)
        if seen.outcome == FALSE and _SYMBOL.fullmatch(question.value):
            for path, definition in site.project.symbols.every(question.value)[:1]:
                witness = site.project.file_at(path).witness(definition.line)
                return Observation(AMBIGUOUS, Reason.NAMESAKE, (witness,), "it is a definition, and not a path")
        line = question.options.get("line") or cited_line(question.value)
        if seen.outcome != TRUE or not isinstance(line, int | str) or not str(line).isdecimal():
            return seen
        file = site.project.file_at(seen.witnesses[0].path)
        count = len(file.lines) - (not file.lines[-1])
        if int(line) > count:
            return Observation(FALSE, Reason.ABSENT, (file.witness(count),), f"{file.path} ends at line {count}")
        return seen._replace(witnesses=(file.witness(int(line)),))

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """A tree's paths are a closed list. Without backquotes, "Chart.js" may be no path at all."""
        if seen.outcome != FALSE or seen.witnesses:
            return Proof.WITNESS if seen.witnesses and seen.outcome != AMBIGUOUS else None
        is_a_title = question.options.get(UNQUOTED) and question.value[0].isupper()
        is_missing = all(closed.is_missing_path(site.project, each) for each in site.patterns(question.value))
        return Proof.CLOSED_LIST if is_missing and not is_a_title else None

    def mistaken_for(self, value: str) -> str | None:
        return defines.RELATION.name if _SYMBOL.fullmatch(value) else None


def _pattern_exists(site: Site, pattern: Pattern) -> Observation:
    snapshot = site.project.snapshot
    if not pattern.is_glob and not pattern.symbol:
        return present(pattern.path) if snapshot.holds(pattern.path) else not_in_tree([pattern])
    scope = resolve_scope(snapshot, [pattern])
    answers = (_member_exists(site, member) for member in scope.members)
    return combine(answers, [gap.observation for gap in scope.gaps], not_in_tree([pattern]))


def _member_exists(site: Site, member: Member) -> Observation:
    if member.symbol is None:
        return present(member.entry.path)
    try:
        query = Query(member.symbol, project=site.project)
        return defines.RELATION.check(site.project.file(member.entry), query)
    except Unknowable as problem:
        return problem.observation


RELATION = Exists()
