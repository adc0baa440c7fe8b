"""A Markdown file, such as AGENTS.md, as a table of one row."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.table import Edits, Table
from auditor.files.text import Decoded


class MarkdownTable(Table):
    suffixes = (".md", ".markdown", ".mdc", ".mdx")

    def __init__(self, path: Path, source: Decoded) -> None:
        # The fingerprint leaves out the id, which depends on where the command is run.
        super().__init__(path, [{"id": path.as_posix(), "text": source.text}], [{"text": source.text}])
        self._source = source

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, 1

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        if dropped:
            raise AuditError(f"{self.name}: a Markdown file is one row, which cannot be dropped")
        return self._source.encode(edits.get((0, "text"), self._source.text))


def is_markdown(table: Table) -> bool:
    """Whether it is one such file, or several."""
    return all(Path(part.name).suffix.lower() in MarkdownTable.suffixes for part in table.parts.values())
