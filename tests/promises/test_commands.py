"""A program that follows a release's manual keeps working. Each release adds to the YAML files here."""

from pathlib import Path

import click
import pytest
import yaml

from auditor.cli.main import main
from tests.promises.calls import call, key_paths

FLAGS, COMMANDS = (
    yaml.safe_load((Path(__file__).parent / name).read_text()) for name in ("flags.yaml", "commands.yaml")
)


@pytest.mark.parametrize("name", FLAGS)
def test_flags(name):
    command = main
    for word in name.split()[1:]:
        command = command.get_command(click.Context(command), word)
    options = {flag: option for option in command.params for flag in (*option.opts, *option.secondary_opts)}
    for flag, takes_a_value, choices in (promised.partition("=") for promised in FLAGS[name].split()):
        assert options[flag].is_flag != bool(takes_a_value), flag
        for choice in filter(None, choices.split("|")):
            options[flag].type.convert(choice, options[flag], None)


@pytest.mark.parametrize("name", COMMANDS)
def test_exit_status_and_json_keys(audit, name):
    promised = COMMANDS[name]
    printed = call(audit, promised["command"], promised["exit"])
    if promised["exit"] != 2:
        assert {"format_version", *promised.get("keys", "").split()} - key_paths(printed) == set()
        assert printed.get("ok") in (None, promised["exit"] == 0)
