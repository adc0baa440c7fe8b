"""The `audit` command. Subcommands are imported only when they run, which keeps start-up fast."""

import importlib
import logging
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TextIO

import click

from auditor.cli.activity import activity
from auditor.cli.tuning import tuned
from auditor.core.version import __version__

# Each command lives in the module of its name, as `command`.
JOBS = {
    "Start here": {
        "demo": "Try the tool on a bundled example, offline.",
    },
    "Check a dataset": {
        "validate": "Check a benchmark, claims about code, or a document.",
        "show": "Print rows as they were read, or a run's prompts and replies.",
        "diff": "Compare two datasets.",
        "fingerprint": "Print a dataset's three fingerprints.",
    },
    "Write rules": {
        "init": "Write a starter rule file for a dataset.",
        "rules": "List the packs, rules and functions, or test rules.",
    },
    "Review and correct": {
        "suspects": "Rank the keys that saved answers dispute.",
        "correct": "Write a corrected copy, or a sheet for review.",
        "rescore": "Score saved runs against a dataset, offline.",
    },
    "Work with a repository": {
        "drift": "Find the commit that changed each fact.",
        "generate": "Build a set of facts from a repository.",
        "interpret": "Ask a model to restate free claims as checks.",
        "clone": "Clone the repositories that a dataset names.",
    },
    "Run experiments and validate judges": {
        "run": "Run or resume an experiment.",
        "probe": "Check an endpoint before paying for a run.",
        "judge": "Grade saved responses, and validate graders.",
    },
    "Reports and cache": {
        "report": "Turn JSON output or a run folder into one HTML page.",
        "cache": "Show or empty the cache.",
    },
}
COMMANDS = [name for commands in JOBS.values() for name in commands]
_BAD_INPUT = 2
_CLOSED_PIPE = 141
_INTERRUPTED = 130
_OUT_OF_MEMORY = "out of memory; docs/formats.md lists the limits on input"


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return COMMANDS

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"auditor.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, commands in JOBS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), text) for name, text in commands.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _exit_status():  # --help and --version print from here.
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with tuned(), _exit_status(), activity(), _logged_warnings():
            return super().invoke(ctx)


class _Warnings(logging.Handler):
    """Each once, since a command may read a file twice."""

    def __init__(self) -> None:
        super().__init__()
        self._seen: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        from auditor.cli.output import warn

        if (message := record.getMessage()) not in self._seen:
            self._seen.add(message)
            warn(message)


@contextmanager
def _logged_warnings() -> Iterator[None]:
    logger, handler = logging.getLogger("auditor"), _Warnings()
    logger.addHandler(handler)
    try:
        yield
    finally:
        logger.removeHandler(handler)


@contextmanager
def _exit_status() -> Iterator[None]:
    """Turn each failure that is no bug into one message and its exit status."""
    from auditor.core.errors import AuditError

    try:
        if sys.stdout is None:
            raise AuditError("standard output is closed")
        try:
            yield
        finally:
            sys.stdout.flush()
    except AuditError as error:
        _fail(str(error))
    except BrokenPipeError:
        _discard(sys.stdout)
        sys.exit(_CLOSED_PIPE)
    except OSError as error:
        _discard(sys.stdout)
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
    except MemoryError:
        _fail(_OUT_OF_MEMORY)
    except ImportError as error:
        if "failed to map segment" not in str(error):  # How a late import of a compiled library runs out of memory.
            raise
        _fail(_OUT_OF_MEMORY)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _fail(message: str) -> None:
    from auditor.reporting.escape import printable

    try:
        click.echo(f"error: {printable(message)}", err=True)
    except OSError:
        _discard(sys.stderr)
    sys.exit(_BAD_INPUT)


def _discard(stream: TextIO) -> None:
    """Python flushes the stream again on exit, which would print the same failure as a traceback."""
    if stream in (sys.__stdout__, sys.__stderr__):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@click.group(cls=_LazyGroup, name="audit", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="audit")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Check the ground truth of LLM evaluations.

    Exit status: 0 clean, 1 the audit found something, 2 bad usage or input, 3 a run stopped early and can be resumed.
    """
    from auditor.cli.project import COMMANDS_WITH_DEFAULTS, project_defaults

    if ctx.invoked_subcommand in COMMANDS_WITH_DEFAULTS:
        ctx.default_map = project_defaults()
