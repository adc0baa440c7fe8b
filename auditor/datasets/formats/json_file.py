"""One JSON document: a list of records, or an object that holds one."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from auditor.datasets.table import Edits, ReadOptions, Table, find_records, with_records
from auditor.files.strict_json import parse_json
from auditor.files.text import Decoded

_SEPARATORS = re.compile(r"[\s,:]*")
_INDENT = re.compile(r"\s*[\[{][^\r\n]*[\r\n]+([ \t]*)\S")


class JsonTable(Table):
    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        document = parse_json(source.text, str(path))
        records, self._key = find_records(document, str(path), options.records)
        super().__init__(path, records, document)
        self._source = source
        self.embeds_meta = self._key is not None and isinstance(document.get("_meta", {}), dict)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._lines[row]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        text = self._source.text
        if meta is None:
            return self._source.encode(splice_json(text, self._starts, edits))
        document = with_records(self.document, self._key, self.edited_records(edits))
        document = {**document, "_meta": meta} if "_meta" in document else {"_meta": meta, **document}
        indent = _INDENT.match(text)
        escaped = (text.isascii() and "\\u" in text) or not self._source.encoding.startswith("utf")
        body = json.dumps(document, indent=indent[1] if indent else None, ensure_ascii=escaped)
        return self._source.encode(body.replace("\n", self._source.newline) + text[len(text.rstrip()) :])

    @cached_property
    def _starts(self) -> list[int]:
        text = self._source.text
        position = _skip(text, 0)
        if self._key is not None:
            position = _value_span(text, position, self._key)[0]
        starts, position = [], position + 1
        for _ in self.records:
            starts.append(_skip(text, position))
            position = _scan(text, starts[-1])[1]
        return starts

    @cached_property
    def _lines(self) -> list[int]:
        lines, line, previous = [], 1, 0
        newline = self._source.newline[-1]
        for start in self._starts:
            line += self._source.text.count(newline, previous, start)
            lines.append(line)
            previous = start
        return lines


def splice_json(text: str, starts: list[int], edits: Edits) -> str:
    """Replace values inside the objects that begin at `starts`, and leave every other character alone."""
    pieces, done = [], 0
    spans = {_value_span(text, starts[row], column): value for (row, column), value in edits.items()}
    for (start, end), value in sorted(spans.items()):
        pieces += [text[done:start], json.dumps(value)]
        done = end
    return "".join([*pieces, text[done:]])


_scan = json.JSONDecoder().raw_decode


def _skip(text: str, position: int) -> int:
    gap = _SEPARATORS.match(text, position)
    return gap.end() if gap else position


def _value_span(text: str, object_start: int, wanted: str) -> tuple[int, int]:
    position = object_start + 1
    while True:
        key, position = _scan(text, _skip(text, position))
        start = _skip(text, position)
        position = _scan(text, start)[1]
        if key == wanted:
            return start, position
