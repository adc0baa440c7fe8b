"""Each key names one of its row's choices."""

from collections.abc import Iterator

from auditor.answers.choice import answer_texts
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.item_text import choices_text, quoted
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    pass


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    for item in rule.rows:
        if item.key and item.key.strays and item.claim.choices:
            message = f"{item.id}: the key {quoted(item.key.strays[0])} is none of its choices: {choices_text(item)}"
            yield rule.finding(message, [item.id], field="answer")
        elif item.claim.choices and "" in answer_texts(item):
            yield rule.finding(f"{item.id}: the key {item.answer} names an empty choice", [item.id], field="answer")
