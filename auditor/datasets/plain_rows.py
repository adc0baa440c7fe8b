"""A table read as plain rows, which only rules say something about."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

from auditor.core.rows import Claim, Record, Row
from auditor.datasets import lineage
from auditor.datasets.cells import ABSENT, follow, replaced
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import ReadOptions, Table


class GoldRows(Dataset):
    """Rows whose `answer` is no key that a reply could equal, but gold of any shape: calls, a query, a program."""

    def gold(self, row: Row) -> str | None:
        return cell_text(row.claim.extra.get("answer"))

    def asked(self, row: Row) -> Record:
        """All the rest of it."""
        record, path = self.table.records[row.position], self.columns["answer"]
        if follow(record, path) is not ABSENT:
            record = replaced(record, [path] if path in record else path.split("."), None)
        return {column: cell for column, cell in record.items() if column not in getattr(self.table, "derived", ())}

    @cached_property
    def own_fingerprints(self) -> tuple[str, str]:
        labels = sorted((row.id, self.gold(row) or "") for row in self.rows)
        return fingerprint(labels), fingerprint(sorted((row.id, fingerprint(self.asked(row))) for row in self.rows))


def load_rows(table: Table, options: ReadOptions) -> Dataset:
    """No cell is refused: what is wrong with one is a finding on its row. A row with no id goes by its position."""
    columns = {name: column for column, name in resolve_fields(table, options.fields).items()}
    asks = "question" if "question" in options.fields.values() and "claim" not in columns else None
    facts = []
    for row, record in enumerate(table.records):
        cells = {name: cell for name, column in columns.items() if (cell := follow(record, column)) is not ABSENT}
        key, text, kind, repo, rev = (cell_text(cells.get(name)) for name in ("id", "claim", "kind", "repo", "rev"))
        text = "\n\n".join(_said(cells.get(asks))) if asks else text
        facts.append(Row(Claim(key or str(row), text or "", repo=repo, rev=rev, extra=cells), None, kind, row))
    has_gold = "answer" in options.fields.values() and "answer" in columns
    return (GoldRows if has_gold else Dataset)(table, facts, columns, lineage.read_meta(table))


def _said(cell: Any) -> Iterator[str]:
    """A question may be a conversation, of which the user's words are the question."""
    if isinstance(cell, list):
        yield from (text for each in cell for text in _said(each))
    elif isinstance(cell, dict) and cell.keys() & {"role", "from", "type"}:
        if cell.get("role", cell.get("from", "user")) in ("user", "human"):
            yield from _said(cell.get("content") or cell.get("value") or cell.get("text"))
    elif text := cell_text(cell):
        yield text
