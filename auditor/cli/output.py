"""Results go to stdout; progress and warnings go to stderr."""

import io
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

import click

from auditor.cli.activity import end_activity
from auditor.cli.activity import progress as progress
from auditor.render.escape import one_line
from auditor.results.base import to_json

if TYPE_CHECKING:
    from auditor.render.terminal import Terminal

Shown = TypeVar("Shown")

STOPPED_EARLY = 3


def emit(result: Shown, output_format: str, render_text: Callable[[Shown, "Terminal"], None]) -> None:
    if output_format == "json":
        write_bytes(to_json(result))
    else:
        render_text(result, terminal())


def write_bytes(data: bytes) -> None:
    end_activity()
    sys.stdout.flush()
    view = memoryview(data)
    while view:  # An unbuffered stdout may take only part.
        view = view[sys.stdout.buffer.write(view) :]


def terminal() -> "Terminal":
    from auditor.render.terminal import Terminal

    end_activity()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return Terminal(sys.stdout)


def warn(message: str) -> None:
    click.echo(f"warning: {one_line(message)}", err=True)
