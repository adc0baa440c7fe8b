"""One file of items. Files in one folder may differ in their columns and in their type of answer."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

from auditor.answers.base import answer_types, is_blank
from auditor.answers.boolean import BOOLEAN, LABEL_WORDS, label_word
from auditor.answers.choice import CHOICE, by_text, is_letter, letter, position_of
from auditor.answers.number import NUMBER, value_of
from auditor.answers.text import TEXT
from auditor.core.facts import Answer, Claim, Fact, Key, Record
from auditor.datasets.cells import ABSENT, Uncomputed, follow
from auditor.datasets.fields import cell_text
from auditor.datasets.item_choices import Choices, choices_in, listed_choices, spread_choices
from auditor.datasets.item_columns import ItemColumns
from auditor.datasets.item_keys import Stated, marked, read_key, structure_in, write_key
from auditor.datasets.key_forms import KeyForm, Sample
from auditor.datasets.label_words import LabelWords
from auditor.datasets.table import ReadOptions, Table

KEY_FIELDS = ("answer", "answer_index")

_SHARD = re.compile(r"-\d{5}-of-\d{5}.*")
_SEVERAL_LETTERS = re.compile(r"[A-Z](?:[,;]? ?[A-Z])+")
_WITH_COMMA = re.compile(r"[-+−]?(?:\d{1,3}(?:[.\s]\d{3})+|\d+)(?:,\d+)?")
_SPREADSHEET_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)")
# A column of keys is a closed set of labels when it repeats few words this often.
_MOST_LABELS, _FEWEST_USES = 10, 10


class KeyColumn:
    """The cells that state a file's keys."""

    def __init__(self, path: str, table: Table, choices: Sequence[Choices | None]) -> None:
        self.path = path
        self.cells = [follow(record, path) for record in table.records]
        filled = [cell for cell in self.cells if cell is not ABSENT and not is_blank(cell)]
        texts = [cell for cell in filled if isinstance(cell, str)]
        # A list of numbers is more often the answer itself than several answers.
        self.listed = 2 * sum(map(_is_saved_structure, texts)) > len(filled)
        marks = [each and marked(cell, len(each.texts)) for cell, each in zip(self.cells, choices, strict=True)]
        self.marks = 2 * sum(isinstance(each, list) for each in marks) > len(filled)
        self.stated = [
            Stated(tuple(map(letter, mark))) if self.marks and isinstance(mark, list) else self._read(cell)
            for cell, mark in zip(self.cells, marks, strict=True)
        ]
        self.decimal_commas = table.may_have_decimal_commas and _have_decimal_commas(texts)
        if self.decimal_commas:
            self.stated = [key and key._replace(values=tuple(map(_with_point, key.values))) for key in self.stated]
        # What a new key looks like, in a row that has none.
        self.model = next((cell for cell, key in zip(self.cells, self.stated, strict=True) if key and key.values), "")
        self.class_names = tuple(table.class_names.get(path, ()))
        self.form: KeyForm | None = None

    @cached_property
    def values(self) -> list[Any]:
        return [value for stated in self.stated if stated for value in stated.values]

    def _read(self, cell: Any) -> Stated | None:
        broken = isinstance(cell, str) and (isinstance(cell, Uncomputed) or _SPREADSHEET_ERROR.fullmatch(cell))
        return None if cell is ABSENT or broken else read_key(cell, self.listed)


class ItemFile:
    """Give each of its `key_columns` a form before asking for its items."""

    def __init__(self, stem: str, table: Table, columns: ItemColumns, options: ReadOptions) -> None:
        self.stem, self.table, self.columns = stem, table, columns
        self._words = LabelWords(options.label_words)
        self.questions = [_text(cell) for cell in self.cells("question")]
        self.choices: list[Choices | None] = [self._choices(record) for record in table.records]
        self.key_columns = {
            field: KeyColumn(columns.paths[field], table, self.choices)
            for field in KEY_FIELDS
            if field in columns.paths
        }
        self.keys = self.key_columns["answer"]
        self.inline = not columns.has_choices and self._take_choices_from_questions()
        if (names := self.keys.class_names) and not set(names) <= {
            text for each in self.choices if each for text in each.texts
        }:
            self.choices = [each and each._replace(names=names[: len(each.texts)]) for each in self.choices]
        self.passages = [_text(cell, keep=True) for cell in self.cells("context")]
        self.open_type = self._open_type()

    def cells(self, field: str) -> list[Any]:
        path = self.columns.paths.get(field)
        if path is None or path in self.table.columns:
            return [record.get(path) if path else None for record in self.table.records]
        return [None if (cell := follow(record, path)) is ABSENT else cell for record in self.table.records]

    def samples(self, column: KeyColumn) -> list[tuple[int, Sample]]:
        """Each key that should name a choice, by its row."""
        rows = enumerate(zip(column.stated, self.choices, strict=True))
        return [
            (row, (value, each)) for row, (key, each) in rows if key and each and each.texts for value in key.values
        ]

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """The words that every key is one of, where there is such a set."""
        if self.open_type != TEXT.name or self.has_choices:
            return ()
        counts = Counter(cell_text(value) or "" for value in self.keys.values)
        closed = 1 < len(counts) <= min(_MOST_LABELS, counts.total() / _FEWEST_USES)
        usual = all(label_word(word) in self._words.meanings for word in counts) and len(counts) > 2
        return self.keys.class_names or (tuple(sorted(counts)) if closed or usual else ())

    @cached_property
    def has_choices(self) -> bool:
        return any(each and each.texts for each in self.choices)

    def items(self, ids: Sequence[str], first_row: int, several: bool) -> list[Fact]:
        used = {path.partition(".")[0] for path in self.columns.paths.values()}
        others = [column for column in self.table.columns if column not in {*used, *self.columns.spread}]
        default_kind = _SHARD.sub("", self.stem) if several else None
        kinds, solutions, items = self.cells("kind"), self.cells("solution"), []
        for row, record in enumerate(self.table.records):
            key = self._key(self.keys, row)
            if isinstance(solutions[row], str) and not key.solution:
                key = key._replace(solution=solutions[row])
            if "answer_index" in self.key_columns and key.type == CHOICE.name:
                key = key._replace(restated=self._key(self.key_columns["answer_index"], row))
            extra = {column: record[column] for column in others if column in record}
            choices = (self.choices[row] or Choices()).texts
            claim = Claim(ids[row], self.questions[row] or "", extra=extra, choices=choices, context=self.passages[row])
            label = next((answer for answer in key.accepted if isinstance(answer, bool)), None)
            kind = unicodedata.normalize("NFC", cell_text(kinds[row]) or default_kind or "")
            items.append(Fact(claim, label, kind or None, first_row + row, key))
        return items

    def new_cells(self, row: int, item: Fact, answer: Answer | None) -> dict[str, Any]:
        """What each column of keys must hold, by its path, for the item to have this answer."""
        cells: dict[str, Any] = {}
        for column in self.key_columns.values() if item.answer_type == CHOICE.name else [self.keys]:
            stated = column.stated[row]
            model = column.cells[row] if stated and stated.values else column.model
            if column.marks:
                right = None if answer is None else position_of(str(answer))
                marks = [int(position == right) for position in range(len(item.claim.choices))]
                old = column.cells[row]
                cells[column.path] = dict(zip(old, marks, strict=False)) if isinstance(old, dict) else marks
            elif answer is None:
                cells[column.path] = None
            else:
                spell = partial(self._spell, column, row, item.answer_type, answer)
                own = model is column.cells[row]
                cells[column.path] = write_key(model, spell, item.claim.context, column.listed, own)
        return cells

    def _spell(self, column: KeyColumn, row: int, type_name: str, answer: Answer, like: Any) -> Any:
        if isinstance(answer, bool):
            return self._spellings[answer]
        if type_name == CHOICE.name:
            return (column.form or KeyForm.LETTER).write(answer, like, self.choices[row] or Choices(), column.values)
        if type_name == NUMBER.name and column.decimal_commas:
            return answer.replace(".", ",")
        return answer_types()[type_name].spell(answer, [like])

    @cached_property
    def _spellings(self) -> dict[bool | None, Any]:
        return self._words.spellings(self.keys.values)

    def _choices(self, record: Record) -> Choices | None:
        if self.columns.spread:
            return spread_choices([record.get(column) for column in self.columns.spread])
        cell = follow(record, self.columns.paths["choices"]) if self.columns.has_choices else None
        return listed_choices(
            None if cell is ABSENT else cell, self.columns.paths.get("choices") == self.columns.paths["answer"]
        )

    def _take_choices_from_questions(self) -> bool:
        """Lettered lines are choices only where the keys name them. In a problem in two parts they do not."""
        split = [choices_in(question or "") for question in self.questions]
        keys = [stated.texts[0] if stated and stated.values else None for stated in self.keys.stated]
        offered = [(key, choices.texts) for key, (_, choices) in zip(keys, split, strict=True) if choices.texts and key]
        naming = sum(is_letter(key) or by_text(key, texts) is not None for key, texts in offered)
        just_yes_or_no = all(label_word(text) in LABEL_WORDS for key, texts in offered for text in (key, *texts))
        if 2 * naming <= len(offered) or just_yes_or_no:
            return False
        self.questions = [stem or question for (stem, _), question in zip(split, self.questions, strict=True)]
        self.choices = [choices for _, choices in split]
        return True

    def _open_type(self) -> str:
        """The type of the answers to questions with no choices."""
        rows = zip(self.keys.stated, self.choices, strict=True)
        values = [value for key, each in rows if key and not (each and each.texts) for value in key.values]
        if any(stated and any(at is not None for at in stated.offsets) for stated in self.keys.stated):
            return TEXT.name
        words = Counter(map(label_word, values))
        meanings, stated = self._words.meanings, set(map(label_word, self._words.stated))
        # Where "not enough info" is a class of its own, a null label would leave it out of the scores.
        third_class = any(meanings.get(word, True) is None for word in words.keys() - LABEL_WORDS.keys() - stated)
        decided = sum(count for word, count in words.items() if meanings.get(word) is not None and not is_letter(word))
        numbers = sum(value_of(str(value)) is not None for value in values)
        bits = sum(count for word, count in words.items() if word in meanings and word[:1].isdigit())
        unknown = sum(count for word, count in words.items() if word not in meanings)
        is_worked = any(key and key.solution for key in self.keys.stated)
        if numbers > bits or (numbers and is_worked):
            return NUMBER.name if 2 * numbers > len(values) else TEXT.name
        # A few other words are slips. One that keeps coming, such as "maybe", is a class.
        repeated = any(count > 2 for word, count in words.items() if word not in meanings)
        is_boolean = (decided or len(words) > 1 or stated) and 3 * unknown <= len(values) and not repeated
        return BOOLEAN.name if is_boolean and not third_class else TEXT.name

    def _key(self, column: KeyColumn, row: int) -> Key:
        stated, choices = column.stated[row] or Stated(), self.choices[row]
        read: Callable[[Any], Answer | None]
        if self._wants_choice(stated, choices) and not self._selects_several(stated, choices):
            if self._is_unpublished:
                return Key(CHOICE.name)
            name, read = CHOICE.name, partial((column.form or KeyForm.LETTER).read, choices=choices or Choices())
        elif self.open_type == BOOLEAN.name and not (choices and choices.texts):
            labels = [self._words.meanings.get(label_word(value)) for value in stated.values]
            return Key(BOOLEAN.name, tuple(label for label in labels if label is not None), stated.texts)
        else:
            numeric = self.open_type == NUMBER.name and all(value_of(text) is not None for text in stated.texts)
            name, read = (NUMBER.name, NUMBER.parse) if numeric else (TEXT.name, TEXT.parse)
        answers, texts = list(map(read, stated.values)), stated.texts
        if len(answers) == 1 and answers[0] is not None:
            return Key(name, (answers[0],), texts, (), stated.offsets, stated.solution)
        strays = tuple(text for text, answer in zip(texts, answers, strict=True) if answer is None)
        accepted = tuple(dict.fromkeys(answer for answer in answers if answer is not None))
        return Key(name, accepted, texts, strays, stated.offsets, stated.solution)

    def _wants_choice(self, stated: Stated, choices: Choices | None) -> bool:
        """A file may mix open questions with the others, but a letter or an index answers no open question."""
        if choices is None or choices.texts:
            return True
        if not self.has_choices:
            return self._lost_its_choices
        counts = self.keys.form is not None and self.keys.form.base is not None
        return all(is_letter(text) or (counts and text.isdecimal()) for text in stated.texts)

    @cached_property
    def _lost_its_choices(self) -> bool:
        """Whether its column of choices is empty throughout, although each key is a letter or a digit."""
        return self.columns.has_choices and all(len(cell_text(value) or "") == 1 for value in self.keys.values)

    def lacks_choices(self, row: int) -> bool:
        stated, choices = self.keys.stated[row], self.choices[row]
        return bool(
            stated and stated.values and not (choices and choices.texts) and self._wants_choice(stated, choices)
        )

    def _selects_several(self, stated: Stated, choices: Choices | None) -> bool:
        return self._often_selects_several and _names_several(stated, choices)

    @cached_property
    def _often_selects_several(self) -> bool:
        """Where `AC` asks for both choices, it is compared as a text. A lone one is a slip."""
        return sum(map(_names_several, self.keys.stated, self.choices)) >= max(3, len(self.choices) / 50)

    @cached_property
    def _is_unpublished(self) -> bool:
        """A test split whose keys are withheld has -1 for each."""
        return (
            self.keys.form is not KeyForm.TEXT
            and len(self.keys.values) > 1
            and set(map(str, self.keys.values)) == {"-1"}
        )

    def letter_at(self, row: int) -> Answer | None:
        return next(iter(self._key(self.keys, row).accepted), None)

    def unreadable(self, row: int) -> bool:
        stated = self.keys.stated[row]
        if stated is None or self.open_type != BOOLEAN.name or self._wants_choice(stated, self.choices[row]):
            return stated is None
        return any(label_word(value) not in self._words.meanings for value in stated.values)


def _names_several(stated: Stated | None, choices: Choices | None) -> bool:
    text = str(stated.values[0]).strip() if stated and len(stated.values) == 1 else ""
    if not (choices and _SEVERAL_LETTERS.fullmatch(text)) or by_text(text, choices.texts) is not None:
        return False
    return len(choices.texts) <= 26 and all(position_of(each) < len(choices.texts) for each in text if each.isalpha())


def _have_decimal_commas(cells: Sequence[str]) -> bool:
    """Whether some number can only be read with a decimal comma, as 2,5 can, and none only with a point."""
    readings = {(bool(_WITH_COMMA.fullmatch(cell.strip())), value_of(cell) is not None) for cell in cells}
    return (True, False) in readings and (False, True) not in readings


def _with_point(value: Any) -> Any:
    is_number = isinstance(value, str) and _WITH_COMMA.fullmatch(value.strip())
    return re.sub(r"[.\s]", "", value).replace(",", ".") if is_number else value


def _is_saved_structure(cell: str) -> bool:
    found = structure_in(cell)
    return isinstance(found, dict) or (found is not None and all(isinstance(each, str | dict) for each in found))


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
