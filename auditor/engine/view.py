"""Relations at one commit: from a subject to its files, and from the files' answers to one observation."""

import posixpath
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from auditor.core.errors import abridge
from auditor.core.observations import FALSE, UNVERIFIABLE, Observation, Unknowable, any_of
from auditor.engine.setting import Setting
from auditor.languages.source import SourceFile
from auditor.languages.sources import Sources
from auditor.languages.suffixes import PYTHON, language_of
from auditor.languages.word_index import WordIndex
from auditor.relations.query import NOT_APPLICABLE, Query
from auditor.relations.registry import FILE_CHECKS, file_check
from auditor.relations.text import present
from auditor.rules.plan import Check
from auditor.subjects.patterns import Pattern, missing_subject, parse_pattern, subject_patterns
from auditor.subjects.scope import Member, Scope, resolve_scope
from auditor.subjects.snapshot import Entry, Snapshot

if TYPE_CHECKING:
    from auditor.languages.python.dependencies import ImportGraph

NOT_IN_TREE = "not-in-tree"
# The reasons given when a subject matches no file.
NOT_THERE = ("subject-not-found", NOT_IN_TREE)

# An index pays once a scope of many files has been asked about several times.
_FILES_WORTH_AN_INDEX = 16
_QUESTIONS_WORTH_AN_INDEX = 32
_INDEXES_KEPT = 8


class View:
    def __init__(
        self, snapshot: Snapshot, sources: Sources, setting: Setting, is_left_out: Callable[[Entry], bool]
    ) -> None:
        self.snapshot = snapshot
        self._sources = sources
        self._setting = setting
        self._is_left_out = is_left_out
        self._scopes: dict[str | None, Scope] = {}
        self._asked: Counter[str | None] = Counter()
        self._indexes: dict[str | None, WordIndex] = {}

    def observe(self, check: Check) -> Observation:
        """Raises Unknowable when the subject itself cannot be resolved."""
        if check.op == "exists":
            return self._exists(check)
        scope = self.scope(check.subject)
        if not scope.members and not scope.gaps:
            return self.no_subject(check)
        if check.op == "depends_on":
            return any_of([self._depends_on(check, scope), *(gap.observation for gap in scope.gaps)], _NOTHING)
        if len(scope.members) == 1 and not scope.gaps:
            return self.observe_file(check, *scope.members[0])
        answers = (self.observe_file(check, *member) for member in self._worth_asking(check, scope.members))
        return combine(answers, [gap.observation for gap in scope.gaps])

    def observe_file(self, check: Check, entry: Entry, symbol: str | None) -> Observation:
        """The entry may be of another commit of the same repository."""
        try:
            query = Query(check.value, symbol, check.options, self._setting.exact)
            return file_check(check.op)(self.file(entry), query)
        except Unknowable as problem:
            return problem.observation

    def file(self, entry: Entry) -> SourceFile:
        return self._sources.file(self.snapshot, entry)

    def patterns(self, check: Check) -> tuple[Pattern, ...]:
        return subject_patterns(check.value if check.op == "exists" else check.subject, self._setting.subjects)

    def scope(self, subject: str | None) -> Scope:
        if subject not in self._scopes:
            scope = resolve_scope(self.snapshot, subject_patterns(subject, self._setting.subjects))
            members = tuple(member for member in scope.members if not self._is_left_out(member.entry))
            self._scopes[subject] = scope._replace(members=members)
        return self._scopes[subject]

    def no_subject(self, check: Check) -> Observation:
        patterns = self.patterns(check)
        if check.options.get("abbreviated"):
            paths = (member.entry.path for member in self.scope(".").members)
            if longer := [path for path in paths if path.endswith(f"/{patterns[0].path}")]:
                detail = (
                    f"there is no {patterns[0].path} at the top of the repository; it may mean {abridge(longer, 3)}"
                )
                return Observation(UNVERIFIABLE, "partial-path", (), detail)
        # A name that is no Python file may be a subject that the map lacks, or a module's dotted name.
        if check.op == "defines" and all(language_of(each.path) == PYTHON and not each.is_glob for each in patterns):
            return _not_in_tree(patterns)
        return missing_subject(check.subject, patterns, self._setting.subjects).observation

    def _exists(self, check: Check) -> Observation:
        patterns = self.patterns(check)
        return any_of(map(self._pattern_exists, patterns), _NOTHING)

    def _pattern_exists(self, pattern: Pattern) -> Observation:
        scope = resolve_scope(self.snapshot, [pattern]) if pattern.is_glob or pattern.symbol else None
        if scope is None:
            return present(pattern.path) if self.snapshot.holds(pattern.path) else _not_in_tree([pattern])
        definition = Check("defines", pattern.symbol or "")
        answers = (
            self.observe_file(definition, member.entry, None) if pattern.symbol else present(member.entry.path)
            for member in scope.members
        )
        return combine(answers, [gap.observation for gap in scope.gaps], _not_in_tree([pattern]))

    def _depends_on(self, check: Check, scope: Scope) -> Observation:
        starts = [member.entry for member in scope.members if self.file(member.entry).is_python]
        if not starts:
            return Observation(UNVERIFIABLE, "no-analyser", (), f"no Python file matches '{check.subject}'")
        value = check.value
        if value in self._setting.subjects:
            return self._graph.depends_on(starts, None, subject_patterns(value, self._setting.subjects))
        if all(map(str.isidentifier, value.split("."))) and language_of(value) != PYTHON:
            return self._graph.depends_on(starts, value, ())
        if not posixpath.splitext(value)[1] and not {"/", "\\"} & set(value):
            raise Unknowable("not-a-name", f"'{value}' is neither a module's name nor a path")
        return self._graph.depends_on(starts, None, [parse_pattern(value)])

    @cached_property
    def _graph(self) -> "ImportGraph":
        from auditor.languages.python.dependencies import ImportGraph

        return ImportGraph(self.snapshot, self._sources, self._setting.exact)

    def _worth_asking(self, check: Check, members: Sequence[Member]) -> Sequence[Member]:
        by_word = check.op in FILE_CHECKS and check.op != "matches"
        plain = by_word and not check.options.get("regex") and not check.options.get("ignore_case")
        if not plain or len(members) < _FILES_WORTH_AN_INDEX:
            return members
        self._asked[check.subject] += 1
        if check.subject not in self._indexes:
            if self._asked[check.subject] < _QUESTIONS_WORTH_AN_INDEX:
                return members
            if len(self._indexes) == _INDEXES_KEPT:
                self._indexes.clear()
                self._asked.clear()
            self._indexes[check.subject] = WordIndex(map(self._indexable, members))
        positions = self._indexes[check.subject].positions(check.value)
        return members if positions is None else [members[position] for position in positions]

    def _indexable(self, member: Member) -> SourceFile | None:
        try:
            return None if member.symbol else self.file(member.entry)
        except Unknowable:
            return None


_NOTHING = Observation(FALSE, "absent")


def combine(
    answers: Iterable[Observation], gaps: Sequence[Observation] = (), empty: Observation = _NOTHING
) -> Observation:
    """One observation from those of several files. A README in a package does not make `uses` unverifiable."""
    passed_over: list[Observation] = []

    def applicable() -> Iterable[Observation]:
        for seen in answers:
            if seen.reason not in NOT_APPLICABLE:
                yield seen
            elif not passed_over or passed_over[0].reason == "no-analyser" != seen.reason:
                passed_over[:] = [seen]
        yield from gaps

    seen = any_of(applicable(), empty._replace(reason=""))
    return seen if seen.reason else next(iter(passed_over), empty)


def _not_in_tree(patterns: Sequence[Pattern]) -> Observation:
    return Observation(FALSE, NOT_IN_TREE, (), f"{', '.join(each.path for each in patterns)} is not in the tree")
