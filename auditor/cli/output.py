"""Results go to stdout; progress and warnings go to stderr."""

import io
import sys

import click

from auditor.cli.activity import end_activity
from auditor.cli.activity import progress as progress
from auditor.reporting.escape import one_line
from auditor.results.base import Output, to_json

STOPPED_EARLY = 3


def emit(result: Output, output_format: str, details: bool = False) -> None:
    """Each format's imports wait until it is chosen."""
    if output_format == "json":
        write_bytes(to_json(result))
        return
    from auditor.reporting.lookup import report_of

    if output_format == "markdown":
        from auditor.reporting.markdown import markdown_of

        write_bytes(markdown_of(report_of(result), details).encode())
        return
    from auditor.reporting.text import write_text

    end_activity()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    write_text(report_of(result), sys.stdout, details)


def write_bytes(data: bytes) -> None:
    end_activity()
    sys.stdout.flush()
    view = memoryview(data)
    while view:  # An unbuffered stdout may take only part.
        view = view[sys.stdout.buffer.write(view) :]


def warn(message: str) -> None:
    click.echo(f"warning: {one_line(message)}", err=True)
