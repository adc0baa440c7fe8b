from pathlib import Path
from typing import Any

import click

from auditor.cli.log_options import LOG_OPTIONS, build_log_options
from auditor.cli.options import PATH, format_option, option_group, reading_options
from auditor.cli.output import emit
from auditor.workflows.show import Filters, show

_filter_options = option_group(
    "filters",
    Filters,
    {
        "ids": click.argument("ids", metavar="[ID]...", nargs=-1),
        "wrong": click.option("--wrong", is_flag=True, help="Only wrong answers, 'unknown' among them."),
        "invalid": click.option(
            "--invalid", is_flag=True, help="Only trials with no answer: unreadable, cut off, blocked or failed."
        ),
        "models": click.option("--model", "models", multiple=True, metavar="NAME", help="Only this model. Repeatable."),
        "arms": click.option(
            "--arm", "--condition", "arms", multiple=True, metavar="NAME", help="Only this arm. Repeatable."
        ),
    },
)
_log_options = option_group(
    "log_options",
    lambda **values: build_log_options(model=None, arm=None, **values),
    {name: option for name, option in LOG_OPTIONS.items() if name not in ("model", "arm")},
)


@click.command("show")
@click.argument("run")
@_filter_options
@click.option("--facts", type=PATH, help="Mark the answers by this dataset. Default: the labels that RUN stores.")
@click.option("--allow-mismatch", is_flag=True, help="With --facts, join by id even where RUN asked other claims.")
@format_option()
@reading_options
@_log_options
def command(run: str, facts: Path | None, output_format: str, **settings: Any) -> None:
    """Print the claim, label, prompt and raw reply of each trial of RUN, or of those with these IDs.

    RUN is a run folder, or any log that `audit rescore` reads.
    """
    emit(show(run, facts=facts, **settings), output_format)
