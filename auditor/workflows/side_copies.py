"""What a dataset's copy needs beside it: the files that are joined to it, and those that its rules read."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.datasets.folder_copy import copied_files
from auditor.datasets.joined import Join
from auditor.datasets.table import Table
from auditor.files.atomic import Content, refuse_to_overwrite
from auditor.workflows.subject import Workspace

# Each file that is joined, with its new content if that changes.
Rewritten = Sequence[tuple[Join, Content | None]]


def files_beside(workspace: Workspace, out: Path, joined: Rewritten) -> dict[Path, bytes | Path]:
    """Each file to write, by its place. Those of a folder's copy lie within it."""
    source, side_files = workspace.opened.table.path, workspace.opened.side_files
    assert source is not None
    is_elsewhere = source.is_dir() or out.parent.resolve() != source.parent.resolve()
    files: dict[Path, bytes | Path] = {}
    for path in side_files.beside() if is_elsewhere and not source.is_dir() else ():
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
