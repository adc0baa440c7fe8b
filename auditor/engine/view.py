"""Relations at one commit: from a subject to its files, and from the files' answers to one observation."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import chain

from auditor.core.observations import FALSE, Observation, Reason, Unknowable
from auditor.engine.setting import Setting
from auditor.languages.naming import subject_patterns
from auditor.languages.project import Project
from auditor.languages.source import SourceFile
from auditor.languages.sources import Sources
from auditor.languages.suffixes import analyser_of, is_code, suffix_of
from auditor.languages.word_index import WordIndex
from auditor.relations.query import Query, combine, not_in_tree
from auditor.relations.registry import relation_named
from auditor.relations.relation import Question
from auditor.subjects.patterns import Pattern, missing_subject
from auditor.subjects.scope import Member, Scope, resolve_scope
from auditor.subjects.snapshot import Entry, Snapshot

# The reasons given when a subject matches no file.
NOT_THERE = (Reason.SUBJECT_NOT_FOUND, Reason.NOT_IN_TREE)

# An index pays once a scope of many files has been asked about several times.
_FILES_WORTH_AN_INDEX = 16
_QUESTIONS_WORTH_AN_INDEX = 32
_INDEXES_KEPT = 8


class View:
    def __init__(
        self, snapshot: Snapshot, sources: Sources, setting: Setting, is_left_out: Callable[[Entry], bool]
    ) -> None:
        self.snapshot = snapshot
        self.project = Project(snapshot, sources)
        self._exact = setting.exact
        self.subjects = setting.subjects
        self.technologies = setting.technologies
        self._is_left_out = is_left_out
        self._scopes: dict[str | None, Scope] = {}
        self._asked: Counter[str | None] = Counter()
        self._indexes: dict[str | None, WordIndex] = {}

    def observe(self, question: Question) -> Observation:
        """Raises Unknowable when the subject itself cannot be resolved."""
        return relation_named(question.op).observe(self, question)

    def in_each_file(self, question: Question) -> Observation:
        scope = self.scope(question.subject)
        if not scope.members and not scope.gaps:
            return self.no_subject(question)
        if len(scope.members) == 1 and not scope.gaps:
            return self.observe_file(question, *scope.members[0])
        relation, thorough = relation_named(question.op), len(scope.members) < _FILES_WORTH_AN_INDEX
        words = relation.words_needed(question.value, question.options)
        asked = scope.members if thorough else self._worth_asking(question, scope.members, words)
        answers = (self.observe_file(question, *member, thorough) for member in asked)
        seen = combine(answers, [gap.observation for gap in scope.gaps])
        if thorough or seen.outcome != FALSE or not (names := relation.second_names(question.value, self.project)):
            return seen
        candidates = self._worth_asking(question, scope.members, names)
        holding = (member for member in candidates if self.holds_any(member.entry, names))
        return combine(chain([seen], (self.observe_file(question, *member) for member in holding)))

    def holds_any(self, entry: Entry, words: Sequence[str]) -> bool:
        if not analyser_of(entry.path):
            return False
        try:
            return any(self.file(entry).find_word(word) >= 0 for word in words)
        except Unknowable:
            return True

    def observe_file(self, question: Question, entry: Entry, symbol: str | None, thorough: bool = True) -> Observation:
        relation = relation_named(question.op)
        try:
            return relation.check(self.file(entry), self.query(question, symbol, thorough))
        except Unknowable as problem:
            # An image that cannot be read has no bearing on the names in a folder's code.
            is_beside_the_point = relation.resolves_names and suffix_of(entry.path) and not is_code(entry.path)
            return (
                problem.observation._replace(reason=Reason.NO_ANALYSER) if is_beside_the_point else problem.observation
            )

    def query(self, question: Question, symbol: str | None = None, thorough: bool = True) -> Query:
        return Query(question.value, symbol, question.options, self._exact, self.project, thorough, self.technologies)

    def file(self, entry: Entry) -> SourceFile:
        return self.project.file(entry)

    def patterns(self, subject: str | None) -> tuple[Pattern, ...]:
        return subject_patterns(subject, self.subjects)

    def scope(self, subject: str | None) -> Scope:
        if subject not in self._scopes:
            scope = resolve_scope(self.snapshot, self.patterns(subject))
            members = tuple(member for member in scope.members if not self._is_left_out(member.entry))
            self._scopes[subject] = scope._replace(members=members)
        return self._scopes[subject]

    def no_subject(self, question: Question) -> Observation:
        patterns = self.patterns(question.subject)
        # A name that is no source file may be a subject that the map lacks, or a module's dotted name.
        if relation_named(question.op).locates_name and all(
            analyser_of(each.path) and not each.is_glob for each in patterns
        ):
            return not_in_tree(patterns)
        return missing_subject(question.subject, patterns, self.subjects).observation

    def _worth_asking(
        self, question: Question, members: Sequence[Member], words: Sequence[str] | None
    ) -> Sequence[Member]:
        if words is None:
            return members
        self._asked[question.subject] += 1
        if question.subject not in self._indexes:
            if self._asked[question.subject] < _QUESTIONS_WORTH_AN_INDEX:
                return members
            if len(self._indexes) == _INDEXES_KEPT:
                self._indexes.clear()
                self._asked.clear()
            self._indexes[question.subject] = WordIndex(map(self._indexable, members))
        positions = self._indexes[question.subject].positions(words)
        return members if positions is None else [members[position] for position in positions]

    def _indexable(self, member: Member) -> SourceFile | None:
        try:
            return None if member.symbol else self.file(member.entry)
        except Unknowable:
            return None
