"""A log file, opened just far enough for each importer to say whether it is its own."""

import io
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.core.rows import Record
from auditor.datasets.formats import json_lines
from auditor.datasets.reader import read_table
from auditor.datasets.table import ReadOptions, Table, find_records
from auditor.files.strict_json import parse_json
from auditor.files.strict_yaml import read_yaml
from auditor.files.text import decode, read_text
from auditor.runs.importers.csv_stream import plain_delimiter, stream_rows
from auditor.runs.importers.options import LogOptions

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".parquet")
_YAML_SUFFIXES = (".yaml", ".yml")
_STREAM_FROM_BYTES = 16 * limits.MIB


def load_json(text: str | bytes, name: str, line: int | None = None) -> Any:
    """Fast where the JSON is plain. The strict parser is asked only to name what is wrong."""
    try:
        return msgspec.json.decode(text)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        text = text if isinstance(text, str) else decode(text, f"{name}:{line}" if line else name, "utf-8").text
    with suppress(ValueError, RecursionError):
        return json.loads(text)  # Harnesses write NaN, and replies that end in half an emoji.
    try:
        return parse_json(text, name, line)
    except AuditError as error:
        raise AuditError(f"{error}; the log is truncated or corrupt") from None


class Source:
    def __init__(self, path: Path, options: LogOptions, name: str, passed: Collection[Path] = ()) -> None:
        self.path = path
        # Every file that the command was given as a log.
        self.passed = passed
        # Stands for the model when the log names none.
        self.name = name
        self.options = options
        self._suffix = path.suffix.lower()

    @cached_property
    def is_archive(self) -> bool:
        return self._suffix == ".eval" or (self._suffix != ".xlsx" and self._head.startswith(b"PK\x03\x04"))

    @cached_property
    def document(self) -> Any:
        """The file's one JSON or YAML value; None for JSON Lines and for tables."""
        if self._suffix in _YAML_SUFFIXES:
            return read_yaml(self.path).value
        return load_json(self.text, str(self.path)) if self._layout == "document" else None

    @property
    def is_delimited(self) -> bool:
        return self._suffix in (".csv", ".tsv")

    @cached_property
    def stream_delimiter(self) -> str | None:
        """Set for a large CSV file that needs no detection, and so is never held whole."""
        large = self.is_delimited and self.path.stat().st_size > _STREAM_FROM_BYTES
        return plain_delimiter(self.path) if large and self.options.reading == ReadOptions() else None

    def has_keys(self, *keys: str) -> bool:
        return isinstance(self.document, dict) and all(key in self.document for key in keys)

    def rows_have_keys(self, *keys: str) -> bool:
        return all(key in self._first_row for key in keys)

    @property
    def first_record(self) -> Record:
        """A file that is one object is its own first record."""
        if isinstance(self.document, dict):
            return self.document
        return next((row for _, row in self.rows()), {}) if self._layout == "table" else self._first_row

    def rows(self) -> Iterator[tuple[int | None, Record]]:
        """Each record, after its line number if it has one."""
        name = str(self.path)
        if self._layout == "lines":
            for number, line in enumerate(self._lines(), 1):
                if not line.isspace():
                    row = load_json(line, name, number)
                    if not isinstance(row, dict):
                        raise AuditError(f"{name}:{number}: each line must be a JSON object")
                    yield number, row
        elif self._layout == "document":
            yield from ((None, row) for row in find_records(self.document, name, self.options.reading.records)[0])
        elif self.stream_delimiter:
            yield from stream_rows(self.path, self.stream_delimiter)
        else:
            yield from ((self._table.place(index)[1], row) for index, row in enumerate(self._table.records))

    @property
    def may_have_decimal_commas(self) -> bool:
        if self._layout != "table":
            return False
        return self.stream_delimiter == ";" if self.stream_delimiter else self._table.may_have_decimal_commas

    def place(self, line: int | None, index: int) -> str:
        return f"{self.path}:{line}" if line else f"{self.path}: record {index + 1}"

    @cached_property
    def _table(self) -> Table:
        return read_table(self.path, self.options.reading)

    @cached_property
    def _first_row(self) -> Record:
        if self._layout == "lines" or isinstance(self.document, list):
            return next((row for _, row in self.rows()), {})
        return {}

    @cached_property
    def _layout(self) -> str:
        if self._suffix in _TABLE_SUFFIXES:
            return "table"
        if self._suffix in _YAML_SUFFIXES:
            return "document"
        if self._streams:
            return "lines"
        opener = self.text[:1000].lstrip()[:1]
        if not opener:
            raise AuditError(f"{self.path}: the file is empty")
        if opener == "{" and (self._suffix in json_lines.SUFFIXES or _starts_with_whole_line(self.text)):
            return "lines"
        return "document" if opener in "[{" or self._suffix in (".json", *json_lines.SUFFIXES) else "table"

    @cached_property
    def _head(self) -> bytes:
        if not self.path.is_file():  # A pipe can be read only once.
            return b""
        with self.path.open("rb") as stream:
            return stream.read(4)

    @cached_property
    def _streams(self) -> bool:
        """Large UTF-8 JSON Lines are never held whole."""
        plain = self._suffix in json_lines.SUFFIXES and self._head.startswith(b'{"')
        return plain and not self.options.reading.encoding and self.path.stat().st_size > _STREAM_FROM_BYTES

    @cached_property
    def text(self) -> str:
        return read_text(self.path, self.options.reading.encoding).text

    def _lines(self) -> Iterable[str | bytes]:
        if self._streams:
            with self.path.open("rb") as stream:
                yield from stream
        else:
            yield from io.StringIO(self.text, newline="")


def _starts_with_whole_line(text: str) -> bool:
    first, _, rest = text.lstrip().partition("\n")
    return first.rstrip().endswith("}") and rest.lstrip().startswith("{")
