"""Text output. Everything printed goes through here, so nothing can inject escapes or markup."""

import os
from collections.abc import Iterable, Sequence
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from auditor.render.escape import one_line

# Plain text, or text with a rich style.
Span = str | tuple[str, str]

_UNWRAPPED = 10_000


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which here means that the audit found something."""
        raise BrokenPipeError


class Terminal:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._console = _Console(
            file=stream,
            markup=False,
            emoji=False,
            highlight=False,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
        )
        if not self._console.is_terminal:
            self._console.width = _UNWRAPPED

    def line(self, *spans: Span) -> None:
        if self._console.color_system is None:
            # Many times faster than rich, which matters for long reports in CI logs.
            self._stream.write("".join(one_line(span if isinstance(span, str) else span[0]) for span in spans) + "\n")
        else:
            self._console.print(Text.assemble(*map(_text, spans)), soft_wrap=True)

    def heading(self, text: str) -> None:
        self.line()
        self.line((text, "bold"))

    def table(self, headers: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> None:
        """The first `text_columns` columns are aligned left, the rest right."""
        table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
        for position, header in enumerate(headers):
            table.add_column(_text(header), justify="left" if position < text_columns else "right", overflow="fold")
        for row in rows:
            table.add_row(*(_text(cell if isinstance(cell, tuple) else str(cell)) for cell in row))
        self._console.print(table)


def _text(span: Span) -> Text:
    return Text(one_line(span)) if isinstance(span, str) else Text(one_line(span[0]), span[1])
