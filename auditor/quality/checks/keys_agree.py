"""A row that states its key twice, as a letter and as an index, names the same choice."""

from collections.abc import Iterator

from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.item_text import key_text, quoted
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    pass


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    for item in rule.rows:
        second = item.key and item.key.restated
        if second and second.written and item.accepted and set(second.accepted) != set(item.accepted):
            named = key_text(item._replace(key=second)) if second.accepted else "no choice"
            first_column, second_column = (rule.dataset.columns[name] for name in ("answer", "answer_index"))
            message = (
                f"{item.id}: '{first_column}' gives {key_text(item)}, "
                f"but '{second_column}' is {quoted(second.written[0])}, which is {named}"
            )
            yield rule.finding(message, [item.id], field="answer")
