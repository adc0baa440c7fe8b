"""Which columns of a benchmark hold its questions, choices, keys and passages."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, takewhile
from string import ascii_lowercase
from typing import Any

from auditor.answers.base import is_blank
from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import AuditError, abridge, did_you_mean
from auditor.core.facts import FACT_FIELDS, ITEM_FIELDS
from auditor.datasets.cells import follow
from auditor.datasets.table import Table

# Each field's usual names, the likeliest first.
_NAMES = {
    "id": ("id", "question_id", "item_id", "qid", "uid", "unique_id", "sample_id", "example_id", "record_id"),
    "question": (
        *("question.stem", "question.text", "question", "input", "problem", "question_stem", "question_text"),
        *("query", "prompt", "goal", "ctx", "sentence", "hypothesis", "claim", "statement"),
    ),
    "choices": (
        *("choices", "options", "question.choices", "answer_choices", "endings", "candidates"),
        *("mc1_targets.choices", "mc1_targets", "target_scores"),
    ),
    "answer": (
        *("answer", "target", "answers", "answer_key", "answer_letter", "answer_index", "answer_idx", "final_answer"),
        *("correct_answer", "correct_option", "gold", "gold_label", "ideal", "cop", "mc1_targets.labels"),
        *("mc1_targets", "target_scores", "label", "correct", "solution"),
        *("gold_answer", "reference_answer", "expected_answer", "expected_output", "ground_truth", "expected"),
    ),
    "answer_index": ("answer_index", "answer_idx", "answer_letter", "answer_key"),
    "context": ("context", "passage", "article", "story", "paragraph", "premise"),
    "solution": ("solution",),
    "kind": ("kind", "category", "subject"),
}
# What stands before the letter or number, where each choice has a column of its own.
_CHOICE_PREFIXES = ("", "option", "choice", "answer", "op", "sol", "ending")
_WRONG_PREFIXES = ("distractor", "incorrectanswer", "wronganswer", "incorrect", "wrong")
# Under these names true and false are more likely the labels of facts, whose columns want mapping.
_NAMES_IN_FACTS = {"label", "groundtruth", "expected", "gold", "goldlabel", "correct", "claim", "statement", "sentence"}
_SAMPLED_ROWS = 200


@dataclass(frozen=True)
class ItemColumns:
    # The column, or the dotted path, of each field.
    paths: Mapping[str, str]
    # One column for each choice, where there is no list of them.
    spread: tuple[str, ...] = ()
    # One column for each wrong answer, where the key's column holds the right one.
    wrong: tuple[str, ...] = ()
    # The columns that a layout makes fields from.
    sources: Collection[str] = ()

    @property
    def has_choices(self) -> bool:
        return "choices" in self.paths or bool(self.spread or self.wrong)


def find_columns(table: Table, mapping: Mapping[str, str]) -> ItemColumns:
    """`mapping` goes from column or dotted path to field, and wins over the usual names."""
    paths: dict[str, str] = {}
    for name, field in mapping.items():
        if name in ITEM_FIELDS and field not in ITEM_FIELDS and _locate(table, field):
            name, field = field, name  # Written the other way round.
        if field in paths:
            raise AuditError(f"{table.name}: the columns {paths[field]} and {name} are both mapped to '{field}'")
        if found := _locate(table, name):
            paths[field] = found
    mapped = set(paths.values())
    for field, names in _NAMES.items():
        taken = mapped | ({paths.get("answer", "")} if field == "answer_index" else set())
        found = next((path for name in names if (path := _locate(table, name)) and path not in taken), None)
        if found:
            paths.setdefault(field, found)
    if {"id", "context"} <= paths.keys() and paths["id"] not in mapped and _id_is_the_passages(table, paths):
        del paths["id"]
    columns = ItemColumns(paths, () if "choices" in paths else _series(table, _CHOICE_PREFIXES))
    return columns if columns.has_choices else ItemColumns(paths, wrong=_wrong_answers(table, paths.get("answer")))


def require_mapped(table: Table, mapping: Mapping[str, str]) -> None:
    for name, field in mapping.items():
        if not (_locate(table, name) or _locate(table, field)):
            raise AuditError(
                f"{table.name}: no column '{name}'{did_you_mean(name, table.columns)} to read as '{field}'; "
                f"its columns are {abridge(table.columns, 30)}"
            )


def require_columns(table: Table, columns: ItemColumns) -> None:
    if missing := [field for field in ("question", "answer") if field not in columns.paths]:
        flags = " ".join(f"--field 'COLUMN={field}'" for field in missing)
        raise AuditError(
            f"{table.name}: no column for the {' or the '.join(missing)}; its columns are "
            f"{abridge(table.columns, 30)}. Name yours, or a dotted path, with {flags}"
        )


def holds_items(table: Table, mapping: Mapping[str, str]) -> bool:
    """Facts with unmapped columns are not items: read so, their labels would go unchecked."""
    targets = {*mapping.values()}
    if "truth" in {*targets, *mapping} or _locate(table, "truth"):
        return False
    if targets & set(ITEM_FIELDS) - set(FACT_FIELDS):
        return True
    columns = find_columns(table, mapping)
    paths = columns.paths
    if "question" not in paths or "answer" not in paths:
        return columns.has_choices and ("question" in paths or "answer" in paths)
    if columns.has_choices or "context" in paths:
        return True
    if not all(label_word(follow(record, paths["answer"])) in LABEL_WORDS for record in _sample(table)):
        return not _locate(table, "relation")
    about_code = any(_locate(table, name) for name in ("relation", "value", "file", "path"))
    return not (about_code or targets or {_bare(paths["question"]), _bare(paths["answer"])} & _NAMES_IN_FACTS)


def _id_is_the_passages(table: Table, paths: Mapping[str, str]) -> bool:
    """As RACE's `example_id` is: all the questions on one passage share it."""
    rows = [[str(follow(record, paths[name])) for name in ("id", "context", "question")] for record in _sample(table)]
    ids, passages, questions = (len({tuple(row[:width]) for row in rows}) for width in (1, 2, 3))
    return 1 < ids == passages <= 2 * questions / 3


def _wrong_answers(table: Table, key: str | None) -> tuple[str, ...]:
    """Beside a list of accepted answers, or when they are left empty, they make no multiple choice."""
    found, records = _series(table, _WRONG_PREFIXES), _sample(table)
    if not (found and key) or 2 * sum(isinstance(follow(each, key), list | dict) for each in records) > len(records):
        return ()
    return () if all(is_blank(record.get(column)) for record in table.records for column in found) else found


def _series(table: Table, prefixes: Sequence[str]) -> tuple[str, ...]:
    """Columns that are lettered or numbered in turn."""
    by_name = {_bare(column): column for column in table.columns}
    for prefix in prefixes:
        numbered = [map(str, count(start)) for start in (0, 1)] if prefix else []
        for marks in (ascii_lowercase, *numbered):
            found = tuple(by_name[prefix + mark] for mark in takewhile(lambda mark: prefix + mark in by_name, marks))  # noqa: B023
            if len(found) > 1:
                return found
    return ()


def _locate(table: Table, name: str) -> str | None:
    """The column or dotted path as this file spells it."""
    if name in table.columns:
        return name
    alike = [column for column in table.columns if _bare(column) == _bare(name)]
    if alike:
        return table.find_column(name) or alike[0]
    return name if table.has_path(name) else None


def _sample(table: Table) -> Sequence[Any]:
    return table.records[:_SAMPLED_ROWS]


def _bare(name: str) -> str:
    """`answerKey`, `Answer key` and `answer_key` are one name."""
    return "".join(name.casefold().replace("_", " ").replace("-", " ").replace("\u200b", "").split())
