"""Bytes to text, for files saved by any editor or spreadsheet."""

import codecs
import logging
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.files.foreign import refuse_foreign_bytes

# The start and end of a stretch of text, and what replaces it.
Splice = tuple[int, int, str]

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# These would add a byte order mark to a copy, or could not hold an edit.
_WRITTEN_AS = {"ascii": "utf-8", "utf-8-sig": "utf-8"}
_OF_EITHER_BYTE_ORDER = ("utf-16", "utf-32")
_BLOCK, _MOST_BLOCKS = 256, 512
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Decoded:
    """Text, with what it takes to write an edited copy the same way."""

    text: str
    encoding: str = "utf-8"
    bom: bytes = b""

    @property
    def code_page(self) -> str | None:
        """The encoding, where it is not Unicode and makes a difference."""
        return None if self.encoding.startswith("utf") or self.text.isascii() else self.encoding

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n|\r|\n", self.text)
        return found.group() if found else "\n"

    def encode(self, text: str) -> bytes:
        try:
            return self.bom + text.encode(self.encoding)
        except UnicodeEncodeError as error:
            raise AuditError(
                f"{text[error.start]!r} cannot be written in {self.encoding}, which the dataset is saved in; "
                "save the dataset as UTF-8"
            ) from None

    def spliced(self, splices: Iterable[Splice]) -> str:
        pieces, done = [], 0
        for start, end, new in sorted(splices):
            pieces += [self.text[done:start], new]
            done = end
        return "".join([*pieces, self.text[done:]])


def is_readable_path(path: Path) -> bool:
    """Whether a file or a pipe has this name. Path.exists raises on a name that is too long."""
    try:
        return path.exists() and not path.is_dir()
    except OSError:
        return False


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
    """A byte order mark outranks `encoding`. With neither, chardet decides."""
    refuse_foreign_bytes(data, name)
    bom, announced = split_bom(data)
    if bom and data.startswith(bom * 2):  # Read with its mark as text, and saved with a mark again.
        bom *= 2
    body = data[len(bom) :]
    stated = announced or (None if encoding is None else _codec(encoding))
    codec = stated if stated and stated not in _OF_EITHER_BYTE_ORDER else _codec(_detect(body))
    try:
        decoded = Decoded(body.decode(codec), codec, bom)
        if codec != stated and decoded.code_page:
            _refuse_damaged_utf8(body)
    except UnicodeError as error:
        codec = "utf-8" if getattr(error, "encoding", None) == "utf-8" else codec
        good = body[: getattr(error, "start", 0)].decode(codec, "replace")
        raise AuditError(
            f"{name}:{line_at(good, len(good))}: not valid {codec} text; save it as UTF-8, "
            "or name a table's encoding with --encoding (for example cp1252, cp1251 or shift_jis)"
        ) from None
    if (position := decoded.text.find("\0")) >= 0:
        line = line_at(decoded.text, position)
        raise AuditError(f"{name}:{line}: holds a NUL byte; remove it, or check that this is a text file")
    if codec != stated and decoded.code_page:
        logging.getLogger(__name__).warning(
            f"{name} is not Unicode, and was read as {codec}; if its letters look wrong, save it as UTF-8, "
            "or name a table's encoding with --encoding, or a log's with --log-encoding"
        )
    return decoded


def line_at(text: str, position: int, start: int = 0) -> int:
    """The line of a position, counted from 1 at `start`, whatever ends the lines."""
    returns = text.count("\r", start, position)
    return 1 + text.count("\n", start, position) + (returns and returns - text.count("\r\n", start, position))


def split_lines(text: str) -> list[str]:
    """Lines with their ends. Unlike `str.splitlines`, U+2028 and form feeds stay inside their line."""
    return _LINE.findall(text)


def _detect(data: bytes) -> str:
    import chardet

    # chardet weighs only the first 16 KiB that it is given, and plain ASCII tells it nothing.
    starts = range(0, len(data), _BLOCK)
    # A character's second byte may look like ASCII, hence the byte before.
    telling = (at for at in starts if not (seen := data[max(at - 1, 0) : at + _BLOCK]).isascii() or 0 in seen)
    sample = b"".join(data[at : at + _BLOCK] for at in islice(telling, _MOST_BLOCKS))
    found = chardet.detect(
        sample, encoding_era=chardet.EncodingEra.MODERN_WEB, prefer_superset=True, compat_names=False
    )
    return found["encoding"] or "utf-8"


def _refuse_damaged_utf8(data: bytes) -> None:
    """Some code page fits any bytes, so one stray byte would garble every other letter."""
    text = data.decode("utf-8", "replace")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * text.count("\ufffd"):
        data.decode("utf-8")


def _codec(encoding: str) -> str:
    try:
        b"a".decode(encoding, "replace")
    except (LookupError, ValueError):
        raise AuditError(f"unknown encoding '{encoding}'; --encoding takes a name such as cp1252 or utf-16") from None
    name = codecs.lookup(encoding).name
    return _WRITTEN_AS.get(name, name)
