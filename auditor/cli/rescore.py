from pathlib import Path
from typing import Any

import click

from auditor.cli.help import SectionedCommand
from auditor.cli.log_options import log_options
from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit, warn, write_bytes
from auditor.cli.subject_options import data_option
from auditor.reporting.scores_csv import rescore_csv
from auditor.workflows.rescore import score_runs


@click.command("rescore", cls=SectionedCommand)
@click.argument("runs", metavar="RUN...", nargs=-1, required=True)
@click.option("--facts", type=PATH, required=True, help="The dataset whose labels count.")
@click.option("--baseline", type=PATH, help="The dataset with the old labels. Default: the labels in each log.")
@click.option("--rules", multiple=True, metavar="FILE_OR_PACK", help="Take the dataset's fields and tenses from these.")
@data_option
@click.option("--allow-mismatch", is_flag=True, help="Score by id even where a log asked other claims.")
@click.option("--keep-going", is_flag=True, help="Score the logs that can be read, and exit with 1 if any cannot.")
@click.option("--vote", is_flag=True, help="Count repeats by their most frequent answer, not by their mean.")
@click.option("--reread", is_flag=True, help="Mark every trial by our own reading, whatever marks the log holds.")
@click.option("--details", is_flag=True, help="Show every sentence, and every rate of each category.")
@format_option("csv")
@reading_options
@log_options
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

    RUN is a file, folder or glob: run folders, progress files, logs of Inspect AI, promptfoo, lm-evaluation-harness,
    HELM, lighteval, EvalScope and ZeroEval, OpenAI batches, SWE-bench reports, or any table of trials. No log is
    changed.
    """
    result = score_runs(runs, facts, baseline, **settings)
    for warning in (*result.warnings, *(f"not scored: {log.error}" for log in result.skipped)):
        warn(warning)
    if output_format == "csv":
        write_bytes(rescore_csv(result).encode())
    else:
        emit(result, output_format, details)
    if not (result.ok or result.skipped):
        warn("no answer could be scored")
    ctx.exit(int(not result.ok))
