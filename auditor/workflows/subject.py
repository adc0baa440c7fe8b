"""What every command that reads a subject starts from: the dataset, its rules, its repositories and an engine."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.facts import Claim, Fact, Kind
from auditor.datasets import lineage
from auditor.datasets.dataset import Dataset
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions, fold
from auditor.engine.engine import Engine, Task
from auditor.engine.repositories import Repositories
from auditor.engine.setting import Place, Setting
from auditor.engine.workers import Workers
from auditor.files.cache_folder import cache_folder
from auditor.languages.source import blob_id
from auditor.results.findings import Location
from auditor.rules.functions import Subjects
from auditor.rules.plan import Check, Plan
from auditor.rules.planner import Planner
from auditor.workflows.opening import Opened, RuleOptions, open_source

if TYPE_CHECKING:
    from auditor.rules.readings import Reading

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
    # Side files, by the names that the rules give them.
    data: Mapping[str, Path] = field(default_factory=dict)

    @property
    def is_uncommitted(self) -> bool:
        return self.worktree or self.staged

    def open(self, source: TableSource, reading: ReadOptions | None) -> Opened:
        names_a_repository = bool(self.repo or self.rev) or self.is_uncommitted
        rules = RuleOptions(self.rules, self.subjects, self.data)
        return open_source(source, reading, rules, names_a_repository, self.with_broken_lines)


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
            self.opened = opened = source if isinstance(source, Opened) else options.open(source, reading)
            self.dataset, self.rules, self.kind = opened.dataset, opened.rules, opened.kind
            self.sources, self.reading, self.load = opened.table.paths, opened.reading, opened.load
            self.engine = Engine(self._setting(), self.workers)
            self.repositories = Repositories(
                self.engine,
                self.dataset,
                options.repo,
                options.rev,
                options.is_uncommitted,
                self.dataset.pinned_commit or self.rules.commit,
                self.rules.repos,
                (lambda: (plan.check for plan in self.plans)) if self.kind is Kind.FACTS else None,
            )
            names = self.repositories.project_names
            self.planner = Planner(self.rules, self.dataset.columns, self.answer_fields, names)
        except BaseException:
            self.workers.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.close()

    @cached_property
    def against(self) -> list[Dataset]:
        """A test split's keys are often withheld."""
        return [self.opened.load(source, needs_keys=False) for source in self.options.against]

    def subjects(self, repositories: Repositories | None = None) -> Subjects:
        """What the rules' functions can ask about."""
        return Subjects(self.dataset, self.opened.side_files, repositories or self.repositories)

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
        if self.kind is not Kind.FACTS:
            raise AuditError(f"--readings is for claims about code, and {self.dataset.name} holds none")
        from auditor.rules.readings import read_readings

        facts = self.dataset.facts
        given = read_readings(self.options.readings, [fact.claim for fact in facts])
        are_open = (plan.rule is None or not all(each.check for each in plan.clauses) for plan in self._planned)
        return {fact.row: given[fact.id] for fact in compress(facts, are_open) if fact.id in given}

    @property
    def commit(self) -> str | None:
        return self.repositories.commit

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
            *self.opened.side_files.paths,
            *filter(None, [self.options.readings]),
        ]

    def place(self, claim: Claim) -> Place:
        return self.repositories.place(claim)

    def task(self, claim: Claim, check: Check) -> Task:
        return self.repositories.task(claim, check)

    def own_task(self, fact: Fact) -> Task:
        """The check that derives the fact's label."""
        return self.task(fact.claim, self.plans[fact.row].check)

    def location(self, fact: Fact | None) -> Location:
        return Location(self.dataset.name) if fact is None else Location(*self.dataset.table.place(fact.row))

    def left_out_of_repository(self) -> list[str]:
        """How to know the dataset inside its repository: by its blob ids, and by its path if it lies there."""
        path = self.dataset.table.path
        repos = dict.fromkeys(place.repo for place in self.repositories.places)
        inside = (self.engine.observer(repo).repository.relative(path) for repo in repos if path)
        return sorted({*_blob_ids([path] if path else []), *filter(None, inside)})

    def _setting(self) -> Setting:
        files = [file for file in self.inputs if file.exists()]
        earlier = [str(path) for step in lineage.steps(self.dataset.meta) for path in step.get("left_out") or ()]
        return Setting(
            self.rules.subjects,
            frozenset(file.resolve() for file in files),
            frozenset({*_blob_ids(files), *earlier}),
            frozenset(earlier),
            cache_folder() if self.options.cache else None,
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
