"""What kind of dataset a source is, and which rules go with it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.errors import did_you_mean
from auditor.datasets.dataset import FACT_REQUIRED
from auditor.datasets.fields import resolve_fields, suggest_fields
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.rules.loader import DEFAULT_PACK, RuleSet, merge_rules, named_rules
from auditor.workflows.kinds.base import Kind, kind_named, kind_names


class Opened(NamedTuple):
    table: Table
    # The files or the folder that it was read from.
    sources: Sequence[Path]
    rules: RuleSet
    reading: ReadOptions
    # None for facts and scenarios.
    kind: Kind | None


def open_source(
    source: TableSource,
    names: Sequence[str | PathLike[str]],
    subjects: Path | dict[str, list[str]] | None,
    given: ReadOptions,
    names_a_repository: bool = False,
    with_broken_lines: bool = False,
) -> Opened:
    """The named rules say what the rows are. Where they do not, the table's own layout does."""
    named = named_rules(names)
    reading = named.reading(given)
    table = read_table(source, reading, with_broken_lines)
    # True and false answers beside --repo are facts whose columns want mapping. Read as items, they would all pass.
    are_facts = not named.needs_a_pack or (names_a_repository and looks_like_facts(table, reading))
    rules = merge_rules(named, [DEFAULT_PACK] if are_facts else usual_kind(table, reading)[1], subjects)
    kind = kind_of(rules)
    if table.broken and not (kind and kind.reports_broken_lines):
        raise table.broken.refusal
    return Opened(table, table.paths, rules, rules.reading(given), kind)


def kind_of(rules: RuleSet) -> Kind | None:
    if rules.kind is None:
        return None
    if rules.kind not in (known := kind_names()):
        hint = did_you_mean(rules.kind, known) or f"; the kinds are {', '.join(known)}"
        file = next(file for file in rules.files if file.content.dataset.kind)
        raise file.document.error(("dataset", "kind"), f"unknown kind of dataset '{rules.kind}'{hint}")
    return kind_named(rules.kind)


def looks_like_facts(table: Table, reading: ReadOptions) -> bool:
    if _has_fact_columns(table, reading):
        return True
    columns = {
        field: column for column, field in (resolve_fields(table, reading.fields) | suggest_fields(table)).items()
    }
    labels = {label_word(record.get(columns.get("truth", ""))) for record in table.records}
    has_choices = any(map(table.find_column, ("choices", "options", "A")))
    is_boolean = labels <= LABEL_WORDS.keys() and any(LABEL_WORDS[each] is not None for each in labels)
    return "claim" in columns and is_boolean and not has_choices


def _has_fact_columns(table: Table, reading: ReadOptions) -> bool:
    return set(FACT_REQUIRED) <= set(resolve_fields(table, reading.fields).values())


def usual_kind(table: Table, reading: ReadOptions) -> tuple[Kind | None, Sequence[str]]:
    """The kind that a table's layout shows, with its packs."""
    kinds = () if _has_fact_columns(table, reading) else map(kind_named, kind_names())
    return next(((kind, packs) for kind in kinds if (packs := kind.packs(table, reading))), (None, [DEFAULT_PACK]))
