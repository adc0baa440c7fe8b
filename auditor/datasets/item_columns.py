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
from auditor.datasets.columns import bare, is_among, locate, located, resolve_columns, usual_names
from auditor.datasets.table import Table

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
    usual = usual_names("items")
    mapped = set(resolve_columns(table, dict.fromkeys(usual, ()), mapping).values())
    paths = resolve_columns(table, usual, mapping)
    if paths.get("answer_index") == paths.get("answer"):
        paths.pop("answer_index", None)
        if second := [
            path for path in located(table, usual["answer_index"]) if path not in {*mapped, paths.get("answer")}
        ]:
            paths["answer_index"] = second[0]
    if {"id", "context"} <= paths.keys() and paths["id"] not in mapped and _id_is_the_passages(table, paths):
        del paths["id"]
    columns = ItemColumns(paths, () if "choices" in paths else _series(table, usual_names("series")["choices"]))
    return columns if columns.has_choices else ItemColumns(paths, wrong=_wrong_answers(table, paths.get("answer")))


def require_mapped(table: Table, mapping: Mapping[str, str]) -> None:
    for name, field in mapping.items():
        if not (locate(table, name) or locate(table, field)):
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
    if "truth" in {*targets, *mapping} or locate(table, "truth"):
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
        return not locate(table, "relation")
    about_code = located(table, usual_names("signs")["code"])
    return not (
        about_code
        or targets
        or any(is_among(paths[name], usual_names("signs")["facts"]) for name in ("question", "answer"))
    )


def _id_is_the_passages(table: Table, paths: Mapping[str, str]) -> bool:
    """All the questions on one passage share it."""
    rows = [[str(follow(record, paths[name])) for name in ("id", "context", "question")] for record in _sample(table)]
    ids, passages, questions = (len({tuple(row[:width]) for row in rows}) for width in (1, 2, 3))
    return 1 < ids == passages <= 2 * questions / 3


def _wrong_answers(table: Table, key: str | None) -> tuple[str, ...]:
    """Beside a list of accepted answers, or when they are left empty, they make no multiple choice."""
    found, records = _series(table, usual_names("series")["wrong"]), _sample(table)
    if not (found and key) or 2 * sum(isinstance(follow(each, key), list | dict) for each in records) > len(records):
        return ()
    return () if all(is_blank(record.get(column)) for record in table.records for column in found) else found


def _series(table: Table, prefixes: Sequence[str]) -> tuple[str, ...]:
    """Columns that are lettered or numbered in turn."""
    by_name = {bare(column): column for column in table.columns}
    for prefix in map(bare, prefixes):
        numbered = [map(str, count(start)) for start in (0, 1)] if prefix else []
        for marks in (ascii_lowercase, *numbered):
            found = tuple(by_name[prefix + mark] for mark in takewhile(lambda mark: prefix + mark in by_name, marks))  # noqa: B023
            if len(found) > 1:
                return found
    return ()


def _sample(table: Table) -> Sequence[Any]:
    return table.records[:_SAMPLED_ROWS]
