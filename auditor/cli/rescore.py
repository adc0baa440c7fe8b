from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import click

from auditor.cli.options import PATH, format_option, option_group, parse_pairs, reading_options
from auditor.cli.output import emit, warn, write_bytes
from auditor.datasets.table import ReadOptions
from auditor.report.rescore import render_rescore
from auditor.report.rescore_export import rescore_csv, rescore_markdown
from auditor.runs.importers.options import LOG_FIELDS, LogOptions
from auditor.workflows.rescore import score_runs


def _log_options(
    log_fields: Mapping[str, str],
    model: str | None,
    arm: str | None,
    verdicts: Mapping[str, str],
    verdict_pattern: str | None,
    **reading: Any,
) -> LogOptions:
    table = ReadOptions(**{name.removeprefix("log_"): value for name, value in reading.items()})
    return LogOptions(log_fields, model, arm, verdicts, verdict_pattern, table)


_log_options_group = option_group(
    "log_options",
    _log_options,
    {
        "log_fields": click.option(
            "--log-field",
            "log_fields",
            multiple=True,
            metavar="COLUMN=FIELD",
            callback=parse_pairs,
            help=f"Read a log's column or dotted path as one of: {', '.join(LOG_FIELDS)}. Repeatable.",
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
    },
)


@click.command("rescore")
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--facts", type=PATH, required=True, help="The dataset whose labels count.")
@click.option("--baseline", type=PATH, help="The dataset with the old labels. Default: the labels in each log.")
@click.option("--rules", multiple=True, metavar="FILE_OR_PACK", help="Take the dataset's fields and tenses from these.")
@click.option("--allow-mismatch", is_flag=True, help="Score by id even where a log asked other claims.")
@click.option("--keep-going", is_flag=True, help="Score the logs that can be read, and exit with 1 if any cannot.")
@click.option("--details", is_flag=True, help="Show every sentence, and every rate of each category.")
@format_option("markdown", "csv")
@reading_options
@_log_options_group
@click.pass_context
def command(
    ctx: click.Context,
    /,
    runs: tuple[str, ...],
    facts: Path,
    baseline: Path | None,
    details: bool,
    output_format: str,
    **settings: Any,
) -> None:
    """Score saved runs against a dataset, offline, and say which conclusions its labels change.

    RUN is a file, folder or glob: run folders, progress files, logs of Inspect AI, promptfoo and
    lm-evaluation-harness, or any table of trials. No log is changed.
    """
    result = score_runs(runs, facts, baseline, **settings)
    for warning in (*result.warnings, *(f"not scored: {log.error}" for log in result.skipped)):
        warn(warning)
    if output_format == "markdown":
        write_bytes(rescore_markdown(result, details).encode())
    elif output_format == "csv":
        write_bytes(rescore_csv(result).encode())
    else:
        emit(result, output_format, partial(render_rescore, details=details))
    ctx.exit(int(bool(result.skipped)))
