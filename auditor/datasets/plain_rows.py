"""A table read as plain rows, which only rules say something about."""

from auditor.core.facts import Claim, Fact
from auditor.datasets import lineage
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.table import ReadOptions, Table


def load_rows(table: Table, options: ReadOptions) -> Dataset:
    """No cell is refused: what is wrong with one is a finding on its row. A row with no id goes by its position."""
    columns = {name: column for column, name in resolve_fields(table, options.fields).items()}
    facts = []
    for row, record in enumerate(table.records):
        cells = {name: cell for name, column in columns.items() if (cell := follow(record, column)) is not ABSENT}
        key, text, kind, repo, rev = (cell_text(cells.get(name)) for name in ("id", "claim", "kind", "repo", "rev"))
        facts.append(Fact(Claim(key or str(row), text or "", repo=repo, rev=rev, extra=cells), None, kind, row))
    return Dataset(table, facts, columns, lineage.read_meta(table))
