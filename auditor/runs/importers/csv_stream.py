"""CSV with a plain header, read a row at a time. The reader for datasets holds several copies of a file."""

import csv
import re
from collections.abc import Iterator
from pathlib import Path

from auditor.core.errors import AuditError
from auditor.core.rows import Record

# Three or more simple names, so not a title.
_PLAIN_HEADER = re.compile(
    rb'(?:\xef\xbb\xbf)?(?:[\w.-]+|"[\w.-]+")([,;\t])(?:[\w.-]+|"[\w.-]+")(?:\1(?:[\w.-]+|"[\w.-]+"))+\r?\n'
)
_LONGEST_HEADER = 10_000


def plain_delimiter(path: Path) -> str | None:
    """The delimiter, when the first line is plainly a header."""
    with path.open("rb") as stream:
        header = _PLAIN_HEADER.fullmatch(stream.readline(_LONGEST_HEADER))
    if not header:
        return None
    names = header[0].split(header[1])
    return header[1].decode() if len({name.strip() for name in names}) == len(names) else None


def stream_rows(path: Path, delimiter: str) -> Iterator[tuple[int, Record]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        reader, line = csv.reader(stream, delimiter=delimiter, strict=True), 2
        try:
            header = next(reader)
            for cells in reader:
                if len(cells) > len(header) and "".join(cells[len(header) :]).strip():
                    raise csv.Error(f"{len(cells)} cells under {len(header)} columns")
                if "".join(cells).strip():
                    yield line, dict(zip(header, cells, strict=False))
                line = reader.line_num + 1
        except csv.Error as error:
            raise AuditError(f"{path}:{line}: the log is truncated or corrupt ({error})") from None
        except UnicodeDecodeError:
            raise AuditError(f"{path}: not valid UTF-8 text; name its encoding with --encoding") from None
