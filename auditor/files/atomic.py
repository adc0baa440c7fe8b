"""Writes that either complete or leave nothing behind."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from auditor.core.errors import AuditError

# A file's bytes, or a folder's files by name.
Content = bytes | Mapping[str, bytes]


def write_atomically(path: Path, content: Content) -> None:
    write_together({path: content})


def write_together(outputs: Mapping[Path, Content]) -> None:
    """Stage every output beside its target, and move them into place only once all are on disk."""
    staged: dict[Path, Path] = {}
    new_folders: list[Path] = []
    target = Path()
    try:
        for target, content in outputs.items():
            real = _real(target)
            if target.exists() and not (real.is_file() if isinstance(content, bytes) else real.is_dir()):
                raise AuditError(
                    f"cannot write {target}: it is {'a folder' if real.is_dir() else 'not a regular file'}"
                )
            new_folders += [folder for folder in real.parents if not folder.exists()]
            real.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = real.parent / f".{real.name[:50]}.{secrets.token_hex(4)}.tmp"
            _stage(staged[target], content)
            if real.is_file():
                shutil.copymode(real, staged[target])
        for target, temporary in staged.items():
            temporary.replace(_real(target))
        new_folders = []
    except OSError as error:
        raise AuditError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        for temporary in staged.values():
            shutil.rmtree(temporary, ignore_errors=True)
            with suppress(OSError):
                temporary.unlink()
        for folder in new_folders:
            with suppress(OSError):
                folder.rmdir()


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Stop when an output is one of the inputs, under any name or link, or lies inside an input folder."""
    real = _real(output)
    for source in inputs:
        parts = [source, *source.iterdir()] if source.is_dir() else [source]
        same = real.exists() and any(part.exists() and real.samefile(part) for part in parts)
        if same or _real(source) in (real, *real.parents):
            raise AuditError(f"writing {output} would change the input {source}; choose another path")


def _real(path: Path) -> Path:
    """Where a write would land: `absent/../a` names nothing yet, but is `a`. Path.resolve raises on a loop of links."""
    return Path(os.path.realpath(path))


def _stage(path: Path, content: Content) -> None:
    if not isinstance(content, bytes):
        path.mkdir()
        for name, data in content.items():
            (path / name).parent.mkdir(parents=True, exist_ok=True)
            _stage(path / name, data)
        return
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
