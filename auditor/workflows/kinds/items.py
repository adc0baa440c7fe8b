"""Items: questions with a key, as ordinary benchmarks publish them."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import attrgetter
from typing import TYPE_CHECKING

from auditor.answers.boolean import BOOLEAN
from auditor.answers.number import NUMBER
from auditor.answers.text import TEXT
from auditor.core.errors import AuditError, abridge, counted
from auditor.core.findings import Finding
from auditor.datasets.items import ItemSet, load_items, reads_as_items
from auditor.datasets.table import ReadOptions, Table
from auditor.engine.engine import Progress
from auditor.quality.item_text import key_text
from auditor.quality.passages import is_extractive, may_quote
from auditor.quality.repeated_items import repeated_items
from auditor.rules.builtin import finding
from auditor.workflows.kinds.base import Examination, Kind

if TYPE_CHECKING:
    from auditor.workflows.subject import Workspace

_WRONG_ANSWERS = re.compile("distractor|incorrect.?answer|wrong.?answer", re.IGNORECASE)


class Items(Kind):
    reports_broken_lines = True
    # The packs follow from the rows, which `load` is asked for next.
    _read_ahead: tuple[Table, ReadOptions, ItemSet] | None = None

    def packs(self, table: Table, reading: ReadOptions) -> Sequence[str]:
        if not reads_as_items(table, reading):
            return ()
        dataset = load_items(table, reading)
        self._read_ahead = table, reading, dataset
        fitting = {
            "multiple-choice": any(item.claim.choices for item in dataset.facts),
            "extractive": is_extractive(dataset.facts),
            "arithmetic": any(item.key and item.key.solution for item in dataset.facts),
        }
        return [pack for pack, fits in fitting.items() if fits] or ["items"]

    def load(self, table: Table, reading: ReadOptions) -> ItemSet:
        ahead, self._read_ahead = self._read_ahead, None
        return ahead[2] if ahead and ahead[0] is table and ahead[1] == reading else load_items(table, reading)

    def load_compared(self, table: Table, reading: ReadOptions) -> ItemSet:
        """A test split's keys are often withheld."""
        return load_items(table, reading, needs_keys=False)

    def examine(self, workspace: "Workspace", progress: Progress | None) -> Examination:
        dataset = workspace.dataset
        assert isinstance(dataset, ItemSet)
        if workspace.options.repo:
            _refuse_unmapped_facts(dataset)
        findings = [*_bad_rows(dataset), *repeated_items(dataset.facts)]
        if workspace.rules.severity.get("label-leak") != "off":
            from auditor.quality.leak_items import item_leaks

            findings += item_leaks(dataset, workspace.answer_fields)
        return Examination(findings, dataset.layout, "item", list(_not_checked(dataset, workspace)))


KIND = Items()


def _refuse_unmapped_facts(dataset: ItemSet) -> None:
    """Whoever names a repository for true-or-false questions expects their labels to be checked against it."""
    if all(item.answer_type == BOOLEAN.name and not item.claim.context for item in dataset.facts):
        question, answer = dataset.columns["question"], dataset.columns["answer"]
        raise AuditError(
            f"{dataset.name}: reads as questions and answers, which are checked against no repository. "
            f"To check them as facts, add --field '{question}=claim' --field '{answer}=truth'; or leave out --repo"
        )


def _bad_rows(dataset: ItemSet) -> Iterator[Finding]:
    broken, advice = dataset.table.broken, "Mend the row. Until then it cannot be checked in full."
    for row, cells in groupby(dataset.bad_cells, attrgetter("row")):
        key = dataset.facts[row].id
        if problem := broken and broken.problems.get(dataset.table.place(row)):
            yield finding("bad-row", problem, (key,), advice=advice)
            continue
        for cell in cells:
            message = f"{key}: column '{cell.column}': {cell.problem}"
            yield finding("bad-row", message, (key,), field=cell.field, advice=advice)


def _not_checked(dataset: ItemSet, workspace: "Workspace") -> Iterator[str]:
    items, checks = dataset.facts, {name for each in workspace.rules.active() for name in each.rule.check or ()}
    yield (
        "No key is confirmed: no source here can prove that one is the right answer. "
        "`audit suspects` ranks the keys that models' saved answers dispute."
    )
    unread = {cell.row for cell in dataset.bad_cells}
    if unkeyed := [
        item.id for item in items if item.key and not (item.accepted or item.key.strays or item.row in unread)
    ]:
        yield f"Left out of scores, for having no key: {counted(len(unkeyed), 'item')} ({abridge(unkeyed, 5)})."
    among_numbers = (
        item for item in items if dataset.home(item).keys.open_type == NUMBER.name and not item.claim.choices
    )
    if odd := [f"{item.id}: {key_text(item)}" for item in among_numbers if item.answer_type == TEXT.name]:
        yield f"Compared as texts, though the other keys are numbers: {counted(len(odd), 'key')} ({abridge(odd, 3)})."
    if "in-passage" not in checks and any(item.claim.context and may_quote(item) for item in items):
        yield "Answers were not looked for in their passages, since many are no quotations; --rules extractive does so."
    if "arithmetic" in checks:
        yield "Only calculations in plain numbers were redone, and not algebra or whether they fit the question."
    wrong = [name for name in dataset.table.columns if _WRONG_ANSWERS.match(name)]
    if wrong and not any(item.claim.choices for item in items):
        yield f"The columns {abridge(wrong, 3)} were not read as choices, so no choice was checked."
    if dataset.table.passed_over:
        yield f"Passed over, as of another format or holding no table: {abridge(dataset.table.passed_over, 5)}."
