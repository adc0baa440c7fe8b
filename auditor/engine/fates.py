"""What became of something that held in the past. Each fate is also the observation's reason code."""

from collections.abc import Callable

from auditor.core.observations import Observation, Reason, Removal, Story, Unknowable
from auditor.subjects.history import History
from auditor.subjects.snapshot import CommitSnapshot, Entry

_PHRASES = {
    Reason.REMOVED: Reason.REMOVED,
    Reason.FILE_DELETED: "its file was deleted",
    Reason.FILE_RENAMED: "its file was renamed to {}",
    Reason.SYMBOL_MOVED: "moved to {}",
}


def describe_removal(
    seen: Observation, parent: str, commit: str, history: History, defines_it: Callable[[Entry | None], bool]
) -> Observation:
    """`seen` held at `parent` and not at `commit`."""
    store = history.log.store
    fate, moved_to = Reason.REMOVED, None
    path = seen.witnesses[0].path if seen.witnesses else None
    if path is not None and _is_gone(CommitSnapshot(store, commit), path):
        moved_to = history.log.renames(parent, commit).get(path)
        fate = Reason.FILE_DELETED if moved_to is None else Reason.FILE_RENAMED
    if moved_to is None:
        changes = history.log.by_commit.get(commit, ())
        arrivals = (each.path for each in changes if defines_it(each.new) and not any(map(defines_it, each.old)))
        moved_to = next(arrivals, None)
        fate = fate if moved_to is None else Reason.SYMBOL_MOVED
    story = Story(fate, parent, removal(history, commit), moved_to)
    return seen._replace(reason=fate, detail=f"{_PHRASES[fate].format(moved_to)} in {commit[:7]}", history=story)


def removal(history: History, commit: str) -> Removal:
    found = history.log.store.commit(commit)
    return Removal(found.id, found.date, found.subject)


def _is_gone(snapshot: CommitSnapshot, path: str) -> bool:
    try:
        return not snapshot.holds(path)
    except Unknowable:
        return False
