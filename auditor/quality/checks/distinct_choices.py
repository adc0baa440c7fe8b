"""No row offers one choice twice."""

from collections import defaultdict
from collections.abc import Iterator
from unicodedata import normalize

from pydantic import Field

from auditor.answers.choice import letter
from auditor.core.facts import in_play
from auditor.core.findings import Finding, Severity
from auditor.files.config import Strict
from auditor.quality.item_text import quoted
from auditor.quality.row_rules import RowRule
from auditor.rules import schema


class Arguments(Strict):
    otherwise: schema.Severity = Field("warning", description="The severity where the repeated choice is not the key.")
    ignore_case: bool = Field(False, description="By default `Aa` and `aa` differ, as genotypes and code do.")


def run(rule: RowRule, arguments: Arguments) -> Iterator[Finding]:
    for item in in_play(rule.rows):
        if len({_compared(choice, arguments) for choice in item.claim.choices}) == len(item.claim.choices):
            continue
        letters: dict[str, list[str]] = defaultdict(list)
        for position, choice in enumerate(item.claim.choices):
            letters[_compared(choice, arguments)].append(letter(position))
        repeated = {text: places for text, places in letters.items() if text and len(places) > 1}
        if not repeated:
            continue
        # Where each copy of the key is accepted, no right answer is marked wrong.
        hits_key = any(0 < len(set(places) & set(item.accepted)) < len(places) for places in repeated.values())
        listed = "; ".join(f"{' and '.join(places)} are the same, {quoted(text)}" for text, places in repeated.items())
        message = f"{item.id}: the choices {listed}{f', and the key is {item.answer}' * hits_key}"
        yield rule.finding(message, [item.id], None if hits_key else Severity(arguments.otherwise), field="choices")


def _compared(choice: str, arguments: Arguments) -> str:
    text = normalize("NFC", choice.strip())
    return text.casefold() if arguments.ignore_case else text
