"""From the loose arguments that programs give to the options that workflows take."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from auditor.datasets.table import ReadOptions
from auditor.workflows.subject import SubjectOptions

AnyPath = str | PathLike[str]
Rules = AnyPath | Sequence[AnyPath]
Subjects = AnyPath | Mapping[str, str | Sequence[str]]
Names = str | Sequence[str]


def optional_path(path: AnyPath | None) -> Path | None:
    return None if path is None else Path(path)


def names(given: Rules) -> list[str]:
    """One name or path, or several."""
    return [str(each) for each in ([given] if isinstance(given, str | PathLike) else given)]


def subject_options(
    repo: AnyPath | None, rev: str | None, worktree: bool, rules: Rules, subjects: Subjects | None, jobs: int
) -> SubjectOptions:
    mapped = (
        {name: names(paths) for name, paths in subjects.items()}
        if isinstance(subjects, Mapping)
        else optional_path(subjects)
    )
    return SubjectOptions(optional_path(repo), rev, worktree, names(rules), mapped, jobs)


def side_files(data: Mapping[str, AnyPath] | None) -> dict[str, Path]:
    return {name: Path(path) for name, path in (data or {}).items()}


def read_options(reading: ReadOptions | None, fields: Mapping[str, str] | None) -> ReadOptions:
    given = reading or ReadOptions()
    return replace(given, fields={**given.fields, **(fields or {})})
