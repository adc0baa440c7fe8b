"""Whatever happens to a rule file, it gives a rule set or a message with a file and a line."""

import copy
import random
import re
from contextlib import suppress

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from auditor.core.errors import AuditError
from auditor.files.patterns import search
from auditor.files.strict_yaml import read_yaml
from auditor.rules.loader import load_rules
from auditor.rules.planner import Planner
from auditor.rules.plugins import packs
from auditor.rules.runner import check_rules

ROUNDS = 25
SETTINGS = {
    "version": 2,
    "commit": "HEAD",
    "extends": [],
    "subjects": {"name": ["a.py"]},
    "repos": {"other": "other"},
    "dataset": {"records": "facts", "fields": {"label": "truth"}},
    "severity": {"label-leak": "off"},
    "waivers": [{"ids": ["1"], "rule": "duplicate-id", "reason": "known"}],
}
ODD_VALUES = [
    None,
    True,
    0,
    -1,
    2.5,
    "",
    " ",
    "(",
    "$",
    "${",
    "$truth",
    "$none",
    "\0",
    "x" * 300,
    [],
    {},
    [[]],
    [None],
    {"": 1},
]
ODD_TEXT = [*"\t\n :-[]{}'\"#&*!|>%$(\\?\xa0", "*a ", "&a ", "<<: ", "---\n", "!!set "]


def slots(value):
    keys = range(len(value)) if isinstance(value, list) else list(value) if isinstance(value, dict) else ()
    for key in keys:
        yield value, key
        yield from slots(value[key])


def mutated(pack, chance):
    """Two of the pack's rules, with one value or a few characters changed."""
    names = chance.sample(list(pack["rules"]), min(2, len(pack["rules"])))
    rules = {
        name: {**pack["rules"][name], "tests": dict(list(pack["rules"][name].get("tests", {}).items())[:1])}
        for name in names
    }
    document = copy.deepcopy({**SETTINGS, "rules": rules})
    if chance.random() < 0.3:
        text = yaml.safe_dump(document)
        at = chance.randrange(len(text))
        return text[:at] + chance.choice(ODD_TEXT) + text[at + chance.choice([0, 1, 9]) :]
    (parent, key), (other, other_key) = chance.sample(list(slots(document)), 2)
    action = chance.choice(["odd", "odd", "move", "remove", "rename"])
    if action in ("odd", "move"):
        parent[key] = copy.deepcopy(chance.choice(ODD_VALUES) if action == "odd" else other[other_key])
    elif action == "rename" and isinstance(parent, dict):
        parent[str(other_key)] = parent.pop(key)
    else:
        del parent[key]
    return yaml.safe_dump(document)


@pytest.mark.parametrize("name", [name for name, path in packs().items() if "rules" in read_yaml(path).value])
def test_a_mutated_rule_file(tmp_path, name):
    pack, path, chance = read_yaml(packs()[name]).value, tmp_path / "rules.yaml", random.Random(name)
    columns = {word: word for word in re.findall(r"\w+", packs()[name].read_text(encoding="utf-8"))}
    refused = 0
    for _ in range(ROUNDS):
        path.write_text(mutated(pack, chance), encoding="utf-8")
        try:
            rules = load_rules([path])
            Planner(rules, columns)
            check_rules(rules.active(), list(pack.get("data", ())))
        except AuditError as error:
            refused += 1
            assert re.match(rf"{re.escape(str(path))}:\d+: ", str(error)), path.read_text(encoding="utf-8")
    assert 0 < refused < ROUNDS


@pytest.mark.parametrize("key", ["extends", "subjects"])
@pytest.mark.parametrize("name", ["", ".", "x" * 300, "\0"])
def test_a_name_that_is_no_file(tmp_path, key, name):
    (tmp_path / "rules.yaml").write_text(yaml.safe_dump({key: name}))
    with pytest.raises(AuditError, match=r"rules.yaml:1: "):
        load_rules([tmp_path / "rules.yaml"])


@settings(max_examples=300)
@given(
    st.lists(
        st.sampled_from(
            [*"()[]{}|*+?\\^$.a1,-<>", "(?", "(?P<", "{9}", "{e<=1}", "\\p{", "(?i)", "(?V1)", "(?L)", "(?u)", "\\g<"]
        )
    )
)
def test_any_regular_expression_runs_or_is_refused(pieces):
    with suppress(AuditError):
        search("".join(pieces), "a1 aa")
