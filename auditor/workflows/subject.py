"""What every command that reads a subject starts from: the dataset, its rules, its repositories and an engine."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.facts import Claim, Fact
from auditor.core.observations import Reason, Unknowable
from auditor.datasets import lineage
from auditor.datasets.dataset import FACT_REQUIRED, Dataset, load_dataset
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, fold
from auditor.engine.engine import Engine, Task
from auditor.engine.setting import Place, Setting
from auditor.engine.workers import Workers
from auditor.languages.cache import default_folder
from auditor.languages.source import blob_id
from auditor.languages.suffixes import is_code
from auditor.results.findings import Location
from auditor.rules.plan import Check, Plan, stuck
from auditor.rules.planner import Planner
from auditor.subjects.clones import find_clone, holds_clones, is_repository
from auditor.subjects.repository import enclosing_repository
from auditor.workflows.opening import Opened, open_source

if TYPE_CHECKING:
    from auditor.rules.readings import Reading

Shared = TypeVar("Shared")

# Stands for the rule of a fact that a reading decides.
BY_READING = "reading"

# A dataset of this size has thousands of facts.
_BYTES_WORTH_WORKERS = limits.MIB


@dataclass(frozen=True)
class SubjectOptions:
    # By default, the repository around the current folder.
    repo: Path | None = None
    rev: str | None = None
    worktree: bool = False
    rules: Sequence[str | PathLike[str]] = ()
    subjects: Path | dict[str, list[str]] | None = None
    jobs: int = 1
    cache: bool = True
    # Datasets that no row may also be in.
    against: Sequence[TableSource] = ()
    # Read what the next commit will hold.
    staged: bool = False
    # The file of `audit interpret`, for the claims that the rules leave open.
    readings: Path | None = None
    # Go on past a line that holds no record, where the kind of dataset can report it.
    with_broken_lines: bool = False

    @property
    def is_uncommitted(self) -> bool:
        return self.worktree or self.staged


class Workspace:
    """Use it in a `with` block, which ends its git processes and workers."""

    def __init__(
        self, source: TableSource | Opened, options: SubjectOptions, reading: ReadOptions | None = None
    ) -> None:
        if options.worktree and options.rev:
            raise AuditError("--worktree reads the files on disk, so it cannot go with --rev")
        if options.staged and (options.worktree or options.rev):
            raise AuditError("--staged reads what is being committed, so it cannot go with --worktree or --rev")
        self.options = options
        self.workers = Workers(options.jobs)
        is_large = isinstance(source, Path) and source.is_file() and source.stat().st_size > _BYTES_WORTH_WORKERS
        if is_large and options.repo:
            self.workers.warm_up("auditor.engine.engine", "git", "importlib.metadata")
        try:
            if not isinstance(source, Opened):
                names_a_repository = bool(options.repo or options.rev) or options.is_uncommitted
                source = open_source(
                    source,
                    options.rules,
                    options.subjects,
                    reading or ReadOptions(),
                    names_a_repository,
                    options.with_broken_lines,
                )
            table, self.sources, self.rules, self.reading, self.kind = source
            self.dataset = self.load(table)
            self.planner = Planner(self.rules, self.dataset.columns, self.answer_fields, self._project_names)
            self.engine = Engine(self._setting(), self.workers)
        except BaseException:
            self.workers.close()
            raise
        self._places: dict[tuple[str | None, str | None], Place | Unknowable] = {}
        self._shared: dict[object, Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()

    def load(self, source: TableSource, reading: ReadOptions | None = None) -> Dataset:
        """Another dataset of the same kind."""
        reading = reading or self.reading
        if self.kind and not self.rules.labelled:
            return self.kind.load(read_table(source, reading), reading)
        return load_dataset(source, reading, FACT_REQUIRED if self.rules.labelled else ("id",))

    @cached_property
    def against(self) -> list[Dataset]:
        if self.kind and not self.rules.labelled:
            tables = (read_table(source, self.reading) for source in self.options.against)
            return [self.kind.load_compared(table, self.reading) for table in tables]
        return [self.load(source) for source in self.options.against]

    def shared(self, factory: Callable[[Any], Shared]) -> Shared:
        """`factory(self)`, made once."""
        if factory not in self._shared:
            self._shared[factory] = factory(self)
        made: Shared = self._shared[factory]
        return made

    @cached_property
    def plans(self) -> list[Plan]:
        """For each fact, its rule and what that checks. `plan.check.leaves()` gives relation, value and subject."""
        plans = list(self._planned)
        for row, reading in self.readings.items():
            if reading.check is not None:
                plans[row] = Plan(BY_READING, _with_options(reading.check, self.rules.options))
        return plans

    @cached_property
    def _planned(self) -> list[Plan]:
        return [self.planner.plan(fact.claim) for fact in self.dataset.facts]

    @cached_property
    def readings(self) -> Mapping[int, "Reading"]:
        """By row, for the claims that no rule understands in full."""
        if self.options.readings is None:
            return {}
        if not self.rules.labelled:
            raise AuditError(f"--readings is for claims about code, and {self.dataset.name} holds none")
        from auditor.rules.readings import read_readings

        facts = self.dataset.facts
        given = read_readings(self.options.readings, [fact.claim for fact in facts])
        are_open = (plan.rule is None or not all(each.check for each in plan.clauses) for plan in self._planned)
        return {fact.row: given[fact.id] for fact in compress(facts, are_open) if fact.id in given}

    @cached_property
    def repo(self) -> Path:
        return self.options.repo or enclosing_repository(self.kind.home(self.dataset) if self.kind else Path())

    @property
    def pinned(self) -> str | None:
        return self.dataset.pinned_commit or self.rules.commit

    @cached_property
    def default_place(self) -> Place:
        """Where the facts that name no `repo` or `rev` are checked."""
        place = Place(self.repo, self._commit(self.repo, self.options.rev or self.pinned))
        if not self.engine.observer(self.repo).repository.has_history and self._is_wrong_folder():
            raise AuditError(f"{self.repo} is not a git repository, and holds no source files; check --repo")
        return place

    @property
    def commit(self) -> str | None:
        """The audited commit. None for files on disk, and when the facts name several."""
        place = self._places.get((None, None))
        commits = {each.commit for each in self._places.values() if isinstance(each, Place)}
        return place.commit if isinstance(place, Place) else commits.pop() if len(commits) == 1 else None

    @property
    def answer_fields(self) -> list[str]:
        """The fields that the rules or the dataset declare to carry the label, under either of their names."""
        in_meta = self.dataset.meta.get("answer_fields")
        columns = [*self.rules.answer_fields, *(map(str, in_meta) if isinstance(in_meta, list) else ())]
        return columns + [name for name, column in self.dataset.columns.items() if fold(column) in map(fold, columns)]

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        return [
            *self.sources,
            *map(lineage.sidecar_path, self.sources),
            *self.rules.paths,
            *filter(None, [self.options.readings]),
        ]

    def place(self, claim: Claim) -> Place:
        """Raises Unknowable for a fact whose own `repo` or `rev` is not there."""
        key = (claim.repo, claim.rev)
        if key not in self._places:
            try:
                self._places[key] = self._locate(claim) if any(key) else self.default_place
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

    def own_task(self, fact: Fact) -> Task:
        """The check that derives the fact's label."""
        return self.task(fact.claim, self.plans[fact.row].check)

    def location(self, fact: Fact | None) -> Location:
        return Location(self.dataset.name) if fact is None else Location(*self.dataset.table.place(fact.row))

    def left_out_of_repository(self) -> list[str]:
        """How to know the dataset inside its repository: by its blob ids, and by its path if it lies there."""
        path = self.dataset.table.path
        repos = dict.fromkeys(place.repo for place in self._places.values() if isinstance(place, Place))
        inside = (self.engine.observer(repo).repository.relative(path) for repo in repos if path)
        return sorted({*_blob_ids([path] if path else []), *filter(None, inside)})

    def _project_names(self) -> list[str]:
        """What a sentence may call the repository."""
        from auditor.languages.manifests.own_name import own_names

        names = [self.repo.resolve().name.removesuffix(".git")]
        with suppress(AuditError):  # Whoever reads the repository next reports it.
            commit = self._commit(self.repo, self.options.rev or self.pinned)
            names += own_names(self.engine.observer(self.repo).view(commit).snapshot)
        return names

    def _commit(self, repo: Path, revision: str | None) -> str | None:
        repository = self.engine.observer(repo).repository
        if self.options.is_uncommitted or not (repository.has_history or self.options.rev):
            repository.subject(None)  # A bare repository has no files on disk.
            return None
        try:
            return repository.resolve(revision or "HEAD")
        except AuditError as error:
            if revision and not self.options.rev:
                raise AuditError(
                    f"{error}. The dataset or its rule file pins it; check --repo, or pass --rev"
                ) from None
            raise

    def _is_wrong_folder(self) -> bool:
        """Any folder can be audited, but in one with no code at all every `defines` would seem false."""
        view = self.engine.observer(self.repo).view(None)
        with suppress(Unknowable):
            if any(is_code(entry.path) for entry in view.snapshot.walk()):
                return False
            leaves = [leaf for plan in self.plans for leaf in plan.check.leaves() if leaf.resolves_names]
            return bool(leaves) and not any(view.scope(leaf.subject).members for leaf in leaves)
        return False

    def _locate(self, claim: Claim) -> Place:
        repo = self.repo if claim.repo is None else self._find_repo(claim.repo)
        if claim.rev is None and repo == self.repo:
            return self.default_place
        if repo == self.repo:
            self.engine.observer(repo)  # A bad --repo is bad usage, not one fact's problem.
        try:
            if claim.rev is None:
                return Place(repo, self._commit(repo, self.options.rev))
            return Place(repo, self.engine.observer(repo).repository.resolve(claim.rev))
        except AuditError as error:
            raise Unknowable(Reason.UNKNOWN_REVISION, str(error)) from None

    def _find_repo(self, name: str) -> Path:
        beside = self.dataset.table.path.parent if self.dataset.table.path else None
        homes = [folder for folder in (self.options.repo, beside, Path()) if folder is not None]
        # A benchmark's rows come from elsewhere, so only the user's own facts may name a folder by its path.
        paths = [folder / name for folder in homes] if self.rules.labelled else []
        for folder in [self.rules.repos[name]] if name in self.rules.repos else paths:
            with suppress(OSError, ValueError):
                # `click` under a clone of click is a package, not the repository of that name.
                if folder.is_dir() and (is_repository(folder) or not self._one_repo):
                    return folder
        if self.options.repo and (clone := find_clone(self.options.repo, name)):
            return clone
        if self._one_repo:
            return self.repo
        where = "the folder that --repo names, or list it under `repos:` in a rule file"
        raise Unknowable(Reason.REPO_NOT_FOUND, f"no folder '{name}'; clone it into {where}")

    @cached_property
    def _one_repo(self) -> bool:
        """Whether --repo can stand for the one repository that all facts name, perhaps by its URL."""
        repo = self.options.repo
        if repo is None or len({fact.claim.repo for fact in self.dataset.facts} - {None}) != 1:
            return False
        return not holds_clones(repo) if self.rules.labelled else is_repository(repo)

    def _setting(self) -> Setting:
        files = [file for file in self.inputs if file.exists()]
        earlier = [str(path) for step in lineage.steps(self.dataset.meta) for path in step.get("left_out") or ()]
        return Setting(
            self.rules.subjects,
            frozenset(file.resolve() for file in files),
            frozenset({*_blob_ids(files), *earlier}),
            frozenset(earlier),
            default_folder() if self.options.cache else None,
            staged=self.options.staged,
        )


def _with_options(check: Check, options: Mapping[str, object]) -> Check:
    parts = tuple(_with_options(part, options) for part in check.parts)
    return check._replace(parts=parts) if parts else check._replace(options={**options, **check.options})


def _blob_ids(paths: Sequence[Path]) -> Iterator[str]:
    for file in [part for path in paths for part in (path.iterdir() if path.is_dir() else [path])]:
        if file.is_file() and 0 < file.stat().st_size <= limits.SOURCE_FILE_BYTES:
            data = file.read_bytes()
            yield from (blob_id(data), blob_id(data.replace(b"\r\n", b"\n")))  # Git may store either line end.
