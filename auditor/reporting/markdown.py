"""A report as Markdown, for a write-up or a pull request."""

import re
from collections.abc import Iterable, Iterator
from textwrap import indent

from auditor.reporting import blocks as model
from auditor.reporting.blocks import Blocks, Entry, Report, Table, in_reading_order
from auditor.reporting.escape import markdown, one_line, printable


def markdown_of(report: Report, details: bool = False) -> str:
    blocks = [*report.blocks, model.Bullets(report.warnings, "Warnings")]
    return _joined([f"# {markdown(report.title)}", *_draw(blocks, details)]) + "\n"


def _joined(pieces: Iterable[str]) -> str:
    return "\n\n".join(filter(None, pieces))


def _draw(blocks: Blocks, details: bool) -> Iterator[str]:
    for block in in_reading_order(blocks, details):
        match block:
            case model.Heading():
                yield _heading(block.text)
            case model.Notice():
                yield f"> **{'Notice.' if block.label == '!' else block.label}** {markdown(block.text)}"
            case model.Headline():
                yield f"**{markdown(block.text.strip())}**"
            case model.Paragraph():
                yield markdown(block.text)
            case model.Bullets():
                yield from (_heading(block.title), "\n".join(f"- {markdown(item)}" for item in block.items))
            case model.Fields():
                yield "\n".join(f"- {markdown(name)}: {markdown(value)}" for name, value in block.present.items())
            case model.Verbatim():
                yield from (markdown(block.title), _fenced(printable(block.text)))
            case model.Source():
                yield _fenced("\n".join(one_line(f"{each.place}  {each.text}") for each in block.lines))
            case Table():
                yield from (_heading(block.title), _table(block), markdown(block.note))
            case model.Entries():
                if entries := [_entry(each, details) for each in block.items]:
                    yield from (_heading(block.title), *entries)
            case _:
                raise TypeError(f"{type(block).__name__} has no Markdown form, so it belongs in a Detail")


def _heading(text: str) -> str:
    return text and f"## {markdown(text)}"


def _fenced(text: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _entry(entry: Entry, details: bool) -> str:
    first = entry.form.format(status=entry.status, name=entry.name, text=entry.text)
    place = f" ({entry.place})" if entry.place else ""
    return _joined([f"- {markdown(first + place)}", indent(_joined(_draw(entry.body, details)), "  ")])


def _table(table: Table) -> str:
    """A group's title is a column of its own, since Markdown has no rows that span."""
    grouped, width = any(table.groups), len(table.headers)
    rows: list[list[object]] = [
        ["", *table.headers],
        *(
            [title, *(cell.text for cell in row), *[""] * (width - len(row))]
            for title, own in table.groups.items()
            for row in own
        ),
    ]
    lines = ["| " + " | ".join(markdown(str(cell).strip()) for cell in row[not grouped :]) + " |" for row in rows]
    rule = "|" + "---|" * (grouped + table.text_columns) + "---:|" * (width - table.text_columns)
    return "\n".join([lines[0], rule, *lines[1:]])
