"""`SUBJECT`: the options that say which source the facts are checked against."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from auditor.cli.options import PATH, option_group
from auditor.cli.project import is_other_dataset, is_project_default
from auditor.core.errors import AuditError
from auditor.core.rows import Kind
from auditor.datasets.reader import TableSource
from auditor.datasets.table import ReadOptions
from auditor.engine.workers import usable_cores
from auditor.workflows.subject import SubjectOptions, Workspace

_MOST_JOBS_BY_DEFAULT = 8

repo_option = click.option(
    "--repo", type=PATH, help="A work tree, bare repository or plain folder.  [default: the one you are in]"
)
rules_option = click.option(
    "--rules",
    multiple=True,
    metavar="FILE_OR_PACK",
    help="A rule file or pack. Repeatable; earlier ones win.  [default: by the layout]",
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=lambda: min(usable_cores(), _MOST_JOBS_BY_DEFAULT),
    help="Worker processes for large datasets.  [default: one a core]",
)
readings_option = click.option(
    "--readings", type=PATH, help="The file of `audit interpret`, for the claims that no rule understands."
)
execute_option = click.option("--execute", is_flag=True, help="Run the dataset's gold code, in a sandbox.")
sandbox_option = click.option(
    "--sandbox", metavar="COMMAND", help="Run `python3` under this command.  [default: bubblewrap]"
)
cache_option = click.option("--cache/--no-cache", default=True, help="Keep each file's outline between runs.")


def _paths_by_name(_: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, Path]:
    parts = [pair.partition("=") for pair in pairs]
    if not all(name and path for name, _, path in parts):
        raise click.BadParameter(f"expected {parameter.metavar}")
    return {name.strip(): Path(path).expanduser() for name, _, path in parts}


data_option = click.option(
    "--data", multiple=True, metavar="NAME=PATH", callback=_paths_by_name, help="A side file that the rules read."
)


def _subject(rev: str | None, worktree: bool, staged: bool, **others: Any) -> SubjectOptions:
    """A project's default gives way to the flag that contradicts it."""
    if is_project_default("rev") and (worktree or staged or is_other_dataset()):
        rev = None
    worktree = worktree and not ((rev or staged) and is_project_default("worktree"))
    return SubjectOptions(rev=rev, worktree=worktree, staged=staged, **others)


# Passed as `subject`.
subject_options = option_group(
    "subject",
    _subject,
    {
        "repo": repo_option,
        "rev": click.option("--rev", help="The commit to read.  [default: the pinned one, else HEAD]"),
        "worktree": click.option("--worktree", is_flag=True, help="Read the files on disk, committed or not."),
        "staged": click.option("--staged", is_flag=True, help="Read the files that the next commit will hold."),
        "rules": rules_option,
        "data": data_option,
        "subjects": click.option("--subjects", type=PATH, help="A YAML map from subject names to files."),
        "jobs": jobs_option,
        "cache": cache_option,
    },
)


def open_workspace(source: TableSource, subject: SubjectOptions, reading: ReadOptions) -> Workspace:
    """A project's rules and columns are for its facts. They do not stop it auditing a document or a benchmark."""
    try:
        return Workspace(source, subject, reading)
    except AuditError:
        rules, fields = is_project_default("rules"), is_project_default("fields")
        if (rules or fields) and not is_project_default("dataset"):
            subject = replace(subject, rules=() if rules else subject.rules)
            with suppress(AuditError):
                workspace = Workspace(source, subject, replace(reading, fields={}) if fields else reading)
                if workspace.opened.kind is not Kind.FACTS:
                    return workspace
                workspace.repositories.engine.close()
        raise
