"""`SUBJECT`: the options that say which source the facts are checked against."""

from typing import Any

import click

from auditor.cli.options import PATH, option_group
from auditor.cli.project import is_other_dataset, is_project_default
from auditor.engine.workers import usable_cores
from auditor.workflows.subject import SubjectOptions

_MOST_JOBS_BY_DEFAULT = 8

repo_option = click.option(
    "--repo", type=PATH, help="A work tree, bare repository or plain folder.  [default: the one you are in]"
)
rules_option = click.option(
    "--rules", multiple=True, metavar="FILE_OR_PACK", help="Repeatable; earlier ones win.  [default: code-facts]"
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1),
    default=lambda: min(usable_cores(), _MOST_JOBS_BY_DEFAULT),
    help="Worker processes for large datasets.  [default: one a core]",
)
cache_option = click.option("--cache/--no-cache", default=True, help="Keep each file's outline between runs.")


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
        "subjects": click.option("--subjects", type=PATH, help="A YAML map from subject names to files."),
        "jobs": jobs_option,
        "cache": cache_option,
    },
)
