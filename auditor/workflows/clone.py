"""`audit clone`: the only command that fetches. A row gives a name; the user gives the host and the folder."""

import os
import re
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from auditor.core.errors import AuditError, abridge
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, fold
from auditor.results.clone import Clone, CloneOutput, CloneStatus
from auditor.rules.loader import named_rules
from auditor.subjects.repository import Repository

DEFAULT_BASE_URL = "https://github.com"

_NAME = re.compile(r"(?:[A-Za-z0-9_][\w.-]{0,99}/)?[A-Za-z0-9_][\w.-]{0,99}", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")
_WITHOUT_A_HOST = re.compile(r"(?!file:)[\w+.-]+:/+(?:[^/]*@)?/*|\s*")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")
# Inside a git hook, these would point git at the user's own repository.
_PLACES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY")


def clone_repositories(
    dataset: TableSource,
    into: Path,
    base_url: str = DEFAULT_BASE_URL,
    reading: ReadOptions | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> CloneOutput:
    """A bare clone, `into/owner__name`, of each repository in the `repo` field."""
    if _WITHOUT_A_HOST.fullmatch(base_url):
        raise AuditError(f"--base-url must name a host or a folder, such as {DEFAULT_BASE_URL}")
    wanted = _wanted(dataset, reading or ReadOptions())
    try:
        into.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise AuditError(f"cannot make the folder {into}: {error.strerror}") from None
    base = base_url if base_url.endswith((":", "/")) else f"{base_url}/"
    owners: dict[str, str] = {}
    clones: list[Clone] = []
    for repo, revisions in wanted.items():
        if progress:
            progress(len(clones), len(wanted))
        name = repo.removeprefix(base).removesuffix(".git")
        folder = name.replace("/", "__")
        if not _NAME.fullmatch(name) or ".." in name:
            refusal = "not of the form owner/name; only --base-url chooses the host"
        elif (owner := owners.setdefault(folder.casefold(), name)).casefold() != name.casefold():
            refusal = f"its folder would be that of {owner}"
        else:
            clones.append(_get(repo, base + name, into / folder, revisions))
            continue
        clones.append(Clone(repo, CloneStatus.REFUSED, len(revisions), detail=refusal))
    ok = all(each.path and not each.missing_commits for each in clones)
    return CloneOutput(ok=ok, into=str(into), repos=clones)


def _wanted(dataset: TableSource, reading: ReadOptions) -> dict[str, list[str | None]]:
    """Each repository, and the revision of each of its rows."""
    table = read_table(dataset, reading)
    columns = {fold(field): column for column, field in resolve_fields(table, reading.fields).items()}
    usual = ("rev", *named_rules(["code-references"]).usual_names["rev"])
    revision = next((columns[field] for field in usual if field in columns), "")
    wanted: dict[str, list[str | None]] = {}
    for record in table.records:
        if repo := cell_text(record.get(columns.get("repo", ""))):
            wanted.setdefault(repo, []).append(cell_text(record.get(revision)))
    if not wanted:
        raise AuditError(
            f"{table.name}: no row names a repository; its columns are {abridge(table.columns, 30)}. "
            "Name the one that holds owner/name with --field 'COLUMN=repo'"
        )
    return wanted


def _get(repo: str, url: str, target: Path, revisions: Sequence[str | None]) -> Clone:
    is_there = os.path.lexists(target)
    named = list(dict.fromkeys(filter(None, revisions)))
    try:
        if not is_there:
            # Staged, so that an interrupted clone is not taken for a whole one.
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".clone-") as staging:
                staged = Path(staging, "repo")
                _git("clone", "--quiet", "--bare", "--no-local", "--template=", "--", url, str(staged))
                _fetch_commits(staged, url, _missing(staged, named))
                staged.rename(target)
        missing = _missing(target, named)
    except (AuditError, OSError) as error:
        return Clone(repo, CloneStatus.FAILED, len(revisions), detail=_CREDENTIALS.sub("", str(error)))
    return Clone(repo, CloneStatus.PRESENT if is_there else CloneStatus.CLONED, len(revisions), str(target), missing)


def _missing(folder: Path, revisions: Sequence[str]) -> list[str]:
    with Repository(folder) as repository:
        if not repository.has_history:
            raise AuditError(f"{folder} is in the way, and is no git repository")
        return [each for each in revisions if repository.store.resolve(each) is None]


def _fetch_commits(folder: Path, url: str, revisions: Sequence[str]) -> None:
    """A task's commit may be on no branch any more. Hosts still serve it by its full id."""
    for commit in filter(_COMMIT.fullmatch, revisions):
        try:
            _git(f"--git-dir={folder}", "fetch", "--quiet", "--no-tags", "--", url, f"{commit}:refs/tasks/{commit}")
        except AuditError:
            continue  # It is reported as missing.


def _git(*arguments: str) -> None:
    environment = {key: value for key, value in os.environ.items() if key not in _PLACES}
    environment["GIT_TERMINAL_PROMPT"] = "0"
    done = subprocess.run(["git", *arguments], env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    if done.returncode:
        lines = done.stderr.decode(errors="replace").strip().splitlines()
        raise AuditError(
            next((line for line in lines if line.startswith("fatal: ")), "git failed").removeprefix("fatal: ")
        )
