"""`uses`: executable code refers to the module or name, through any alias. A sentence means more by it."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from auditor.core.observations import AMBIGUOUS, Observation, Proof, Reason, Unknowable
from auditor.languages.search import Search, Sighting
from auditor.languages.source import SourceFile
from auditor.relations import closed
from auditor.relations.code import CodeRelation, last_word
from auditor.relations.proof import FROM_A_SENTENCE
from auditor.relations.query import Query
from auditor.relations.relation import Focus, Options, Question, Site
from auditor.relations.wide import ONLY_CONFIRMING
from auditor.subjects.scope import Member

if TYPE_CHECKING:
    from auditor.relations.wide.search import WideSearch


class _Narrow(NamedTuple):
    op: str
    value: str
    subject: str | None
    options: Options


def _narrowed(options: Options) -> Options:
    return {name: value for name, value in options.items() if name != FROM_A_SENTENCE}


class Uses(CodeRelation):
    name = "uses"
    meaning = "code in the subject refers to the value"
    focus = Focus.USES

    def sightings(self, search: Search) -> Iterator[Sighting]:
        return search.matcher.uses(search)

    def observe(self, site: Site, question: Question) -> Observation:
        if not question.options.get(FROM_A_SENTENCE):
            return site.in_each_file(question)
        narrow = _Narrow(question.op, question.value, question.subject, _narrowed(question.options))
        seen, members = site.in_each_file(narrow), site.scope(question.subject).members
        return self._widely(site.query(narrow)).observe(members, seen) if members else seen

    def check(self, file: SourceFile, query: Query) -> Observation:
        """History asks it of one version of a file at a time."""
        if not query.options.get(FROM_A_SENTENCE):
            return super().check(file, query)
        try:
            seen = super().check(file, query)
        except Unknowable as problem:
            seen = problem.observation
        entry = query.project.snapshot.find(file.path) if query.project else None
        return self._widely(query, is_part=True).observe([Member(entry, query.symbol)], seen) if entry else seen

    def may_hold(self, file: SourceFile, query: Query) -> bool:
        is_wide = bool(query.options.get(FROM_A_SENTENCE))
        return super().may_hold(file, query) or (is_wide and self._widely(query).may_hold(file))

    def _widely(self, query: Query, is_part: bool = False) -> "WideSearch":
        from auditor.relations.wide.search import WideSearch

        return WideSearch(query._replace(options=_narrowed(query.options)), self.check, is_part)

    def proof(self, site: Site, question: Question, seen: Observation) -> Proof | None:
        """Readers differ on what a file imports and never runs. A type, though, is used by being named."""
        if seen.outcome != AMBIGUOUS:
            return None if seen.reason in ONLY_CONFIRMING else super().proof(site, question, seen)
        word = last_word(question.value)
        holding = [file for file, _ in closed.files_read_whole(site, question) if file.find_word(word) >= 0]
        if len(holding) != 1 or not seen.witnesses or not _shows_every_use(holding[0], seen):
            return None
        is_module = word.islower()
        is_unused = seen.reason == Reason.IMPORT_ONLY or (seen.reason == Reason.ANNOTATION_ONLY and is_module)
        return Proof.TWO_READINGS if is_unused else None


def _shows_every_use(file: SourceFile, seen: Observation) -> bool:
    """An import that is marked as needed, or whose name code may compute, is not known to be idle."""
    language = file.analyser
    is_marked = any(mark in each.text for each in seen.witnesses[:1] for mark in ("noqa", "pylint", "eslint"))
    is_named = seen.reason == Reason.IMPORT_ONLY and " from " in seen.witnesses[0].text and file.path[-1] != "x"
    return (is_named or not language.has_implicit_uses) and not is_marked and not closed.computes_names(file)


RELATION = Uses()
