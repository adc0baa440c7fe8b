"""What a dataset's copy needs beside it: the files that are joined to it, and those that its rules read."""

import shlex
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.findings import Finding, Severity
from auditor.datasets.folder_copy import copied_files
from auditor.datasets.joined import Join
from auditor.datasets.table import Table
from auditor.files.atomic import Content, refuse_to_overwrite
from auditor.workflows.subject import Workspace

# Each file that is joined, with its new content if that changes.
Rewritten = Sequence[tuple[Join, Content | None]]

# A larger side file, such as a folder of databases, stays where it is.
MOST_COPIED_BYTES = 100 * 2**20


def files_beside(workspace: Workspace, out: Path, joined: Rewritten) -> dict[Path, bytes | Path]:
    """Each file to write, by its place. Those of a folder's copy lie within it."""
    source = workspace.opened.table.path
    assert source is not None
    is_elsewhere = source.is_dir() or out.parent.resolve() != source.parent.resolve()
    files: dict[Path, bytes | Path] = {}
    for path in _read_beside(workspace, out).values():
        if not _is_large(path):
            files |= _files(out.parent / path.relative_to(source.parent), path, None)
    for join, content in joined:
        own, other = join.own.path, _path_of(join)
        assert own is not None
        copy = out / own.relative_to(source) if source.is_dir() else out
        place = join.place_for(copy)
        place = place.with_name(other.name) if "*" in place.name else place
        if is_elsewhere or join.place_for(copy) != join.place_for(copy.with_name(own.name)):
            files |= _files(place, other, content)
        elif content is not None:
            raise AuditError(f"the copy needs its own {other.name}, so write it in another folder than {source}")
    inputs = workspace.inputs
    for place in files:
        refuse_to_overwrite(place, inputs)
    return files


def not_copied(workspace: Workspace, out: Path) -> Iterator[Finding]:
    for name, path in _read_beside(workspace, out).items():
        if _is_large(path):
            option = f"--data {shlex.quote(f'{name}={path}')}"
            message = f"{path} is over {MOST_COPIED_BYTES >> 20} MiB, and was not copied; check the copy with {option}"
            yield Finding("not-copied", Severity.INFO, message, ())


def _read_beside(workspace: Workspace, out: Path) -> dict[str, Path]:
    """The side files that the copy of one file would not find."""
    source = workspace.opened.table.path
    assert source is not None
    return (
        {}
        if source.is_dir() or out.parent.resolve() == source.parent.resolve()
        else workspace.opened.side_files.beside()
    )


def _is_large(path: Path) -> bool:
    files = _files(path, path, None).values()
    return sum(each.stat().st_size for each in files if isinstance(each, Path)) > MOST_COPIED_BYTES


def edited_files(source: Path, content: Content, joined: Rewritten) -> dict[Path, bytes]:
    """The new contents, each under the path of its original."""
    return {
        path / name: data
        for path, new in [(source, content), *((_path_of(join), new) for join, new in joined)]
        for name, data in (new.items() if isinstance(new, Mapping) else [("", new)])
        if isinstance(data, bytes)
    }


def _path_of(join: Join) -> Path:
    assert isinstance(join.other, Table) and join.other.path is not None
    return join.other.path


def _files(place: Path, original: Path, content: Content | None) -> dict[Path, bytes | Path]:
    if not original.is_dir():
        return {place: content if isinstance(content, bytes) else original.resolve()}
    entries = copied_files(original, content if isinstance(content, Mapping) else {})
    # A link that leads out of the dataset is not followed.
    return {place / name: each for name, each in entries.items() if isinstance(each, bytes) or not each.is_symlink()}
