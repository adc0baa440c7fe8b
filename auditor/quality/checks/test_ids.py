"""Each field is a list of ids that a test runner could have printed."""

from collections.abc import Iterable, Iterator

from pydantic import Field

from auditor.core.errors import abridge, counted
from auditor.core.facts import Fact
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.code_rows import Ledger, columns_among, listed_tests, require_column
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    of: list[str] = Field(min_length=1, description="Fields that list test ids.")


def run(rule: RowRule, arguments: Arguments) -> Iterable[Finding]:
    fields = columns_among(rule, arguments.of)

    def examine(row: Fact) -> Iterator[Finding]:
        require_column(fields, arguments.of)
        for field, ids in listed_tests(row, fields).items():
            if ids is None:
                advice = "write it as a JSON list of texts"
                yield rule.finding(f"{row.id}: {field} is not a list of test ids", [row.id], field=field, advice=advice)
            elif faulty := [each for each in ids if each.fault]:
                shown = abridge([f"'{each.text}' {each.fault}" for each in faulty], 2)
                message = f"{row.id}: {field} has {counted(len(faulty), 'malformed id')}: {shown}"
                yield rule.finding(message, [row.id], field=field, tests=[each.text for each in faulty])

    return rule.workspace.shared(Ledger).check(rule, examine)
