"""A report as text. Everything printed goes through `_line`, so nothing can inject escapes or markup."""

import os
import textwrap
from collections.abc import Iterator, Sequence
from string import Formatter
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from auditor.reporting import blocks as model
from auditor.reporting.blocks import Blocks, Cell, Entry, Report, Table, in_reading_order
from auditor.reporting.escape import one_line

# Plain text, or text with a rich style.
_Span = str | tuple[str, str]

_WIDTH = 100
_LONGEST_NAME = 24
_SHORTEST_FIELD_NAME = 8
_STYLES = {"good": "green", "bad": "red", "warn": "yellow", "muted": "dim", "plain": ""}


def write_text(report: Report, stream: TextIO, details: bool = False) -> None:
    _Writer(stream, details).draw(report.blocks)


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which here means that the audit found something."""
        raise BrokenPipeError


class _Writer:
    def __init__(self, stream: TextIO, details: bool) -> None:
        self._stream, self._details = stream, details
        self._console = _Console(file=stream, color_system=None if os.environ.get("NO_COLOR") else "auto")
        self._indent, self._clipped = "", False
        # A blank line is put off until more follows, and none comes at the start or under a heading.
        self._wants_gap, self._allows_gap = False, False

    def draw(self, blocks: Blocks) -> None:
        for block in in_reading_order(blocks, self._details):
            match block:
                case model.Heading():
                    self._heading(block.text)
                case model.Notice():
                    self._sentence(block.text, "bold red", block.wrap, f"{block.label} ")
                case model.Paragraph():
                    weight = "bold " if isinstance(block, model.Headline | model.Conclusion) else ""
                    self._sentence(block.text, weight + _STYLES[block.tone], block.wrap)
                case model.Bullets():
                    self._heading(block.title)
                    for item in block.items:
                        self._sentence(item, marker="- ")
                case model.Fields():
                    self._fields(block.present)
                case model.Verbatim():
                    self._line((f"[{block.title}]" if block.title else "", "cyan"))
                    for line in block.text.replace("\r\n", "\n").split("\n"):
                        self._line(line.expandtabs(4))
                    self._wants_gap = True
                case model.Source():
                    for each in block.lines:
                        self._line((each.place, "cyan"), f"  {each.text}".rstrip())
                case Table():
                    self._table(block)
                case model.Entries():
                    self._entries(block)
                case _:
                    raise TypeError(f"{type(block).__name__} has no text form, so it belongs in a Detail")

    def _line(self, *spans: _Span) -> None:
        pairs = [(one_line(span), "") if isinstance(span, str) else (one_line(span[0]), span[1]) for span in spans]
        start = ("\n" if self._wants_gap and self._allows_gap else "") + self._indent
        self._wants_gap, self._allows_gap = False, True
        if self._console.color_system is None and not self._clipped:
            # Many times faster than rich, which matters for long reports in CI logs.
            self._stream.write(start + "".join(text for text, _ in pairs) + "\n")
            return
        line = Text.assemble(*pairs)
        if self._clipped:
            line.truncate(_WIDTH - len(self._indent), overflow="ellipsis")
        self._console.print(Text(start) + line, soft_wrap=True)

    def _heading(self, text: str) -> None:
        if text:
            self._wants_gap = self._allows_gap = self._allows_gap or self._wants_gap
            self._line((text, "bold"))
            self._allows_gap = False

    def _sentence(self, text: str, style: str = "", wrap: bool = True, marker: str = "") -> None:
        wrapper = textwrap.TextWrapper(_WIDTH, marker, " " * len(marker), break_on_hyphens=False) if wrap else None
        for line in wrapper.wrap(one_line(text)) if wrapper else [marker + text]:
            self._line((line, style))

    def _fields(self, fields: dict[str, str]) -> None:
        width = max([_SHORTEST_FIELD_NAME, *map(len, fields)])
        for name, value in fields.items():
            for number, line in enumerate(value.splitlines()):
                self._line(f"{'' if number else name:<{width}}  {line}")

    def _entries(self, block: model.Entries) -> None:
        outer, was_clipped, is_empty = self._indent, self._clipped, True
        for entry in block.items:
            self._wants_gap |= block.spaced
            self._line(*_first_line(entry))
            self._indent, self._clipped, is_empty = f"{outer}    ", block.clipped, False
            self.draw(entry.body)
            self._indent, self._clipped = outer, was_clipped
        self._wants_gap |= not (is_empty or outer)

    def _table(self, table: Table) -> None:
        """Columns that do not fit go on in a second table; a name that does not fit takes a line of its own."""
        margin = "  " if any(table.groups) else ""
        headers = _padded(list(map(Cell, table.headers)), margin)
        groups = {title: [_padded(row, margin) for row in rows] for title, rows in table.groups.items()}
        full = [headers, *(row for rows in groups.values() for row in rows if len(row) > 1)]
        widths = [max(cell_len(text) for text, _ in column) for column in zip(*full, strict=True)]
        if table.text_columns == 1:
            widths[0] = min(widths[0], max(_LONGEST_NAME, _WIDTH - sum(widths[1:])))
        self._heading(table.title)
        for columns in _column_sets(widths, table.text_columns):
            self._wants_gap = True
            shown = {column: widths[column] for column in columns}
            self._row([(text, "dim") for text, _ in headers], shown, table.text_columns)
            for title, rows in groups.items():
                self._sentence(title, "cyan")
                for row in rows:
                    self._row(row, shown, table.text_columns)
        self._sentence(table.note, "dim")
        self._wants_gap = True

    def _row(self, row: list[tuple[str, str]], widths: dict[int, int], text_columns: int) -> None:
        name = row[0][0]
        if len(row) == 1 or cell_len(name) > widths[0]:
            margin = name.removesuffix(name.lstrip())
            self._sentence(name.strip(), "yellow" if len(row) == 1 else "", marker=margin)
            row = [("", ""), *row[1:]]
        if len(row) > 1:
            spans = []
            for column, width in widths.items():
                text, style = row[column]
                gap = " " * (width - cell_len(text))
                spans.append((text + gap if column < text_columns else gap + text, style))
            while len(spans) > 1 and not spans[-1][0].strip():
                spans.pop()
            self._line(*spans[:-1], (spans[-1][0].rstrip(), spans[-1][1]))


def _padded(row: Sequence[Cell], margin: str) -> list[tuple[str, str]]:
    return [(("  " if at else margin) + one_line(cell.text), _STYLES[cell.tone]) for at, cell in enumerate(row)]


def _column_sets(widths: list[int], text_columns: int) -> Iterator[list[int]]:
    """Each set repeats the columns that name a row."""
    names = list(range(text_columns))
    columns = list(names)
    for column in range(text_columns, len(widths)):
        fits = sum(widths[own] for own in (*columns, column)) <= _WIDTH
        if not fits and columns != names and sum(widths[:text_columns]) <= _WIDTH // 2:
            yield columns
            columns = list(names)
        columns.append(column)
    yield columns


def _first_line(entry: Entry) -> Iterator[_Span]:
    parts = {
        "status": (entry.status, f"bold {_STYLES[entry.tone]}"),
        "name": (entry.name, "bold"),
        "text": (entry.text, ""),
    }
    for literal, key, _, _ in Formatter().parse(entry.form):
        yield literal
        yield parts[key] if key else ""
    if entry.place:
        yield f"  ({entry.place})", "dim"
