"""The calculations that a row states are right."""

from collections.abc import Iterator

from pydantic import Field

from auditor.core.facts import in_play
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.calculations import slips_in
from auditor.quality.row_rules import RowRule
from auditor.rules.schema import Names
from auditor.rules.selectors import text_of


class Arguments(Strict):
    in_: Names = Field(["solution"], alias="in", description="The fields that hold worked solutions.")


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    for item in in_play(rule.rows):
        for name in arguments.in_:
            if slips := slips_in(text_of(item, name) or ""):
                listed = "; ".join(f"'{slip.stated}', but the left side is {slip.shown}" for slip in slips)
                yield rule.finding(f"{item.id}: its {name} says {listed}", [item.id], field=name)
