"""A row offers enough choices, and none of them is empty."""

from collections.abc import Iterator

from pydantic import Field

from auditor.answers.choice import CHOICE, letter
from auditor.core.errors import counted
from auditor.core.facts import in_play
from auditor.core.findings import Finding
from auditor.files.config import Strict
from auditor.quality.item_text import choices_text
from auditor.quality.row_rules import RowRule


class Arguments(Strict):
    at_least: int = Field(2, ge=1)


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    for item in in_play(rule.rows):
        choices = item.claim.choices
        if item.answer_type != CHOICE.name or not choices:
            continue
        if len(choices) < arguments.at_least:
            message = f"{item.id} has only {counted(len(choices), 'choice')}: {choices_text(item)}"
            yield rule.finding(message, [item.id], field="choices")
        elif not all(map(str.strip, choices)):
            empty = [letter(position) for position, choice in enumerate(choices) if not choice.strip()]
            yield rule.finding(f"{item.id}: nothing stands as choice {' or '.join(empty)}", [item.id], field="choices")
