"""A table read as facts."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from msgspec import UNSET

from auditor.answers.boolean import label_word
from auditor.core.errors import AuditError
from auditor.core.rows import FACT_FIELDS, Answer, Claim, Label, Row
from auditor.datasets import fingerprints, lineage
from auditor.datasets.cells import ABSENT, follow
from auditor.datasets.fields import cell_text, require_fields, resolve_fields
from auditor.datasets.label_words import LabelWords
from auditor.datasets.reader import TableSource, read_table
from auditor.datasets.schema import UNREADABLE, check_schema
from auditor.datasets.table import Edits, ReadOptions, Table
from auditor.results.dataset import DatasetIdentity

# Formats with no `_meta` pin their commit in this column.
PIN_COLUMN = "pinned_commit"
_PIN_KEYS = ("commit", "rev", PIN_COLUMN)
FACT_REQUIRED = ("id", "claim", "truth")


@dataclass(frozen=True)
class Dataset:
    table: Table
    rows: list[Row]
    # The column that holds each field.
    columns: Mapping[str, str]
    meta: Mapping[str, Any]
    label_words: Mapping[str, str] = field(default_factory=dict)
    # Reads the same file with no pack's layout, which may fail.
    without_layout: "Callable[[], Dataset] | None" = field(default=None, kw_only=True, compare=False)

    @property
    def name(self) -> str:
        return self.table.name

    @cached_property
    def fingerprint(self) -> str:
        return fingerprints.fingerprint(self.table.document)

    @property
    def label_fingerprint(self) -> str:
        return self._fingerprints[0]

    @property
    def claim_fingerprint(self) -> str:
        return self._fingerprints[1]

    @cached_property
    def own_fingerprints(self) -> tuple[str, str]:
        """Of the labels, and of the claims."""
        return fingerprints.label_fingerprint(self.rows), fingerprints.claim_fingerprint(self.rows)

    @cached_property
    def _fingerprints(self) -> tuple[str, str]:
        """A file has the same ones whether or not a pack lays it out."""
        with suppress(AuditError):
            if self.without_layout:
                return self.without_layout().own_fingerprints
        return self.own_fingerprints

    @property
    def ancestors(self) -> list[str]:
        return lineage.ancestors(self.meta)

    @cached_property
    def pinned_commit(self) -> str | None:
        for key in _PIN_KEYS:
            if key in self.meta:
                return cell_text(self.meta[key])
        pins = {cell_text(fact.claim.extra.get(PIN_COLUMN)) for fact in self.rows if PIN_COLUMN in self.columns}
        return pins.pop() if len(pins) == 1 else None

    def edits(self, answers: Mapping[int, Answer | None]) -> Edits:
        """The cells that give these rows these answers, spelt as their column spells them."""
        column = self.columns["truth"]
        edits: dict[tuple[int, str], Any] = {}
        cells = [follow(record, column) for record in self.table.records]
        spellings = LabelWords(self.label_words).spellings([*cells, *self.table.class_names.get(column, ())])
        for row, answer in answers.items():
            self.table.edit(edits, row, column, spellings[None if answer is None else bool(answer)])
        return edits

    def identify(self) -> DatasetIdentity:
        return DatasetIdentity(
            path=self.name,
            fingerprint=self.fingerprint,
            label_fingerprint=self.label_fingerprint,
            claim_fingerprint=self.claim_fingerprint,
            count=len(self.rows),
            encoding=self.table.code_page or UNSET,
        )


def load_dataset(
    source: TableSource, options: ReadOptions | None = None, required: Sequence[str] = FACT_REQUIRED
) -> Dataset:
    options = options or ReadOptions()
    table = read_table(source, options)
    names = resolve_fields(table, options.fields)
    require_fields(table, names, required)
    columns = {name: column for column, name in names.items()}
    view = {name: _column_view(table, name, columns[name]) for name in FACT_FIELDS if name in columns}
    labels = LabelWords(options.label_words).meanings
    check_schema(table, view, columns, required, list(labels))
    return Dataset(table, _facts(table, view, names, labels), columns, lineage.read_meta(table), options.label_words)


def _column_view(table: Table, name: str, column: str) -> list[str | None]:
    absent = UNREADABLE if name == "truth" else None
    if column in table.columns:
        cells = [record.get(column, absent) for record in table.records]
    else:
        cells = [absent if (cell := follow(record, column)) is ABSENT else cell for record in table.records]
    if name == "truth":
        return list(map(label_word, cells))
    texts = [
        (cell.strip() or None)
        if type(cell) is str
        else UNREADABLE
        if isinstance(cell, list | dict)
        else cell_text(cell)
        for cell in cells
    ]
    if name == "kind":
        composed = {text: text and unicodedata.normalize("NFC", text) for text in set(texts)}
        return [composed[text] for text in texts]
    return [text and text.lower() for text in texts] if name in ("relation", "tense") else texts


def _facts(
    table: Table, view: Mapping[str, list[str | None]], names: Mapping[str, str], labels: Mapping[str, Label]
) -> list[Row]:
    others = [(column, name) for column, name in names.items() if name not in FACT_FIELDS]
    nothing: list[Any] = [None] * len(table.records)
    rows = zip(table.records, *(view.get(name, nothing) for name in FACT_FIELDS), strict=True)
    facts = []
    for row, (record, key, text, truth, kind, relation, value, subject, tense, repo, rev) in enumerate(rows):
        extra = {name: record[column] for column, name in others if column in record} if others else {}
        claim = Claim(key or "", text or "", relation, subject, value, tense or "now", repo, rev, extra)
        facts.append(Row(claim, labels[truth or ""], kind, row))
    return facts
