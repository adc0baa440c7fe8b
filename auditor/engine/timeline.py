"""Where a check's outcome changed between two commits. It can flip many times, so this walks and never bisects."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from auditor.core.observations import TRUE, Observation, Unknowable
from auditor.languages.naming import subject_patterns
from auditor.relations.registry import relation_named
from auditor.rules.plan import EVER, Check
from auditor.subjects.history import History
from auditor.subjects.patterns import EVERYTHING, Pattern, SubjectMap
from auditor.subjects.repository import Repository
from auditor.subjects.scope import resolve_scope

Observe = Callable[[Check, str | None], Observation]

_RANGES_KEPT = 4


class OutcomeChange(NamedTuple):
    commit: str
    # The parent at which `before` was observed.
    parent: str
    before: str
    after: str


class CommitRange(NamedTuple):
    start: str
    # What the end has and the start lacks, oldest first.
    commits: list[str]
    members: frozenset[str]
    descendants: set[str]


class Timeline:
    def __init__(
        self,
        repository: Repository,
        subjects: SubjectMap,
        observe: Observe,
        spelt_out: Callable[[Check, str | None], Sequence[Check]],
    ) -> None:
        self._repository = repository
        self._subjects = subjects
        self._observe = observe
        self._spelt_out = spelt_out
        self._range = lru_cache(_RANGES_KEPT)(self._read_range)
        self._states = lru_cache(_RANGES_KEPT)(self._read_states)

    def between(self, check: Check, first: str, second: str) -> list[OutcomeChange]:
        """The flips that make two commits differ, oldest first, whichever is the later and even on two branches."""
        one, other = self._repository.history(first), self._repository.history(second)
        shared = one.commits & other.commits
        if not shared:
            return []
        base = first if first in shared else second if second in shared else min(shared, key=other.order.__getitem__)
        changed_second = self._observe(check, base).outcome != self._observe(check, second).outcome
        return self.flips(check, base, second if changed_second else first)

    def flips(self, check: Check, start: str, end: str) -> list[OutcomeChange]:
        """Along one line of descent from `start`, an ancestor of `end`. Oldest first."""
        own = self.patterns(check, end)
        found = self._flips(check, start, end, own)
        if check.op == EVER or check.spans_files or not any(leaf.resolves_names for leaf in check.leaves()):
            return found
        # Another file can change the outcome, as when a base class or a re-export changes.
        ends = [self._observe(check, commit) for commit in (start, end)]
        for wider in ((*own, *witnessed_elsewhere(ends, own)), (EVERYTHING,)):
            if wider != own and not self._explain(found, check, ends[0].outcome, ends[1].outcome):
                found = self._flips(check, start, end, wider)
        return found

    def _explain(self, flips: Sequence[OutcomeChange], check: Check, first: str, last: str) -> bool:
        """Whether the flips really happened at their commits, and lead from one outcome to the other."""
        if not flips:
            return first == last
        told = [pair for flip in flips for pair in ((flip.parent, flip.before), (flip.commit, flip.after))]
        return flips[-1].after == last and all(self._observe(check, commit).outcome == was for commit, was in told)

    def _flips(self, check: Check, start: str, end: str, patterns: tuple[Pattern, ...]) -> list[OutcomeChange]:
        span, history = self._range(start, end), self._repository.history(end)
        states = self._states(patterns, start, end)
        if check.op == EVER:
            return self._first_held(check, span, states, history)
        at_state = cache(lambda state: self._observe(check, state).outcome)

        def outcome(commit: str) -> str:
            return at_state(states.get(commit, commit))

        # A change on a side branch is that commit's doing. Where the branch shows none, it is the merge's.
        return _walk(history, span, span.members, outcome) or _walk(history, span, span.descendants, outcome)

    def patterns(self, check: Check, commit: str | None) -> tuple[Pattern, ...]:
        """The paths whose changes can change the outcome."""
        if check.spans_files:
            watched = (path for leaf in check.leaves() for path in relation_named(leaf.op).watched)
            return tuple(map(Pattern, dict.fromkeys(watched)))
        found: dict[Pattern, None] = {}
        for leaf in (each for written in check.leaves() for each in self._spelt_out(written, commit)):
            try:
                written = subject_patterns(leaf.value if leaf.is_about_a_path else leaf.subject, self._subjects)
            except Unknowable:
                continue
            found |= dict.fromkeys(written)
            # Links lead to files under other paths.
            for entry, symbol in resolve_scope(self._repository.subject(commit).snapshot(), written).members:
                if not any(pattern.covers(entry.path) for pattern in written):
                    found[Pattern(entry.path, symbol)] = None
        return tuple(found)

    def _first_held(
        self, check: Check, span: CommitRange, states: dict[str, str], history: History
    ) -> list[OutcomeChange]:
        """What has ever held goes on having held, so the one flip is where it first did."""
        before, after = (self._observe(check, commit).outcome for commit in (span.start, history.tip))
        for commit in span.commits if before != after else ():
            if states[commit] == commit and self._observe(check.parts[0], commit).outcome in (after, TRUE):
                return [OutcomeChange(commit, next(iter(history.log.parents[commit]), span.start), before, after)]
        return []

    def _read_range(self, start: str, end: str) -> CommitRange:
        history = self._repository.history(end)
        members = frozenset(history.commits - self._repository.history(start).commits)
        return CommitRange(
            start, sorted(members, key=history.log.rank.__getitem__), members, history.descendants(start)
        )

    def _read_states(self, patterns: Sequence[Pattern], start: str, end: str) -> dict[str, str]:
        """For each commit, the earliest one sure to have the same files in scope."""
        history = self._repository.history(end)
        touching = {change.commit for change in history.changes(patterns)} | history.log.gaps.keys()
        states: dict[str, str] = {}
        for commit in self._range(start, end).commits:
            inherited = {states.get(parent, parent) for parent in history.log.parents[commit]}
            states[commit] = inherited.pop() if len(inherited) == 1 and commit not in touching else commit
        return states


def witnessed_elsewhere(observations: Iterable[Observation], own: Sequence[Pattern]) -> tuple[Pattern, ...]:
    """The files that observations rest on, besides the subject's."""
    paths = dict.fromkeys(witness.path for seen in observations for witness in seen.witnesses)
    return tuple(Pattern(path) for path in paths if not any(pattern.covers(path) for pattern in own))


def _walk(
    history: History, span: CommitRange, allowed: frozenset[str] | set[str], outcome: Callable[[str], str]
) -> list[OutcomeChange]:
    found, commit = [], history.tip
    while commit in span.members and history.log.parents[commit]:
        parents = sorted(history.log.parents[commit], key=lambda parent: parent not in span.descendants)
        after = outcome(commit)
        alike = (each for each in parents if (each in allowed or each == span.start) and outcome(each) == after)
        parent = next(alike, parents[0])
        if outcome(parent) != after:
            found.append(OutcomeChange(commit, parent, outcome(parent), after))
        commit = parent
    return found[::-1]
