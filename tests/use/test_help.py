"""`--help` and `audit rules list` group and describe everything that there is."""

import re

import pytest

from auditor.cli.help import SECTIONS
from auditor.cli.main import main
from tests.support.manual import commands


@pytest.mark.parametrize("name", dict(commands(main)))
def test_help_lists_each_option_once_and_no_list_is_long(name, audit):
    lists = re.split(r"^[A-Z][\w ]+:$", audit(*name.split(), "--help").stdout, flags=re.MULTILINE)[1:]
    flags = [re.findall(r"^  (?:-\w, )?(--[\w-]+)", each, re.MULTILINE) for each in lists]
    options = [each.opts[0] for each in dict(commands(main))[name].params if each.opts[0].startswith("--")]
    assert sorted(flag for each in flags for flag in each) == sorted([*options, "--help"])
    assert max(map(len, flags)) <= 15


def test_a_section_names_only_real_flags():
    real = {each.opts[0] for _, command in commands(main) for each in command.params}
    assert set(" ".join(SECTIONS.values()).split()) <= real


def test_every_pack_rule_and_function_is_described(audit):
    listed = audit.json("rules", "list")
    assert list(listed["pack_descriptions"]) == listed["packs"] and all(listed["pack_descriptions"].values())
    assert [each["name"] for each in listed["rules"] + listed["functions"] if not each["description"]] == []
    assert ["fields", "optional?"] in [each["arguments"] for each in listed["functions"]]


def test_the_list_of_one_pack_has_no_functions(audit):
    assert "same_answer(a, b)" in audit("rules", "list").stdout
    assert "same_answer" not in audit("rules", "list", "sql").stdout
