"""The `audit` command. Subcommands are imported only when they run, which keeps start-up fast."""

import importlib
import os
import sys
from typing import Any

import click

from auditor.core.version import __version__

# Each command lives in the module of its name, as `command`.
COMMANDS = {
    "demo": "Run the whole story on a bundled example, offline.",
    "init": "Write a starter rule file and subject map for a dataset.",
    "validate": "Check every label, and the dataset as a whole.",
    "correct": "Write a corrected copy of a dataset.",
    "fingerprint": "Print a dataset's three fingerprints.",
    "diff": "Compare two datasets.",
    "rules": "List rules, or run their inline cases.",
    "generate": "Build a trap or temporal fact set from a repository.",
    "drift": "Find the commit that changed each fact.",
    "run": "Run or resume an experiment.",
    "probe": "Check an endpoint before paying for a run.",
    "rescore": "Score saved runs against a dataset, offline.",
    "judge": "Grade saved responses, and validate graders.",
    "report": "Turn JSON output or a run folder into one HTML page.",
    "cache": "Show or empty the cache.",
}
_BAD_INPUT = 2
_CLOSED_PIPE = 141
_INTERRUPTED = 130


class Audit(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"auditor.cli.{cmd_name}").command
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        from auditor.core.errors import AuditError

        try:
            try:
                return super().invoke(ctx)
            finally:
                sys.stdout.flush()
        except AuditError as error:
            _fail(str(error))
        except BrokenPipeError:
            _discard_stdout()
            sys.exit(_CLOSED_PIPE)
        except OSError as error:
            _discard_stdout()
            _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror or error))
        except MemoryError:
            _fail("out of memory; docs/formats.md lists the limits on input")
        except KeyboardInterrupt:
            sys.exit(_INTERRUPTED)


def _fail(message: str) -> None:
    from auditor.report.escape import printable

    click.echo(f"error: {printable(message)}", err=True)
    sys.exit(_BAD_INPUT)


def _discard_stdout() -> None:
    """Python flushes stdout again on exit, which would print the same failure as a traceback."""
    if sys.stdout is sys.__stdout__:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@click.group(cls=Audit, name="audit", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="audit")
@click.pass_context
def main(ctx: click.Context) -> None:
    """Check the ground truth of LLM evaluations.

    Exit status: 0 clean, 1 the audit found something, 2 bad usage or input, 3 a run stopped early and can be resumed.
    """
    from auditor.cli.project import COMMANDS_WITH_DEFAULTS, project_defaults

    if ctx.invoked_subcommand in COMMANDS_WITH_DEFAULTS:
        ctx.default_map = project_defaults()
