"""The one way in for datasets, label tables and mapped logs."""

import re
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError
from auditor.datasets.formats import json_lines
from auditor.datasets.formats.delimited import DelimitedTable
from auditor.datasets.formats.json_file import JsonTable
from auditor.datasets.formats.parquet import ParquetTable
from auditor.datasets.formats.workbook import WorkbookTable, is_workbook
from auditor.datasets.formats.yaml_file import YamlTable
from auditor.datasets.table import ReadOptions, Table, find_records
from auditor.files.foreign import refuse_foreign_bytes, refuse_foreign_text
from auditor.files.text import Decoded, decode, read_bytes

# A path, records, a {"facts": [...]} mapping, or a pandas or polars data frame.
TableSource = str | PathLike[str] | Iterable[Mapping[str, Any]] | Mapping[str, Any] | Any

_TextFormat = Callable[[Path, Decoded, ReadOptions], Table]
_ONE_OBJECT_PER_LINE = re.compile(r"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")


def read_table(source: TableSource, options: ReadOptions | None = None) -> Table:
    """Read any supported file, or wrap records that are already in memory. There is at least one record."""
    options = options or ReadOptions()
    table = _from_path(Path(source), options) if isinstance(source, str | PathLike) else _from_memory(source, options)
    if not table.records:
        raise AuditError(f"{table.name}: holds no records; the dataset is empty")
    return table


def _from_path(path: Path, options: ReadOptions) -> Table:
    suffix = path.suffix.lower()
    if path.is_dir():
        return json_lines.JsonLinesFolder(path, options)
    data = read_bytes(path, limits.YAML_FILE_BYTES if suffix in YamlTable.suffixes else limits.DATA_FILE_BYTES)
    if data.startswith(b"PAR1") and (suffix in ParquetTable.suffixes or data.endswith(b"PAR1")):
        return ParquetTable(path, data)
    if is_workbook(data) or (suffix in WorkbookTable.suffixes and data.startswith(b"PK")):
        return WorkbookTable(path, data, options)
    if data and suffix in ParquetTable.suffixes + WorkbookTable.suffixes:
        refuse_foreign_bytes(data, str(path))
        raise AuditError(f"{path}: not a readable {suffix} file; if it is text, end its name in .csv or .json")
    source = decode(data, str(path), options.encoding)
    del data
    if not source.text or source.text.isspace():
        raise AuditError(f"{path}: the file is empty")
    refuse_foreign_text(source.text, str(path))
    return _text_format(suffix, source.text)(path, source, options)


def _text_format(suffix: str, text: str) -> _TextFormat:
    if suffix in YamlTable.suffixes:
        return YamlTable
    if suffix in (".csv", ".tsv"):
        return DelimitedTable
    opener = text[:1000].lstrip()[:1]
    if (suffix in json_lines.SUFFIXES and opener != "[") or _ONE_OBJECT_PER_LINE.match(text):
        return json_lines.JsonLinesTable
    return JsonTable if suffix == ".json" or opener in "[{" else DelimitedTable


def _from_memory(source: Any, options: ReadOptions) -> Table:
    if isinstance(source, Table):
        return source
    if hasattr(source, "to_dicts"):
        source = source.to_dicts()
    elif hasattr(source, "to_pylist"):
        source = source.to_pylist()
    elif hasattr(source, "notna"):
        source = source.astype(object).where(source.notna(), None).to_dict("records")
    document = _plain(source if isinstance(source, Mapping) or not isinstance(source, Iterable) else list(source))
    return Table(None, find_records(document, "<records>", options.records)[0], document)


def _plain(value: Any, depth: int = 0) -> Any:
    """A private copy made of JSON's types alone."""
    if depth > limits.NESTING:
        raise AuditError(f"<records>: nested deeper than the limit of {limits.NESTING} levels")
    if isinstance(value, Mapping):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if hasattr(value, "tolist"):
        return _plain(value.tolist(), depth + 1)
    return value if value is None or isinstance(value, str | int | float) else str(value)
