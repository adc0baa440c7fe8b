"""Everything besides the claim that an observation depends on."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from auditor.relations.technologies import Additions
from auditor.rules.plan import Check
from auditor.subjects.patterns import SubjectMap
from auditor.subjects.repository import Repository


class Place(NamedTuple):
    repo: Path
    # None for the files on disk.
    commit: str | None


# Checks that one process makes together, grouped by their subject.
Batch = list[tuple[Place, list[Check]]]


@dataclass(frozen=True)
class Setting:
    subjects: SubjectMap = field(default_factory=dict)
    # Files that state the claims, and so would seem to bear them out: absolute paths, and git blob ids.
    left_out_files: frozenset[Path] = frozenset()
    left_out_blobs: frozenset[str] = frozenset()
    # The same, by path inside the repository.
    left_out_paths: frozenset[str] = frozenset()
    # None turns the cache off.
    cache_folder: Path | None = None
    # Read code with each language's slower reader alone.
    exact: bool = False
    # Give only what a second reading bears out.
    second: bool = False
    # The uncommitted files are those of git's index, not those on disk.
    staged: bool = False
    technologies: Additions = field(default_factory=dict)

    def paths_left_out(self, repository: Repository) -> set[str]:
        return {*self.left_out_paths, *filter(None, map(repository.relative, self.left_out_files))}
