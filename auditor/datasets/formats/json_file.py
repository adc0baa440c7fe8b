"""One JSON document: a list of records, or an object that holds one."""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from auditor.datasets.formats import json_edit
from auditor.datasets.table import Edits, ReadOptions, Steps, Table, find_records
from auditor.files.strict_json import parse_json
from auditor.files.text import Decoded, line_at


class JsonTable(Table):
    suffixes = (".json",)

    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        document = parse_json(source.text, str(path))
        records, self._key = find_records(document, str(path), options.records)
        super().__init__(path, records, document)
        self._source = source
        self.embeds_meta = self._key is not None and isinstance(document.get("_meta", {}), dict)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._lines[row]

    def place_within(self, row: int, steps: Steps) -> tuple[str, int | None]:
        text, start = self._source.text, self._starts[row]
        return self.name, self._lines[row] + line_at(text, json_edit.start_within(text, start, steps), start) - 1

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        splices = list(json_edit.cell_splices(self._source, self._starts, edits))
        splices += json_edit.removals(self._source.text, self._starts, dropped)
        if meta is not None:
            splices += json_edit.meta_splices(self._source, self.meta, meta)
        return self._source.encode(self._source.spliced(splices))

    @cached_property
    def _starts(self) -> list[int]:
        text = self._source.text
        start = json_edit.skip(text, 0)
        return list(
            json_edit.item_starts(text, start if self._key is None else json_edit.value_start(text, start, self._key))
        )

    @cached_property
    def _lines(self) -> list[int]:
        lines, line, previous = [], 1, 0
        for start in self._starts:
            line += line_at(self._source.text, start, previous) - 1
            lines.append(line)
            previous = start
        return lines
