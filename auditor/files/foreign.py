"""Files that are not what their name says, recognised so that the message can name the cause."""

import re

from auditor.core.errors import AuditError

_SIGNATURES = {
    b"\x1f\x8b": "is compressed with gzip; unpack it first",
    b"\x28\xb5\x2f\xfd": "is compressed with zstd; unpack it first",
    b"\xfd7zXZ\x00": "is compressed with xz; unpack it first",
    b"PK\x03\x04": "is a zip archive or an OpenDocument file; unpack it, or save it as .xlsx or CSV",
    b"\xd0\xcf\x11\xe0": "is an .xls or password-protected workbook; save it as .xlsx with no password, or as CSV",
    b"ARROW1\x00": "is an Arrow file; save it as Parquet or JSON Lines",
    b"SQLite format 3\x00": "is a SQLite database; export the table as CSV",
    b"{\\rtf": "is rich text; save it as plain text",
    b"version https://git-lfs": "is a Git LFS pointer; fetch the file itself with `git lfs pull`",
}
_FENCE = re.compile(r"\s*```")
_WEB_PAGE = re.compile(r"\s*<(!doctype html|html|\?xml)", re.IGNORECASE)


def refuse_foreign_bytes(data: bytes, name: str) -> None:
    for signature, problem in _SIGNATURES.items():
        if data.startswith(signature):
            raise AuditError(f"{name}: {problem}")


def refuse_foreign_text(text: str, name: str) -> None:
    if _FENCE.match(text):
        raise AuditError(f"{name}:1: starts with a Markdown code fence; remove the lines of backticks")
    if _WEB_PAGE.match(text):
        raise AuditError(f"{name}:1: is a web page or XML; if you downloaded it, fetch the raw file")
