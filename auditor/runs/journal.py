"""Writing a run folder: one process at a time, each trial on disk as it ends."""

import json
import os
import time
from collections.abc import Iterable
from pathlib import Path

import filelock
import msgspec

from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.files.atomic import write_atomically
from auditor.runs.exchanges import PromptLine, missing_lines
from auditor.runs.folder import MANIFEST, PROMPTS, TRIALS, JournalLine, RunFolder

_LOCK = ".lock"
# A killed process loses nothing that was written; this bounds what a power cut can lose.
_SECONDS_BETWEEN_SYNCS = 1.0


def existing_run(folder: Path, kind: str) -> RunFolder | None:
    """The run that a folder holds, None when it holds none, or an error when it holds something else."""
    journal = folder / TRIALS
    if folder.exists() and not folder.is_dir():
        raise AuditError(f"{folder} is not a folder; choose another --out")
    if journal.exists() and not journal.is_file():
        raise AuditError(f"{journal} is not a regular file; choose another --out")
    if not (folder / MANIFEST).exists():
        if journal.exists() and journal.stat().st_size:
            raise AuditError(f"{journal} has no {MANIFEST} beside it; restore that, or choose another --out")
        if (folder / PROMPTS).exists():
            raise AuditError(f"{folder / PROMPTS} is no part of a run, and would be changed; choose another --out")
        return None
    run = RunFolder.open(folder)
    if run.manifest.get("kind") != kind:
        raise AuditError(f"{folder} holds a run of {run.manifest.get('kind')}, not of {kind}; choose another --out")
    if not journal.exists():
        raise AuditError(f"{folder} has lost its {TRIALS}; restore that, or choose another --out")
    return run


class Journal:
    """Use as `with`. The lock is the kernel's, so it ends with the process however that dies."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._path = folder / TRIALS
        self._synced = time.monotonic()
        try:
            folder.mkdir(parents=True, exist_ok=True)
            self._file = os.open(self._path, os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0), 0o666)
        except OSError as error:
            raise AuditError(f"cannot write {self._path}: {error.strerror}") from error
        self._lock = filelock.FileLock(folder / _LOCK, blocking=False)
        try:
            self._lock.acquire()
        except OSError as error:
            os.close(self._file)
            cause = "another process is running in it" if isinstance(error, filelock.Timeout) else error.strerror
            raise AuditError(f"cannot lock {folder}: {cause}") from None

    def __enter__(self) -> "Journal":
        return self

    def __exit__(self, *_: object) -> None:
        try:
            os.fsync(self._file)
        finally:
            os.close(self._file)
            self._lock.release()

    def mend(self, torn_bytes: int) -> None:
        """Cut off a torn last line, or finish one that lacks only its line end."""
        size = os.fstat(self._file).st_size - torn_bytes
        if torn_bytes:
            os.ftruncate(self._file, size)
        if size:
            os.lseek(self._file, size - 1, os.SEEK_SET)
            if os.read(self._file, 1) != b"\n":
                self._write(b"\n")

    def write_manifest(self, manifest: Record) -> None:
        write_atomically(self._folder / MANIFEST, msgspec.json.format(_encode(manifest)) + b"\n")

    def keep_prompts(self, prompts: Iterable[PromptLine]) -> None:
        path = self._folder / PROMPTS
        data = b"".join(map(_encode, missing_lines(self._folder, prompts)))
        if not data:
            return
        try:
            with path.open("a+b") as stream:
                stream.seek(max(stream.tell() - 1, 0))
                stream.write(data if stream.read(1) in (b"", b"\n") else b"\n" + data)  # A kill may tear a line.
        except OSError as error:
            raise AuditError(f"cannot write {path}: {error.strerror}") from error

    def append(self, row: JournalLine) -> None:
        self._write(_encode(row))

    def _write(self, data: bytes) -> None:
        try:
            while data:
                data = data[os.write(self._file, data) :]
            if time.monotonic() - self._synced > _SECONDS_BETWEEN_SYNCS:
                os.fsync(self._file)
                self._synced = time.monotonic()
        except OSError as error:
            raise AuditError(f"cannot write {self._path}: {error.strerror}; earlier trials are kept") from error


def _encode(value: Record) -> bytes:
    try:
        return msgspec.json.encode(value) + b"\n"
    except (TypeError, UnicodeEncodeError):  # A key that is no text, or half a surrogate pair.
        return json.dumps(value, ensure_ascii=False).encode(errors="replace") + b"\n"
