"""What a page is made of. Every string here is plain text, which the templates escape."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from types import SimpleNamespace
from typing import Literal, NamedTuple, Protocol

from auditor.core.facts import Record

Tone = Literal["good", "bad", "warn", "plain"]

_LONGEST_OPEN_TABLE = 40
_MOST_CHOICES = 200


class Block:
    """Drawn by the macro in blocks.html that has the class's name."""


@dataclass
class Heading(Block):
    text: str


@dataclass
class Paragraph(Block):
    text: str


@dataclass
class Answer(Block):
    """What a figure says, in a sentence that stands beside it."""

    text: str


@dataclass
class Terms(Block):
    """The meaning of each arm or measure, for where it first appears."""

    items: dict[str, str]


@dataclass
class Bullets(Block):
    items: list[str]


@dataclass
class Verbatim(Block):
    title: str
    text: str


@dataclass
class Pairs(Block):
    items: dict[str, object]


@dataclass
class Folded(Block):
    title: str
    blocks: list[Block]


class Cell(NamedTuple):
    text: object
    tone: Tone = "plain"
    # From 0 to 4: how strongly the cell is filled with its tone.
    shade: int = 0


@dataclass
class Table(Block):
    headers: list[str]
    # Rows under titles, of which the empty one is not shown. A row of one cell is a remark on the row above.
    groups: dict[str, list[list[Cell]]]
    text_columns: int = 1
    note: str = ""


class Share(NamedTuple):
    name: str
    size: int
    tone: Tone
    start: float
    width: float


@dataclass
class Shares(Block):
    """One bar, split in proportion."""

    parts: list[Share]


class Mark(NamedTuple):
    """A rate and its interval, in percent."""

    series: str
    style: str
    value: float
    low: float
    high: float
    text: str


class PlotRow(NamedTuple):
    name: str
    marks: list[Mark]
    # Where to draw the plot's reference line in this row, in percent.
    reference: float | None = None
    # The line for the first of two marks, when it has one of its own.
    first_reference: float | None = None


@dataclass
class Plot(Block):
    groups: dict[str, list[PlotRow]]
    # The style of each series.
    legend: dict[str, str]
    reference: str = ""
    note: str = ""


class SourceLine(NamedTuple):
    place: str
    # Pairs of a CSS class, which may be empty, and text.
    tokens: Sequence[tuple[str, str]]


@dataclass
class Entry:
    status: str
    tone: Tone
    name: str
    text: str
    lines: list[str] = field(default_factory=list)
    source: list[SourceLine] = field(default_factory=list)
    # What to do about it, and where.
    footer: str = ""
    category: str = ""


@dataclass
class Entries(Block):
    """A list that can be searched and filtered."""

    items: list[Entry]
    # Of less interest, so shown only on request or by a search. The title counts them: "25 confirmed facts".
    others: list[Entry] = field(default_factory=list)
    others_title: str = ""

    @property
    def filters(self) -> dict[str, Counter[str]]:
        """The values of each attribute that is worth a menu."""
        every = (*self.items, *self.others)
        counts = {key: Counter(str(getattr(each, key)) for each in every) for key in ("status", "category")}
        return {key: values for key, values in counts.items() if 1 < len(values) <= _MOST_CHOICES}


class Said(NamedTuple):
    """One trial: its link in a grid, and its part of a dialogue."""

    number: int
    name: str
    short: str
    standing: str
    tone: Tone
    fields: dict[str, object]
    parts: list[Verbatim]


class Dialogue(NamedTuple):
    """One prompt, which the page holds once, and every reply to it."""

    name: str
    fields: dict[str, object]
    prompt: list[Verbatim]
    replies: list[Said]


class GridRow(NamedTuple):
    name: str
    text: str
    label: str
    cells: list[list[Said]]
    needs_a_look: bool


@dataclass
class Grid(Block):
    # The arms of each model.
    columns: dict[str, list[str]]
    rows: list[GridRow]
    dialogues: list[Dialogue]
    # Each sign, with its tone and meaning.
    legend: list[tuple[str, Tone, str]]
    no_prompt: str
    # Tells this grid's anchors from those of another on the page.
    key: str = "t"


@dataclass
class Section:
    """One document. The page opens with every section's headline, notices and points."""

    title: str
    headline: str
    tone: Tone = "plain"
    points: list[str] = field(default_factory=list)
    # What a reader must know before trusting any figure. Never folded away.
    notices: list[str] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    identity: dict[str, object] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    subject: str = ""
    shell: str = ""

    def terms_in(self, sentences: Iterable[str]) -> dict[str, str]:
        """The terms that these sentences use, for where they stand far above the figures that explain them."""
        text = " ".join(sentences)
        terms = {
            term: meaning for block in self.blocks if isinstance(block, Terms) for term, meaning in block.items.items()
        }
        return {
            term: meaning
            for term, meaning in terms.items()
            if re.search(rf"(?<![\w+-]){re.escape(term)}(?![\w+-])", text)
        }

    @property
    def grid(self) -> Grid | None:
        return next((block for block in self.blocks if isinstance(block, Grid)), None)

    @property
    def byline(self) -> str:
        commit = self.identity.get("Commit")
        return " · ".join(str(part) for part in (self.subject, commit and f"commit {commit!s:.7}") if part)


def cells(row: Iterable[object]) -> list[Cell]:
    return [value if isinstance(value, Cell) else Cell(value) for value in row]


def table(headers: Iterable[str], rows: Iterable[Iterable[object]], text_columns: int = 1, note: str = "") -> Block:
    body = list(map(cells, rows))
    whole = Table(list(headers), {"": body}, text_columns, note)
    return whole if len(body) <= _LONGEST_OPEN_TABLE else Folded(f"{len(body):,} rows", [whole])


def titled(title: str, *blocks: Block | None) -> list[Block]:
    """The blocks under a heading, or nothing when there are none."""
    present = [block for block in blocks if block is not None]
    return [Heading(title), *present] if present else []


def entries(items: Iterable[Entry]) -> Entries | None:
    listed = list(items)
    return Entries(listed) if listed else None


def bullets(items: Iterable[str]) -> Bullets | None:
    listed = list(items)
    return Bullets(listed) if listed else None


class Fingerprinted(Protocol):
    @property
    def path(self) -> str: ...


def dataset_identity(dataset: Fingerprinted | Record, name: str = "Dataset") -> dict[str, object]:
    dataset = SimpleNamespace(**dataset) if isinstance(dataset, dict) else dataset
    prefix = "" if name == "Dataset" else f"{name} "
    keys = ("fingerprint", "label_fingerprint", "claim_fingerprint")
    prints = {f"{prefix}{key.replace('_', ' ')}".capitalize(): getattr(dataset, key, None) or None for key in keys}
    return {name: dataset.path, **prints}
