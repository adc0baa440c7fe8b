"""Each patch applies to the row's commit, by the judgement of `git apply`."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.core.observations import Unknowable
from auditor.files.config import Strict
from auditor.grounding.patches import Rejected, touched_paths
from auditor.quality.code_rows import Ledger, Patcher, columns_among, patch_text, require_column
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    of: list[str] = Field(min_length=1, description="Fields whose patches apply, each alone and all in this order.")
    optional: list[str] = Field([], description="Those of them that may be empty.")


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    patcher, fields = rule.workspace.shared(Patcher), columns_among(rule, arguments.of)

    def fault(row: Fact, field: str, what: str) -> Finding:
        return rule.finding(f"{row.id}: {field} {what}", [row.id], field=field)

    def examine(row: Fact) -> Iterator[Finding]:
        require_column(fields, arguments.of)
        touched: dict[str, list[str]] = {}
        unknown = None
        for field in fields:
            patch = patch_text(row, field)
            if not patch and field not in arguments.optional:
                yield fault(row, field, "is empty")
            try:
                try:
                    touched |= {field: patcher.patched(row, [field]).paths} if patch else {}
                except Unknowable as problem:
                    unknown = problem
                    touched_paths(patch)  # Git can tell a corrupt patch with no repository.
            except Rejected as refusal:
                yield fault(
                    row, field, f"does not apply{f' to {row.claim.rev[:12]}' if row.claim.rev else ''}: {refusal}"
                )
        if unknown:
            raise unknown
        paths = [path for each in touched.values() for path in each]
        if len(set(paths)) < len(paths):
            *earlier, last = touched
            try:
                patcher.patched(row, list(touched))
            except Rejected as refusal:
                yield fault(row, last, f"does not apply after {' and '.join(earlier)}: {refusal}")

    return rule.workspace.shared(Ledger).check(rule, examine)
