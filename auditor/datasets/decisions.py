"""A review sheet: what a person decided about each row of a dataset."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from auditor.answers.base import NotAnAnswer, is_blank
from auditor.answers.choice import CHOICE
from auditor.answers.text import TEXT
from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.rows import Record, Row
from auditor.datasets.cells import ABSENT, Uncomputed, cell_list, cell_mapping, follow
from auditor.datasets.dataset import Dataset
from auditor.datasets.decided_keys import KeyReader, NewKey, cell_for_several, key_cell, literal
from auditor.datasets.decided_numbers import Style
from auditor.datasets.fields import sheet_text
from auditor.datasets.formats.workbook import DateCell
from auditor.datasets.ids import respelt_ids
from auditor.datasets.item_keys import as_text_like, read_key, structure_in
from auditor.datasets.items import ItemSet
from auditor.datasets.joined import joins_of
from auditor.datasets.plain_rows import GoldRows
from auditor.datasets.table import Edits, Table

KEEP, DROP, CHANGE = "keep", "drop", "change"


class Decision(NamedTuple):
    fact: Row
    action: str
    # As the sheet has it.
    stated: str
    reason: str
    # A change is to the key, or else to the cell in a column.
    key: NewKey | None = None
    column: str | None = None
    cell: Any = None

    @property
    def outcome(self) -> tuple[str, Any]:
        """The same for two ways to write one decision."""
        return self.action, frozenset(self.key.answers) if self.key else json.dumps(self.cell, sort_keys=True)


def read_decisions(sheet: Table, dataset: Dataset) -> list[Decision]:
    """Raises one error that lists every row that cannot be applied."""
    columns = {name: sheet.column(name) for name in ("id", "decision")}
    columns |= {name: column for name in ("reason", "field", "fingerprint") if (column := sheet.find_column(name))}
    rows = [{name: record.get(column) for name, column in columns.items()} for record in sheet.records]
    _refuse_another_version(sheet, {sheet_text(row.get("fingerprint")) for row in rows} - {""}, dataset)
    facts, uses = {fact.id: fact for fact in dataset.rows}, Counter(fact.id for fact in dataset.rows)
    respelt = respelt_ids({sheet_text(row["id"]) for row in rows}, facts)
    keys = KeyReader(dataset, Style.of((row["decision"] for row in rows), sheet.may_have_decimal_commas))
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
            decision = _decision(row, facts[key], dataset, keys)
            earlier = decisions.setdefault((key, decision.column), decision)
            if earlier.outcome != decision.outcome:
                raise NotAnAnswer(f"{key} was decided as '{earlier.stated}' in an earlier row")
        except NotAnAnswer as problem:
            problems.append(f"  {sheet.where(number)}: {problem}")
    if problems:
        head = f"{sheet.name}: {counted(len(problems), 'decision')} cannot be applied, so nothing was written"
        raise AuditError("\n".join([head, *problems]))
    return list(decisions.values())


def edits_for(decisions: Iterable[Decision], dataset: Dataset) -> Edits:
    """The cells that carry these changes out. The keys come first, since a changed choice may move with its key."""
    decisions = list(decisions)
    answers = {each.fact.position: each.key.written[0] for each in decisions if each.key}
    edits = dict(dataset.edits(answers)) if answers else {}
    for fact, _, _, _, key, column, cell in decisions:
        if key and len(key.written) > 1 and isinstance(dataset, ItemSet):
            column, cell = dataset.home(fact).keys.path, cell_for_several(dataset, fact, key.written)
        if column is not None:
            dataset.table.edit(edits, fact.position, column, cell)
    return edits


def _refuse_another_version(sheet: Table, stated: set[str], dataset: Dataset) -> None:
    # While the same ids ask the same things, a sheet suits a relabelled copy too.
    if others := sorted(stated - {dataset.fingerprint, dataset.claim_fingerprint} if stated else ()):
        earlier = " That is an earlier version of it." if others[0] in dataset.ancestors else ""
        raise AuditError(
            f"{sheet.name}: was made from the dataset {abridge(others, 3)}, but {dataset.name} is "
            f"{dataset.fingerprint}, so its ids may name other rows.{earlier} Apply it to its own version"
        )


def _decision(row: Record, fact: Row, dataset: Dataset, keys: KeyReader) -> Decision:
    cell = row["decision"]
    stated, reason, name = (sheet_text(row.get(column)) for column in ("decision", "reason", "field"))
    if isinstance(cell, Uncomputed):
        raise NotAnAnswer(cell.problem)
    if isinstance(cell, DateCell):
        raise NotAnAnswer(f"{fact.id}: the spreadsheet saved a date or a time, {cell}; type it again after a '")
    if stated.lower() in (KEEP, DROP):
        return Decision(fact, stated.lower(), stated, reason)
    change = Decision(fact, CHANGE, stated, reason)
    column = name and (dataset.table.find_column(name) or dataset.columns.get(name) or _in_joined(name, dataset))
    if isinstance(dataset, GoldRows):
        column = column or dataset.columns["answer"]
    if isinstance(dataset, GoldRows) or (
        column and column not in (dataset.columns.get("answer"), dataset.columns.get("truth"))
    ):
        _refuse_a_slip(stated, fact, dataset)
        new, old = _new_cell(stated, fact, column, dataset.table), follow(dataset.table.records[fact.position], column)
        if isinstance(dataset, GoldRows) and new == stated and isinstance(old, str) and old[:1].isspace():
            # The body of a function means nothing without its indentation.
            new = (_margin(str(cell)) or ("" if "\n" in stated else _margin(old))) + stated
        return change._replace(column=column, cell=new)
    if not (isinstance(dataset, ItemSet) or "truth" in dataset.columns):
        raise NotAnAnswer(f"'{stated}' is not keep or drop; to change a cell, name its column under 'field'")
    if isinstance(dataset, ItemSet) and (whole := _whole_key_cell(stated, fact, dataset)) is not None:
        return change._replace(column=dataset.home(fact).keys.path, cell=whole)
    if fact.answer_type == TEXT.name or keys.takes_as_text(stated, fact):
        _refuse_a_slip(stated, fact, dataset)
    try:
        if isinstance(dataset, ItemSet) and (letters := keys.several_letters(stated, fact)):
            return change._replace(column=dataset.home(fact).keys.path, cell=letters)
        return change._replace(key=keys.read(cell, stated, fact))
    except NotAnAnswer as problem:
        raise NotAnAnswer(f"{fact.id}: {problem}{did_you_mean(stated, (KEEP, DROP))}") from None


def _margin(text: str) -> str:
    return text[: len(text) - len(text.lstrip())]


def _in_joined(name: str, dataset: Dataset) -> str:
    """A column of a joined file goes by its own name too."""
    paths = (f"{join.name}.{name}" for join in joins_of(dataset.table))
    return next((path for path in paths if dataset.table.has_path(path)), name)


def _refuse_a_slip(stated: str, fact: Row, dataset: Dataset) -> None:
    """Any text can be a new one, so nothing else would stop a mistyped `keep`, or `remove` for `drop`."""
    from rapidfuzz.distance import OSA

    word = " ".join(re.findall(r"[\w/]+", stated.casefold())) or stated
    near = (each for each in (KEEP, DROP) if OSA.distance(word, each) <= 1)
    # "deep" and "crop" are words.
    mistyped = any(word[0] == each[0] or set(word) <= set(each) for each in near)
    with_reason = re.match(rf"(?:{KEEP}|{DROP})\s*(?:[,:;(]|-\s)", stated, re.IGNORECASE)
    if literal(stated) != stated or not (mistyped or with_reason or word in _verdict_words()):
        return
    if not any(TEXT.same(stated, str(answer)) for item in dataset.rows for answer in item.accepted):
        raise NotAnAnswer(
            f"{fact.id}: '{stated}' looks like a verdict, not a new text. Write keep or drop; "
            f'if it is the new text, put it between double quotes: "{stated}"'
        )


@cache
def _verdict_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_name("verdict_words.txt").read_text("utf-8").splitlines())


def _whole_key_cell(stated: str, fact: Row, dataset: ItemSet) -> Any:
    """Where the decision spells out an object, a list of them or an empty list, in place of another."""
    old, listed = key_cell(dataset, fact), cell_list(stated)
    shape = structure_in(old) if isinstance(old, str) and old not in fact.accepted else old
    new = cell_mapping(stated) if listed is None else listed
    if not isinstance(shape, list | dict) or new is None or (listed and not isinstance(listed[0], list | dict)):
        return None
    if new == [] and isinstance(shape, dict) and all(isinstance(each, list) for each in shape.values()):
        new = {key: [] for key in shape}
    fits = type(new) is type(shape) and (isinstance(shape, list) or set(new) == set(shape))
    if not fits or (fact.answer_type != CHOICE.name and read_key(new, False) is None):
        raise NotAnAnswer(f"{fact.id}: write the new key in the shape of {json.dumps(shape):.80}")
    new = {key: new[key] for key in shape} if isinstance(shape, dict) else new
    return as_text_like(old, new) if isinstance(old, str) else new


def _new_cell(stated: str, fact: Row, column: str, table: Table) -> Any:
    """A text stays a text. A list, an object or a number is written as JSON."""
    old = follow(table.records[fact.position], column)
    if old is ABSENT:
        raise NotAnAnswer(f"{fact.id} has no column '{column}'{did_you_mean(column, table.columns)}")
    if old is None:
        old = next((cell for row in table.records if (cell := follow(row, column)) not in (None, ABSENT)), None)
    if isinstance(old, str):
        return stated if old.startswith('"') else literal(stated)
    with suppress(ValueError, RecursionError):
        if type(new := json.loads(stated)) is type(old) or old is None or {type(old), type(new)} == {int, float}:
            return new
    if old is None:
        return stated
    raise NotAnAnswer(f"{fact.id}: write the new '{column}' as JSON, of the type of {json.dumps(old):.80}")


def _id_hint(key: str, facts: Mapping[str, Row]) -> str:
    longer = next((other for other in facts if other.endswith(f"/{key}") or other.lstrip("0") == key), None)
    return f" (did you mean '{longer}'?)" if key and longer else ""
