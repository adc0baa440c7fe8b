"""`ever`: whether a check held at a commit or any ancestor of it, and what became of it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain

from auditor.core.observations import AMBIGUOUS, FALSE, TRUE, Observation, Reason, Story, Unknowable, any_of
from auditor.engine.fates import describe_removal, removal
from auditor.engine.timeline import Observe, Timeline, witnessed_elsewhere
from auditor.engine.unspelt import Unspelt
from auditor.engine.view import NOT_THERE, View
from auditor.languages.suffixes import analyser_of
from auditor.relations.exists import present
from auditor.relations.query import ABSENT, combine
from auditor.relations.registry import relation_named
from auditor.rules.plan import ANY, COMBINATORS, STUCK, Check
from auditor.subjects.history import Change, History
from auditor.subjects.patterns import Pattern
from auditor.subjects.repository import Repository
from auditor.subjects.snapshot import FILE, Entry


def stamped(seen: Observation, commit: str | None) -> Observation:
    return seen._replace(witnesses=tuple(each._replace(commit=each.commit or commit) for each in seen.witnesses))


class Past:
    def __init__(
        self,
        repository: Repository,
        view: Callable[[str | None], View],
        observe: Observe,
        timeline: Timeline,
        is_left_out: Callable[[Entry], bool],
    ) -> None:
        self._repository = repository
        self._view = view
        self._observe = observe
        self._timeline = timeline
        self._is_left_out = is_left_out
        self._unspelt = Unspelt(view)

    def ever(self, check: Check, commit: str | None) -> Observation:
        now = stamped(self._observe(check, commit), commit)
        tip = self._view(commit).snapshot.commit
        if now.outcome == TRUE:
            return self._holding(check, now, tip)
        if check.op == STUCK or now.reason in (Reason.NOT_A_NAME, Reason.NO_SUBJECT, Reason.PARTIAL_PATH):
            return now
        history = self._repository.history(tip)
        if commit is None:
            committed = self.ever(check, tip)
            if committed.reason in (Reason.STILL_HOLDS, Reason.RE_ADDED):
                return _told(committed, Story(Reason.REMOVED_IN_WORKTREE, tip))
            return _unless_not_there([committed, now], committed)
        if check.op == ANY:
            return any_of((self.ever(part, commit) for part in check.parts), now)
        patterns = self._timeline.patterns(check, tip)
        changes = history.changes(patterns)
        by_file = _looks_at_one_file(check, patterns) and all(each.kind == FILE for each in _entries(changes))
        earlier = (
            self._versions(check, patterns, changes, history) if by_file else self._commits(check, changes, history)
        )
        asked = [now]
        seen = _unless_not_there(chain([now], _noting(earlier, asked)), now)
        if by_file and seen.outcome == FALSE and (names := self._second_names(check, history.tip)):
            seen = _unless_not_there(chain([seen], self._versions(check, patterns, changes, history, names)), seen)
        if by_file and seen.outcome == FALSE and relation_named(check.op).may_hold_unspelt(check.value):
            # The module that passed the name on may be gone, or may pass on something else today.
            reaching = self._unspelt.commits(check.value, changes, history)
            seen = _unless_not_there(chain([seen], self._at_each(check, reaching, history)), seen)
        if by_file and seen.outcome != TRUE and (others := witnessed_elsewhere(asked, patterns)):
            # A base class or a constant may have changed while the subject's own file stood still.
            patterns = (*patterns, *others)
            commits = dict.fromkeys(change.commit for change in history.changes(patterns))
            seen = _unless_not_there(chain([seen], self._at_each(check, commits, history)), seen)
        if seen.outcome == FALSE and (other := check.relation and check.relation.mistaken_for(check.value)):
            seen = _unless_mistaken(seen, self.ever(Check(other, check.value, "."), commit))
        gap = None if seen.outcome == TRUE else history.gap(patterns)
        if gap is not None:
            return gap.observation
        return seen._replace(reason=Reason.NEVER, detail="it holds at no commit") if seen.outcome == FALSE else seen

    def _holding(self, check: Check, now: Observation, tip: str | None) -> Observation:
        """True now. The fate says whether it was lost on the way."""
        if tip is not None and check.op not in COMBINATORS:
            history = self._repository.history(tip)
            patterns = self._timeline.patterns(check, tip)
            changes = history.changes(patterns) if _looks_at_one_file(check, patterns) else []
            version = self._reader(check, patterns, history)
            for change in changes:
                # Parsing every version would cost a hundred times more, so only a loss that the bytes show counts.
                if change.new is None or not self._may_hold(check, change.new, tip):
                    lost = change.old and all(version(old, change).outcome == TRUE for old in change.old)
                    if lost and self._observe(check, change.commit).outcome != TRUE:
                        return _told(now, Story(Reason.RE_ADDED, tip, removal(history, change.commit)))
        return _told(now, Story(Reason.STILL_HOLDS, tip))

    def _versions(
        self,
        check: Check,
        patterns: Sequence[Pattern],
        changes: Sequence[Change],
        history: History,
        second_names: Sequence[str] = (),
    ) -> Iterator[Observation]:
        """Ask each version of each file once, newest first, until one was the last to hold."""
        version = self._reader(check, patterns, history, second_names)
        held: tuple[Observation, str] | None = None
        for change in changes:
            seen = version(change.new, change)
            if seen.outcome == TRUE:
                held = held or (seen, change.commit)
            elif change.old and all(version(old, change).outcome == TRUE for old in change.old):
                parent = history.log.parents[change.commit][0]
                yield self._removed(check, version(change.old[0], change), parent, change.commit, history)
            elif change.new is not None:
                yield stamped(seen, change.commit)
        if held is not None:  # No commit removed it: a merge took the side that lacked it.
            yield self._lost_after(check, *held, history)

    def _commits(self, check: Check, changes: Sequence[Change], history: History) -> Iterator[Observation]:
        """Ask whole commits, for checks that span files. A merge can bring together what no parent had."""
        merges = (commit for commit in history.commits if len(history.log.parents[commit]) > 1)
        return self._at_each(check, {*merges, *(change.commit for change in changes)}, history)

    def _at_each(self, check: Check, commits: Iterable[str], history: History) -> Iterator[Observation]:
        for commit in sorted(commits, key=history.order.__getitem__):
            seen = self._observe(check, commit)
            yield self._lost_after(check, seen, commit, history) if seen.outcome == TRUE else stamped(seen, commit)

    def _lost_after(self, check: Check, seen: Observation, commit: str, history: History) -> Observation:
        losses = [flip for flip in self._timeline.flips(check, commit, history.tip) if flip.before == TRUE]
        if not losses:
            return stamped(seen, commit)
        last = losses[-1]
        return self._removed(check, self._observe(check, last.parent), last.parent, last.commit, history)

    def _removed(self, check: Check, seen: Observation, parent: str, commit: str, history: History) -> Observation:
        def defines_it(entry: Entry | None) -> bool:
            if not _locates_name(check) or entry is None or entry.kind != FILE or not analyser_of(entry.path):
                return False
            view = self._view(commit)
            return self._may_hold(check, entry, history.tip) and view.observe_file(check, entry, None).outcome == TRUE

        return describe_removal(stamped(seen, parent), parent, commit, history, defines_it)

    def _reader(
        self, check: Check, patterns: Sequence[Pattern], history: History, second_names: Sequence[str] = ()
    ) -> Callable[[Entry | None, Change], Observation]:
        """Each version of a file is asked once, in the tree of a commit that has it."""
        answers: dict[Entry, Observation] = {}

        def may_hold(entry: Entry) -> bool:
            if second_names:
                return self._view(history.tip).holds_any(entry, second_names)
            return self._may_hold(check, entry, history.tip)

        def version(entry: Entry | None, change: Change) -> Observation:
            if entry is not None and check.is_about_a_path:
                return present(entry.path)
            if entry is None or entry.kind != FILE or self._is_left_out(entry):
                return ABSENT._replace(reason=Reason.NOT_IN_TREE)
            if entry not in answers:
                symbols = dict.fromkeys(pattern.symbol for pattern in patterns if pattern.covers(entry.path))
                is_plain = check.resolves_names and (_locates_name(check) or not any(symbols))
                if is_plain and analyser_of(entry.path) and not may_hold(entry):
                    answers[entry] = ABSENT
                else:
                    view = self._view(self._holder(entry, change, history))
                    answers[entry] = combine(view.observe_file(check, entry, symbol) for symbol in symbols)
            return answers[entry]

        return version

    def _second_names(self, check: Check, tip: str) -> Sequence[str]:
        relation = check.relation
        if relation is None or (relation.locates_name and not relation.may_hold_unspelt(check.value)):
            return ()
        return relation.second_names(check.value, self._view(tip).project)

    def _holder(self, entry: Entry, change: Change, history: History) -> str:
        parents = history.log.parents[change.commit]
        if entry == change.new or not parents:
            return change.commit
        return next((each for each in parents if self._view(each).snapshot.find(entry.path) == entry), parents[0])

    def _may_hold(self, check: Check, entry: Entry, tip: str) -> bool:
        """False where the bytes alone rule it out."""
        if check.is_about_a_path or entry.kind != FILE:
            return True
        view = self._view(tip)
        try:
            return relation_named(check.op).may_hold(view.file(entry), view.query(check))
        except Unknowable:
            return True


def _noting(answers: Iterable[Observation], noted: list[Observation]) -> Iterator[Observation]:
    for seen in answers:
        noted.append(seen)
        yield seen


def _unless_mistaken(seen: Observation, other: Observation) -> Observation:
    if other.outcome != TRUE and other.reason != Reason.METHOD_OR_NESTED:
        return seen
    return Observation(AMBIGUOUS, Reason.NAMESAKE, other.witnesses, "something of another kind had that name")


def _told(seen: Observation, story: Story) -> Observation:
    return seen._replace(reason=story.fate, history=story)


def _locates_name(check: Check) -> bool:
    return check.relation is not None and check.relation.locates_name


def _looks_at_one_file(check: Check, patterns: Sequence[Pattern]) -> bool:
    if check.is_about_a_path:
        return not any(pattern.symbol for pattern in patterns)
    return check.op not in COMBINATORS and not check.spans_files


def _entries(changes: Sequence[Change]) -> Iterator[Entry]:
    return (change.new for change in changes if change.new is not None)


def _unless_not_there(answers: Iterable[Observation], otherwise: Observation) -> Observation:
    """At an old commit, a missing subject only means that it was not written yet."""
    return combine((seen for seen in answers if seen.reason not in NOT_THERE or seen.outcome == TRUE), (), otherwise)
