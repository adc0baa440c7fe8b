"""Checking, correcting, comparing and generating datasets."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from msgspec import UNSET

from auditor.api.arguments import (
    AnyPath,
    Names,
    Rules,
    Subjects,
    names,
    optional_path,
    read_options,
    side_files,
    subject_options,
)
from auditor.api.results import Correction, Result, Validation
from auditor.core.errors import AuditError
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions
from auditor.files.atomic import forcing
from auditor.generators.temporal import DEFAULT_MIX
from auditor.results.generate import SetKind
from auditor.workflows import generate as generating
from auditor.workflows import identity, rule_files
from auditor.workflows.clone import DEFAULT_BASE_URL, clone_repositories
from auditor.workflows.correct import correct_dataset
from auditor.workflows.decisions import apply_decisions
from auditor.workflows.drift import find_drift
from auditor.workflows.opening import RuleOptions
from auditor.workflows.starter import write_starter
from auditor.workflows.subject import SubjectOptions, Workspace
from auditor.workflows.validate import validate_dataset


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
    against: TableSource | None = None,
    readings: AnyPath | None = None,
    staged: bool = False,
    data: Mapping[str, AnyPath] | None = None,
    execute: bool = False,
    sandbox: str | None = None,
) -> Validation:
    """Check every label of a path, records or a data frame. `fields` maps the dataset's columns to fields."""
    subject = subject_options(repo, rev, worktree, rules, subjects, jobs)
    others = () if against is None else [against]
    subject = replace(
        subject,
        against=others,
        readings=optional_path(readings),
        staged=staged,
        data=side_files(data),
        with_broken_lines=True,
        execute=execute,
        sandbox=sandbox,
    )
    with Workspace(dataset, subject, read_options(reading, fields)) as workspace:
        return Validation(validate_dataset(workspace, expect_fingerprint=expect_fingerprint))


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
    decisions: TableSource | None = None,
    review: AnyPath | None = None,
    readings: AnyPath | None = None,
    staged: bool = False,
    data: Mapping[str, AnyPath] | None = None,
    force: bool = False,
    execute: bool = False,
    sandbox: str | None = None,
) -> Correction:
    """Relabel what the subject contradicts, or apply a sheet of `decisions`. With `out`, a copy is written too.

    `review` names a sheet to write, of what needs a person.
    """
    if review is not None and decisions is not None:
        raise AuditError("`review` writes a sheet and `decisions` applies one; give one of them")
    subject = subject_options(repo, rev, worktree, rules, subjects, jobs)
    subject = replace(subject, readings=optional_path(readings), staged=staged, data=side_files(data))
    subject = replace(subject, execute=execute, sandbox=sandbox)
    with Workspace(dataset, subject, read_options(reading, fields)) as workspace, forcing(force):
        if decisions is None:
            result = correct_dataset(workspace, optional_path(out), review=optional_path(review))
        else:
            result = apply_decisions(workspace, decisions, optional_path(out))
        records, result.records = result.records, UNSET
        if records is UNSET:
            records = read_table(out, workspace.opened.reading).records
        return Correction(result, records)


def clone(
    dataset: TableSource,
    into: AnyPath,
    *,
    base_url: str = DEFAULT_BASE_URL,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> Result:
    """Clone the repositories that a dataset names. No other function fetches one."""
    result = clone_repositories(dataset, Path(into), base_url, read_options(reading, fields))
    return Result(result, result.ok)


def drift(
    dataset: TableSource,
    repo: AnyPath | None = None,
    *,
    to: str,
    rev: str | None = None,
    rules: Rules = (),
    subjects: Subjects | None = None,
    worktree: bool = False,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    jobs: int = 1,
) -> Result:
    """Find the commit that changed each fact between `rev` and `to`."""
    subject = subject_options(repo, rev, worktree, rules, subjects, jobs)
    with Workspace(dataset, subject, read_options(reading, fields)) as workspace:
        result = find_drift(workspace, to)
    return Result(result, result.ok)


def fingerprint(
    dataset: TableSource,
    *,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    rules: Rules = (),
    data: Mapping[str, AnyPath] | None = None,
) -> Result:
    """The fingerprints of the whole document, of its labels, and of what it asks."""
    named = RuleOptions(names(rules), data=side_files(data))
    return Result(identity.fingerprint(identity.load_identifiable(dataset, read_options(reading, fields), named)), True)


def diff(
    old: TableSource,
    new: TableSource,
    *,
    exit_code: bool = False,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
    rules: Rules = (),
    data: Mapping[str, AnyPath] | None = None,
) -> Result:
    """What `new` adds to `old`, removes, relabels and rewords. With `exit_code`, it is `ok` only if nothing."""
    options, named = read_options(reading, fields), RuleOptions(names(rules), data=side_files(data))
    result = identity.diff(*(identity.load_identifiable(each, options, named) for each in (old, new)))
    return Result(result, result.same or not exit_code)


def generate(
    kind: Literal["temporal", "traps"],
    repo: AnyPath | None = None,
    *,
    count: int,
    out: AnyPath,
    rev: str | None = None,
    seed: int = 0,
    mix: Sequence[int] = DEFAULT_MIX,
    include: Names = (),
    exclude: Names = (),
    template: str | None = None,
    relation: str | None = None,
    jobs: int = 1,
    force: bool = False,
) -> Result:
    """Write a fact set that the rule engine labels."""
    if kind not in tuple(SetKind):
        raise AuditError(f"kind is '{kind}', and not one of {', '.join(SetKind)}")
    if count < 1:
        raise AuditError("count must be at least 1")
    if len(mix) != len(DEFAULT_MIX) or min(mix) < 0 or not any(mix):
        raise AuditError(f"mix takes whole numbers, such as {DEFAULT_MIX}")
    recipe = generating.Recipe(SetKind(kind), count, seed, mix, names(include), names(exclude), template, relation)
    with forcing(force):
        return Result(generating.generate(recipe, Path(out), optional_path(repo), rev, jobs), True)


def init(
    dataset: AnyPath,
    repo: AnyPath | None = None,
    *,
    out: AnyPath = ".",
    rev: str | None = None,
    force: bool = False,
    fields: Mapping[str, str] | None = None,
    reading: ReadOptions | None = None,
) -> Result:
    """Write a starter rule file and subject map into the folder `out`."""
    subject, options = SubjectOptions(optional_path(repo), rev), read_options(reading, fields)
    with forcing(force):
        return Result(write_starter(Path(dataset), subject, options, Path(out)), True)


def list_rules(rules: Rules = ()) -> Result:
    """Rules in the order they are tried. By default, those of every shipped pack."""
    return Result(rule_files.list_rules(names(rules)), True)


def check_rules(rules: Rules = ()) -> Result:
    """Run the cases that stand beside each rule, as `audit rules test` does."""
    result = rule_files.check_cases(names(rules))
    return Result(result, result.ok)
