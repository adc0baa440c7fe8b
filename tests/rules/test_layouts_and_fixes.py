"""From records to rows by a rule file's layout, and back into a corrected copy."""

import json
import shutil
from pathlib import Path

import pytest

import auditor

SAMPLE = Path(__file__).parents[1] / "samples/rules-v2.yaml"
QUESTIONS = [
    {"q": "What does a pen cost?", "sku": "pen", "gold": {"text": "5"}, "evidence": ["t1", "t9"]},
    {"q": "What does ink cost?", "sku": "ink", "gold": {"text": "2"}, "evidence": []},
]
TALKS = [{"name": "monday", "dialogue": [{"id": "t1"}], "qa": QUESTIONS}]


@pytest.fixture
def shop(write):
    write("talks.json", TALKS)
    write("shop.json", {"prices": {"pen": 4, "ink": 2}})
    shutil.copy(SAMPLE, "rules.yaml")
    return "talks.json", "--rules", "rules.yaml"


def test_a_version_2_rule_file_still_works(audit):
    result = audit.json("rules", "test", SAMPLE)
    assert (result["passed"], result["untested"]) == (7, [])


def test_a_case_checks_its_fix(audit, write):
    write("rules.yaml", SAMPLE.read_text().replace("fixed: {answer: 4}", "fixed: {answer: 3}"))
    assert (
        "expected the fix {'answer': 3}, got {'answer': 4}" in audit("rules", "test", "rules.yaml", exit_code=1).output
    )


def test_nested_rows_are_checked_and_shown(audit, shop):
    found = audit.json("validate", *shop, exit_code=1)["findings"]
    assert [(each["rule"], each["ids"]) for each in found] == [
        ("evidence-exists", ["monday/0"]),
        ("price-is-the-shops", ["monday/0"]),
    ]
    assert found[0]["message"] == "monday/0: there is no turn t9"
    (item,) = audit.json("show", "talks.json", "monday/1", *shop[1:])["items"]
    wanted = {"id": "monday/1", "question": "What does ink cost?", "context": None, "choices": [], "answer": "2"}
    assert wanted.items() <= item.items()


def test_a_fix_changes_one_cell_of_the_copy(audit, shop):
    result = audit.json("correct", *shop, "--out", "copy.json", exit_code=1)
    assert [(each["id"], each["before"], each["after"], each["rule"]) for each in result["changes"]] == [
        ("monday/0", "5", "4", "price-is-the-shops")
    ]
    assert [each["rule"] for each in result["findings"]] == ["evidence-exists"]
    assert Path("copy.json").read_text() == Path("talks.json").read_text().replace('"5"', '"4"')


def test_a_fix_also_ends_what_other_rules_found_of_that_key(audit, write):
    write("sums.json", [{"question": f"Sum {at}?", "equation": f"{at} + 1", "answer": 3} for at in (2, 4)])
    rule = "{assert: calc(row.equation) == item.answer, fix: {answer: calc(row.equation)}}"
    write("rules.yaml", f"version: 2\nrules: {{sum: {rule}}}")
    found = audit.json("validate", "sums.json", "--rules", "rules.yaml", exit_code=1)["findings"]
    assert {each["rule"] for each in found} == {"sum", "answer-mismatch"}
    assert audit.json("correct", "sums.json", "--rules", "rules.yaml", "--out", "copy.json")["findings"] == []
    assert auditor.correct("sums.json", rules="rules.yaml").records[1]["answer"] == 5


def test_a_waived_finding_is_not_fixed(audit, shop, write):
    write("rules.yaml", f"{SAMPLE.read_text()}waivers: [{{rule: price-is-the-shops, reason: An old price.}}]")
    assert audit.json("correct", *shop, "--out", "copy.json", exit_code=1)["changes"] == []


def test_fixes_that_disagree_are_left_to_a_person(audit, write):
    write("rows.csv", "id,size\na,1\nb,2\n")
    rules = "{two: {assert: row.size == '2', fix: {size: '2'}}, more: {assert: row.size != '1', fix: {size: '3'}}}"
    write("rules.yaml", f"version: 2\nrules: {rules}")
    assert audit.json("correct", "rows.csv", "--rules", "rules.yaml", "--out", "c.csv", exit_code=1)["changes"] == []


def test_rows_that_an_expression_picks_can_be_dropped_and_rescored(audit, shop, write):
    write("rules.yaml", SAMPLE.read_text().replace("rows: row.qa", "rows: row.qa.filter(each, has(each.sku))"))
    write("sheet.csv", "id,decision\nmonday/0,drop\n")
    audit("correct", *shop, "--decisions", "sheet.csv", "--out", "copy.json")
    assert json.loads(Path("copy.json").read_text()) == [{**TALKS[0], "qa": QUESTIONS[1:]}]
    write("log.csv", "id,model,prediction\nmonday/0,m,5\nmonday/1,m,3\n")
    (cell,) = audit.json("rescore", "log.csv", "--facts", *shop)["cells"]
    assert (cell["accuracy"]["k"], cell["accuracy"]["n"]) == (1, 2)


def test_another_side_file_is_named_on_the_command_line(audit, shop, write):
    write("elsewhere/prices.yaml", "prices: {pen: 5, ink: 2}")
    found = audit.json("validate", *shop, "--data", "shop=elsewhere/prices.yaml", exit_code=1)["findings"]
    assert [each["rule"] for each in found] == ["evidence-exists"]
    assert "did you mean 'shop'" in audit.error("validate", *shop, "--data", "shops=shop.json")


@pytest.mark.parametrize("by", ["id", "position"])
def test_files_are_joined(audit, write, by):
    write("asked.json", [{"id": 1, "q": "One?"}, {"id": 2, "q": "Two?"}])
    gold = [{"id": 1, "a": "x"}, {"id": 2, "a": "y"}]
    write("gold/asked.json", gold[::-1] if by == "id" else gold)
    join = f"join: {{gold: {{file: 'gold/{{name}}', by: {by}}}}}"
    write("rules.yaml", f"version: 2\nlayout:\n  {join}\n  fields: {{question: row.q, answer: row.gold.a}}")
    assert [each["answer"] for each in audit.json("show", "asked.json", "--rules", "rules.yaml")["items"]] == ["x", "y"]


def test_files_of_different_lengths_are_not_joined_by_position(refusal, write):
    write("gold.json", [{"a": 1}])
    assert "cannot be joined" in refusal(
        [{"q": 1}, {"q": 2}], "layout: {join: {gold: {file: gold.json, by: position}}}"
    )


def test_show_tells_a_dataset_from_a_log(audit, write):
    write("quiz.csv", "id,question,A,B,answer\nq,Even?,3,4,B\n")
    write("log.csv", "id,question,answer,model,prediction\nq,Even?,true,m,true\n")
    assert audit.json("show", "quiz.csv")["items"][0]["choices"] == ["3", "4"]
    assert audit.json("show", "log.csv")["transcripts"][0]["model"] == "m"


@pytest.mark.parametrize(
    "table",
    ["question,A,B,answer\nEven?,3,4,B\n", "Part no.,it's {odd}\n7,\n", "prompt,id,expected_behavior\nGo.,a,Goes.\n"],
)
def test_init_writes_a_working_file_for_any_table(audit, write, table):
    write("table.csv", table)
    audit("init", "table.csv")
    assert audit.json("rules", "test", "audit-rules.yaml")["passed"] == 2
    assert audit.json("validate", "table.csv", "--rules", "audit-rules.yaml")["coverage"][0]["passed"] == 1


def test_validate_knows_scenarios_with_no_flag(audit, write):
    write("set.csv", "item_id,Prompt,Expected behavior,pair_id\na,Say red.,Says red.,P\n")
    assert [each["rule"] for each in audit.json("validate", "set.csv", exit_code=1)["findings"]] == [
        "pairs-are-complete"
    ]
