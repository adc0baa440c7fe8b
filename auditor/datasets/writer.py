"""New files of records, in the format that the file name asks for."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.core.facts import Record
from auditor.files.strict_yaml import dump_yaml

_WITH_META = (".json", ".yaml", ".yml")
_FLAT = (".jsonl", ".csv", ".tsv")


def holds_meta(path: Path) -> bool:
    """Whether the format has room for `_meta`. Refuses a format that cannot be written."""
    if path.suffix.lower() not in _WITH_META + _FLAT:
        raise AuditError(f"{path}: cannot tell which format to write; end the name in {', '.join(_WITH_META + _FLAT)}")
    return path.suffix.lower() in _WITH_META


def serialize(path: Path, records: Sequence[Record], meta: Mapping[str, Any] | None = None) -> bytes:
    suffix = path.suffix.lower()
    if holds_meta(path):
        document = list(records) if meta is None else {"_meta": dict(meta), "facts": list(records)}
        text = json.dumps(document, indent=2, ensure_ascii=False) + "\n" if suffix == ".json" else dump_yaml(document)
    elif suffix == ".jsonl":
        text = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        text = _delimited(records, "\t" if suffix == ".tsv" else ",")
    return text.encode()


def _delimited(records: Sequence[Record], delimiter: str) -> str:
    buffer = io.StringIO()
    columns = list(dict.fromkeys(column for record in records for column in record))
    writer = csv.writer(buffer, delimiter=delimiter)
    writer.writerow(columns)
    for record in records:
        cells = (record.get(column) for column in columns)
        writer.writerow(
            cell if cell is None or isinstance(cell, str) else json.dumps(cell, ensure_ascii=False) for cell in cells
        )
    return buffer.getvalue()
