"""YAML datasets. A copy is edited in place, so comments and layout survive."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.table import Edits, ReadOptions, Table, find_records, with_records
from auditor.files.strict_yaml import dump_yaml, parse_yaml
from auditor.files.text import Decoded


class YamlTable(Table):
    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        self._source = source
        self._parsed = parse_yaml(source.text, str(path))
        records, self._key = find_records(self._parsed.value, str(path), options.records)
        self._prefix = () if self._key is None else (self._key,)
        super().__init__(path, records, self._parsed.value)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._parsed.line((*self._prefix, row))

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None) -> bytes:
        wanted = with_records(self.document, self._key, self.edited_records(edits))
        try:
            text = self._splice(edits)
            if parse_yaml(text, self.name).value == wanted:
                return self._source.encode(text)
        except (KeyError, AuditError):
            pass
        # An edited value is shared through an anchor, so the document has to be written out in full.
        return self._source.encode(dump_yaml(wanted).replace("\n", self._source.newline))

    def _splice(self, edits: Edits) -> str:
        text, pieces, done = self._source.text, [], 0
        places = {self._parsed.places[(*self._prefix, *cell)]: value for cell, value in edits.items()}
        for place, value in sorted(places.items()):
            bare_word = isinstance(value, str) and value.isalpha() and text[place.start : place.end].isalpha()
            spacer = " " if place.start == place.end else ""
            pieces += [text[done : place.start], spacer, value if bare_word else json.dumps(value)]
            done = place.end
        return "".join([*pieces, text[done:]])
