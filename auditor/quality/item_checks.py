"""What is checked of every set of items, whatever its rules, and what is left unchecked."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from auditor.answers.boolean import BOOLEAN
from auditor.answers.maths.latex import as_latex, undressed
from auditor.answers.number import NUMBER
from auditor.answers.text import TEXT
from auditor.core.errors import AuditError, abridge, counted
from auditor.core.findings import Finding
from auditor.datasets.columns import bare, usual_names
from auditor.datasets.items import ItemSet
from auditor.datasets.key_column import unanswerable_rows
from auditor.quality.item_text import key_text, may_quote
from auditor.quality.split_overlap import repeats_and_overlaps
from auditor.rules.builtin import finding


def item_findings(dataset: ItemSet, answer_fields: Sequence[str], tests_leaks: bool) -> Iterator[Finding]:
    yield from _bad_rows(dataset)
    yield from repeats_and_overlaps(dataset)
    if tests_leaks:
        from auditor.quality.leak_items import item_leaks

        yield from item_leaks(dataset, answer_fields)


def refuse_unmapped_facts(dataset: ItemSet) -> None:
    """Whoever names a repository for true-or-false questions expects their labels to be checked against it."""
    if all(item.answer_type == BOOLEAN.name and not item.claim.context for item in dataset.rows):
        question, answer = dataset.columns["question"], dataset.columns["answer"]
        raise AuditError(
            f"{dataset.name}: reads as questions and answers, which are checked against no repository. "
            f"To check them as facts, add --field '{question}=claim' --field '{answer}=truth'; or leave out --repo"
        )


def _bad_rows(dataset: ItemSet) -> Iterator[Finding]:
    broken, advice = dataset.table.broken, "Mend the row. Until then it cannot be checked in full."
    for row, cells in groupby(dataset.bad_cells, attrgetter("row")):
        key = dataset.rows[row].id
        if problem := broken and broken.problems.get(dataset.table.place(row)):
            yield finding("bad-row", problem, (key,), advice=advice)
            continue
        for cell in cells:
            message = f"{key}: column '{cell.column}': {cell.problem}"
            yield finding("bad-row", message, (key,), field=cell.field, advice=advice)


def item_notes(dataset: ItemSet, called: Collection[str]) -> Iterator[str]:
    """`called` are the functions that the rules call."""
    items = dataset.rows
    yield (
        "No key is confirmed: no source here can prove that one is the right answer. "
        "`audit suspects` ranks the keys that models' saved answers dispute."
    )
    unread = {cell.row for cell in dataset.bad_cells}
    unkeyed = [item for item in items if item.key and not (item.accepted or item.key.strays or item.position in unread)]
    meant = unanswerable_rows(dataset.table) if unkeyed else set()
    if len(unkeyed) == len(items):
        yield "It has no keys, so only its questions and choices were checked."
    else:
        for why, is_meant in (("having no key", False), ("being unanswerable on purpose", True)):
            if ids := [item.id for item in unkeyed if (item.position in meant) is is_meant]:
                yield f"Left out of scores, for {why}: {counted(len(ids), 'item')} ({abridge(ids, 5)})."
    among_numbers = (
        item for item in items if dataset.home(item).keys.open_type == NUMBER.name and not item.claim.choices
    )
    texts = (item for item in among_numbers if item.answer_type == TEXT.name)
    if odd := [f"{item.id}: {key_text(item)}" for item in texts if not as_latex(undressed(str(item.answer)))]:
        yield f"Compared as texts, though the other keys are numbers: {counted(len(odd), 'key')} ({abridge(odd, 3)})."
    if "in_passage" not in called and any(item.claim.context and may_quote(item) for item in items):
        yield "Answers were not looked for in their passages, since many are no quotations; --rules extractive does so."
    prefixes = tuple(map(bare, usual_names("series")["wrong"]))
    wrong = [name for name in dataset.table.columns if bare(name).startswith(prefixes)]
    if wrong and not any(item.claim.choices for item in items):
        yield f"The columns {abridge(wrong, 3)} were not read as choices, so no choice was checked."
