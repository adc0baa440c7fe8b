"""From the fixes that findings carry to the cells of a copy. They go the way of a person's decisions."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from auditor.answers.base import NotAnAnswer
from auditor.core.errors import AuditError, did_you_mean
from auditor.core.findings import Finding, Fix
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.decided_keys import KeyReader
from auditor.datasets.decided_numbers import Style
from auditor.datasets.decisions import CHANGE, Decision
from auditor.datasets.fields import cell_text


class Mend(NamedTuple):
    finding: Finding
    decisions: list[Decision]


def mends(findings: Sequence[Finding], dataset: Dataset) -> list[Mend]:
    """A finding is left to a person where it is waived, where its value cannot be a key, or where fixes disagree."""
    keys, found = KeyReader(dataset, Style(".", False)), []
    outcomes = defaultdict(set)
    for finding in findings:
        if finding.fixes and "waived" not in finding.details:
            try:
                found.append(Mend(finding, [_decision(fix, finding, dataset, keys) for fix in finding.fixes]))
            except NotAnAnswer:
                continue
            for each in found[-1].decisions:
                outcomes[each.fact.position, each.column].add(each.outcome)
    return [
        mend for mend in found if all(len(outcomes[each.fact.position, each.column]) == 1 for each in mend.decisions)
    ]


def _decision(fix: Fix, finding: Finding, dataset: Dataset, keys: KeyReader) -> Decision:
    fact, table, stated = dataset.rows[fix.row], dataset.table, cell_text(fix.value) or ""
    change = Decision(fact, CHANGE, stated, finding.message)
    if fix.field in ("answer", "truth") and fix.field in dataset.columns and (fact.key or "truth" in dataset.columns):
        return change._replace(key=keys.read(fix.value, stated, fact))
    column = dataset.columns.get(fix.field) or table.find_column(fix.field) or fix.field
    old = follow(table.records[fix.row], column)
    if old is ABSENT and column not in table.columns and not table.has_path(column):
        hint = did_you_mean(column, [*dataset.columns, *table.columns])
        raise AuditError(f"the rule '{finding.rule}' has a fix for '{column}', which {dataset.name} lacks{hint}")
    # A column keeps its type, or the copy would load otherwise than the original.
    if isinstance(old, str) and not isinstance(fix.value, str):
        return change._replace(column=column, cell=stated)
    is_float = isinstance(old, float) and type(fix.value) is int
    return change._replace(column=column, cell=float(fix.value) if is_float else fix.value)
