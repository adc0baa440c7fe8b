import click

from auditor.cli.judge_grades import compare_command, grade_command
from auditor.cli.judge_labels import agreement_command, estimate_command, raters_command, sample_command


@click.group(
    "judge",
    commands=[agreement_command, raters_command, sample_command, estimate_command, grade_command, compare_command],
)
def command() -> None:
    """Grade saved responses, and validate graders against reference labels."""
