"""The repository and the commit that each row is checked at."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.observations import Reason, Unknowable
from auditor.core.rows import Claim
from auditor.datasets.dataset import Dataset
from auditor.datasets.formats.markdown import is_markdown
from auditor.engine.engine import Engine, Task
from auditor.engine.setting import Place
from auditor.languages.source import blob_id
from auditor.languages.suffixes import is_code
from auditor.rules.plan import Check, stuck
from auditor.subjects.clones import find_clone, holds_clones, is_repository
from auditor.subjects.repository import enclosing_repository


@dataclass
class Repositories:
    engine: Engine
    dataset: Dataset
    # As --repo and --rev name them.
    named: Path | None
    rev: str | None
    is_uncommitted: bool
    # By the dataset or its rule file.
    pinned: str | None
    # For each value of the `repo` field.
    folders: Mapping[str, Path]
    # What the rows' labels are derived by. None for rows that are no facts.
    checks: Callable[[], Iterable[Check]] | None
    # A revision that stands in for each row's own.
    moved_to: str | None = None
    _places: dict[tuple[str | None, str | None], Place | Unknowable] = field(default_factory=dict, init=False)

    @cached_property
    def repo(self) -> Path:
        """By default the one around the current folder, or around a document."""
        table = self.dataset.table
        return self.named or enclosing_repository(Path(table.place(0)[0]).parent if is_markdown(table) else Path())

    @cached_property
    def default_place(self) -> Place:
        """Where the rows that name no `repo` or `rev` are checked."""
        place = Place(self.repo, self._commit(self.repo, self.rev or self.pinned))
        if not self.engine.observer(self.repo).repository.has_history and self._is_wrong_folder():
            raise AuditError(f"{self.repo} is not a git repository, and holds no source files; check --repo")
        return place

    @property
    def places(self) -> list[Place]:
        """Those that have been read."""
        return [each for each in self._places.values() if isinstance(each, Place)]

    @property
    def commit(self) -> str | None:
        """The audited commit. None for files on disk, and when the rows name several."""
        place, commits = self._places.get((None, None)), {each.commit for each in self.places}
        return place.commit if isinstance(place, Place) else commits.pop() if len(commits) == 1 else None

    def at(self, revision: str) -> "Repositories":
        return replace(self, moved_to=revision)

    def place(self, claim: Claim) -> Place:
        """Raises Unknowable for a row whose own `repo` or `rev` is not there."""
        key = (claim.repo, claim.rev)
        if key not in self._places:
            try:
                found = self._locate(claim) if any(key) else self.default_place
                self._places[key] = self._resolved(found.repo, self.moved_to) if self.moved_to else found
            except Unknowable as problem:
                self._places[key] = problem
        place = self._places[key]
        if isinstance(place, Unknowable):
            raise place.with_traceback(None)
        return place

    def task(self, claim: Claim, check: Check) -> Task:
        try:
            return self.place(claim), check
        except Unknowable as problem:
            return Place(self.repo, None), stuck(problem.reason, problem.detail)

    def project_names(self) -> list[str]:
        """What a sentence may call the repository."""
        from auditor.languages.manifests.own_name import own_names

        names = [self.repo.resolve().name.removesuffix(".git")]
        with suppress(AuditError):  # Whoever reads the repository next reports it.
            commit = self._commit(self.repo, self.rev or self.pinned)
            names += own_names(self.engine.observer(self.repo).view(commit).snapshot)
        return names

    def left_out(self) -> list[str]:
        """How to know the dataset inside its repository: by its blob ids, and by its path if it lies there."""
        path, repos = self.dataset.table.path, dict.fromkeys(place.repo for place in self.places)
        inside = (self.engine.observer(repo).repository.relative(path) for repo in repos if path)
        return sorted({*blob_ids([path] if path else []), *filter(None, inside)})

    def _resolved(self, repo: Path, revision: str) -> Place:
        return Place(repo, self.engine.observer(repo).repository.resolve(revision))

    def _commit(self, repo: Path, revision: str | None) -> str | None:
        repository = self.engine.observer(repo).repository
        if self.is_uncommitted or not (repository.has_history or self.rev):
            repository.subject(None)  # A bare repository has no files on disk.
            return None
        try:
            return repository.resolve(revision or "HEAD")
        except AuditError as error:
            if revision and not self.rev:
                raise AuditError(
                    f"{error}. The dataset or its rule file pins it; check --repo, or pass --rev"
                ) from None
            raise

    def _is_wrong_folder(self) -> bool:
        """Any folder can be audited, but in one with no code at all every `defines` would seem false."""
        view = self.engine.observer(self.repo).view(None)
        with suppress(Unknowable):
            if self.checks is None or any(is_code(entry.path) for entry in view.snapshot.walk()):
                return False
            leaves = [leaf for check in self.checks() for leaf in check.leaves() if leaf.resolves_names]
            return bool(leaves) and not any(view.scope(leaf.subject).members for leaf in leaves)
        return False

    def _locate(self, claim: Claim) -> Place:
        repo = self.repo if claim.repo is None else self._find_repo(claim.repo)
        if claim.rev is None and repo == self.repo:
            return self.default_place
        if repo == self.repo:
            self.engine.observer(repo)  # A bad --repo is bad usage, not one row's problem.
        try:
            return Place(repo, self._commit(repo, self.rev)) if claim.rev is None else self._resolved(repo, claim.rev)
        except AuditError as error:
            raise Unknowable(Reason.UNKNOWN_REVISION, str(error)) from None

    def _find_repo(self, name: str) -> Path:
        beside = self.dataset.table.path.parent if self.dataset.table.path else None
        homes = [folder for folder in (self.named, beside, Path()) if folder is not None]
        # A benchmark's rows come from elsewhere, so only the user's own facts may name a folder by its path.
        paths = [folder / name for folder in homes] if self.checks else []
        for folder in [self.folders[name]] if name in self.folders else paths:
            with suppress(OSError, ValueError):
                # `click` under a clone of click is a package, not the repository of that name.
                if folder.is_dir() and (is_repository(folder) or not self._one_repo):
                    return folder
        if self.named and (clone := find_clone(self.named, name)):
            return clone
        if self._one_repo:
            return self.repo
        where = "the folder that --repo names, or list it under `repos:` in a rule file"
        raise Unknowable(Reason.REPO_NOT_FOUND, f"no folder '{name}'; clone it into {where}")

    @cached_property
    def _one_repo(self) -> bool:
        """Whether --repo can stand for the one repository that all rows name, perhaps by its URL."""
        if self.named is None or len({fact.claim.repo for fact in self.dataset.rows} - {None}) != 1:
            return False
        return not holds_clones(self.named) if self.checks else is_repository(self.named)


def blob_ids(paths: Iterable[Path]) -> Iterator[str]:
    for file in [part for path in paths for part in (path.iterdir() if path.is_dir() else [path])]:
        if file.is_file() and 0 < file.stat().st_size <= limits.SOURCE_FILE_BYTES:
            data = file.read_bytes()
            yield from (blob_id(data), blob_id(data.replace(b"\r\n", b"\n")))  # Git may store either line end.
