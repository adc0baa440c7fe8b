"""Writes that either complete or leave nothing behind."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from auditor.core.errors import AuditError

# A file's bytes, or a folder's files by name.
Content = bytes | Mapping[str, bytes]


def write_atomically(path: Path, content: Content) -> None:
    write_together({path: content})


def write_together(outputs: Mapping[Path, Content]) -> None:
    """Stage every output beside its target, and move them into place only once all are on disk."""
    staged: dict[Path, Path] = {}
    target = Path()
    try:
        for target, content in outputs.items():
            if target.exists() and not (target.is_file() or target.is_dir()):
                raise AuditError(f"cannot write {target}: it is not a regular file")
            target.parent.mkdir(parents=True, exist_ok=True)
            staged[target] = target.parent / f".{target.name[:100]}.{secrets.token_hex(4)}.tmp"
            _stage(staged[target], content)
        for target, temporary in staged.items():
            temporary.replace(target)
    except OSError as error:
        raise AuditError(f"cannot write {target}: {error.strerror or error}") from error
    finally:
        for temporary in staged.values():
            if temporary.is_dir():
                shutil.rmtree(temporary, ignore_errors=True)
            elif temporary.exists():
                temporary.unlink()


def refuse_to_overwrite(output: Path, inputs: Iterable[Path]) -> None:
    """Stop when an output is one of the inputs, under any name or link, or lies inside an input folder."""
    for source in inputs:
        same = output.exists() and source.exists() and output.samefile(source)
        if same or source.resolve() in output.resolve().parents:
            raise AuditError(f"writing {output} would change the input {source}; choose another path")


def _stage(path: Path, content: Content) -> None:
    if not isinstance(content, bytes):
        path.mkdir()
        for name, data in content.items():
            _stage(path / name, data)
        return
    with path.open("xb") as stream:
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
