"""Whole items for a person to decide on, and the command that applies the decisions."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from msgspec import UNSET, UnsetType

from auditor.answers.base import show_answer
from auditor.answers.boolean import BOOLEAN
from auditor.answers.choice import letter
from auditor.answers.choice_set import CHOICE_SET
from auditor.core import limits
from auditor.core.errors import counted
from auditor.core.rows import Answer, Label
from auditor.reporting.blocks import (
    Block,
    Decisions,
    Entry,
    Fields,
    Item,
    Items,
    Option,
    Paragraph,
    RecordCell,
    SameItem,
    grouped,
)
from auditor.reporting.builders.common import place_text, source
from auditor.reporting.builders.facts import comparison_text
from auditor.results.dataset import DatasetIdentity
from auditor.results.findings import FindingReport
from auditor.results.rows import NamedRow
from auditor.results.validate import FactReport

_MOST_UNFOLDED = 4
_WIDEST_LINE = 80
# A file's endings, as in `.jsonl.gz`. The dot of `v1.2` starts none.
_ENDINGS = re.compile(r"(\.[A-Za-z]\w*)?(\.(gz|bz2|xz|zst|zip))?$")
_NOT_APPLICABLE = (
    "These rows cannot be decided on here: `audit correct` takes one file or folder, with no broken line. "
    "Validate that, and make the page again."
)


class Desk:
    """Lays out the items of one dataset. Each stands on the page once, however many entries name it."""

    def __init__(self, dataset: DatasetIdentity, correct_with: list[str] | UnsetType | None = UNSET) -> None:
        self._dataset = dataset
        self._words = [dataset.path] if correct_with is UNSET else correct_with
        self._shown: dict[int, Item] = {}
        self._asked: set[str] = set()

    def attach(self, entry: Entry, items: Sequence[Item], asks: bool = True, more: Iterable[Block] = ()) -> Entry:
        """`asks` counts the items among those that are left to decide."""
        cards = [SameItem(each) if id(each) in self._shown else each for each in items]
        self._shown |= {id(each): each for each in items}
        self._asked |= {each.id for each in items if asks and each.is_decidable}
        title = f"Show {counted(len(items), 'row')}" if not asks or len(items) > _MOST_UNFOLDED else ""
        return replace(entry, body=[*entry.body, Items(cards, asks, title) if cards else None, *more])

    def decisions(self) -> Block | None:
        """To call once every entry has its items."""
        if not any(each.is_decidable for each in self._shown.values()):
            return None
        if self._words is None:
            return Paragraph(_NOT_APPLICABLE, "warn")
        path = self._words[0].rstrip("/\\")
        copy = _ENDINGS.sub(r"-reviewed\g<0>", path, count=1) if path.strip("./\\") else "../reviewed"
        dataset = self._dataset
        return Decisions(dataset.fingerprint, dataset.claim_fingerprint, self._words, copy, len(self._asked))


class NamedItems:
    """The items that a result's facts and findings are about."""

    def __init__(
        self, desk: Desk, facts: Sequence[FactReport], findings: Sequence[FindingReport], rows: Sequence[NamedRow]
    ) -> None:
        self._desk, self._uses = desk, Counter(each.id for each in facts or rows)
        self._rules = grouped((key, each.rule) for each in findings if each.needs_decisions for key in each.ids)
        named = {key for each in findings for key in each.shown_ids}
        reports = grouped((each.id, each) for each in facts if each.id in named)
        self._items = {
            key: [self._checked(item) for item in _row_items(own, reports.get(key, ()))]
            for key, own in grouped((each.id, each) for each in rows).items()
        }

    def of_fact(self, entry: Entry, fact: FactReport) -> Entry:
        """The entry has the claim and its witnesses already."""
        item = Item(fact.id, BOOLEAN.name, BOOLEAN.show(fact.label), _labels(fact.label), summary=fact.claim)
        item.is_decidable = self._uses[fact.id] == 1
        return self._desk.attach(entry, [item], not fact.waived)

    def of_finding(self, entry: Entry, finding: FindingReport) -> Entry:
        ids = list(dict.fromkeys(finding.shown_ids))
        items = [item for key in ids for item in self._items.get(key, ())]
        more = []
        if self._items and (absent := len(set(finding.ids)) - sum(key in self._items for key in ids)):
            why = f", which holds {limits.NAMED_ROWS_BYTES // limits.MIB} MiB of rows" * finding.needs_decisions
            text = f"Not on this page{why}: {counted(absent, 'row')}. `audit show DATASET ID` prints any."
            more.append(Paragraph(text, "muted"))
        if finding.needs_decisions and len(items) > 1 and all(each.answer_type for each in items):
            entry = replace(entry, body=[*entry.body, Paragraph(_likeness(items), "muted")])
        return self._desk.attach(entry, items, finding.needs_decisions, more)

    def _checked(self, item: Item) -> Item:
        item.is_decidable = self._uses[item.id] == 1
        if len(rules := dict.fromkeys(self._rules.get(item.id, ()))) > 1:
            item.body.append(Fields({"findings": ", ".join(rules)}))
        return item


def options(
    answer_type: str,
    choices: Sequence[str],
    accepted: Sequence[Answer],
    labels: Sequence[str],
    votes: Mapping[str, Sequence[str]] = {},
) -> list[Option]:
    """Every choice, then any other answer that is a key or was given. `votes` has the models that gave each."""
    keys = list(map(show_answer, accepted))
    letters = {letter(at): text for at, text in enumerate(choices)}
    in_key = "".join(keys) if answer_type == CHOICE_SET.name else keys
    listed = ["true", "false"] if answer_type == BOOLEAN.name else () if choices else labels
    others = [*listed, *keys, *votes]
    return [
        *(Option(name, text, name in in_key, votes.get(name, ()), True) for name, text in letters.items()),
        *(Option(one, one, one in keys, votes.get(one, ())) for one in dict.fromkeys(others) if one not in letters),
    ]


def _likeness(items: Sequence[Item]) -> str:
    """Spares a reviewer from comparing two long texts word by word."""
    choices = {tuple(one.text for one in each.options if one.is_letter) for each in items}
    is_shuffled = len(choices) > 1 and len({tuple(sorted(each)) for each in choices}) == 1
    parts: dict[str, set[object]] = {
        "question": {each.question for each in items},
        "passage": {each.passage for each in items},
        "order of the choices" if is_shuffled else "choices": {*choices},
        "key": {frozenset(one.text for one in each.options if one.is_key) or each.key for each in items},
    }
    same = [name for name, own in parts.items() if len(own) == 1 and any(own)]
    told = {"The same, letter for letter": same, "Different": [name for name, own in parts.items() if len(own) > 1]}
    return " ".join(f"{title}: {', '.join(names)}." for title, names in told.items() if names)


def _labels(label: Label) -> list[Option]:
    return [Option(BOOLEAN.show(each), BOOLEAN.show(each), each is label) for each in (True, False, None)]


def _row_items(rows: Sequence[NamedRow], facts: Sequence[FactReport]) -> Iterator[Item]:
    for at, row in enumerate(rows):
        key = " or ".join(map(show_answer, row.answers or row.written))
        item = Item(row.id, row.answer_type, key, question=row.question or "", record=list(record_cells(row)))
        item.about = " · ".join(filter(None, (row.kind, place_text(row.location))))
        if row.answer_type:
            item.passage = row.context or ""
            item.options = options(row.answer_type, row.choices, row.answers, row.labels)
            if row.answer_type == BOOLEAN.name:
                item.options = [_as_written(each, row.written) for each in item.options]
            is_marked = any(each.is_key for each in item.options) and len(row.written) <= len(row.answers)
            stated = None if is_marked else " or ".join(row.written) or "(none)"
            item.body.append(Fields({"key": stated, "solution": row.solution}))
        elif facts[at:]:
            fact = facts[at]
            item.answer_type, item.key, item.question = BOOLEAN.name, BOOLEAN.show(fact.label), fact.claim
            item.options = _labels(fact.label)
            item.body += [Paragraph(comparison_text(fact)), *[source(fact.witnesses)] * bool(fact.witnesses)]
        yield item


def _as_written(option: Option, written: Sequence[str]) -> Option:
    """A key of `No` is read as false."""
    is_other = option.is_key and written and written[0].lower() != option.text
    return option._replace(text=f"{option.text} ({written[0]})") if is_other else option


def record_cells(row: NamedRow) -> Iterator[RecordCell]:
    """The key's column is changed by a new answer, which is then spelt as the others are."""
    for name, cell in (row.row or {}).items():
        text = cell if isinstance(cell, str) else _json(cell)
        yield RecordCell(name, text, not isinstance(cell, str), name != row.key_column)


def _json(cell: object, indent: str = "") -> str:
    """What fits on one line stays on it."""
    flat, inner = json.dumps(cell, ensure_ascii=False), f"{indent}  "
    if len(flat) <= _WIDEST_LINE or not isinstance(cell, list | dict):
        return flat
    if isinstance(cell, list):
        parts = [inner + _json(each, inner) for each in cell]
    else:
        parts = [f"{inner}{_json(name)}: {_json(each, inner)}" for name, each in cell.items()]
    return "\n".join((flat[0], ",\n".join(parts), indent + flat[-1]))
