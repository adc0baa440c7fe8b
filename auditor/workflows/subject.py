"""What every command that reads a subject starts from: the opened dataset, its repositories and its planned facts."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Self

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.rows import Kind
from auditor.datasets import lineage
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.engine.engine import Engine
from auditor.engine.planned_facts import PlannedFacts
from auditor.engine.repositories import Repositories, blob_ids
from auditor.engine.setting import Setting
from auditor.engine.workers import Workers
from auditor.files.cache_folder import cache_folder
from auditor.rules.background import Allowed
from auditor.rules.functions import Subjects
from auditor.workflows.opening import Opened, RuleOptions, open_source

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
    # Run the dataset's code, in bubblewrap or under the command `sandbox`.
    execute: bool = False
    sandbox: str | None = None

    @property
    def is_uncommitted(self) -> bool:
        return self.worktree or self.staged

    def open(self, source: TableSource, reading: ReadOptions | None) -> Opened:
        names_a_repository = bool(self.repo or self.rev) or self.is_uncommitted
        rules = RuleOptions(self.rules, self.subjects, self.data)
        return open_source(source, reading, rules, names_a_repository, self.with_broken_lines)


class Workspace:
    """The three things that a job starts from. Use it in a `with` block, which ends its git processes and workers."""

    def __init__(
        self, source: TableSource | Opened, options: SubjectOptions, reading: ReadOptions | None = None
    ) -> None:
        if options.worktree and options.rev:
            raise AuditError("--worktree reads the files on disk, so it cannot go with --rev")
        if options.staged and (options.worktree or options.rev):
            raise AuditError("--staged reads what is being committed, so it cannot go with --worktree or --rev")
        if options.sandbox and not options.execute:
            raise AuditError("--sandbox says where code runs, so it goes with --execute")
        self.options, self.workers = options, Workers(options.jobs)
        is_large = isinstance(source, Path) and source.is_file() and source.stat().st_size > _BYTES_WORTH_WORKERS
        if is_large and options.repo:
            self.workers.warm_up("auditor.engine.engine", "git", "importlib.metadata")
        try:
            self.opened = opened = source if isinstance(source, Opened) else options.open(source, reading)
            dataset, rules, are_facts = opened.dataset, opened.rules, opened.kind is Kind.FACTS
            if options.readings and not are_facts:
                raise AuditError(f"--readings is for claims about code, and {dataset.name} holds none")
            self.repositories = Repositories(
                Engine(self._setting(), self.workers),
                dataset,
                options.repo,
                options.rev,
                options.is_uncommitted,
                dataset.pinned_commit or rules.commit,
                rules.repos,
                (lambda: (plan.check for plan in self.planned.plans)) if are_facts else None,
            )
            self.planned: PlannedFacts = PlannedFacts(
                self.repositories, rules, rules.answer_fields_of(dataset), options.readings
            )
        except BaseException:
            self.workers.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.repositories.engine.close()

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        opened, sources = self.opened, self.opened.table.paths
        beside = [*map(lineage.sidecar_path, sources), *opened.side_files.paths]
        return [*sources, *beside, *opened.rules.paths, *filter(None, [self.options.readings])]

    def subjects(self, repositories: Repositories | None = None) -> Subjects:
        """What the rules' functions can ask about."""
        allowed = Allowed(self.options.jobs, self.options.execute, self.options.sandbox)
        return Subjects(self.opened.dataset, self.opened.side_files, repositories or self.repositories, allowed)

    def _setting(self) -> Setting:
        files, steps = [file for file in self.inputs if file.exists()], lineage.steps(self.opened.dataset.meta)
        earlier = [str(path) for step in steps for path in step.get("left_out") or ()]
        return Setting(
            self.opened.rules.subjects,
            frozenset(file.resolve() for file in files),
            frozenset({*blob_ids(files), *earlier}),
            frozenset(earlier),
            cache_folder() if self.options.cache else None,
            staged=self.options.staged,
            technologies=self.opened.rules.technologies,
        )
