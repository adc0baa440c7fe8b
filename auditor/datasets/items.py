"""A table read as items: questions, each with a key."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from auditor.answers.choice import CHOICE
from auditor.core.errors import AuditError, abridge, counted, did_you_mean
from auditor.core.facts import Answer, Fact
from auditor.datasets import lineage
from auditor.datasets.cells import ABSENT, Uncomputed, follow
from auditor.datasets.dataset import FACT_REQUIRED, Dataset, load_dataset
from auditor.datasets.fields import cell_text, resolve_fields
from auditor.datasets.formats.nested import NestedTable, flattened
from auditor.datasets.item_columns import find_columns, holds_items, require_columns, require_mapped
from auditor.datasets.item_file import KEY_FIELDS, ItemFile
from auditor.datasets.key_forms import KeyForm, base_beside, find_base, find_form
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.schema import UNREADABLE, failing_cells
from auditor.datasets.table import Edits, ReadOptions, Table

# In a step of the lineage. A correction may take away the only 0 that showed where indices count from.
ANSWER_FORM = "answer_form"

_EXPECTED = {
    "id": "a single value",
    "question": "a text",
    "choices": "a list of choices",
    "answer": "an answer like the others",
}


class BadCell(NamedTuple):
    row: int
    field: str
    column: str
    problem: str


@dataclass(frozen=True)
class ItemSet(Dataset):
    files: Sequence[ItemFile] = ()
    bad_cells: Sequence[BadCell] = ()
    # Whether rows go by their position.
    unnumbered: bool = False
    _homes: list[tuple[ItemFile, int]] = field(default_factory=list)

    def home(self, item: Fact) -> ItemFile:
        return self._homes[item.row][0]

    @property
    def labels(self) -> tuple[str, ...]:
        """The closed set of words that the keys come from, where every file has the same one."""
        sets = {file.labels for file in self.files}
        return sets.pop() if len(sets) == 1 else ()

    @property
    def index_form(self) -> KeyForm | None:
        forms = (file.keys.form for file in self.files)
        return next((form for form in forms if form and form.base is not None), None)

    @property
    def layout(self) -> str:
        """How the rows were read."""
        by_phrase: dict[str, list[str]] = {}
        for file in self.files:
            by_phrase.setdefault(_describe(file), []).append(file.stem)
        phrases = [
            phrase if len(by_phrase) == 1 else f"{phrase} ({abridge(stems, 2)})" for phrase, stems in by_phrase.items()
        ]
        if isinstance(self.table, NestedTable):
            phrases.append(f"nested under {self.table.nesting}")
        if self.unnumbered:
            phrases.append(f"ids are {'STEM/position' if len(self.table.parts) > 1 else 'positions'}, from 0")
        return "; ".join(phrases)

    def edits(self, answers: Mapping[int, Answer | None]) -> Edits:
        edits: dict[tuple[int, str], Any] = {}
        for row, answer in answers.items():
            file, own_row = self._homes[row]
            for path, cell in file.new_cells(own_row, self.facts[row], answer).items():
                self.table.edit(edits, row, path, cell)
        return edits


def load_any(source: TableSource, options: ReadOptions | None = None) -> Dataset:
    """Facts where the table has their columns, and otherwise items if it has theirs."""
    options = options or ReadOptions()
    table = read_table(source, options)
    return load_items(table, options) if reads_as_items(table, options) else load_dataset(table, options)


def reads_as_items(table: Table, options: ReadOptions) -> bool:
    if set(FACT_REQUIRED) <= set(resolve_fields(table, options.fields).values()):
        return False
    return holds_items(flattened(table), options.fields)


def load_items(source: TableSource, options: ReadOptions | None = None) -> ItemSet:
    options = options or ReadOptions()
    table = read_table(source, options)
    table = table if isinstance(table, NestedTable) else flattened(table)
    require_mapped(table, options.fields)
    meta = lineage.read_meta(table)
    files = []
    for stem, part in table.parts.items():
        if part.records:
            columns = find_columns(part, options.fields)
            require_columns(part, columns)
            files.append(ItemFile(stem, part, columns, options))
    recorded = next((step[ANSWER_FORM] for step in reversed(lineage.steps(meta)) if step.get(ANSWER_FORM)), None)
    _settle_forms(files, table.name, _form(options.answer_form), _form(recorded))
    several = len(table.parts) > 1
    ids = _ids(files, several)
    items: list[Fact] = []
    for file, own_ids in zip(files, ids, strict=True):
        items += file.items(own_ids, len(items), several)
    homes = [(file, row) for file in files for row in range(len(file.table.records))]
    paths = {name: path for file in reversed(files) for name, path in file.columns.paths.items()}
    paths |= {column: column for column in table.columns if column not in paths and column not in paths.values()}
    unnumbered = any("id" not in file.columns.paths for file in files)
    return ItemSet(
        table, items, paths, meta, options.label_words, files, list(_bad_cells(files, homes)), unnumbered, homes
    )


def _form(name: object) -> KeyForm | None:
    names = [form.value for form in KeyForm]
    if name is not None and name not in names:
        raise AuditError(f"no answer form '{name}'{did_you_mean(str(name), names)}; they are {', '.join(names)}")
    return None if name is None else KeyForm(str(name))


def _settle_forms(files: Sequence[ItemFile], name: str, stated: KeyForm | None, recorded: KeyForm | None) -> None:
    for key_field in KEY_FIELDS:
        indexed = []
        for file in files:
            column = file.key_columns.get(key_field)
            if column is None or not (samples := file.samples(column)):
                continue
            told = stated if key_field == "answer" else None
            column.form = KeyForm.LETTER if column.marks else told
            if column.form is None:
                is_index = bool(recorded) or key_field != "answer" or column.path.endswith(("index", "idx"))
                column.form = find_form(
                    [sample for _, sample in samples], f"{file.table.name}: '{column.path}'", is_index
                )
            if column.form is None:
                indexed.append((file, column, samples))
        if indexed:
            everything = [sample for *_, samples in indexed for _, sample in samples]
            if key_field == "answer":
                form = recorded or find_base(everything, f"{name}: '{indexed[0][1].path}'")
            else:
                letters = [file.letter_at(row) for file, _, samples in indexed for row, _ in samples]
                form = base_beside(everything, letters)
            for _, column, _ in indexed:
                column.form = form


def _ids(files: Sequence[ItemFile], several: bool) -> list[list[str]]:
    """Where each file numbers its own rows, an id begins with the file's stem, as a position does."""
    stated = [
        [None if isinstance(cell, list | dict) else cell_text(cell) for cell in file.cells("id")] for file in files
    ]
    distinct = [set(filter(None, own)) for own in stated]
    restart = sum(map(len, distinct)) - len(set().union(*distinct)) >= max(2, min(map(len, distinct)) / 2)
    return [
        [key if key and not restart else f"{prefix}{key or position}" for position, key in enumerate(own)]
        for file, own in zip(files, stated, strict=True)
        for prefix in [f"{file.stem}/" if several else ""]
    ]


def _bad_cells(files: Sequence[ItemFile], homes: Sequence[tuple[ItemFile, int]]) -> Iterator[BadCell]:
    """The layouts' schema: a row has a question, and what it has of an id, choices and a key can be read."""
    view: dict[str, list[str | None]] = {name: [] for name in _EXPECTED}
    for file in files:
        view["id"] += (
            UNREADABLE if isinstance(cell, list | dict) else cell_text(cell) if "id" in file.columns.paths else ""
            for cell in file.cells("id")
        )
        view["question"] += (question and "" for question in file.questions)
        view["choices"] += (
            UNREADABLE if choices is None else None if file.lacks_choices(row) else ""
            for row, choices in enumerate(file.choices)
        )
        view["answer"] += (UNREADABLE if file.unreadable(row) else "" for row in range(len(file.choices)))
    for row, name in failing_cells(view, {}, tuple(view)):
        file, own_row = homes[row]
        path = file.columns.paths.get(name) or next(iter(file.columns.spread), file.columns.paths["question"])
        cell = follow(file.table.records[own_row], path)
        if view[name][row] is None and name == "choices":
            problem = "the key names a choice, but there are no choices"
        elif isinstance(cell, Uncomputed):
            problem = cell.problem
        else:
            missing = cell is ABSENT or cell_text(cell) is None
            problem = "the value is missing" if missing else f"{cell!r:.80} is not {_EXPECTED[name]}"
        yield BadCell(row, name, path, problem)


def _describe(file: ItemFile) -> str:
    paths = file.columns.paths
    parts = [f"question in '{paths['question']}'"]
    if file.has_choices:
        spread = file.columns.spread
        source = (
            "its lines" if file.inline else f"'{spread[0]}' to '{spread[-1]}'" if spread else f"'{paths['choices']}'"
        )
        parts.append(f"choices in {source}")
    if "context" in paths:
        parts.append(f"passage in '{paths['context']}'")
    for column in file.key_columns.values():
        if column.form:
            parts.append(
                f"key in '{column.path}' as {'a mark for each choice' if column.marks else column.form.phrase}"
            )
    if file.has_choices:
        return f"multiple {CHOICE.name}: {', '.join(parts)}"
    worked = any(stated and stated.solution for stated in file.keys.stated)
    parts.append(f"key {'at the end of a worked solution ' * worked}in '{file.keys.path}'")
    name = (
        f"{counted(len(file.labels), 'label')} ({abridge(file.labels, 4)})"
        if file.labels
        else f"{file.open_type} answers"
    )
    return f"{name}: {', '.join(parts)}"
