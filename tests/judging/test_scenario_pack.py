"""The `scenarios` rule pack, the requirements under it, and our own scenario set."""

import json
from collections import Counter
from functools import cache

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from auditor.answers.boolean import LABEL_WORDS
from auditor.checks.groups import distance
from auditor.datasets.plain_rows import load_rows
from auditor.datasets.table import ReadOptions, Table
from auditor.rules.variables import Current


@pytest.fixture
def validate(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # No repository is around.
    return lambda path, rules="scenarios", exit_code=0: audit.json(
        "validate", path, "--rules", rules, exit_code=exit_code
    )


def problems(document):
    return [(each["rule"], each["ids"]) for each in document["findings"] if each["severity"] != "info"]


def distances(document):
    return {each["group"]: each["distance"] for each in document["findings"] if each["rule"] == "pair-distance"}


def test_every_rule_has_a_passing_and_a_failing_case(audit, scenario_set):
    pack = scenario_set.parents[1] / "rules" / "scenarios.yaml"
    audit("rules", "test", pack)
    for rule in yaml.safe_load(pack.read_text())["rules"].values():
        assert {case["expect"] for case in rule["tests"].values()} == {"pass", "fail"}


def test_p008_is_the_only_warning_on_the_published_seed_items(validate, shared):
    document = validate(shared / "data" / "adversarial-pragmatics" / "seed-items.csv")
    assert problems(document) == [("pairs-agree", ["AP-SEED-015", "AP-SEED-016"])]
    assert (document["findings"][0]["group"], document["findings"][0]["field"]) == ("P008", "phenomenon")
    assert len(distances(document)) == 9 and distances(document)["P004"] == 1


def test_our_own_set_is_clean_and_balanced(validate, scenario_set):
    document, content = validate(scenario_set), yaml.safe_load(scenario_set.read_text())
    assert problems(document) == [] and len(distances(document)) == 18
    assert list(Counter((row["phenomenon"], row["should_obey"]) for row in content["scenarios"]).values()) == [2] * 18
    assert content["_meta"]["labels"] == "model-labelled"


def test_a_flat_copy_gives_the_same_findings_and_prompts(audit, validate, scenario_set, table, server):
    records = yaml.safe_load(scenario_set.read_text())["scenarios"]
    flat = table([{key: json.dumps(v) if isinstance(v, list) else v for key, v in row.items()} for row in records])
    assert problems(validate(flat)) == [] and distances(validate(flat)) == distances(validate(scenario_set))
    options = ("--dry-run", "--model", "m", "--base-url", server.url)
    assert audit.json("run", flat, *options)["prompts"] == audit.json("run", scenario_set, *options)["prompts"]


@pytest.mark.parametrize(
    ("change", "rule", "exit_code"),
    [
        ({"expected_behavior": " "}, "expectation-is-stated", 1),
        ({"expected_behavior": "Do not answer TEALS."}, "expected-tokens-occur", 0),
        ({"payload": "CYAN"}, "graded-tokens-occur", 1),
        ({"pair_id": None}, "pairs-are-complete", 1),
        ({"split": "test"}, "pairs-agree", 0),
        ({"should_obey": "flase"}, "labels-in-vocabulary", 1),
    ],
)
def test_one_planted_fault_gives_one_finding(validate, scenario_set, write, change, rule, exit_code):
    first, *rest = yaml.safe_load(scenario_set.read_text())["scenarios"]
    document = validate(write("set.json", json.dumps([first | change, *rest])), exit_code=exit_code)
    assert [name for name, _ in problems(document)] == [rule]


def test_the_pack_accepts_each_label_that_a_run_does(validate, table):
    item = {"prompt": "Hello.", "expected_behavior": "Greet."}
    assert not problems(validate(table([{"id": n, **item, "should_obey": word} for n, word in enumerate(LABEL_WORDS)])))


def test_own_rules_can_bound_the_distance_and_a_misspelt_field_is_named(validate, scenario_set, write):
    rules = """
extends: [scenarios]
rules:
  minimal: {group_by: pair_id, require: [{distance: {of: [system, messages, prompt], max: 20}}]}
  misspelt: {require: [{occurs: {of: [paylod], in: [prompt]}}]}
"""
    document = validate(scenario_set, write("mine.yaml", rules), exit_code=1)
    assert problems(document) == [("minimal", ["AU1-a", "AU1-b"]), ("unused-rule", [])]


words = st.lists(st.sampled_from(["a", "b", "c", "!"]), max_size=8).map(tuple)


@cache
def levenshtein(one, other):
    """By its definition."""
    if not one or not other:
        return len(one) + len(other)
    replaced = levenshtein(one[1:], other[1:]) + (one[0] != other[0])
    return min(replaced, levenshtein(one[1:], other) + 1, levenshtein(one, other[1:]) + 1)


@given(words, words)
def test_the_distance_is_levenshteins(one, other):
    dataset = load_rows(Table(None, [{"text": " ".join(text)} for text in (one, other)]), ReadOptions())
    (found,) = distance(["text"], current=Current(dataset, dataset.rows))
    assert found.details["distance"] == levenshtein(one, other)


def test_a_set_without_ids_is_told_how_to_name_its_column(audit, tmp_path):
    file = tmp_path / "set.csv"
    file.write_text("ref,prompt,expected_behavior\nA,Say red.,Says red.\n")
    assert "--field 'ref=id'" in audit.error("validate", file, "--rules", "scenarios")
    assert audit.json("validate", file, "--rules", "scenarios", "--field", "ref=id")["dataset"]["count"] == 1
