import itertools
import json
from pathlib import Path

import jsonschema
import pytest
import yaml

from auditor.rules.plugins import packs
from tests.support.facts import fact, write_facts

ROOT = Path(__file__).resolve().parents[2]
FILES = {"a.py": "import re, csv\nre.compile('a')\nLIMIT = 3  # TODO(ana)\n", "b.py": "from a import LIMIT"}


@pytest.fixture
def check(audit, repo, tmp_path):
    """Validate facts under a rule file's text."""
    repo.commit(FILES)

    def run(rules, *facts, exit_code=0):
        (tmp_path / "rules.yaml").write_text(rules)
        dataset = write_facts(tmp_path / "facts.json", facts or [fact("uses", "a.py", "re")])
        arguments = ("validate", dataset, "--repo", repo, "--rules", tmp_path / "rules.yaml")
        return audit.error(*arguments) if exit_code == 2 else audit.json(*arguments, exit_code=exit_code)

    return run


def findings(result):
    return [(each["rule"], each["severity"], each["ids"]) for each in result["findings"]]


def test_every_shipped_rule_has_cases_and_they_pass(audit):
    result = audit.json("rules", "test")
    assert (result["failed"], result["untested"]) == (0, [])
    listed = [rule for rule in audit.json("rules", "list")["rules"] if rule["type"] != "finding"]
    assert result["passed"] == sum(rule["cases"] for rule in listed) > 50


def test_the_published_schema_is_current_and_accepts_the_packs(audit):
    schema = json.loads((ROOT / "rules/schema.json").read_text())
    printed = json.loads(audit("rules", "schema").stdout)
    assert {name: part.get("properties", {}).keys() for name, part in schema["$defs"].items()} == {
        name: part.get("properties", {}).keys() for name, part in printed["$defs"].items()
    }, "run: audit rules schema > rules/schema.json"
    for path in packs().values():
        jsonschema.validate(yaml.safe_load(path.read_text(encoding="utf-8")), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"rules": {"a": {"truth": {"usess": "x"}}}}, schema)


def test_a_version_1_rule_file_still_works(audit):
    result = audit.json("rules", "test", ROOT / "tests/samples/rules-v1.yaml")
    assert (result["passed"], result["untested"]) == (6, [])


def test_a_wrong_case_fails_with_its_line(audit, tmp_path):
    text = (ROOT / "tests/samples/rules-v1.yaml").read_text().replace('expect: "false"', 'expect: "true"', 1)
    (tmp_path / "rules.yaml").write_text(text)
    line = text.splitlines().index("      import-is-no-definition:") + 1
    assert f"rules.yaml:{line}: defined-in-file" in audit("rules", "test", tmp_path / "rules.yaml", exit_code=1).stdout


def test_combinators_follow_three_valued_logic(check):
    atoms = {
        "true": "{uses: re}",
        "false": "{uses: os}",
        "ambiguous": "{uses: csv}",
        "unverifiable": "{uses: {name: re, in: no.py}}",
    }
    worth = {"true": 1, "false": 0, "ambiguous": 0.5, "unverifiable": 0.5}
    table = {}
    for (op, fold), left, right in itertools.product((("all", min), ("any", max)), atoms, atoms):
        undecided = "unverifiable" if "unverifiable" in (left, right) else "ambiguous"
        table[f"{{{op}: [{atoms[left]}, {atoms[right]}]}}"] = {1: "true", 0: "false"}.get(
            fold(worth[left], worth[right]), undecided
        )
    table |= {
        f"{{not: {text}}}": {"true": "false", "false": "true"}.get(outcome, outcome) for outcome, text in atoms.items()
    }
    rules = "".join(f"  r{n}: {{select: {{value: {n}}}, truth: {text}}}\n" for n, text in enumerate(table))
    result = check(f"rules:\n{rules}", *(fact(None, "a.py", str(n)) for n in range(len(table))), exit_code=1)
    assert dict(zip(table, (each["observed"] for each in result["facts"]), strict=True)) == table


def test_an_unselected_fact_is_unverifiable(check):
    (entry,) = check("extends: [code-facts]", {"claim": "The sky is blue.", "truth": True}, exit_code=1)["facts"]
    assert (entry["status"], entry["reason"], entry["rule"]) == ("unverifiable", "no-rule", None)


def test_own_rules_come_first_and_the_pack_stays(check):
    rules = "extends: [code-facts]\nrules: {loose: {select: {value: csv}, truth: {imports: $value}}}"
    result = check(rules, fact("uses", "a.py", "csv"), fact("uses", "a.py", "re"))
    assert [each["rule"] for each in result["facts"]] == ["loose", "uses"]


@pytest.mark.parametrize("moved", [True, False])
def test_options_move_an_ambiguous_case(check, moved):
    result = check(f"options: {{import-only: {moved}}}", fact("uses", "a.py", "csv", moved))
    assert (result["facts"][0]["status"], result["facts"][0]["reason"]) == ("confirmed", "import-only")


def test_a_value_inside_a_regular_expression_stands_for_itself(check):
    rules = r"rules: {todo: {truth: {contains: {regex: 'todo\(${Owner Name}\)$', ignore_case: true}}}}"
    facts = [fact(None, "a.py", None, owner == "ana", **{"Owner Name": owner}) for owner in ("ana", "a.a", "(")]
    assert check(rules, *facts)["ok"]


def test_invariants_and_severities(check):
    rules = "rules: {pairs: {group_by: pair, require: [{size: 2}, {same: [subject]}], severity: warning}}\n"
    facts = [
        fact("imports", *each, pair=pair) for *each, pair in [("a.py", "re", 1), ("b.py", "a", 1), ("a.py", "csv", 2)]
    ]
    assert findings(check(rules, *facts)) == [("pairs", "warning", ["F1", "F2"]), ("pairs", "warning", ["F3"])]
    assert findings(check(rules + "severity: {pairs: error}", *facts, exit_code=1))[0][1] == "error"
    assert findings(check(rules + "severity: {pairs: off}", *facts)) == []


def test_a_rule_that_can_never_apply_is_reported(check):
    result = check("rules: {pairs: {group_by: pair_ld, require: [{size: 2}]}}", fact("uses", "a.py", "re", pair_id=1))
    assert "did you mean 'pair_id'" in result["findings"][0]["message"]


def test_waivers_apply_and_go_stale(check, audit, repo, tmp_path):
    rules = "waivers:\n- {ids: [F1, F2], reason: kept on purpose}\n- {rule: duplicate-claim, reason: none left}\n"
    result = check(rules, fact("uses", "a.py", "os"), fact("uses", "a.py", "re"))
    assert (result["facts"][0]["status"], result["facts"][0]["waived"]) == ("mislabeled", "kept on purpose")
    assert findings(result) == [("stale-waiver", "warning", ["F2"]), ("stale-waiver", "warning", [])]
    assert "rules.yaml:3" in result["findings"][1]["message"]
    arguments = (
        tmp_path / "facts.json",
        "--repo",
        repo,
        "--rules",
        tmp_path / "rules.yaml",
        "--out",
        tmp_path / "new.json",
    )
    assert audit.json("correct", *arguments)["changes"] == []


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        ("rules:\n  a:\n    truth: {usess: re}", 3, "did you mean 'uses'"),
        ("rules:\n  a:\n    truth:\n      uses: {nam: re}", 4, "did you mean 'name'"),
        ("rules:\n  a:\n    selct: {}\n    truth: {uses: re}", 3, "did you mean 'select'"),
        ("rules:\n  a:\n    truth: {uses: re, imports: re}", 3, "exactly one key"),
        ("rules:\n  a:\n    truth: {uses: $vaule}", 3, "did you mean 'value'"),
        ("rules:\n  a:\n    truth: {contains: $truth}", 3, "gives the label away"),
        ("rules:\n  a:\n    select: {kind: real}\n    truth: {uses: re}", 3, "gives the label away"),
        (
            "rules:\n  a:\n    select:\n      claim: {matches: '('}\n    truth: {uses: re}",
            4,
            "invalid regular expression",
        ),
        ("rules:\n  a:\n    truth:\n      contains: {regex: '['}", 4, "invalid regular expression"),
        ("rules:\n  a:\n    truth:\n      matches: {pattern: x, language: pyton}", 4, "did you mean 'python'"),
        ("rules:\n  a:\n    truth: {holds: {relation: call}}", 3, "did you mean 'calls'"),
        ("rules:\n  a:\n    require: [{size: 2}]\n    severity: warn", 4, "did you mean 'warning'"),
        ("rules:\n  a: {truth: {uses: re}}\n  a: {truth: {uses: os}}", 3, "twice"),
        ("version: 1\nextends: [code-fact]", 2, "did you mean 'code-facts'"),
        ("version: 1\nextends: [rules.yaml]", 2, "extends this file"),
        ("version: 3", 1, "newer version"),
        ("waivers:\n- {ids: [F1]}", 2, "reason"),
        ("waivers:\n- {ids: [F1], reason: ' '}", 2, "reason"),
        ("severity:\n  label-leaks: error", 2, "did you mean 'label-leak'"),
        ("options:\n  imports-only: true", 1, "did you mean 'import-only'"),
    ],
)
def test_a_mistake_gets_file_line_and_hint(check, text, line, expected):
    message = check(text, exit_code=2)
    assert f"rules.yaml:{line}: " in message
    assert expected in message


def test_a_rule_file_maps_fields_pins_a_commit_and_names_subjects(audit, repo, tmp_path):
    pinned = repo.commit(FILES)
    repo.commit({"a.py": ""})
    (tmp_path / "facts.csv").write_text("key,text,gold,part\n007,The parser uses re.,yes,parser\n")
    fields = "{key: id, text: claim, gold: truth, part: subject}"
    (tmp_path / "rules.yaml").write_text(f"commit: {pinned}\nsubjects: {{parser: a.py}}\ndataset: {{fields: {fields}}}")
    result = audit.json("validate", tmp_path / "facts.csv", "--repo", repo, "--rules", tmp_path / "rules.yaml")
    assert (result["commit"], result["facts"][0]["id"]) == (pinned, "007")


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("a.py uses re", "true"),
        ("`a.py` Uses `re`.", "true"),
        ("The module `b.py` depends on `csv`.", "true"),
        ("`a.py` calls `re.compile`.", "true"),
        ("a.py calls re.compile().", "true"),
        ("The constant LIMIT is defined in b.py.", "false"),
        ("`LIMIT` is imported by `b.py`", "true"),
        ("`a.py` doesn't use `os`.", "true"),
        ("`a.py` uses the `re` module.", "true"),
        ("a.py defines a constant named `LIMIT`.", "true"),
        ("`c.py` exists.", "false"),
        ("`a.py` uses `re` and `os`.", "false"),
        ("`a.py` never uses `re`.", "false"),
        ("`LIMIT` is not defined in `a.py`.", "false"),
        ("a.py imports nothing.", "unverifiable"),
        ("Nobody uses re.", "unverifiable"),
        ("LIMIT is defined in settings.", "unverifiable"),
    ],
)
def test_plain_english(check, claim, expected):
    result = check("version: 1", {"claim": claim, "truth": True}, exit_code=int(expected != "true"))
    assert result["facts"][0]["observed"] == expected
