"""What kind of dataset a source is, and which rules go with it."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from auditor.core.errors import did_you_mean
from auditor.datasets.dataset import FACT_REQUIRED
from auditor.datasets.fields import resolve_fields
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
) -> Opened:
    """The named rules say what the rows are. Where they do not, the table's own layout does."""
    named = named_rules(names)
    reading = named.reading(given)
    table = read_table(source, reading)
    rules = merge_rules(named, _usual_packs(table, reading) if named.needs_a_pack else (), subjects)
    several = [each for each in source if isinstance(each, Path)] if isinstance(source, list) else []
    return Opened(table, several or list(filter(None, [table.path])), rules, rules.reading(given), kind_of(rules))


def kind_of(rules: RuleSet) -> Kind | None:
    if rules.kind is None:
        return None
    if rules.kind not in (known := kind_names()):
        hint = did_you_mean(rules.kind, known) or f"; the kinds are {', '.join(known)}"
        file = next(file for file in rules.files if file.content.dataset.kind)
        raise file.document.error(("dataset", "kind"), f"unknown kind of dataset '{rules.kind}'{hint}")
    return kind_named(rules.kind)


def _usual_packs(table: Table, reading: ReadOptions) -> Sequence[str]:
    if set(FACT_REQUIRED) <= set(resolve_fields(table, reading.fields).values()):
        return [DEFAULT_PACK]
    return next(filter(None, (kind_named(name).packs(table, reading) for name in kind_names())), [DEFAULT_PACK])
