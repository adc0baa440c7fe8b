"""ZIP archives of JSON members, read in memory and never extracted."""

import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from lzma import LZMAError
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.runs.importers.source import load_json

if sys.version_info >= (3, 14):
    import zipfile

    from compression.zstd import ZstdError
else:
    from backports.zstd import ZstdError, zipfile

# RuntimeError is an encrypted member, or a compression method that zipfile lacks.
_BROKEN = (zipfile.BadZipFile, ZstdError, zlib.error, LZMAError, EOFError, RuntimeError, UnicodeDecodeError)
_INDEX_ENTRY = b"PK\x01\x02"


class Archive:
    def __init__(self, path: Path, opened: zipfile.ZipFile) -> None:
        self._path, self._opened = path, opened
        # A member written twice is read in its later form.
        self.names = list(dict.fromkeys(opened.namelist()))

    def load(self, name: str) -> Any:
        with self._opened.open(name) as member:
            # A bounded read, so that a member that lies about its size fails its checksum instead of filling memory.
            data = member.read(self._opened.getinfo(name).file_size + 1)
        return load_json(data, f"{self._path}: {name}")


def _check_index(opened: zipfile.ZipFile) -> None:
    """The index has no checksum. A damaged name or length in it would hide samples."""
    for member in opened.infolist():
        opened.open(member).close()
        if _INDEX_ENTRY in member.comment:
            raise zipfile.BadZipFile("entries of its index overlap")


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    try:
        with zipfile.ZipFile(path) as opened:
            sizes = [member.file_size for member in opened.infolist()]
            for size, limit, what in (
                (sum(sizes), limits.UNPACKED_BYTES, "the archive"),
                (max(sizes, default=0), limits.ARCHIVE_MEMBER_BYTES, "one of its members"),
            ):
                if size > limit:
                    raise AuditError(f"{path}: {what} unpacks past the limit of {limit // limits.MIB} MiB")
            _check_index(opened)
            yield Archive(path, opened)
    except _BROKEN as error:
        raise AuditError(f"{path}: the archive is truncated or corrupt ({error})") from None
