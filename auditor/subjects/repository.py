"""What `--repo` names: a work tree, a folder inside one, a bare repository or a plain folder."""

import os
from contextlib import suppress
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from auditor.core.errors import AuditError
from auditor.core.observations import Reason, Unknowable
from auditor.subjects.commit import CommitSubject
from auditor.subjects.folder import FolderSubject
from auditor.subjects.history import CommitLog, History
from auditor.subjects.index import StagedSubject, listings, parse_index
from auditor.subjects.objects import ObjectStore, decode_path
from auditor.subjects.snapshot import SUBMODULE, Snapshot
from auditor.subjects.subject import Subject

_HISTORIES_KEPT = 8


def enclosing_repository(start: Path) -> Path:
    """The work tree that a folder lies in, or else the folder itself."""
    folder = start.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


class Repository:
    def __init__(self, path: Path, staged: bool = False) -> None:
        """With `staged`, the uncommitted files are those of git's index, not those on disk."""
        if not path.is_dir():
            problem = "is a file" if path.exists() else "does not exist"
            raise AuditError(f"{path} {problem}; --repo takes a git repository or a folder of source files")
        self.path = path
        self._staged = staged
        folder = path.resolve()
        is_git_dir = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        git_dir = folder if is_git_dir else folder / ".git"
        # Where the files are on disk; None for a bare repository.
        self.work_tree = (folder.parent if folder.name == ".git" else None) if is_git_dir else folder
        self._name = (self.work_tree or folder).name.removesuffix(".git")
        self._store = ObjectStore(git_dir) if git_dir.exists() else _store_above(folder)
        self.history = lru_cache(_HISTORIES_KEPT)(self._history)
        if self._store:
            output, failure = self._store.run("rev_parse", "--git-path", "shallow", "--absolute-git-dir")
            if failure is not None:
                raise AuditError(f"{path} is not a readable git repository: {failure}")
            self._top = folder.parents[self._store.prefix.count("/")] if self._store.prefix else git_dir.parent
            self._shallow_file, self._git_dir = (self._top / line for line in os.fsdecode(output).splitlines())
        elif not any(folder.iterdir()):
            raise AuditError(f"{path} is not a git repository, and holds no files")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._store:
            self._store.close()

    @property
    def has_history(self) -> bool:
        return self._store is not None

    @property
    def is_shallow(self) -> bool:
        return self.has_history and self._shallow_file.is_file()

    @property
    def store(self) -> ObjectStore:
        if self._store is None:
            raise Unknowable(Reason.NO_HISTORY, f"{self.path} is a plain folder, which has no history")
        return self._store

    def resolve(self, revision: str) -> str:
        """The full id of the commit that a revision names."""
        if self._store is None:
            top = enclosing_repository(self.path)
            hint = f"; it lies in {top}, where no commit at HEAD holds it" if top != self.work_tree else ""
            raise AuditError(f"{self.path} is not a git repository, so it has no revision '{revision}'{hint}")
        commit = self._store.resolve(revision)
        if commit is None and revision == "HEAD":
            raise AuditError(f"{self.path} has no commit at HEAD; pass --rev, or --worktree to read uncommitted files")
        if commit is None:
            hint = "; the clone is shallow" if self.is_shallow else ""
            raise AuditError(f"unknown revision '{revision}' in {self.path}{hint}")
        return commit

    def snapshot(self, commit: str | None) -> Snapshot:
        return self.subject(commit).snapshot()

    def subject(self, commit: str | None) -> Subject:
        """A commit by its full id, or with None the files on disk."""
        if commit is not None:
            return CommitSubject(self.store, commit, self._name, self.history)
        if self.work_tree is None:
            raise AuditError(f"{self.path} is a bare repository, so it has no work tree to read")
        if self._store is None and self._staged:
            raise AuditError(f"{self.path} is not a git repository, so nothing in it is staged")
        return self._work_tree_subject(self.work_tree) if self._store else FolderSubject(self.work_tree)

    def _work_tree_subject(self, root: Path) -> Subject:
        store, head = self.store, self.store.resolve("HEAD")
        index = list(parse_index(self._list_files("-t", "--stage"), store))
        if self._staged:
            if conflicts := [each.entry.path for each in index if each.is_in_conflict]:
                raise AuditError(f"{conflicts[0]} has a merge conflict; resolve it, and stage the result")
            return StagedSubject(store, listings(each.entry for each in index), self._name, head, self.history)
        absent = listings(
            entry
            for entry, is_checked_out, _ in index
            if (not (root / entry.path / ".git").exists() if entry.kind == SUBMODULE else not is_checked_out)
        )
        others = self._list_files("--others", "--ignored", "--exclude-standard", "--directory")
        ignored = set(filter(None, (store.inside(path.rstrip("/")) for path in others)))
        return FolderSubject(root, store, head, self.history, ignored, absent)

    def _list_files(self, *options: str) -> list[str]:
        # During `git commit -a`, a hook is told of a temporary index. It may be another repository's.
        told = (self._top / os.environ.get("GIT_INDEX_FILE", "")).resolve()
        index = told if told.parent == self._git_dir.resolve() else self._git_dir / "index"
        places = {"GIT_WORK_TREE": str(self._top), "GIT_INDEX_FILE": str(index)}
        output, failure = self.store.run("ls_files", "-z", *options, *self.store.pathspec, stdin=b"", **places)
        if failure is not None:
            raise AuditError(f"git cannot list the files of {self.path}: {failure}")
        return decode_path(output).split("\0")[:-1]

    def relative(self, file: Path) -> str | None:
        """A file's path inside the work tree, if it lies there."""
        resolved = file.resolve()
        if self.work_tree is None or not resolved.is_relative_to(self.work_tree):
            return None
        return resolved.relative_to(self.work_tree).as_posix()

    @cached_property
    def _log(self) -> CommitLog:
        return CommitLog(self.store, self._shallow_file)

    def _history(self, tip: str | None) -> History:
        if tip is None:
            raise Unknowable(Reason.NO_HISTORY, f"{self.path} has no commits to look back through")
        return History(self._log, tip)


def _store_above(folder: Path) -> ObjectStore | None:
    """For a folder of a larger repository. One that HEAD does not hold, such as a download, is a plain folder."""
    top = enclosing_repository(folder)
    if top == folder:
        return None
    store = ObjectStore(top / ".git", folder.relative_to(top).as_posix())
    with suppress(Unknowable):
        if (head := store.resolve("HEAD")) and store.root(head):
            return store
    store.close()
    return None
