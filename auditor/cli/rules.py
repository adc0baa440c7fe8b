import click

from auditor.cli.options import format_option
from auditor.cli.output import emit, write_bytes
from auditor.results.base import to_json
from auditor.workflows.rule_files import check_cases, json_schema, list_rules

_files = click.argument("files", nargs=-1, metavar="[FILE_OR_PACK]...")
_also = click.option("--rules", multiple=True, metavar="FILE_OR_PACK", help="The same as naming it as an argument.")


@click.group("rules")
def command() -> None:
    """List the packs, rules and functions, or test rules."""


@command.command("list")
@_files
@_also
@format_option()
def list_command(files: tuple[str, ...], rules: tuple[str, ...], output_format: str) -> None:
    """Show the rules of a file or pack. With none named, show every pack, rule and function."""
    emit(list_rules(files + rules), output_format)


@command.command("test")
@_files
@_also
@format_option()
@click.pass_context
def test_command(ctx: click.Context, files: tuple[str, ...], rules: tuple[str, ...], output_format: str) -> None:
    """Run the cases that stand beside each rule. By default, those of every shipped pack."""
    result = check_cases(files + rules)
    emit(result, output_format)
    ctx.exit(int(not result.ok))


@command.command("schema")
def schema_command() -> None:
    """Print the JSON Schema of rule files, for an editor."""
    write_bytes(to_json(json_schema()))
