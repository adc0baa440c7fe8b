"""Text for `audit rescore`: the scores first, within 100 columns."""

import textwrap
from collections.abc import Iterable, Iterator

from rich.cells import cell_len

from auditor.render import rescore_tables as content
from auditor.render.escape import one_line
from auditor.render.rescore_tables import Grouped
from auditor.render.terminal import Terminal
from auditor.results.rescore import (
    RescoreOutput,
)

WIDTH = 100
_LONGEST_NAME = 24
_MOST_SENTENCES = 20
_LONGEST_TABLE = 200


def render_rescore(result: RescoreOutput, out: Terminal, details: bool = False) -> None:
    render_notices(result, out)
    paragraph(out, content.summary(result))
    for table in content.opening_tables(result):
        _long_table(out, table, details or table.title == "Scores")
    _list(out, content.HARNESS, content.harness_scores(result), details)
    render_changes(result, out, details)
    render_conclusions(result, out, details)
    for table in content.tables(result, details):
        _long_table(out, table, details)
    _list(out, content.UNREAD, content.unread_replies(result), details)
    _list(out, "Logs", content.coverage(result), details)


def render_scores(result: RescoreOutput, out: Terminal) -> None:
    """The short form that ends a run, after its notices: the model by arm table, repeats and conclusions."""
    _table(out, content.score_table(result))
    _list(out, content.HARNESS, content.harness_scores(result))
    _long_table(out, content.repeat_table(result))
    _list(out, content.UNREAD, content.unread_replies(result))
    render_conclusions(result, out)


def render_notices(result: RescoreOutput, out: Terminal) -> None:
    for notice in result.notices:
        paragraph(out, notice, "! ", "bold red")


def render_changes(result: RescoreOutput, out: Terminal, details: bool = False) -> None:
    out.heading("What changed")
    paragraph(out, content.label_summary(result))
    _bullets(out, content.change_sentences(result, details), details)
    if result.recounts:
        out.heading("Errors recounted")
        _bullets(out, (change.message for change in result.recounts), details)


def _list(out: Terminal, title: str, sentences: Iterable[str], details: bool = False) -> None:
    if listed := list(sentences):
        out.heading(title)
        _bullets(out, listed, details)


def _long_table(out: Terminal, table: Grouped, details: bool = False) -> None:
    if table.size > _LONGEST_TABLE and not details:
        out.heading(table.title)
        out.line(f"  {table.size:,} rows, which `audit rescore --details` lists")
    elif table.groups:
        _table(out, table)


def render_conclusions(result: RescoreOutput, out: Terminal, details: bool = False) -> None:
    if result.conclusions:
        out.heading("Conclusions")
    # The cap is for each type, so that a long run of one cannot hide another.
    for kind in dict.fromkeys(entry.type for entry in result.conclusions):
        _bullets(out, (entry.message for entry in result.conclusions if entry.type == kind), details)


def _bullets(out: Terminal, sentences: Iterable[str], details: bool) -> None:
    listed = list(sentences)
    shown = listed if details else listed[:_MOST_SENTENCES]
    for sentence in shown:
        paragraph(out, sentence, "- ")
    if len(shown) < len(listed):
        out.line(f"  and {len(listed) - len(shown)} more, which `audit rescore --details` lists")


def paragraph(out: Terminal, text: str, marker: str = "", style: str = "") -> None:
    wrapper = textwrap.TextWrapper(WIDTH, marker, " " * len(marker), break_on_hyphens=False)
    for line in wrapper.wrap(one_line(text)):
        out.line((line, style))


def _table(out: Terminal, table: Grouped) -> None:
    """Columns that do not fit go on in a second table; a name that does not fit takes a line of its own."""
    groups = {title: [list(map(one_line, row)) for row in rows] for title, rows in table.groups.items()}
    full = [table.headers, *(row for rows in groups.values() for row in rows if len(row) > 1)]
    widths = [max(map(cell_len, column)) + 2 for column in zip(*full, strict=True)]
    widths[0] = min(widths[0], max(_LONGEST_NAME, WIDTH - sum(widths[1:])))
    out.heading(table.title)
    for number, columns in enumerate(_column_sets(widths)):
        if number:
            out.line()
        _row(out, table.headers, widths, columns, "dim")
        for title, rows in groups.items():
            paragraph(out, title, style="cyan")
            for row in rows:
                _row(out, row, widths, columns)
    paragraph(out, table.note, style="dim")


def _column_sets(widths: list[int]) -> Iterator[list[int]]:
    columns: list[int] = []
    for column in range(1, len(widths)):
        if columns and sum(widths[own] for own in (0, *columns, column)) > WIDTH:
            yield columns
            columns = []
        columns.append(column)
    yield columns


def _row(out: Terminal, row: list[str], widths: list[int], columns: list[int], style: str = "") -> None:
    name = f"  {row[0]}"
    if len(row) == 1 or cell_len(name) > widths[0]:
        paragraph(out, row[0], "  ", "yellow" if len(row) == 1 else "")
        name = ""
    if len(row) > 1:
        cells = "".join(row[column].rjust(widths[column]) for column in columns)
        out.line(((name + " " * (widths[0] - cell_len(name)) + cells).rstrip(), style))
