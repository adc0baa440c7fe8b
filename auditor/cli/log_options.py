"""The options of every command that reads saved runs."""

from collections.abc import Callable, Mapping
from typing import Any

import click

from auditor.cli.options import Command, option_group, parse_pairs
from auditor.datasets.table import ReadOptions
from auditor.runs.importers.options import FIELD_NAMES, LogOptions


def build_log_options(
    log_fields: Mapping[str, str],
    model: str | None,
    arm: str | None,
    verdicts: Mapping[str, str],
    verdict_pattern: str | None,
    log_layout: str | None,
    **reading: Any,
) -> LogOptions:
    table = ReadOptions(**{name.removeprefix("log_"): value for name, value in reading.items()})
    return LogOptions(log_fields, model, arm, verdicts, verdict_pattern, table, log_layout)


LOG_OPTIONS: dict[str, Callable[[Command], Command]] = {
    "log_fields": click.option(
        "--log-field",
        "log_fields",
        multiple=True,
        metavar="COLUMN=FIELD",
        callback=parse_pairs,
        help=f"Read a log's column or dotted path as one of: {', '.join(FIELD_NAMES)}. Repeatable.",
    ),
    "log_layout": click.option(
        "--log-layout", metavar="FILE", help="A YAML layout that says where a log's trials and their fields are."
    ),
    "model": click.option("--model", help="The model, for logs that name none."),
    "arm": click.option("--arm", help="The arm, for logs that name none."),
    "verdicts": click.option(
        "--verdict",
        "verdicts",
        multiple=True,
        metavar="WORD=VERDICT",
        callback=parse_pairs,
        help="Read a log's own word as true, false or unknown, such as refuted=false. Repeatable.",
    ),
    "verdict_pattern": click.option(
        "--verdict-pattern", metavar="REGEX", help="Take the verdict from this pattern's first group in a reply."
    ),
    "log_records": click.option("--log-records", metavar="KEY", help="Like --records, for logs."),
    "log_encoding": click.option("--log-encoding", help="Like --encoding, for logs."),
    "log_delimiter": click.option("--log-delimiter", help="Like --delimiter, for logs."),
    "log_header_row": click.option("--log-header-row", type=click.IntRange(1), help="Like --header-row, for logs."),
    "log_sheet": click.option("--log-sheet", help="Like --sheet, for logs."),
}
# Passed as `log_options`.
log_options = option_group("log_options", build_log_options, LOG_OPTIONS)
