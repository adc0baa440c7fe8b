"""`audit show DATASET`: rows as the rules see them."""

from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from auditor.core.errors import AuditError, did_you_mean
from auditor.core.rows import Kind, Row
from auditor.datasets.formats.nested import Origin, origins
from auditor.datasets.plain_rows import GoldRows
from auditor.datasets.table import ReadOptions, fold
from auditor.results.findings import Location
from auditor.results.rows import RowsOutput, ShownRow
from auditor.runs.folder import is_run_folder
from auditor.runs.importers.options import LogOptions
from auditor.runs.importers.reader import read_logs
from auditor.runs.importers.table_layout import Layout
from auditor.workflows.opening import Opened, RuleOptions, open_source

_OF_A_TRIAL = ("model", "verdict", "reply")


def open_if_dataset(path: Path, reading: ReadOptions | None, rules: RuleOptions) -> Opened | None:
    """None for a run or a log, which may well hold questions and keys too. Named rules say that it is a dataset."""
    if rules.names:
        return open_source(path, reading, rules)
    if is_run_folder(path) or not path.exists():
        return None
    formats = []
    with suppress(AuditError):
        formats = [log.format for log in read_logs([path], LogOptions()).logs]
    if set(formats) - {"table"}:
        return None
    try:
        opened = open_source(path, reading, rules)
        own = {fold(column) for name, column in opened.dataset.columns.items() if name != column}
    except AuditError:
        if formats or path.suffix == ".eval":
            return None
        raise
    trial = Layout(opened.table.columns, LogOptions()).paths
    is_log = any(name in trial and fold(trial[name]) not in own for name in _OF_A_TRIAL)
    return None if is_log and formats else opened


def show_rows(opened: Opened, ids: Collection[str] = ()) -> RowsOutput:
    dataset = opened.dataset
    known = dict.fromkeys(fact.id for fact in dataset.rows)
    for key in ids:
        if key not in known:
            raise AuditError(f"{dataset.name} has no id '{key}'{did_you_mean(key, known)}")
    pairs = zip(dataset.rows, origins(dataset.table), strict=True)
    shown = [_shown(opened, fact, origin) for fact, origin in pairs if not ids or fact.id in ids]
    return RowsOutput(dataset=dataset.identify(), kind=opened.kind, layout=opened.description, items=shown)


def _shown(opened: Opened, fact: Row, origin: Origin) -> ShownRow:
    dataset, record = opened.dataset, None if opened.kind is Kind.ITEMS else origin.own
    row = ShownRow.of(fact, record, Location(*dataset.table.place(fact.position)))
    if isinstance(dataset, GoldRows):
        row.answer = dataset.gold(fact)
    return row
