"""Results go to stdout; progress and warnings go to stderr."""

import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

import click

from auditor.report.escape import one_line
from auditor.results.base import to_json

if TYPE_CHECKING:
    from auditor.report.terminal import Terminal

Shown = TypeVar("Shown")
# Called with the work done, the work in all, and optionally a short status such as the rate.
Progress = Callable[..., None]

STOPPED_EARLY = 3
_SECONDS_BETWEEN_LOG_LINES = 5


def emit(result: Shown, output_format: str, render_text: Callable[[Shown, "Terminal"], None]) -> None:
    if output_format == "json":
        write_bytes(to_json(result))
    else:
        render_text(result, terminal())


def write_bytes(data: bytes) -> None:
    sys.stdout.flush()
    view = memoryview(data)
    while view:  # An unbuffered stdout may take only part.
        view = view[sys.stdout.buffer.write(view) :]


def terminal() -> "Terminal":
    from auditor.report.terminal import Terminal

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    return Terminal(sys.stdout)


def warn(message: str) -> None:
    click.echo(f"warning: {one_line(message)}", err=True)


@contextmanager
def progress(description: str) -> Iterator[Progress]:
    """A bar on a terminal; in a log, a line every few seconds. Quick work prints nothing."""
    if not sys.stderr.isatty():
        last = time.monotonic()

        def log(done: int, total: int, status: str = "") -> None:
            nonlocal last
            if time.monotonic() - last >= _SECONDS_BETWEEN_LOG_LINES:
                last = time.monotonic()
                click.echo(f"{description}: {done}/{total} {one_line(status)}".rstrip(), err=True)

        yield log
        return

    from rich import progress as bars
    from rich.console import Console

    columns = (bars.TextColumn("{task.description}", markup=False), bars.BarColumn(), bars.MofNCompleteColumn())
    with bars.Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=None)

        def advance(done: int, total: int, status: str = "") -> None:
            bar.update(task, completed=done, total=total, description=f"{description} {one_line(status)}".rstrip())

        yield advance
