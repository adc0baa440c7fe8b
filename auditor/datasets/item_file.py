"""One file of items. Files in one folder may differ in their columns and in their type of answer."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.answers.choice import CHOICE, by_text, is_letter, position_of
from auditor.core.errors import abridge, counted
from auditor.core.facts import Answer, Claim, Fact
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.item_choices import Choices, choices_in, listed_choices, spread_choices, unordered_choices
from auditor.datasets.item_columns import ItemColumns
from auditor.datasets.item_keys import read_key
from auditor.datasets.key_column import KeyColumn
from auditor.datasets.key_forms import KeyForm
from auditor.datasets.label_words import LabelWords
from auditor.datasets.table import ReadOptions, Table

_SHARD = re.compile(r"-\d{5}-of-\d{5}.*")


class ItemFile:
    """Set the form of `keys` and of `second_keys` before asking for its items."""

    def __init__(self, stem: str, table: Table, columns: ItemColumns, options: ReadOptions) -> None:
        self.stem, self.table, self.columns = stem, table, columns
        self.questions = [_text(cell) for cell in self.cells("question")]
        self.choices = self._listed_choices() if columns.has_choices else self._take_choices_from_questions()
        words, second = LabelWords(options.label_words), columns.paths.get("answer_index")
        self.keys = KeyColumn(columns.paths["answer"], table, self.choices, words, columns.has_choices)
        if columns.wrong:
            self.keys.form, second = KeyForm.TEXT, None
        self.second_keys = KeyColumn(second, table, self.choices, words, columns.has_choices) if second else None

    @property
    def labels(self) -> tuple[str, ...]:
        """The words that every key is one of, where there is such a set."""
        return self.keys.labels

    @property
    def layout(self) -> str:
        paths, spread, keys = self.columns.paths, self.columns.spread, self.keys
        parts = [f"question in '{paths['question']}'"]
        if wrong := self.columns.wrong:
            parts.append(f"wrong answers in '{wrong[0]}' to '{wrong[-1]}' (lettered with the key in an order of ours)")
        elif keys.has_choices:
            listed = f"'{spread[0]}' to '{spread[-1]}'" if spread else f"'{paths.get('choices')}'"
            parts.append(f"choices in {listed if self.columns.has_choices else 'its lines'}")
        if "context" in paths:
            parts.append(f"passage in '{paths['context']}'")
        if keys.has_choices:
            for column in filter(None, (keys, self.second_keys)):
                form = "a mark for each choice" if column.marks else column.form and column.form.phrase
                parts.append(f"key in '{column.path}'{f' as {form}' if form else ''}")
            return f"multiple choice: {', '.join(parts)}"
        parts.append(f"key {'at the end of a worked solution ' * keys.is_worked}in '{keys.path}'")
        labels = f"{counted(len(keys.labels), 'label')} ({abridge(keys.labels, 4)})"
        return f"{labels if keys.labels else f'{keys.open_type} answers'}: {', '.join(parts)}"

    def cells(self, field: str) -> list[Any]:
        path = self.columns.paths.get(field)
        if path is None or path in self.table.columns:
            return [record.get(path) if path else None for record in self.table.records]
        return [None if (cell := follow(record, path)) is ABSENT else cell for record in self.table.records]

    def items(self, ids: Sequence[str], first_row: int, several: bool) -> list[Fact]:
        used = {path.partition(".")[0] for path in self.columns.paths.values()}
        used.update(self.columns.paths.values(), self.columns.spread, self.columns.wrong, self.columns.sources)
        others = [column for column in self.table.columns if column not in used]
        default_kind = _SHARD.sub("", self.stem) if several else ""
        kinds, solutions, passages, items = self.cells("kind"), self.cells("solution"), self.cells("context"), []
        for row, record in enumerate(self.table.records):
            key = self.keys.key(row)
            if isinstance(solutions[row], str) and not key.solution:
                key = key._replace(solution=solutions[row])
            if self.second_keys and key.type == CHOICE.name:
                key = key._replace(restated=self.second_keys.key(row))
            extra = {column: record[column] for column in others if column in record}
            choices, passage = (self.choices[row] or Choices()).texts, _text(passages[row], keep=True)
            claim = Claim(ids[row], self.questions[row] or "", extra=extra, choices=choices, context=passage)
            label = key.accepted[0] if key.accepted and isinstance(key.accepted[0], bool) else None
            kind = unicodedata.normalize("NFC", cell_text(kinds[row]) or default_kind)
            items.append(Fact(claim, label, kind or None, first_row + row, key))
        return items

    def new_cells(self, row: int, item: Fact, answer: Answer | None) -> dict[str, Any]:
        """What each column of keys must hold, by its path, for the item to have this answer."""
        if self.columns.wrong and answer is not None:
            return self._swapped(row, item.claim.choices[position_of(str(answer))])
        columns = (self.keys, self.second_keys if item.answer_type == CHOICE.name else None)
        return {column.path: column.cell_for(row, item, answer) for column in columns if column}

    def _swapped(self, row: int, chosen: str) -> dict[str, Any]:
        """The old key takes the new one's place among the wrong answers."""
        key = self.keys.path
        cells = {path: follow(self.table.records[row], path) for path in (key, *self.columns.wrong)}
        other = next(path for path, cell in cells.items() if cell is not ABSENT and cell_text(cell) == chosen.strip())
        return {key: cells[other], other: cells[key]}

    def _listed_choices(self) -> list[Choices | None]:
        if wrong := self.columns.wrong:
            return [
                unordered_choices(question or "", right, [record.get(column) for column in wrong])
                for question, right, record in zip(
                    self.questions, self.cells("answer"), self.table.records, strict=True
                )
            ]
        if spread := self.columns.spread:
            return [spread_choices([record.get(column) for column in spread]) for record in self.table.records]
        scored = self.columns.paths["choices"] == self.columns.paths["answer"]
        return [listed_choices(cell, scored) for cell in self.cells("choices")]

    def _take_choices_from_questions(self) -> list[Choices | None]:
        """Lettered lines are choices only where the keys name them. In a problem in two parts they do not."""
        split = [choices_in(question or "") for question in self.questions]
        keyed = (
            (read_key(cell, False), each.texts)
            for cell, (_, each) in zip(self.cells("answer"), split, strict=True)
            if each.texts
        )
        offered = [(key.texts[0], texts) for key, texts in keyed if key and key.values]
        naming = sum(is_letter(key) or by_text(key, texts) is not None for key, texts in offered)
        just_yes_or_no = all(label_word(text) in LABEL_WORDS for key, texts in offered for text in (key, *texts))
        if 2 * naming <= len(offered) or just_yes_or_no:
            return [Choices()] * len(split)
        self.questions = [stem or question for (stem, _), question in zip(split, self.questions, strict=True)]
        return [choices for _, choices in split]


def _text(cell: Any, keep: bool = False) -> str | None:
    """Chat messages and lists of paragraphs are joined. A passage keeps its padding, which its offsets count."""
    if isinstance(cell, str):
        return None if not cell.strip() else cell if keep else cell.strip()
    if isinstance(cell, dict):
        inner = next((cell[key] for key in ("content", "text") if key in cell), None)
        return _text(list(cell.values()) if inner is None and keep else inner)
    if isinstance(cell, list):
        return "\n".join(filter(None, (_text(each, keep) for each in cell))) or None
    return cell_text(cell)
