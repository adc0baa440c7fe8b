"""A list or map has an entry, also where a flat file holds it as text."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.grounding.gold import is_empty, names_only_files
from auditor.quality.cited_rows import gold_columns
from auditor.quality.code_rows import Ledger, at_most_a_warning, columns_among, require_column
from auditor.quality.row_rules import RowRule
from auditor.rules.selectors import field_of


class Arguments(Strict):
    of: list[str] = Field([], description="Fields that every row fills.")
    locations: list[str] | None = Field(None, description="Gold-location fields, found as `references` finds them.")


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    fields = columns_among(rule, arguments.of)
    if arguments.locations is not None:
        fields += gold_columns(rule.dataset, arguments.locations)
    if not fields and not arguments.of:
        return []

    def examine(row: Fact) -> Iterator[Finding]:
        require_column(fields, arguments.of)
        for field in fields:
            if is_empty(field_of(row, field)):
                yield rule.finding(f"{row.id}: {field} is empty", [row.id], field=field)
            elif names_only_files(field_of(row, field)):
                message = f"{row.id}: {field} is empty but for its paths: it lists no symbol or line in them"
                yield rule.finding(message, [row.id], at_most_a_warning(rule), field=field)

    return rule.workspace.shared(Ledger).check(rule, examine)
