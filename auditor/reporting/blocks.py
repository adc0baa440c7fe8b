"""What a report is made of. Every string is plain text, which each drawer escapes.

A new block is a class here, a macro of its name in one of the templates, and a case in text.py and markdown.py.
One that only ever stands in a `Detail` needs the macro alone.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from itertools import islice
from typing import Literal, NamedTuple, TypeVar

Tone = Literal["good", "bad", "warn", "plain", "muted"]
_Key = TypeVar("_Key")
_Value = TypeVar("_Value")


class Block:
    pass


# None stands for a block with nothing to show, so that a builder needs no `if` around each one.
Blocks = Iterable[Block | None]


@dataclass
class Report:
    """Blocks stand in the order of the text. They may be generated as they are drawn, so a report is drawn once."""

    title: str
    blocks: Blocks
    # The file or folder that it is about.
    subject: str = ""
    # Paths, fingerprints and commits, with which a page ends.
    identity: dict[str, object] = field(default_factory=dict)
    # Not part of the text, since a command writes them to stderr.
    warnings: list[str] = field(default_factory=list)


@dataclass
class Heading(Block):
    text: str


@dataclass
class Paragraph(Block):
    text: str
    tone: Tone = "plain"
    # Otherwise it is one line of text, which a script can search for.
    wrap: bool = False


class Headline(Paragraph):
    """The outcome in one sentence. A page opens with the first one, the notices and the conclusions."""


class Conclusion(Paragraph):
    pass


@dataclass
class Notice(Paragraph):
    """What a reader must know before trusting any figure. Never folded away."""

    label: str = "!"


class Caption(Paragraph):
    """What a plot shows, in a sentence beside it."""


@dataclass
class Bullets(Block):
    items: list[str]
    title: str = ""

    @property
    def size(self) -> int:
        return len(self.items)


class Conclusions(Bullets):
    pass


@dataclass
class Fields(Block):
    """Names and values. An empty value is left out."""

    items: Mapping[str, object]

    @property
    def present(self) -> dict[str, str]:
        return {name: str(value) for name, value in self.items.items() if value not in (None, "")}


class Glossary(Fields):
    """The meaning of each arm or measure, for where it first appears."""


@dataclass
class Verbatim(Block):
    title: str
    text: str


class SourceLine(NamedTuple):
    place: str
    text: str
    # Its file's name, which says how to highlight it.
    path: str = ""


@dataclass
class Source(Block):
    lines: list[SourceLine]


class Cell(NamedTuple):
    text: object
    tone: Tone = "plain"
    # From 0 to 4: how strongly a page fills the cell with its tone.
    shade: int = 0


@dataclass
class Table(Block):
    headers: Sequence[str]
    # Rows under titles, of which the empty one is not shown. A row of one cell is a remark on the row above.
    groups: dict[str, list[list[Cell]]]
    # These come first and are aligned left. The rest hold figures.
    text_columns: int = 1
    title: str = ""
    note: str = ""

    @property
    def size(self) -> int:
        return sum(map(len, self.groups.values()))


Rows = Iterable[Iterable[object]]


def table(
    headers: Iterable[str], rows: Rows | Mapping[str, Rows], text_columns: int = 1, title: str = "", note: str = ""
) -> Table | None:
    groups = {
        name: [[value if isinstance(value, Cell) else Cell(value) for value in row] for row in own]
        for name, own in (rows if isinstance(rows, Mapping) else {"": rows}).items()
    }
    return Table(list(headers), groups, text_columns, title, note) if any(groups.values()) else None


# How the first line of an entry reads as text.
STATUS_FIRST, NAME_FIRST, NAME_ONLY = "{status} {name}  {text}", "{name}  {status}  {text}", "{name}  {text}"


@dataclass
class Entry:
    """One fact, finding or change in a list."""

    status: str
    tone: Tone
    name: str
    text: str
    body: Blocks = ()
    _: KW_ONLY
    # Where it stands in its dataset.
    place: str = ""
    # What a page can filter it by, beside its status: its values of "rule", "category" or "file".
    facets: Mapping[str, Iterable[str | None]] = field(default_factory=dict)
    form: str = STATUS_FIRST


@dataclass
class Entries(Block):
    """A list that a page can search and filter."""

    items: Iterable[Entry]
    # For pages and Markdown. In text, each entry says for itself what it is.
    title: str = ""
    _: KW_ONLY
    # For text: a blank line after each entry; long lines cut off.
    spaced: bool = False
    clipped: bool = False
    # For pages: entries shown only on request or by a search, under a title that counts them.
    others: Iterable[Entry] = ()
    others_title: str = ""


@dataclass
class Folded(Block):
    """Closed on a page until it is asked for. Elsewhere its title is a heading."""

    title: str
    blocks: Blocks


@dataclass
class Detail(Block):
    """Blocks for a page. Text and Markdown show `brief` in their place, and never generate them."""

    blocks: Blocks
    brief: Blocks = ()
    # Whether `--details` shows them in text and Markdown too.
    on_request: bool = False


@dataclass
class Shortened(Block):
    """Whole on a page and under `--details`. Otherwise its first `most` items or rows, and how many are left."""

    whole: Bullets | Table | None
    most: int
    # Where the rest is.
    hint: str = "--format json lists them all"

    def first_part(self) -> Iterator[Block | None]:
        if not self.whole or (rest := self.whole.size - self.most) <= 0:
            yield self.whole
            return
        if isinstance(self.whole, Bullets):
            yield replace(self.whole, items=self.whole.items[: self.most])
        else:
            rows = ((title, row) for title, own in self.whole.groups.items() for row in own)
            yield replace(self.whole, groups=grouped(islice(rows, self.most)))
        yield Paragraph(f"... and {rest:,} more; {self.hint}.")


class Interval(NamedTuple):
    """In percent."""

    series: str
    value: float
    low: float
    high: float
    text: str


class PlotRow(NamedTuple):
    name: str
    intervals: list[Interval]
    # Where the reference line stands in this row, in percent. Of two, the first is for the first series.
    references: list[float]


@dataclass
class Plot(Block):
    """Rates with their intervals. In text and Markdown it is a table."""

    groups: dict[str, list[PlotRow]]
    # The symbol of each series.
    series: dict[str, str]
    title: str = ""
    # What the reference line means.
    reference: str = ""
    note: str = ""

    def as_table(self) -> Table | None:
        def cells(row: PlotRow) -> list[str]:
            texts = {each.series: each.text for each in row.intervals}
            return [row.name, *(texts.get(name, "n/a") for name in self.series)]

        return table(["", *self.series], {name: map(cells, rows) for name, rows in self.groups.items()}, 1, self.title)


@dataclass
class StackedBar(Block):
    # Each part's name, size and tone.
    parts: list[tuple[str, int, Tone]]


class Trial(NamedTuple):
    """One reply: its link in a grid, and its part of a panel."""

    number: int
    name: str
    # The link's text.
    short: str
    outcome: str
    tone: Tone
    blocks: list[Block]


class Panel(NamedTuple):
    """One prompt, which the page holds once, and every reply to it."""

    name: str
    question: Fields
    prompt: list[Block]
    trials: list[Trial]


class GridRow(NamedTuple):
    name: str
    text: str
    label: str
    cells: list[list[Trial]]
    needs_a_look: bool


@dataclass
class Grid(Block):
    """Items by model and arm. Each cell opens a panel."""

    # The arms of each model.
    columns: dict[str, list[str]]
    rows: list[GridRow]
    panels: list[Panel]
    # Each sign, with its tone and meaning.
    legend: list[tuple[str, Tone, str]]
    # Tells this grid's anchors from those of another on the page.
    key: str = ""


class Option(NamedTuple):
    """An answer that a reviewer can choose."""

    answer: str
    text: str
    is_key: bool
    # The models that gave it.
    voters: Sequence[str] = ()
    is_letter: bool = False


class RecordCell(NamedTuple):
    column: str
    text: str
    is_json: bool
    is_editable: bool


@dataclass
class Item(Block):
    """One row, whole, to keep, change or drop."""

    id: str
    # None for a row that has no key, of which only the cells can be changed.
    answer_type: str | None
    key: str
    options: list[Option] = field(default_factory=list)
    _: KW_ONLY
    # Its category and place. With none, the entry around it says which row it is.
    about: str = ""
    passage: str = ""
    question: str = ""
    # Stands for a missing question in the sheet.
    summary: str = ""
    body: list[Block] = field(default_factory=list)
    record: list[RecordCell] = field(default_factory=list)
    # False where another row has its id.
    is_decidable: bool = True
    anchor: str = ""


@dataclass
class GridAnswers(Block):
    """The replies to an item that a grid on the same page holds."""

    grid: Grid
    trials: list[Trial]


@dataclass
class SameItem(Block):
    """An item that another entry holds already."""

    item: Item


@dataclass
class Items(Block):
    """Side by side, and folded under their title if they have one."""

    items: Sequence[Item | SameItem]
    # Whether they count among those that are left to decide.
    asks: bool
    title: str = ""


@dataclass
class Decisions(Block):
    """Counts and saves what is decided on the items of its report, which all stand in the list that follows it."""

    fingerprint: str
    claim_fingerprint: str
    # The arguments of `audit correct`, and the copy that it is to write.
    words: list[str]
    copy: str
    asked: int
    anchor: str = ""


def grouped(pairs: Iterable[tuple[_Key, _Value]]) -> dict[_Key, list[_Value]]:
    groups: dict[_Key, list[_Value]] = {}
    for key, value in pairs:
        groups.setdefault(key, []).append(value)
    return groups


def titled(title: str, *blocks: Block | None) -> list[Block]:
    """The blocks under a heading, or nothing when there are none."""
    present = [block for block in blocks if block]
    return [Heading(title), *present] if present else []


def in_reading_order(blocks: Blocks, details: bool) -> Iterator[Block]:
    """The blocks of text and Markdown, in which nothing is folded or plotted."""
    for block in blocks:
        match block:
            case Detail():
                yield from in_reading_order(block.blocks if details and block.on_request else block.brief, details)
            case Shortened():
                yield from in_reading_order([block.whole] if details else block.first_part(), details)
            case Folded():
                yield from titled(block.title, *in_reading_order(block.blocks, details))
            case Plot():
                yield from filter(None, [block.as_table()])
            case None | Bullets(items=[]) | Source(lines=[]):
                pass
            case _:
                yield block


def on_a_page(blocks: Blocks) -> Iterator[Block]:
    """The blocks of a page, with all that they hold generated."""
    for block in blocks:
        match block:
            case Detail():
                yield from on_a_page(block.blocks)
            case Shortened():
                yield from on_a_page([block.whole])
            case Folded():
                if inner := list(on_a_page(block.blocks)):
                    yield Folded(block.title, inner)
            case Entries():
                items, others = list(block.items), list(block.others)
                for entry in (*items, *others):
                    entry.body = list(on_a_page(entry.body))
                if items or others:
                    yield replace(block, items=items, others=others)
            case None | Bullets(items=[]) | Source(lines=[]):
                pass
            case _:
                yield block
