"""Judgments of relevance with no header: a query, perhaps TREC's iteration, a document and a score on each line."""

import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from auditor.core.errors import AuditError
from auditor.datasets.table import Edits, ReadOptions, Table
from auditor.files.text import Decoded, split_lines

_SCORE = r"-?\d+(?:\.\d+)?"
# Between tabs or commas an id may hold spaces, as a page's title does.
_FORMS = [
    re.compile(rf"\s*(?P<query>{cell})(?:{gap}Q?\d+(?:\.\d+)?)?{gap}(?P<document>{cell}){gap}(?P<score>{_SCORE})\s*")
    for cell, gap in ((r"\S++", r"\s++"), (r"[^\t]++", r"\t"), (r"[^,]++", ","))
]


def is_named_qrels(path: Path) -> bool:
    """Nothing in such a file says what it is, so its name or its folder's must."""
    return "qrel" in path.name.lower() or path.absolute().parent.name.lower() == "qrels"


def holds_qrels(path: Path, text: str, options: ReadOptions) -> bool:
    may = is_named_qrels(path) and options.header_row is None and not text.isspace()
    return may and all(_judgment(line) for line in split_lines(text) if line.strip())


class QrelsTable(Table):
    """Its columns have the names that the same file has when it comes with a header."""

    def __init__(self, path: Path, source: Decoded) -> None:
        found = {number: own for number, line in enumerate(split_lines(source.text), 1) if (own := _judgment(line))}
        self._source, self._lines = source, list(found)
        rows = (own.group("query", "document", "score") for own in found.values())
        super().__init__(path, [dict(zip(("query-id", "corpus-id", "score"), row, strict=True)) for row in rows])

    def place(self, row: int) -> tuple[str, int | None]:
        return self.name, self._lines[row]

    def rewrite(self, edits: Edits, meta: Mapping[str, Any] | None = None, dropped: Collection[int] = ()) -> bytes:
        if edits:
            raise AuditError(f"{self.name}: to change a cell, first give it the header query-id, corpus-id, score")
        gone = {self._lines[row] for row in dropped}
        lines = enumerate(split_lines(self._source.text), 1)
        return self._source.encode("".join(line for number, line in lines if number not in gone))


def _judgment(line: str) -> re.Match[str] | None:
    is_json = line.startswith(("{", "["))
    return None if is_json else next(filter(None, (form.fullmatch(line) for form in _FORMS)), None)
