"""Writes that either complete or leave nothing behind, and never cost a person's work."""

import os
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.files.ownership import digest, files_in, is_ours, note_as_ours
from auditor.files.staging import staging_in

# A file's bytes, a file or folder to copy, or a folder's entries by name, among which a link stays a link.
Content = bytes | Path | Mapping[str, bytes | Path]

_FORCED = ContextVar("forced", default=False)


@contextmanager
def forcing(force: bool) -> Iterator[None]:
    """With `force`, outputs written in the block replace what is there, whoever wrote it."""
    token = _FORCED.set(force)
    try:
        yield
    finally:
        _FORCED.reset(token)


def write_output(path: Path, content: Content) -> None:
    write_together({path: content})


def write_together(outputs: Mapping[Path, Content | None]) -> None:
    """Stage every output beside its target, and move them into place only once all are on disk. None removes a file.

    What is there already must be our own and unchanged, or the same as what replaces it, unless the write is forced.
    """
    with ExitStack() as stack:
        staged = {target: _stage(target, content, stack) for target, content in outputs.items() if content is not None}
        digests = {target: digest(path) for target, path in staged.items()}
        foreign = [target for target in outputs if _is_foreign(target, digests.get(target))]
        if foreign and not _FORCED.get():
            raise _refusal(foreign[0])
        for target in outputs:
            with _writing(target):
                if target not in staged:
                    target.unlink(missing_ok=True)
                    continue
                note_as_ours(_real(target), digests[target])
                _move(staged[target], _real(target), keep_other_files=target in foreign)


def write_atomically(path: Path, content: bytes) -> None:
    """For a file that the caller has read and adds to, such as a run's manifest. A new output takes `write_output`."""
    with ExitStack() as stack, _writing(path):
        _stage(path, content, stack).replace(_real(path))


def check_output(output: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse before any slow or paid work what `write_together` would refuse after it."""
    refuse_to_overwrite(output, inputs)
    if not _FORCED.get() and _is_foreign(output):
        raise _refusal(output)


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Stop when an output is an input under any name or link, lies in one or holds one. Nothing forces this."""
    real = _real(output)
    for source in inputs:
        parts = [source, *source.iterdir()] if source.is_dir() else [source]
        same = real.exists() and any(part.exists() and real.samefile(part) for part in parts)
        held = any(real in _real(part).parents and part.exists() for part in parts)
        if same or held or _real(source) in (real, *real.parents):
            raise AuditError(f"writing {output} would change the input {source}; choose another path")


def _is_foreign(target: Path, new_digest: str | None = None) -> bool:
    """Whether replacing it would lose something that auditor did not write."""
    real = _real(target)
    with _writing(target):
        if not (any(real.iterdir()) if real.is_dir() else real.is_file() and real.stat().st_size):
            return False
        found = digest(real)
    return found != new_digest and not is_ours(real, found)


def _refusal(target: Path) -> AuditError:
    return AuditError(
        f"{target} already exists, and may hold somebody's work: auditor has no record of writing it as it is now; "
        "choose another path, or pass --force to replace it"
    )


def _real(path: Path) -> Path:
    """Where a write would land: `absent/../a` names nothing yet, but is `a`. Path.resolve raises on a loop of links."""
    return Path(os.path.realpath(path))


@contextmanager
def _writing(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise AuditError(f"cannot write {target}: {error.strerror or error}") from error


def _stage(target: Path, content: Content, stack: ExitStack) -> Path:
    real = _real(target)
    with _writing(target):
        is_folder = content.is_dir() if isinstance(content, Path) else not isinstance(content, bytes)
        if target.exists() and not (real.is_dir() if is_folder else real.is_file()):
            kind = "a folder" if real.is_dir() else "a file" if real.is_file() else "not a regular file"
            raise AuditError(f"cannot write {target}: it is {kind}")
        for folder in reversed(real.parents):
            if not folder.exists():
                folder.mkdir(exist_ok=True)
                stack.callback(_remove_if_empty, folder)
        staged = stack.enter_context(staging_in(real.parent))
        _fill(staged, content)
        if real.exists():
            shutil.copymode(real, staged)
    return staged


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _fill(path: Path, content: Content) -> None:
    if isinstance(content, Path) and content.is_dir():
        content = {entry.name: entry.resolve() for entry in content.iterdir()}
    if isinstance(content, Mapping):
        path.mkdir(exist_ok=True)
        for name, entry in content.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(entry, Path) and entry.is_symlink():
                (path / name).symlink_to(_real(entry))
            else:
                _fill(path / name, entry)
        return
    if isinstance(content, Path):
        shutil.copyfile(content, path)
        path.chmod(content.stat().st_mode & 0o777 | 0o600)
        return
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())


def _move(staged: Path, real: Path, keep_other_files: bool) -> None:
    """A forced write to somebody's folder replaces only the files of the same names."""
    if real.is_dir() and keep_other_files:
        for file in files_in(staged):
            place = real / file.relative_to(staged)
            place.parent.mkdir(parents=True, exist_ok=True)
            file.replace(place)
        return
    if real.is_dir():
        real.replace(staged.with_name("old"))
    staged.replace(real)
