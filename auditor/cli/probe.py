import click

from auditor.cli.endpoint_options import endpoint_options
from auditor.cli.help import SectionedCommand
from auditor.cli.options import format_option
from auditor.cli.output import emit, warn
from auditor.models.options import EndpointOptions
from auditor.workflows.probe import probe


@click.command("probe", cls=SectionedCommand)
@endpoint_options
@click.option("--repeats", type=click.IntRange(1), default=3, show_default=True, help="Calls for each model.")
@format_option()
@click.pass_context
def command(ctx: click.Context, endpoint: EndpointOptions, repeats: int, output_format: str) -> None:
    """Check that each model answers, that its pin holds, who serves it, and whether repeats agree.

    Takes the endpoint options of `audit run`, and exits with 1 when a check fails.
    """
    result = probe(endpoint, repeats)
    for warning in result.warnings:
        warn(warning)
    emit(result, output_format)
    ctx.exit(int(not result.ok))
