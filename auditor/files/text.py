"""Bytes to text, for files saved by any editor or spreadsheet."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Western text has lone accented letters. Whole words of high bytes mean Cyrillic, Greek or CJK.
_WORD_OF_HIGH_BYTES = re.compile(rb"[\xc0-\xff]{4}|[\x80-\xff]{6}")
_UTF8_SEQUENCE = re.compile(rb"[\xc2\xc3\xd0\xd1][\x80-\xbf]|[\xe2-\xe9][\x80-\xbf]{2}")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Decoded:
    """Text, with what it takes to write an edited copy the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        return found.group() if found else "\n"

    def encode(self, text: str) -> bytes:
        return self.bom + text.encode(self.encoding)


def read_bytes(path: Path, limit: int = limits.DATA_FILE_BYTES) -> bytes:
    too_large = AuditError(f"{path}: larger than the limit of {limit // limits.MIB} MiB")
    try:
        if path.stat().st_size > limit:
            raise too_large
        chunks, size = [], 0
        with path.open("rb") as stream:
            # Pipes and devices report no size, so count while reading.
            while chunk := stream.read(16 * limits.MIB):
                chunks.append(chunk)
                size += len(chunk)
                if size > limit:
                    raise too_large
        return b"".join(chunks)
    except OSError as error:
        raise AuditError(f"cannot read {path}: {error.strerror or error}") from error


def read_text(path: Path, encoding: str | None = None, limit: int = limits.DATA_FILE_BYTES) -> Decoded:
    return decode(read_bytes(path, limit), str(path), encoding)


def split_bom(data: bytes) -> tuple[bytes, str | None]:
    """The byte order mark that the data starts with, and the encoding it announces."""
    return next(((bom, name) for bom, name in _BOMS if data.startswith(bom)), (b"", None))


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    bom, announced = split_bom(data)
    body = data[len(bom) :]
    stated = announced or encoding or _utf16_without_bom(body)
    try:
        decoded = Decoded(body.decode(stated or "utf-8"), stated or "utf-8", bom)
    except LookupError:
        raise AuditError(f"unknown encoding '{encoding}'") from None
    except UnicodeDecodeError as error:
        western = None if stated else _windows_1252(body)
        if western is None:
            line = body.count(b"\n", 0, error.start) + 1
            raise AuditError(
                f"{name}:{line}: not valid {stated or 'UTF-8'} text; save it as UTF-8, "
                "or name its encoding with --encoding (for example cp1251)"
            ) from None
        decoded = Decoded(western, "cp1252")
    if "\0" in decoded.text:
        raise AuditError(f"{name}: holds NUL bytes, so it is not a text file")
    return decoded


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, U+2028 and form feeds stay inside their line."""
    return _LINE.findall(text)


def _utf16_without_bom(data: bytes) -> str | None:
    head = data[:200]
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) * 4 < len(head) or bool(even) == bool(odd):
        return None
    return "utf-16-le" if odd else "utf-16-be"


def _windows_1252(data: bytes) -> str | None:
    if _WORD_OF_HIGH_BYTES.search(data) or _UTF8_SEQUENCE.search(data):
        return None
    try:
        return data.decode("cp1252")
    except UnicodeDecodeError:
        return None
