"""Each row names a commit, and its repository has it."""

from collections.abc import Iterable, Iterator

from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.core.observations import Reason, Unknowable
from auditor.files.config import Strict
from auditor.quality.code_rows import Ledger, own_project
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    pass


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    field = rule.dataset.columns.get("rev", "rev")

    def examine(row: Fact) -> Iterator[Finding]:
        try:
            own_project(rule.workspace, row)
        except Unknowable as problem:
            if problem.reason != Reason.UNKNOWN_REVISION:
                raise
            if problem.detail.endswith("the clone is shallow"):
                raise Unknowable(Reason.SHALLOW_HISTORY, problem.detail) from None
            yield rule.finding(f"{row.id}: {problem.detail}", [row.id], field=field)

    return rule.workspace.shared(Ledger).check(rule, examine)
