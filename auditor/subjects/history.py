"""Every version of every file, read in bulk and shared between the revisions of one repository."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from auditor.core.observations import Reason, Unknowable
from auditor.subjects.objects import ObjectStore, Tree, decode_path
from auditor.subjects.patterns import Pattern
from auditor.subjects.snapshot import FOLDER, Entry, Gap, join, kind_of_mode


class Change(NamedTuple):
    """A version that no parent of the commit had. A merge that takes one side's version is no change."""

    commit: str
    path: str
    # None when the commit deletes the path.
    new: Entry | None
    # What each parent had there.
    old: tuple[Entry | None, ...]


class CommitLog:
    """The commits read so far. It grows as more tips are asked for."""

    def __init__(self, store: ObjectStore, shallow_file: Path) -> None:
        self.store = store
        self.parents: dict[str, tuple[str, ...]] = {}
        # Parents always rank below their children.
        self.rank: dict[str, int] = {}
        self.by_commit: dict[str, list[Change]] = defaultdict(list)
        self.by_path: dict[str, list[Change]] = defaultdict(list)
        self.gaps: dict[str, list[Gap]] = defaultdict(list)
        self.paths: list[str] = []
        self._shallow = set(shallow_file.read_text().split()) if shallow_file.is_file() else set()
        self._tips: list[str] = []
        self._renames: dict[tuple[str, str], dict[str, str]] = {}

    def load(self, tip: str) -> None:
        if tip in self.parents:
            return
        commits = self._list_commits(tip)
        self._tips.append(tip)
        for commit, parents in commits:
            self.parents[commit] = parents
            self.rank[commit] = len(self.rank)
            if commit in self._shallow:
                detail = f"the clone is shallow and ends at {commit[:7]}; run `git fetch --unshallow`"
                self.gaps[commit].append(Gap("", Unknowable(Reason.SHALLOW_HISTORY, detail)))
        for change in self._read_changes([commit for commit, _ in commits]):
            self.by_commit[change.commit].append(change)
            self.by_path[change.path].append(change)
        self.paths = sorted(self.by_path)

    def renames(self, parent: str, commit: str) -> dict[str, str]:
        """Old path to new, by git's own rename detection."""
        if (parent, commit) not in self._renames:
            # Past `diff.renameLimit`, git would call a renamed file deleted.
            options = ("-r", "-M", "-l0", "-z", "--name-status", "--diff-filter=R")
            fields = decode_path(self.store.run("diff_tree", *options, parent, commit)[0]).split("\0")
            pairs = zip(map(self.store.inside, fields[1::3]), map(self.store.inside, fields[2::3]), strict=False)
            self._renames[parent, commit] = {old: new for old, new in pairs if old and new}
        return self._renames[parent, commit]

    def _list_commits(self, tip: str) -> list[tuple[str, tuple[str, ...]]]:
        """The ancestors not yet known, oldest first."""
        wanted = "".join([f"{tip}\n", *(f"^{known}\n" for known in self._tips)]).encode()
        output, failure = self.store.run("rev_list", "--parents", "--date-order", "--reverse", "--stdin", stdin=wanted)
        if failure is None:
            rows = [line.split() for line in output.decode().splitlines()]
            return [(row[0], tuple(row[1:])) for row in rows if row[0] not in self.parents]
        return self._walk_commits(tip)

    def _walk_commits(self, tip: str) -> list[tuple[str, tuple[str, ...]]]:
        """The slow way, for a history that git refuses to list because a commit is missing."""
        found: dict[str, tuple[str, ...]] = {}
        pending = [tip]
        while pending:
            commit = pending.pop()
            if commit in found or commit in self.parents:
                continue
            try:
                found[commit] = () if commit in self._shallow else self.store.commit(commit).parents
            except Unknowable as problem:
                found[commit] = ()
                self.gaps[commit].append(Gap("", problem))
            pending += found[commit]
        return [(commit, found[commit]) for commit in TopologicalSorter(found).static_order() if commit in found]

    def _read_changes(self, commits: Sequence[str]) -> list[Change]:
        options = ("--stdin", "--always", "--root", "-r", "-c", "--raw", "-z", "--no-renames", "--no-abbrev")
        wanted = "".join(f"{commit}\n" for commit in commits).encode()
        output, failure = self.store.run("diff_tree", *options, *self.store.pathspec, stdin=wanted)
        if failure is None:
            return list(_parse_raw_diff(decode_path(output), self.store))
        # Git gives up at the first missing tree. Comparing trees here confines the gap to that folder.
        changes: list[Change] = []
        for commit in commits:
            roots = [self._root(commit, side) for side in (commit, *self.parents[commit])]
            changes += self._compare(commit, "", roots if len(roots) > 1 else [*roots, None])
        return changes

    def _root(self, commit: str, side: str) -> Entry | None:
        try:
            return Entry("", FOLDER, self.store.root(side))
        except Unknowable as problem:
            self.gaps[commit].append(Gap("", problem))
            return None

    def _compare(self, commit: str, folder: str, sides: Sequence[Entry | None]) -> Iterator[Change]:
        trees = [self._tree(commit, side) for side in sides]
        for name in sorted({name for tree in trees for name in tree}):
            new, *old = (tree.get(name) for tree in trees)
            if new in old:
                continue
            path = join(folder, name)
            entries = [item and Entry(path, kind_of_mode(item[0]), item[1]) for item in (new, *old)]
            folders = [entry if entry and entry.kind == FOLDER else None for entry in entries]
            files = [entry if entry and entry.kind != FOLDER else None for entry in entries]
            if any(folders):
                yield from self._compare(commit, path, folders)
            if files[0] not in files[1:]:
                yield Change(commit, path, files[0], tuple(files[1:]))

    def _tree(self, commit: str, folder: Entry | None) -> Tree:
        try:
            return self.store.tree(folder.key) if folder else {}
        except Unknowable as problem:
            self.gaps[commit].append(Gap(folder.path if folder else "", problem))
            return {}


def _parse_raw_diff(output: str, store: ObjectStore) -> Iterator[Change]:
    fields, commit = iter(output.split("\0")), ""
    for field in fields:
        if not field.startswith(":"):
            commit = field.strip()
            continue
        path = store.inside(next(fields))
        if path is None:
            continue
        words = field.lstrip(":").split(" ")
        sides = len(words) // 2
        *old, new = (
            None if mode == "000000" else Entry(path, kind_of_mode(mode), key)
            for mode, key in zip(words[:sides], words[sides:], strict=False)
        )
        yield Change(commit, path, new, tuple(old))


class History:
    """One commit and its ancestors, along every parent of every merge."""

    def __init__(self, log: CommitLog, tip: str) -> None:
        log.load(tip)
        self.log = log
        self.tip = tip
        self.commits = {tip}
        pending = [tip]
        while pending:
            for parent in log.parents[pending.pop()]:
                if parent not in self.commits:
                    self.commits.add(parent)
                    pending.append(parent)
        self._order: dict[str, int] | None = None

    @property
    def order(self) -> dict[str, int]:
        """Each commit's distance from the top of a newest-first listing, whatever else has been loaded."""
        if self._order is None:
            output, failure = self.log.store.run("rev_list", "--date-order", self.tip)
            listed = sorted(self.commits, key=self.log.rank.__getitem__)[::-1] if failure else output.decode().split()
            self._order = {commit: position for position, commit in enumerate(listed)}
        return self._order

    @cached_property
    def paths(self) -> list[str]:
        """Every path that was ever in the tree."""
        return [path for path in self.log.paths if any(each.commit in self.commits for each in self.log.by_path[path])]

    def changes(self, patterns: Iterable[Pattern]) -> list[Change]:
        """The changes to paths that any pattern covers, newest first."""
        paths = {path for pattern in patterns for path in self._paths(pattern)}
        found = [change for path in paths for change in self.log.by_path[path] if change.commit in self.commits]
        order = self.order
        return sorted(found, key=lambda change: (order[change.commit], change.path))

    def gap(self, patterns: Sequence[Pattern]) -> Unknowable | None:
        """Why `changes` may be incomplete."""
        commits = sorted(self.commits & self.log.gaps.keys())
        gaps = (gap for commit in commits for gap in self.log.gaps[commit])
        return next((gap.problem for gap in gaps if any(pattern.reaches(gap.path) for pattern in patterns)), None)

    def descendants(self, commit: str) -> set[str]:
        """The commit, and the later ones that have it as an ancestor."""
        found = {commit}
        for later in sorted(self.commits, key=self.log.rank.__getitem__):
            if not found.isdisjoint(self.log.parents[later]):
                found.add(later)
        return found

    def _paths(self, pattern: Pattern) -> list[str]:
        paths, base = self.log.paths, pattern.base
        # U+10FFFF sorts after any character that can follow the base.
        nearby = paths[bisect_left(paths, base) : bisect_left(paths, base + "\U0010ffff")]
        return [path for path in nearby if pattern.covers(path)]
