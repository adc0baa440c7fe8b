"""What `--repo` names: a work tree, a bare repository or a plain folder."""

from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

from auditor.core.errors import AuditError
from auditor.core.observations import Reason, Unknowable
from auditor.subjects.commit import CommitSubject
from auditor.subjects.folder import FolderSubject
from auditor.subjects.history import CommitLog, History
from auditor.subjects.objects import ObjectStore, decode_path
from auditor.subjects.snapshot import Snapshot
from auditor.subjects.subject import Subject

_HISTORIES_KEPT = 8


def enclosing_repository(start: Path) -> Path:
    """The work tree that a folder lies in, or else the folder itself."""
    folder = start.resolve()
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), folder)


class Repository:
    def __init__(self, path: Path) -> None:
        if not path.is_dir():
            problem = "is a file" if path.exists() else "does not exist"
            raise AuditError(f"{path} {problem}; --repo takes a git repository or a folder of source files")
        self.path = path
        folder = path.resolve()
        is_git_dir = (folder / "HEAD").is_file() and (folder / "objects").is_dir()
        git_dir = folder if is_git_dir else folder / ".git"
        # Where the files are on disk; None for a bare repository.
        self.work_tree = (folder.parent if folder.name == ".git" else None) if is_git_dir else folder
        self._name = (self.work_tree or folder).name.removesuffix(".git")
        self._store = ObjectStore(git_dir) if git_dir.exists() else None
        self.history = lru_cache(_HISTORIES_KEPT)(self._history)
        if self._store:
            output, failure = self._store.run("rev_parse", "--git-path", "shallow", "--git-path", "index")
            if failure is not None:
                raise AuditError(f"{path} is not a readable git repository: {failure}")
            self._shallow_file, self._index_file = (git_dir.parent / line for line in decode_path(output).splitlines())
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
    def store(self) -> ObjectStore:
        if self._store is None:
            raise Unknowable(Reason.NO_HISTORY, f"{self.path} is a plain folder, which has no history")
        return self._store

    def resolve(self, revision: str) -> str:
        """The full id of the commit that a revision names."""
        if self._store is None:
            top = enclosing_repository(self.path)
            hint = f"; its repository is {top}" if top != self.work_tree else ""
            raise AuditError(f"{self.path} is not a git repository, so it has no revision '{revision}'{hint}")
        commit = self._store.resolve(revision)
        if commit is None and revision == "HEAD":
            raise AuditError(f"{self.path} has no commit at HEAD; pass --rev, or --worktree to read uncommitted files")
        if commit is None:
            hint = "; the clone is shallow" if self._shallow_file.is_file() else ""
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
        if self._store is None:
            return FolderSubject(self.work_tree)
        options = ("-z", "--others", "--ignored", "--exclude-standard", "--directory")
        places = {"GIT_WORK_TREE": str(self.work_tree), "GIT_INDEX_FILE": str(self._index_file)}
        ignored = decode_path(self._store.run("ls_files", *options, stdin=b"", **places)[0]).split("\0")
        return FolderSubject(
            self.work_tree, self._store.resolve("HEAD"), {path.rstrip("/") for path in ignored}, self.history
        )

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
