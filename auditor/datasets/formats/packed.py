"""A compressed file, or a zip or tar archive of one file. A copy is packed in the same way."""

import bz2
import gzip
import io
import lzma
import sys
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Mapping
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from auditor.core import limits
from auditor.core.errors import AuditError, counted
from auditor.datasets.table import Edits, Table, WrappedTable

SUFFIXES = (".gz", ".zst", ".zstd", ".bz2", ".xz", ".zip", ".tgz")

_BROKEN = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile)
_BZIP2_BLOCK = b"1AY&SY"
_TAR_MARK = 257


class Unpacked(NamedTuple):
    data: bytes
    # Of the file inside.
    suffix: str
    pack: Callable[[bytes], bytes]


class PackedTable(WrappedTable):
    def __init__(self, inner: Table, pack: Callable[[bytes], bytes]) -> None:
        super().__init__(inner)
        self._pack = pack
        self.suffixes = (inner.path.suffix.lower(),) if inner.path else ()

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        content = self.inner.rewrite(edits, meta, dropped)
        assert isinstance(content, bytes)
        return self._pack(content)


def without_packing(path: PurePath) -> PurePath:
    inner = path.with_suffix("") if path.suffix.lower() in SUFFIXES else path
    return inner.with_suffix("") if inner != path and inner.suffix.lower() == ".tar" else inner


def unpack(path: Path, data: bytes, limit_for: Callable[[str], int]) -> Unpacked | None:
    """None for data that is not packed."""
    outer = _decompressed(path, data, limit_for)
    if not (outer and outer.data.startswith(b"ustar", _TAR_MARK)):
        return outer
    try:
        with tarfile.open(fileobj=io.BytesIO(outer.data), mode="r:") as archive:
            files = [each for each in archive if each.isfile() and not PurePath(each.name).name.startswith("._")]
            if len(files) != 1:
                raise AuditError(f"{path}: the archive holds {counted(len(files), 'file')}; unpack it first")
            member, suffix = files[0], PurePath(files[0].name).suffix.lower()
            content = _read(archive.extractfile(member), path, limit_for(suffix))
    except tarfile.TarError as error:
        raise AuditError(f"{path}: cannot be unpacked, so it may be cut off or damaged ({error})") from None

    def pack(new: bytes) -> bytes:
        copy, entry = io.BytesIO(), tarfile.TarInfo(member.name)
        entry.size, entry.mtime = len(new), member.mtime
        with tarfile.open(fileobj=copy, mode="w") as target:
            target.addfile(entry, io.BytesIO(new))
        return outer.pack(copy.getvalue())

    return Unpacked(content, suffix, pack)


def _decompressed(path: Path, data: bytes, limit_for: Callable[[str], int]) -> Unpacked | None:
    suffix = without_packing(path).suffix.lower()
    broken: tuple[type[Exception], ...] = _BROKEN
    codec: Any
    try:
        if data.startswith(b"PK\x03\x04"):
            return _only_member(path, data, limit_for)
        if data.startswith(b"\x1f\x8b"):
            stream = gzip.open(io.BytesIO(data))  # noqa: SIM115
            return Unpacked(_read(stream, path, limit_for(suffix)), suffix, lambda new: gzip.compress(new, mtime=0))
        if data.startswith(b"\x28\xb5\x2f\xfd"):
            codec = _zstd()
            broken += (codec.ZstdError,)
        elif data.startswith(b"BZh") and data[4:10] == _BZIP2_BLOCK:
            codec = bz2
        elif data.startswith(b"\xfd7zXZ\x00"):
            codec = lzma
        else:
            return None
        return Unpacked(_read(codec.open(io.BytesIO(data)), path, limit_for(suffix)), suffix, codec.compress)
    except broken as error:
        raise AuditError(f"{path}: cannot be unpacked, so it may be cut off or damaged ({error})") from None


def _only_member(path: Path, data: bytes, limit_for: Callable[[str], int]) -> Unpacked | None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        files = [each for each in archive.infolist() if not each.is_dir() and not each.filename.startswith("__MACOSX/")]
        if len(files) != 1:
            return None
        member = files[0]
        suffix = PurePath(member.filename).suffix.lower()

        def pack(new: bytes) -> bytes:
            copy = io.BytesIO()
            with zipfile.ZipFile(copy, "w") as target:
                target.writestr(zipfile.ZipInfo(member.filename, member.date_time), new, zipfile.ZIP_DEFLATED)
            return copy.getvalue()

        return Unpacked(_read(archive.open(member), path, limit_for(suffix)), suffix, pack)


def _read(stream: Any, path: Path, limit: int) -> bytes:
    """The size that a header states may be false, so the bytes are counted."""
    limit, unpacked = min(limit, limits.UNPACKED_TABLE_BYTES), io.BytesIO()
    with stream:
        while chunk := stream.read(limits.MIB):
            if unpacked.tell() + len(chunk) > limit:
                raise AuditError(f"{path}: unpacks past the limit of {limit // limits.MIB} MiB")
            unpacked.write(chunk)
    return unpacked.getvalue()


def _zstd() -> Any:
    if sys.version_info >= (3, 14):
        from compression import zstd
    else:
        from backports import zstd
    return zstd
