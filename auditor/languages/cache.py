"""Outlines on disk, one compressed JSON file per blob. Any failure is a miss, so no result depends on the cache."""

import os
import secrets
import shutil
import zlib
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from auditor.core import limits
from auditor.languages.outline import FORMAT, Body, Definition, Import, Outline, Reference, Sketch

_SHARDS = 256
# The rows of an outline's four parts, then of a sketch's bodies and aliases.
_KINDS = (Import, Definition, Reference, tuple, tuple, tuple)


class OutlineCache:
    def __init__(self, folder: Path, limit: int = limits.CACHE_BYTES) -> None:
        # AUDIT_CACHE_DIR may hold other files; only this folder is ours to empty.
        self.folder = folder / "outlines"
        self.limit = limit

    def get(self, blob: str, reader: str) -> Sketch | None:
        path = self._path(blob, reader)
        try:
            name, *parts, read = msgspec.json.decode(zlib.decompress(path.read_bytes()))
            *outline, bodies, aliases = (_rows(kind, rows) for kind, rows in zip(_KINDS, parts, strict=True))
            by_body = {
                number: body and Body(_rows(Definition, body[0]), _rows(Reference, body[1])) for number, body in read
            }
        except (OSError, zlib.error, msgspec.DecodeError, ValueError, TypeError):
            return None
        return Sketch(Outline(*outline), bodies, aliases, by_body) if name == path.name else None

    def put(self, blob: str, reader: str, sketch: Sketch) -> None:
        path = self._path(blob, reader)
        parts = [list(map(tuple, part)) for part in (*sketch.outline, sketch.bodies, sketch.aliases)]
        read = [(number, body and [list(map(tuple, part)) for part in body]) for number, body in sketch.read.items()]
        with suppress(TypeError, UnicodeEncodeError):
            self._write(path, msgspec.json.encode([path.name, *parts, read]))

    def get_bytes(self, key: str, kind: str) -> bytes | None:
        """Something else that was worked out from the code. The key is a digest of all that it depends on."""
        try:
            return zlib.decompress(self._path(key, kind).read_bytes())
        except (OSError, zlib.error):
            return None

    def put_bytes(self, key: str, kind: str, data: bytes) -> None:
        self._write(self._path(key, kind), data)

    def usage(self) -> tuple[int, int]:
        """The number of entries, and their bytes."""
        sizes = [size for shard in self.folder.glob("*") for _, size, _ in _entries(shard)]
        return len(sizes), sum(sizes)

    def clear(self) -> None:
        with suppress(FileNotFoundError, NotADirectoryError):
            shutil.rmtree(self.folder)

    def _path(self, blob: str, reader: str) -> Path:
        return self.folder / blob[:2] / f"{blob}-{reader}-{_versions()}"

    def _write(self, path: Path, data: bytes) -> None:
        staged = path.with_name(f"{secrets.token_hex(8)}.tmp")
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                staged.write_bytes(zlib.compress(data, 1))
                staged.replace(path)
            finally:
                staged.unlink(missing_ok=True)
            self._prune(path.parent)

    def _prune(self, shard: Path) -> None:
        """Each shard keeps its share of the limit, so no write has to list the whole cache."""
        kept = 0
        for _, size, path in sorted(_entries(shard), reverse=True):
            kept += size
            if kept > self.limit // _SHARDS:
                Path(path).unlink(missing_ok=True)


def _rows(kind: type[Any], rows: list[Any]) -> tuple[Any, ...]:
    """Without a Python call for each row. The checksum and the name have vouched for their shape."""
    return tuple(map(partial(tuple.__new__, kind), rows))


def _entries(shard: Path) -> list[tuple[float, int, str]]:
    found = []
    with suppress(OSError), os.scandir(shard) as items:
        for item in items:
            with suppress(OSError):  # Another process may have pruned it.
                status = item.stat()
                found.append((status.st_mtime, status.st_size, item.path))
    return found


@cache
def _versions() -> str:
    from importlib.metadata import version

    return f"{FORMAT}-{version('ast-grep-py')}-{version('libcst')}"
