"""YAML datasets. A copy is edited in place, so comments and layout survive."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.table import Edits, ReadOptions, Table, find_records, with_records
from auditor.files.strict_yaml import dump_yaml, parse_yaml
from auditor.files.text import Decoded, Splice


class YamlTable(Table):
    suffixes = (".yaml", ".yml")

    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        self._source = source
        self._parsed = parse_yaml(source.text, str(path))
        records, self._key = find_records(self._parsed.value, str(path), options.records)
        self._prefix = () if self._key is None else (self._key,)
        super().__init__(path, records, self._parsed.value)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._parsed.line((*self._prefix, row))

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        wanted = with_records(self.document, self._key, self.edited_records(edits, dropped))
        try:
            text = self._source.spliced(self._splices(edits))
            if parse_yaml(text, self.name).value == wanted:
                return self._source.encode(text)
        except (KeyError, AuditError):
            pass
        # A row goes, or an edited value is shared through an anchor, so the document has to be written out in full.
        text = dump_yaml(wanted, unicode=self._source.encoding.startswith("utf"))
        return self._source.encode(text.replace("\n", self._source.newline))

    def _splices(self, edits: Edits) -> Iterator[Splice]:
        for (row, column), value in edits.items():
            place = self._parsed.places[(*self._prefix, row, column)]
            yield place.start, place.end, _written(value, self._source.text[place.start : place.end])


def _written(value: Any, old: str) -> str:
    """A value in the quotes, or the letter case, of the one that it replaces."""
    new = json.dumps(value, ensure_ascii=False)
    if isinstance(value, str) and old.startswith("'"):
        new = "'" + value.replace("'", "''") + "'"
    elif isinstance(value, str) and not old.startswith('"') and _reads_as_itself(value):
        new = value
    elif isinstance(value, bool) and old.isalpha():
        new = new.upper() if old.isupper() else new.title() if old.istitle() else new
    return new if old else f" {new}"


def _reads_as_itself(text: str) -> bool:
    try:
        return bool(parse_yaml(text, "").value == text)
    except AuditError:
        return False
