"""YAML datasets. A copy is edited in place, so comments and layout survive."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

import yaml

from auditor.core.errors import AuditError
from auditor.datasets.formats.yaml_edit import YamlEditor
from auditor.datasets.table import Edits, ReadOptions, Table, find_records, with_records
from auditor.files.strict_yaml import dump_yaml, parse_yaml
from auditor.files.text import Decoded


class YamlTable(Table):
    suffixes = (".yaml", ".yml")

    def __init__(self, path: Path, source: Decoded, options: ReadOptions) -> None:
        self._source = source
        self._parsed = parse_yaml(source.text, str(path))
        records, self._key = find_records(self._parsed.value, str(path), options.records)
        self._prefix = () if self._key is None else (self._key,)
        held = self._parsed.value if self._key is None else self._parsed.value[self._key]
        # Where each record is under its id.
        self._ids = [name for name in held if name != "_meta"] if isinstance(held, dict) else []
        super().__init__(path, records, self._parsed.value)

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._parsed.line((*self._prefix, self._ids[row] if self._ids else row))

    def _edited(self, edits: Edits, dropped: Collection[int]) -> Any:
        if not self._ids:
            return with_records(self.document, self._key, self.edited_records(edits, dropped))
        held = dict(self._parsed.value if self._key is None else self._parsed.value[self._key])
        for (row, column), value in edits.items():
            held[self._ids[row]] = {**held[self._ids[row]], column: value}
        for row in dropped:
            del held[self._ids[row]]
        return held if self._key is None else {**self._parsed.value, self._key: held}

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        wanted = self._edited(edits, dropped)
        try:
            text = self._source.spliced(YamlEditor(self._source).splices(self.document, wanted))
            if parse_yaml(text, self.name).value == wanted:
                return self._source.encode(text)
        except (KeyError, AuditError, yaml.YAMLError):
            pass
        # A key is new, or an edited value is shared through an anchor, so the document has to be written out in full.
        text = dump_yaml(wanted, unicode=self._source.encoding.startswith("utf"))
        return self._source.encode(text.replace("\n", self._source.newline))
