"""Each answer stands in its row's own passage, at the offset that the row gives."""

from collections.abc import Iterator

from pydantic import Field

from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.passages import misquotation
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    except_: list[str] = Field([], alias="except", description="Answers that are not meant as quotations.")


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    exempt = {text.casefold() for text in arguments.except_}
    for item in rule.rows:
        if item.key and not exempt.intersection(map(str.casefold, item.key.written)) and (found := misquotation(item)):
            witnesses = [found.witness] if found.witness else []
            yield rule.finding(f"{item.id}: {found.problem}", [item.id], field="answer", witnesses=witnesses)
