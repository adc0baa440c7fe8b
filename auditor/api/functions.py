"""The four commands that programs call. Bad input raises AuditError, as it would exit with 2."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from auditor.api.results import Correction, Result, Validation
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.results.base import to_plain
from auditor.workflows import correct as correcting
from auditor.workflows import validate as validating
from auditor.workflows.subject import Audit, SubjectOptions

AnyPath = str | PathLike[str]
Rules = AnyPath | Sequence[AnyPath]
Subjects = AnyPath | Mapping[str, str | Sequence[str]]
Names = str | Sequence[str]


def validate(
    dataset: TableSource,
    repo: AnyPath | None = None,
    *,
    rev: str | None = None,
    rules: Rules = (),
    subjects: Subjects | None = None,
    worktree: bool = False,
    fields: Mapping[str, str] | None = None,
    expect_fingerprint: str | None = None,
    reading: ReadOptions | None = None,
    jobs: int = 1,
) -> Validation:
    """Check every label of a path, records or a data frame. `fields` maps the dataset's columns to fields."""
    with Audit(dataset, _subject(repo, rev, worktree, rules, subjects, jobs), _reading(reading, fields)) as audit:
        return Validation(validating.validate(audit, expect_fingerprint=expect_fingerprint))


def correct(
    dataset: TableSource,
    repo: AnyPath | None = None,
    *,
    out: AnyPath | None = None,
    rev: str | None = None,
    rules: Rules = (),
    subjects: Subjects | None = None,
    worktree: bool = False,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    jobs: int = 1,
) -> Correction:
    """Relabel what the subject contradicts. The input never changes; with `out`, a copy is written too."""
    with Audit(dataset, _subject(repo, rev, worktree, rules, subjects, jobs), _reading(reading, fields)) as audit:
        document = correcting.correct(audit, None if out is None else Path(out))
        return Correction(document, document.pop("records") if out is None else read_table(out, audit.reading).records)


def rescore(
    runs: AnyPath | Iterable[AnyPath],
    facts: TableSource,
    baseline: TableSource | None = None,
    *,
    rules: Rules = (),
    fields: Mapping[str, str] | None = None,
    log_fields: Mapping[str, str] | None = None,
    model: str | None = None,
    arm: str | None = None,
    allow_mismatch: bool = False,
    keep_going: bool = False,
    reading: ReadOptions | None = None,
) -> Result:
    """Score saved runs (files, folders or globs) against `facts`, and say what changed since `baseline`."""
    from auditor.report.rescore import render_rescore
    from auditor.runs.importers.options import LogOptions
    from auditor.workflows import rescore as rescoring

    document = rescoring.rescore(
        runs,
        facts,
        baseline,
        rules=_listed(rules),
        reading=_reading(reading, fields),
        log_options=LogOptions(log_fields or {}, model, arm),
        allow_mismatch=allow_mismatch,
        keep_going=keep_going,
    )
    return Result(document, render_rescore, not document["skipped"])


def agreement(table: TableSource, reference: Names, judge: Names, *, labels: Names = (), **options: Any) -> Result:
    """Compare a grader's column with a reference column.

    `options` are those of `audit judge agreement`: positive, by, reference_source, key, rename, min_kappa,
    min_recovery, max_invalid and reading.
    """
    from auditor.report.agreement import render_agreement
    from auditor.workflows import agreement as comparing

    result = comparing.agreement(table, reference, judge, labels=labels, **options)
    return Result(to_plain(result), lambda _, out: render_agreement(result, out), result.passed)


def _subject(
    repo: AnyPath | None, rev: str | None, worktree: bool, rules: Rules, subjects: Subjects | None, jobs: int
) -> SubjectOptions:
    mapped: Path | dict[str, list[str]] | None
    if isinstance(subjects, Mapping):
        mapped = {name: [paths] if isinstance(paths, str) else list(paths) for name, paths in subjects.items()}
    else:
        mapped = None if subjects is None else Path(subjects)
    return SubjectOptions(None if repo is None else Path(repo), rev, worktree, _listed(rules), mapped, jobs)


def _reading(reading: ReadOptions | None, fields: Mapping[str, str] | None) -> ReadOptions:
    given = reading or ReadOptions()
    return replace(given, fields={**given.fields, **(fields or {})})


def _listed(rules: Rules) -> Sequence[AnyPath]:
    return [rules] if isinstance(rules, str | PathLike) else rules
