"""JSON Lines: one file, or a folder of them read in name order."""

from collections.abc import Mapping
from itertools import accumulate
from pathlib import Path
from typing import Any

from auditor.core import limits
from auditor.core.errors import AuditError, counted
from auditor.datasets.formats.json_edit import cell_splices
from auditor.datasets.table import Edits, ReadOptions, Table
from auditor.files.strict_json import parse_json
from auditor.files.text import Decoded, read_text, split_lines

SUFFIXES = (".jsonl", ".ndjson")


class JsonLinesTable(Table):
    suffixes = SUFFIXES

    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        records: list[dict[str, Any]] = []
        meta, name = None, str(path)
        self._source = source
        self._lines: list[int] = []
        problems: list[str] = []
        for number, line in enumerate(split_lines(source.text), 1):
            if line.isspace():
                continue
            try:
                # Files that were joined end to end keep their byte order marks.
                record = parse_json(line.removeprefix("\ufeff"), name, number)
                if not isinstance(record, dict):
                    raise AuditError(f"{path}:{number}: each line must be a JSON object")
            except AuditError as error:
                if not records and line.strip() == "{":
                    raise AuditError(f"{path}:{number}: each record must be on one line; `jq -c` does that") from None
                problems.append(str(error))
                continue
            if not records and meta is None and record.keys() == {"_meta"}:
                meta = record
                continue
            records.append(record)
            self._lines.append(number)
        if problems:
            raise AuditError("\n  ".join([f"{path}: {counted(len(problems), 'bad line')}", *problems]))
        super().__init__(path, records, meta and {**meta, "facts": records})

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._lines[row]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        text = self._source.text
        offsets = [0, *accumulate(map(len, split_lines(text)))]
        starts = [text.index("{", offsets[line - 1]) for line in self._lines]
        return self._source.encode(self._source.spliced(cell_splices(self._source, starts, edits)))


class JsonLinesFolder(Table):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        files = sorted(
            file for file in path.iterdir() if file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
        )
        if not files:
            raise AuditError(f"{path}: is a folder with no .jsonl file in it")
        if sum(file.stat().st_size for file in files if file.exists()) > limits.DATA_FILE_BYTES:
            raise AuditError(
                f"{path}: its files are larger than the limit of {limits.DATA_FILE_BYTES // limits.MIB} MiB"
            )
        self._parts = {file.name: JsonLinesTable(file, read_text(file, options.encoding), options) for file in files}
        self._origins = [(name, row) for name, part in self._parts.items() for row in range(len(part.records))]
        records = [record for part in self._parts.values() for record in part.records]
        meta = next((part.meta for part in self._parts.values() if part.meta), None)
        super().__init__(path, records, meta and {"_meta": meta, "facts": records})

    def place(self, row: int) -> tuple[str, int | None]:
        name, own_row = self._origins[row]
        return self._parts[name].place(own_row)

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> dict[str, bytes]:
        by_part: dict[str, dict[tuple[int, str], Any]] = {name: {} for name in self._parts}
        for (row, column), value in edits.items():
            name, own_row = self._origins[row]
            by_part[name][own_row, column] = value
        return {name: part.rewrite(by_part[name]) for name, part in self._parts.items()}
