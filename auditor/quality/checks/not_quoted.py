"""The lines that a patch adds are not in the texts that a model is shown."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from auditor.core.errors import counted
from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.grounding.solution_leaks import Fix
from auditor.quality.code_rows import Ledger, at_most_a_warning, columns_among, patch_text, require_column
from auditor.quality.row_rules import RowRule
from auditor.results.findings import witness_lines
from auditor.rules.selectors import text_of


class Arguments(Strict):
    patch: str = Field(description="The field whose added lines are looked for.")
    in_: list[str] = Field(alias="in", min_length=1, description="The fields to look in.")
    shortest: int = Field(20, ge=1, description="A line of fewer characters could be there by chance.")


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    fields = columns_among(rule, arguments.in_)

    def examine(row: Fact) -> Iterator[Finding]:
        require_column(fields, arguments.in_)
        require_column(columns_among(rule, [arguments.patch]), [arguments.patch])
        fix = Fix(patch_text(row, arguments.patch), arguments.shortest)
        for field in fields:
            if quotation := fix.quotation_in(text_of(row, field) or ""):
                extent = "all" if quotation.is_whole else "part"
                counts = f"{len(quotation.quoted)} of {counted(quotation.telling, 'new line')}"
                size = f"{counts} of {arguments.shortest} characters or more" if quotation.telling else "as a diff"
                yield rule.finding(
                    f"{row.id}: {field} quotes {extent} of the fix ({size})",
                    [row.id],
                    None if quotation.is_whole else at_most_a_warning(rule),
                    field=field,
                    witnesses=witness_lines(quotation.quoted),
                    extent=extent,
                )

    return rule.workspace.shared(Ledger).check(rule, examine)
