"""When a path or a symbol left the tree, and where it went."""

import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from auditor.core.observations import Unknowable
from auditor.grounding.removed_words import RemovedWords
from auditor.grounding.tree import PathEnds, Tree, definitions_in
from auditor.languages.outline import NESTED, Definition
from auditor.languages.project import Project
from auditor.languages.suffixes import analyser_of
from auditor.subjects.history import Change, History
from auditor.subjects.objects import Commit
from auditor.subjects.repository import Repository
from auditor.subjects.snapshot import FILE, Entry

_MOST_COPIES = 20


class Departure(NamedTuple):
    # None for a change that is not yet committed.
    commit: Commit | None
    old_path: str
    # Where it is now. None when it is gone.
    new_path: str | None = None
    # False for a folder of which only most files went there.
    is_certain: bool = True
    # For what moved before it was removed: where it was last. `commit` is then the one that removed that.
    last_path: str | None = None


class Departures:
    """Each method gives None for what history never held, and raises Unknowable where it cannot tell."""

    def __init__(self, repository: Repository, tree: Tree, removed: RemovedWords) -> None:
        self._repository = repository
        self._tree = tree
        self._removed = removed

    @cached_property
    def _history(self) -> History:
        return self._repository.history(self._tree.snapshot.commit)

    @cached_property
    def ends(self) -> PathEnds:
        """Every path that this revision's history has held."""
        commits = self._history.commits
        held = self._history.log.by_path.items()
        return PathEnds(path for path, changes in held if any(change.commit in commits for change in changes))

    def gap(self) -> Unknowable | None:
        """Why history may hold more than can be seen."""
        gaps = self._history.log.gaps
        return next(
            (gap.problem for commit in sorted(self._history.commits & gaps.keys()) for gap in gaps[commit]), None
        )

    def is_ignored(self, path: str) -> bool:
        """Whether this revision's .gitignore files cover the first part of a path that the tree lacks."""
        names = path.split("/")
        if {"..", ".git"} & set(map(str.lower, names)):
            return False
        with tempfile.TemporaryDirectory() as scratch:
            for depth in range(len(names)):
                rules, absent = "/".join([*names[:depth], ".gitignore"]), "/".join(names[: depth + 1])
                if file := self._tree.file(rules):
                    Path(scratch, rules).parent.mkdir(parents=True, exist_ok=True)
                    Path(scratch, rules).write_bytes(file.data)
                if not self._tree.snapshot.holds(absent):
                    break
            asked = f"./{absent}{'' if absent in self._history.log.by_path else '/'}\0".encode()
            options = ("--no-index", "--stdin", "-z")
            return bool(self._repository.store.run("check_ignore", *options, stdin=asked, GIT_WORK_TREE=scratch)[0])

    def of_path(self, path: str) -> Departure | None:
        """For a file or folder that the tree lacks."""
        if path not in self.ends.paths:
            return None
        if self._committed.snapshot.holds(path):
            return Departure(None, path, self._uncommitted_copy(path))
        inside = [each for each in self._history.log.paths if each == path or each.startswith(f"{path}/")]
        deletions = self._newest_first(change for each in inside for change in self._changes(each) if not change.new)
        if not deletions:
            return None
        last = [change for change in deletions if change.commit == deletions[0].commit]
        if last[0].path == path:
            now, final = self._follow(last[0])
            return Departure(self._commit(last[0].commit), path, now) if now else self._removal(path, final, final.path)
        return self._of_folder(path, last)

    def last_of(self, paths: Sequence[str]) -> Departure | None:
        """Of several files that the tree lacks, the one that left last."""
        if uncommitted := next((path for path in paths if self._committed.snapshot.holds(path)), None):
            return self.of_path(uncommitted)
        deletions = self._newest_first(change for path in paths for change in self._changes(path) if not change.new)
        return self.of_path(deletions[0].path) if deletions else None

    def of_symbol_in(self, path: str, names: Sequence[str]) -> Departure | None:
        """For a symbol that the file, under this name or an earlier one, no longer defines."""
        at_tip = self._committed.snapshot.find(path)
        if self._defines(at_tip, names):
            return Departure(None, path)
        for change in self._lineage(path):
            if self._removes(change, names):
                return self._of_definition(change, names)
        return None

    def of_word(self, word: str) -> Departure | None:
        """For a name that no code has any more. Alone, the name of a field could be anything's."""
        for entry in self._uncommitted:
            if self._defines(entry, [word]):
                return Departure(None, entry.path)
        # It may have ended its days inside a function, where it is not looked for otherwise.
        inner: Departure | None = None
        for commit in self._removed.commits(self._history.log, self._commits, word):
            for change in self._history.log.by_commit[commit]:
                if inner is None and self._loses_inner(change, word):
                    inner = Departure(self._commit(commit), change.path)
                if self._removes(change, [word]) and not self._defined_in_commit(commit, [word]):
                    found = self._definitions(change.old[0], [word])
                    is_field = all(each.kind == "variable" and "." in each.name for each in found)
                    return None if is_field else inner or Departure(self._commit(commit), change.path)
        return None

    @cached_property
    def _commits(self) -> list[str]:
        return sorted(self._history.commits, key=self._history.log.rank.__getitem__)

    @cached_property
    def _uncommitted(self) -> list[Entry]:
        """The last commit's files, when the tree is not that commit."""
        at_tip = self._committed.snapshot
        if at_tip.find("") == self._tree.snapshot.find(""):
            return []
        return [entry for entry in at_tip.walk() if isinstance(entry, Entry)]

    def _commit(self, commit: str) -> Commit:
        return self._repository.store.commit(commit)

    def _changes(self, path: str) -> list[Change]:
        commits = self._history.commits
        return [change for change in self._history.log.by_path.get(path, ()) if change.commit in commits]

    def _newest_first(self, changes: Iterable[Change]) -> list[Change]:
        return sorted(changes, key=lambda change: -self._history.log.rank[change.commit])

    def _renames(self, commit: str) -> dict[str, str]:
        log = self._history.log
        return {old: new for parent in log.parents[commit][:1] for old, new in log.renames(parent, commit).items()}

    def _follow(self, deletion: Change) -> tuple[str | None, Change]:
        """Where git's renames lead now, if anywhere, and the last deletion on the way.

        Git pairs empty files at random, so one of those is not followed. A copy is followed only to blame its removal.
        """
        if deletion.old[0] is None or self._is_blank(deletion.old[0]):
            return None, deletion
        rank, at = self._history.log.rank, deletion
        renamed = self._renames(at.commit).get(at.path)
        later = {
            path: [each for each in self._changes(path) if not each.new and rank[each.commit] > rank[at.commit]]
            for path in ([renamed] if renamed else self._copies(at))
        }
        if not later or not all(later.values()):
            return renamed if renamed and self._tree.snapshot.holds(renamed) else None, at
        now, final = self._follow(self._newest_first(self._newest_first(each)[-1] for each in later.values())[0])
        return (now, final) if renamed or not now else (None, at)

    def _copies(self, deletion: Change) -> list[str]:
        """The files of the same name and bytes that outlived it."""
        then, old = self._repository.snapshot(deletion.commit), deletion.old[0]
        namesakes = self.ends.ending(deletion.path.rpartition("/")[2])[:_MOST_COPIES]
        with suppress(Unknowable):
            return [path for path in namesakes if old and (entry := then.find(path)) and entry.key == old.key]
        return []

    def _removal(self, path: str, final: Change, last_path: str) -> Departure:
        return Departure(self._commit(final.commit), path, last_path=last_path if last_path != path else None)

    def _uncommitted_copy(self, path: str) -> str | None:
        """The one new file with the very same bytes."""
        before, old = self._committed.snapshot, self._committed.snapshot.find(path)
        if old is None or old.kind != FILE or self._is_blank(old):
            return None
        with suppress(Unknowable):
            data, new = before.read(old), (entry for entry in self._tree.entries if not before.holds(entry.path))
            copies = [entry.path for entry in new if self._tree.snapshot.read(entry) == data]
            return copies[0] if len(copies) == 1 else None
        return None

    def _is_blank(self, entry: Entry) -> bool:
        with suppress(Unknowable):
            return not self._committed.snapshot.read(entry).strip()
        return False

    def _of_folder(self, folder: str, deletions: Sequence[Change]) -> Departure:
        homes: Counter[str] = Counter()
        fates = [(change.path.removeprefix(folder), *self._follow(change)) for change in deletions]
        homes.update(now.removesuffix(inner) for inner, now, _ in fates if now and now.endswith(inner))
        followed = sum(now is not None for _, now, _ in fates)
        for home, count in homes.most_common(1):
            if count * 2 >= len(deletions):
                return Departure(self._commit(deletions[0].commit), folder, home, is_certain=count == followed)
        inner, _, final = max(fates, key=lambda fate: self._history.log.rank[fate[2].commit])
        # Only a folder that moved whole is the same folder elsewhere.
        home = final.path.removesuffix(inner)
        if not followed and 2 * sum(each.path == home + name for name, _, each in fates) >= len(fates):
            return self._removal(folder, final, home)
        return Departure(self._commit(deletions[0].commit), folder)

    def _lineage(self, path: str) -> Iterator[Change]:
        """The changes to a file, newest first, back through its renames."""
        pending, seen = [path], {path}
        while pending:
            for change in self._newest_first(self._changes(pending.pop())):
                if any(change.old):
                    if change.new:
                        yield change
                    continue
                earlier = next((old for old, new in self._renames(change.commit).items() if new == change.path), None)
                if earlier and earlier not in seen:
                    seen.add(earlier)
                    pending.append(earlier)
                    parent = self._repository.snapshot(self._history.log.parents[change.commit][0])
                    yield change._replace(old=(parent.find(earlier),))

    def _removes(self, change: Change, names: Sequence[str]) -> bool:
        """Only a version that loses a line with one of the names is parsed."""
        old = change.old[0] if change.old else None
        lost = self._lines_with(old, names) - self._lines_with(change.new, names)
        if not lost or not all(self._defines(each, names) for each in change.old):
            return False
        return not self._defines(change.new, names) and not (change.new and self._is_damaged(change.new))

    def _loses_inner(self, change: Change, word: str) -> bool:
        old = change.old[0] if change.old else None
        if old is None or not self._lines_with(old, [word]) or self._lines_with(change.new, [word]):
            return False
        with suppress(Unknowable):
            found = (each.definition for each in definitions_in(self._committed.file(old), [word]))
            return any(each.placement == NESTED and each.kind != "variable" for each in found)
        return False

    def _of_definition(self, removal: Change, names: Sequence[str]) -> Departure:
        """It moved if one file gained it in the same commit and still has it. Otherwise that file's loss is blamed."""
        departure, gained = (
            Departure(self._commit(removal.commit), removal.path),
            self._defined_in_commit(removal.commit, names),
        )
        if len(gained) != 1:
            return departure
        moved = None if self._tree.snapshot.holds(gained[0]) else self.of_path(gained[0])
        path = moved.new_path if moved else gained[0]
        if path and self._defines(self._tree.snapshot.find(path), names, is_current=True):
            return departure._replace(new_path=path)
        rank, last_path = self._history.log.rank, path or (moved and moved.last_path) or gained[0]
        later = (each for each in self._lineage(last_path) if rank[each.commit] > rank[removal.commit])
        if loss := next((each for each in later if self._removes(each, names)), None):
            then = self._of_definition(loss, names)
            if then.new_path:
                return departure._replace(new_path=then.new_path)
            return departure._replace(commit=then.commit, last_path=then.last_path or loss.path)
        return departure._replace(commit=moved.commit, last_path=last_path) if moved and not path else departure

    def _defined_in_commit(self, commit: str, names: Sequence[str]) -> list[str]:
        changes = self._history.log.by_commit[commit]
        gaining = (each for each in changes if self._defines(each.new, names))
        return [each.path for each in gaining if not any(self._defines(old, names) for old in each.old)]

    def _lines_with(self, entry: Entry | None, names: Sequence[str]) -> Counter[bytes]:
        if entry is None or entry.kind != FILE or not analyser_of(entry.path):
            return Counter()
        data, words = self._repository.store.blob(entry.key, entry.path), [name.encode() for name in names]
        if not all(word in data for word in words):
            return Counter()
        return Counter(line for word in words for line in data.split(b"\n") if word in line)

    def _defines(self, entry: Entry | None, names: Sequence[str], is_current: bool = False) -> bool:
        return bool(self._definitions(entry, names, is_current))

    def _definitions(self, entry: Entry | None, names: Sequence[str], is_current: bool = False) -> list[Definition]:
        if entry is None or entry.kind != FILE or not analyser_of(entry.path):
            return []
        with suppress(Unknowable):
            file = (self._tree.project if is_current else self._committed).file(entry)
            return [each.definition for each in definitions_in(file, names) if each.definition.placement != NESTED]
        return []

    def _is_damaged(self, entry: Entry) -> bool:
        return bool(self._committed.file(entry).index.damage)

    @cached_property
    def _committed(self) -> Project:
        """Reads any commit's entries, even when the tree is the files on disk."""
        return self._tree.project.at(self._repository.snapshot(self._history.tip))
