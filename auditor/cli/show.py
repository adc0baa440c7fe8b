from pathlib import Path
from typing import Any

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.log_options import LOG_OPTIONS, build_log_options
from auditor.cli.options import PATH, format_option, option_group, reading_options
from auditor.cli.output import emit
from auditor.cli.subject_options import data_option, rules_option
from auditor.workflows.opening import RuleOptions
from auditor.workflows.show import Filters, show_any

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


@click.command("show", cls=SectionedCommand)
@click.argument("run", metavar="DATASET_OR_RUN")
@_filter_options
@click.option("--facts", type=PATH, help="Mark the answers by this dataset. Default: the labels that a run stores.")
@click.option("--allow-mismatch", is_flag=True, help="With --facts, join by id even where a run asked other claims.")
@rules_option
@data_option
@format_option()
@reading_options
@_log_options
def command(run: str, rules: tuple[str, ...], data: dict[str, Path], output_format: str, **settings: Any) -> None:
    """Print a dataset's rows as they were read, or each trial of a run; all of them, or those with these IDs.

    A run is a run folder, or any log that `audit rescore` reads. A trial has its claim, label, prompt and raw reply.
    """
    emit(show_any(run, rules=RuleOptions(rules, data=data), **settings), output_format)
