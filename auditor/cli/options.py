"""Options that several commands share. Each group reaches the command as one argument."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from auditor.datasets.table import ReadOptions
from auditor.files.atomic import forcing

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path)


def format_option(*more: str) -> Decorator:
    """`--format text|json|markdown`, and any more; passed as `output_format`."""
    choices = click.Choice(["text", "json", "markdown", *more])
    return click.option("--format", "output_format", type=choices, default="text", show_default=True)


def force_option(command: Command) -> Command:
    """`--force`. It holds for every output of the command, which takes no argument for it."""

    @functools.wraps(command)
    def forced(*arguments: Any, force: bool, **values: Any) -> Any:
        with forcing(force):
            return command(*arguments, **values)

    text = "Replace an output that auditor did not write, or that has changed since. Never an input."
    return click.option("--force", is_flag=True, help=text)(forced)


def option_group(argument: str, build: Callable[..., object], options: dict[str, Decorator]) -> Decorator:
    """Add `options` to a command, and pass it `build(**their values)` as `argument`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def bundled(**values: Any) -> Any:
            group = build(**{name: values.pop(name) for name in options})
            return command(**values, **{argument: group})

        result: Command = bundled
        for option in reversed(options.values()):
            result = option(result)
        return result

    return decorate


def parse_pairs(_: click.Context, parameter: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    """Callback for a repeatable KEY=VALUE option."""
    parts = [pair.rpartition("=") for pair in pairs]
    if not all(key and value for key, _, value in parts):
        raise click.BadParameter(f"expected {parameter.metavar}")
    return {key.strip(): value.strip() for key, _, value in parts}


# Passed as `reading`.
reading_options = option_group(
    "reading",
    ReadOptions,
    {
        "fields": click.option(
            "--field",
            "fields",
            multiple=True,
            metavar="COLUMN=FIELD",
            callback=parse_pairs,
            help="Read one of the file's own columns as a field, such as label=truth. Repeatable.",
        ),
        "records": click.option("--records", metavar="KEY", help="The JSON or YAML key that holds the records."),
        "encoding": click.option("--encoding", help="The file's text encoding, when it cannot be detected."),
        "delimiter": click.option("--delimiter", help="The CSV delimiter, when it cannot be detected."),
        "header_row": click.option(
            "--header-row", type=click.IntRange(0), help="The line that holds the header; 0 for none."
        ),
        "sheet": click.option("--sheet", help="The xlsx sheet to read."),
        "answer_form": click.option(
            "--answer-form",
            type=click.Choice(["letter", "text", "index-0", "index-1"]),
            help="How a key names its choice, when that cannot be detected.",
        ),
        "label_words": click.option(
            "--label-word",
            "label_words",
            multiple=True,
            metavar="WORD=LABEL",
            callback=parse_pairs,
            help="Read one of the dataset's own words as true, false or null. Repeatable.",
        ),
    },
)
