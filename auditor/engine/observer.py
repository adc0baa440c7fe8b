"""Answers checks about one repository, at any of its commits."""

from functools import lru_cache

from auditor.core.observations import TRUE, UNVERIFIABLE, Observation, Reason, Unknowable, all_of, any_of, negate
from auditor.engine.loose_subjects import LooseSubjects, agreed
from auditor.engine.past import Past, stamped
from auditor.engine.setting import Setting
from auditor.engine.timeline import Timeline
from auditor.engine.view import View
from auditor.languages.sources import Sources
from auditor.rules import plan
from auditor.rules.plan import Check
from auditor.subjects.repository import Repository
from auditor.subjects.snapshot import Entry

_VIEWS_KEPT = 16
# What a syntax tree of a shape that nobody foresaw would raise. It must not cost the other facts their answers.
UNFORESEEN = (AttributeError, LookupError, RecursionError, StopIteration, TypeError)
_NOTHING_TO_CHECK = Observation(UNVERIFIABLE, Reason.NOTHING_TO_CHECK, (), "the rule's list of checks is empty")


class Observer:
    def __init__(self, repository: Repository, setting: Setting, sources: Sources) -> None:
        self.repository = repository
        self._setting = setting
        self._sources = sources
        self._left_out = setting.paths_left_out(repository)
        self.view = lru_cache(_VIEWS_KEPT)(self._view)
        self._subjects = LooseSubjects(repository, self.view)
        self.timeline = Timeline(repository, setting.subjects, self.observe, self._subjects.spelt_out)
        self._past = Past(repository, self.view, self.observe, self.timeline, self._is_left_out)

    def observe(self, check: Check, commit: str | None) -> Observation:
        """`commit` is a full id, or None for the files on disk."""
        try:
            if check.op in plan.COMBINATORS:
                return self._combine(check, commit)
            if check.op == plan.STUCK:
                return Observation(UNVERIFIABLE, check.value, (), check.subject or "")
            if meanings := self._subjects.meanings(check, commit):
                return agreed(check, meanings, [self.view(commit).observe(each) for each in meanings])
            return self.view(commit).observe(check)
        except Unknowable as problem:
            return problem.observation
        except UNFORESEEN as error:
            detail = f"the check failed with {error!r:.120}, which is a fault of this tool; please report it"
            return Observation(UNVERIFIABLE, Reason.CHECK_FAILED, (), detail)

    def readings(self, check: Check, commit: str | None, ever: bool = False) -> list[Check]:
        """A relation's check, with each subject that it may mean."""
        return self._subjects.meanings(check, commit, ever) or [check]

    def _combine(self, check: Check, commit: str | None) -> Observation:
        if check.op == plan.EVER:
            if meanings := self._subjects.meanings(check.parts[0], commit, ever=True):
                return agreed(check.parts[0], meanings, [self._past.ever(each, commit) for each in meanings])
            return self._past.ever(check.parts[0], commit)
        if check.op == plan.AT:
            then = self.repository.store.resolve(check.value)
            if then is None:
                raise Unknowable(Reason.UNKNOWN_REVISION, f"the repository has no commit '{check.value}'")
            return stamped(self.observe(check.parts[0], then), then)
        answers = (self.observe(part, commit) for part in check.parts)
        if check.op == plan.NOT:
            seen = negate(next(answers))
            return seen._replace(reason=f"not:{seen.reason}") if seen.outcome == TRUE else seen
        return (any_of if check.op == plan.ANY else all_of)(answers, _NOTHING_TO_CHECK)

    def _view(self, commit: str | None) -> View:
        kind = View
        if self._setting.second:
            from auditor.engine.second import SecondView

            kind = SecondView
        return kind(self.repository.subject(commit).snapshot(), self._sources, self._setting, self._is_left_out)

    def _is_left_out(self, entry: Entry) -> bool:
        if entry.key in self._setting.left_out_blobs:
            self._left_out.add(entry.path)  # Its earlier versions state the claims too.
        if entry.path in self._left_out:
            return True
        return entry.path.endswith((".jsonl", ".ndjson")) and entry.path.rpartition("/")[0] in self._left_out
