import shlex
from pathlib import Path

import click

from auditor.cli.options import PATH, format_option, reading_options
from auditor.cli.output import emit
from auditor.cli.subject_options import repo_option
from auditor.core.errors import abridge, counted
from auditor.core.facts import Document
from auditor.datasets.table import ReadOptions
from auditor.report.terminal import Terminal
from auditor.workflows.starter import write_starter
from auditor.workflows.subject import SubjectOptions


@click.command("init")
@click.argument("dataset", type=PATH)
@repo_option
@click.option("--rev", help="The commit to look for subjects in.  [default: the pinned one, else HEAD]")
@click.option("--out", type=PATH, default=".", help="The folder to write into.  [default: this one]")
@click.option("--force", is_flag=True, help="Replace an earlier audit-rules.yaml and subjects.yaml.")
@reading_options
@format_option()
def command(
    dataset: Path, repo: Path | None, rev: str | None, out: Path, force: bool, reading: ReadOptions, output_format: str
) -> None:
    """Write audit-rules.yaml and subjects.yaml for DATASET, with its columns mapped and its subjects listed."""
    emit(write_starter(dataset, SubjectOptions(repo, rev), reading, out, force), output_format, _render)


def _render(document: Document, out: Terminal) -> None:
    out.line((f"Wrote {document['rule_file']} and {document['subject_map']}.", "bold"))
    if document["fields"]:
        out.line(
            "Columns, to check: ", ", ".join(f"{column} -> {field}" for column, field in document["fields"].items())
        )
    if guessed := [name for name, files in document["subjects"].items() if files]:
        out.line(f"Subjects matched by name, to check: {abridge(guessed)}")
    if unmapped := [name for name, files in document["subjects"].items() if not files]:
        out.line((f"Subjects that need their files in {document['subject_map']}: {abridge(unmapped)}", "yellow"))
    if unselected := document["unselected"]:
        out.line((f"No rule selects {counted(len(unselected), 'fact')}; the rule file has one to edit.", "yellow"))
    words = ["validate", document["dataset"]["path"], "--repo", document["repo"], "--rules", document["rule_file"]]
    out.line("Next: ", (f"audit {shlex.join(words)}", "cyan"))
