"""From a file to its rows: what kind they are, how they are laid out, and which rules go with them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from os import PathLike
from pathlib import Path

from auditor.answers.boolean import LABEL_WORDS, label_word
from auditor.core.rows import Kind
from auditor.datasets.dataset import FACT_REQUIRED, Dataset, load_dataset
from auditor.datasets.fields import resolve_fields, suggest_fields
from auditor.datasets.formats.nested import NestedTable
from auditor.datasets.items import ItemSet, load_items, reads_as_facts, reads_as_items
from auditor.datasets.joined import joins_of
from auditor.datasets.plain_rows import GoldRows, load_rows
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.table import ReadOptions, Table
from auditor.rules.layout import Layout
from auditor.rules.loader import DEFAULT_PACK, RuleSet, merge_rules, named_rules
from auditor.rules.recognition import recognised, suited_packs
from auditor.rules.side_files import SideFiles

_ITEMS_PACK = "items"


@dataclass(frozen=True)
class RuleOptions:
    """The rule files or packs that the user names, and the files that go with them."""

    names: Sequence[str | PathLike[str]] = ()
    subjects: Path | dict[str, list[str]] | None = None
    # Side files, by the names that the rules give them.
    data: Mapping[str, Path] = field(default_factory=dict)


@dataclass
class Opened:
    # Its records are the rows.
    table: Table
    kind: Kind
    rules: RuleSet
    # As the user and the rule files give them.
    reading: ReadOptions
    side_files: SideFiles
    layout: Layout | None

    @cached_property
    def dataset(self) -> Dataset:
        return self._rows(self.table, self.reading)

    @property
    def fields(self) -> Mapping[str, str]:
        """Each column that is known to hold a field."""
        return _mapped(self.table, self.reading, self.rules, self.layout).fields

    @property
    def description(self) -> str:
        """How the file was read, as a phrase."""
        found = self.dataset.layout if isinstance(self.dataset, ItemSet) else ""
        usual = "plain rows" if self.kind is Kind.ROWS else str(self.kind)
        return "; ".join(filter(None, (self.layout.description if self.layout else "", found))) or usual

    def load(
        self,
        source: TableSource,
        reading: ReadOptions | None = None,
        needs_keys: bool = True,
        joined: Mapping[Path, bytes] = {},
    ) -> Dataset:
        """Another dataset of the same kind and layout. `joined` stands in for the contents of joined files."""
        table = read_table(source, reading or self.reading)
        rows = self.layout.apply(table, joined) if self.layout else table
        return self._rows(rows, reading or self.reading, needs_keys)

    def _rows(self, table: Table, given: ReadOptions, needs_keys: bool = True) -> Dataset:
        dataset, layout = self._of_its_kind(table, given, needs_keys), self.layout
        is_laid_out = layout and layout.is_shipped and (layout.columns or isinstance(dataset, GoldRows))
        if not is_laid_out or any(isinstance(each.other, Table) for each in joins_of(table)):
            return dataset
        file = table.inner if isinstance(table, NestedTable) else table
        return replace(dataset, without_layout=lambda: load_items(file, given))

    def _of_its_kind(self, table: Table, given: ReadOptions, needs_keys: bool) -> Dataset:
        reading = _mapped(table, given, self.rules, self.layout)
        if self.kind is Kind.ITEMS:
            return load_items(table, reading, needs_keys and not (self.layout and self.layout.columns))
        if self.kind is Kind.ROWS:
            return load_rows(table, reading)
        return load_dataset(table, reading, FACT_REQUIRED if self.kind is Kind.FACTS else ("id",))


def open_source(
    source: TableSource,
    given: ReadOptions | None = None,
    options: RuleOptions | None = None,
    names_a_repository: bool = False,
    with_broken_lines: bool = False,
) -> Opened:
    """The named rules say what the rows are. Where they do not, a pack recognises them, or their columns tell."""
    given, options = given or ReadOptions(), options or RuleOptions()
    named = named_rules(options.names)
    reading = named.reading(given)
    table = read_table(source, reading, with_broken_lines)
    kind, added, stems = named.kind, [], None
    if kind is None and named.laid_out_by is None:
        # True and false answers beside --repo are facts whose columns want mapping. Read as items, all would pass.
        if _has_fact_columns(table, reading) or (names_a_repository and looks_like_facts(table, reading)):
            kind = Kind.FACTS
        elif found := recognised(table, reading.fields):
            added, stems = [found[0]], found[1]
    rules = merge_rules(named, added, options.subjects)
    side_files = SideFiles(rules, table, options.data)
    layout = Layout(file, side_files, stems) if (file := rules.laid_out_by) else None
    rows = layout.apply(table) if layout else table
    kind = kind or rules.kind or kind_by_columns(rows, reading, rules, layout)
    if table.broken and kind not in (Kind.ITEMS, Kind.ROWS):
        raise table.broken.refusal
    opened = Opened(rows, kind, rules, rules.reading(given), side_files, layout)
    if kind is Kind.FACTS and not rules.derives_labels:
        opened.rules = merge_rules(named, [*added, DEFAULT_PACK], options.subjects)
    elif kind is Kind.ITEMS and named.kind is None:
        opened.rules = merge_rules(named, [*added, *(suited_packs(opened.dataset) or [_ITEMS_PACK])], options.subjects)
    return opened


def kind_by_columns(table: Table, given: ReadOptions, rules: RuleSet, layout: Layout | None) -> Kind:
    reading = _mapped(table, given, rules, layout)
    if layout:
        mapped = set(reading.fields.values())
        return Kind.FACTS if "truth" in mapped else Kind.ITEMS if mapped & {"question", "answer"} else Kind.ROWS
    if any(each.is_foreign and each.rule.computes for each in rules.rules.values()):
        is_facts = _has_fact_columns(table, reading)
        return Kind.FACTS if is_facts else Kind.ITEMS if reads_as_items(table, reading) else Kind.ROWS
    # With no rule to check them by, plain rows would pass unread, so they are asked for a question and a key.
    return Kind.FACTS if reads_as_facts(table, reading) else Kind.ITEMS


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


def _mapped(table: Table, given: ReadOptions, rules: RuleSet, layout: Layout | None) -> ReadOptions:
    """What the user maps wins over the layout, and both over the names that a field usually has."""
    fields = dict(given.fields)
    stated = layout.columns.items() if layout else ()
    usual = ((name, table.find_column(each)) for name, own in rules.usual_names.items() for each in (name, *own))
    for name, column in (*stated, *usual):
        is_there = column in table.columns or table.has_path(column or "")
        if column and is_there and column not in fields and name not in fields.values():
            fields[column] = name
    return replace(given, fields=fields)
