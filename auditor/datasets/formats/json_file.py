"""One JSON document: a list of records, an object that holds one, or an object of records by their ids."""

from collections.abc import Collection, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from auditor.datasets.formats import json_edit
from auditor.datasets.table import Edits, ReadOptions, Steps, Table, find_records
from auditor.files.strict_json import parse_json
from auditor.files.text import Decoded, line_at


def _by_position(rows: list[list[Any]]) -> list[dict[str, Any]]:
    return [{f"{json_edit.UNNAMED}{at}": cell for at, cell in enumerate(row, 1)} for row in rows]


class JsonTable(Table):
    suffixes = (".json",)

    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        document = parse_json(source.text, str(path))
        are_lists = isinstance(document, list) and set(map(type, document)) == {list}
        records, self._key = find_records(_by_position(document) if are_lists else document, str(path), options.records)
        super().__init__(path, records, document)
        self._source = source
        self._is_keyed = isinstance(document if self._key is None else document[self._key], dict)
        self.embeds_meta = self._key is not None and isinstance(document.get("_meta", {}), dict)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._lines[row]

    def place_within(self, row: int, steps: Steps) -> tuple[str, int | None]:
        text, start = self._source.text, self._starts[row]
        return self.name, self._lines[row] + line_at(text, json_edit.start_within(text, start, steps), start) - 1

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        splices = list(json_edit.cell_splices(self._source, self._starts, edits))
        splices += json_edit.removals(
            self._source.text, self._starts, dropped, [each.key_start for each in self._members]
        )
        if meta is not None:
            splices += json_edit.meta_splices(self._source, self.meta, meta)
        return self._source.encode(self._source.spliced(splices))

    @cached_property
    def _holder(self) -> int:
        start = json_edit.skip(self._source.text, 0)
        return start if self._key is None else json_edit.value_start(self._source.text, start, self._key)

    @cached_property
    def _members(self) -> list[json_edit.Member]:
        """Where each record is under its id."""
        members = json_edit.members(self._source.text, self._holder) if self._is_keyed else ()
        return [each for each in members if each.key != "_meta"]

    @cached_property
    def _starts(self) -> list[int]:
        return [each.start for each in self._members] or list(json_edit.item_starts(self._source.text, self._holder))

    @cached_property
    def _lines(self) -> list[int]:
        lines, line, previous = [], 1, 0
        for start in self._starts:
            line += line_at(self._source.text, start, previous) - 1
            lines.append(line)
            previous = start
        return lines
