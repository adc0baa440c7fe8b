"""A review sheet: what a person decided about each row of a dataset."""

import json
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from auditor.answers.base import NotAnAnswer, answer_types, is_blank
from auditor.answers.boolean import BOOLEAN, label_word
from auditor.answers.choice import CHOICE, by_letter, by_text, letter
from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.facts import Answer, Fact, Record
from auditor.datasets.cells import ABSENT, Uncomputed, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.fields import sheet_text
from auditor.datasets.ids import respelt_ids
from auditor.datasets.item_choices import Choices
from auditor.datasets.items import ItemSet
from auditor.datasets.key_forms import KeyForm, whole_number
from auditor.datasets.label_words import LabelWords
from auditor.datasets.table import Table

KEEP, DROP = "keep", "drop"


class Decision(NamedTuple):
    fact: Fact
    # `keep`, `drop`, or the new value as the sheet has it.
    stated: str
    reason: str
    # The new answer; or, with a `column`, that column's new cell.
    value: Any = None
    column: str | None = None

    @property
    def outcome(self) -> tuple[str, Any]:
        """The same for two ways to write one decision."""
        return self.stated if self.stated in (KEEP, DROP) else "change", self.value


def read_decisions(sheet: Table, dataset: Dataset) -> list[Decision]:
    """Raises one error that lists every row that cannot be applied."""
    columns = {name: sheet.column(name) for name in ("id", "decision")}
    columns |= {name: column for name in ("reason", "field", "fingerprint") if (column := sheet.find_column(name))}
    rows = [{name: record.get(column) for name, column in columns.items()} for record in sheet.records]
    _refuse_another_version(sheet, {sheet_text(row.get("fingerprint")) for row in rows} - {""}, dataset)
    facts, uses = {fact.id: fact for fact in dataset.facts}, Counter(fact.id for fact in dataset.facts)
    respelt = respelt_ids({sheet_text(row["id"]) for row in rows}, facts)
    decisions: dict[tuple[str, str | None], Decision] = {}
    problems = []
    for number, row in enumerate(rows):
        key = respelt.get(sheet_text(row["id"]), sheet_text(row["id"]))
        try:
            if (key or not is_blank(row["decision"])) and key not in facts:
                raise NotAnAnswer(f"{dataset.name} has no id '{key}'{_id_hint(key, facts)}")
            if is_blank(row["decision"]):
                continue
            if uses[key] > 1:
                raise NotAnAnswer(f"{dataset.name} has {uses[key]} rows with the id '{key}'")
            decision = _decision(row, facts[key], dataset)
            earlier = decisions.setdefault((key, decision.column), decision)
            if earlier.outcome != decision.outcome:
                raise NotAnAnswer(f"{key} was decided as '{earlier.stated}' in an earlier row")
        except NotAnAnswer as problem:
            problems.append(f"  {sheet.where(number)}: {problem}")
    if problems:
        head = f"{sheet.name}: {counted(len(problems), 'decision')} cannot be applied, so nothing was written"
        raise AuditError("\n".join([head, *problems]))
    return list(decisions.values())


def has_answers(dataset: Dataset) -> bool:
    return isinstance(dataset, ItemSet) or "truth" in dataset.columns


def _refuse_another_version(sheet: Table, stated: set[str], dataset: Dataset) -> None:
    if others := sorted(stated - {dataset.fingerprint}):
        earlier = " That is an earlier version of it." if others[0] in dataset.ancestors else ""
        raise AuditError(
            f"{sheet.name}: was made from the dataset {abridge(others, 3)}, but {dataset.name} is "
            f"{dataset.fingerprint}, so its ids may name other rows.{earlier} Apply it to its own version"
        )


def _decision(row: Record, fact: Fact, dataset: Dataset) -> Decision:
    stated, reason, name = (sheet_text(row.get(column)) for column in ("decision", "reason", "field"))
    if isinstance(row["decision"], Uncomputed):
        raise NotAnAnswer(row["decision"].problem)
    if stated.lower() in (KEEP, DROP):
        return Decision(fact, stated.lower(), reason)
    column = name and (dataset.table.find_column(name) or dataset.columns.get(name, name))
    if column and column not in (dataset.columns.get("answer"), dataset.columns.get("truth")):
        return Decision(fact, stated, reason, _new_cell(stated, fact, column, dataset.table), column)
    if not has_answers(dataset):
        raise NotAnAnswer(f"'{stated}' is not keep or drop; to change a cell, name its column under 'field'")
    try:
        return Decision(fact, stated, reason, _new_answer(stated, fact, dataset))
    except NotAnAnswer as problem:
        raise NotAnAnswer(f"{fact.id}: {problem}{did_you_mean(stated, (KEEP, DROP))}") from None


def _new_cell(stated: str, fact: Fact, column: str, table: Table) -> Any:
    """A text stays a text. A list, an object or a number is written as JSON."""
    old = follow(table.records[fact.row], column)
    if old is ABSENT:
        raise NotAnAnswer(f"{fact.id} has no column '{column}'{did_you_mean(column, table.columns)}")
    if isinstance(old, str):
        return stated
    with suppress(ValueError, RecursionError):
        if type(new := json.loads(stated)) is type(old) or old is None or {type(old), type(new)} == {int, float}:
            return new
    if old is None:
        return stated
    raise NotAnAnswer(f"{fact.id}: write the new '{column}' as JSON, of the type of {json.dumps(old):.80}")


def _new_answer(stated: str, fact: Fact, dataset: Dataset) -> Answer | None:
    if fact.answer_type == BOOLEAN.name:
        meanings = LabelWords(dataset.label_words).meanings
        return meanings[label_word(stated)] if label_word(stated) in meanings else BOOLEAN.parse(stated)
    assert isinstance(dataset, ItemSet)
    file = dataset.home(fact)
    if fact.answer_type == CHOICE.name:
        return _new_choice(stated, Choices(fact.claim.choices), file.keys.form)
    if not file.labels:
        answer: Answer | None = answer_types()[fact.answer_type].parse(stated)
        return answer
    if (position := by_text(stated, file.labels)) is None:
        raise NotAnAnswer(f"'{stated}' is none of the labels, which are {abridge(file.labels)}")
    return file.labels[position]


def _new_choice(stated: str, choices: Choices, form: KeyForm | None) -> str | None:
    """A letter, a choice's text, or an index where the dataset's own keys are indices."""
    if (
        form is None
        or form.base is None
        or whole_number(stated) is None
        or by_letter(stated, choices.texts) is not None
    ):
        return CHOICE.parse(stated, choices.texts)
    named = {form.position(stated, choices), by_text(stated, choices.texts)} - {None}
    letters = sorted(letter(position) for position in named if position is not None)
    if len(letters) > 1:
        raise NotAnAnswer(f"'{stated}' is one choice's index and another's text; write {' or '.join(letters)}")
    return letters[0] if letters else CHOICE.parse(stated, choices.texts)


def _id_hint(key: str, facts: Mapping[str, Fact]) -> str:
    longer = next((other for other in facts if other.endswith(f"/{key}") or other.lstrip("0") == key), None)
    return f" (did you mean '{longer}'?)" if key and longer else ""
