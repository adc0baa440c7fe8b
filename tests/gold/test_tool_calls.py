import csv
import json
import random

import jsonschema
import pytest

from auditor.checks.tools.arguments import Arguments
from auditor.checks.tools.calls import calls_in
from auditor.checks.tools.offered import schema_of

SCHEMA = {
    "type": "object",
    "properties": {
        "city": {"type": "string"},
        "unit": {"type": "string", "enum": ["celsius", "kelvin"]},
        "days": {"type": "array", "items": {"$ref": "#/$defs/day"}},
    },
    "required": ["city"],
    "$defs": {"day": {"type": "object", "properties": {"n": {"type": "integer"}}, "additionalProperties": False}},
}
ARGUMENTS = [
    {"city": "Oslo", "days": [{"n": 1}], "unit": None},
    {"town": "Oslo"},
    {"city": "Oslo", "unit": "C"},
    {"city": "Oslo", "days": [{"n": "1"}]},
    {"city": "Oslo", "days": [{"m": 1}]},
]
OPENAI, ANTHROPIC = (
    [{"type": "function", "function": {"name": "weather", "parameters": SCHEMA}}],
    [{"name": "weather", "input_schema": SCHEMA}],
)


def openai_calls(given):
    return [{"id": "c", "type": "function", "function": {"name": "weather", "arguments": json.dumps(given)}}]


def as_code(given):
    return f"[weather({', '.join(f'{name}={value!r}' for name, value in given.items())})]"


FORMS = {
    "openai": lambda given: {"question": "Cold?", "tools": OPENAI, "expected_tool_calls": openai_calls(given)},
    "messages": lambda given: {"tools": OPENAI, "messages": [{"role": "assistant", "tool_calls": openai_calls(given)}]},
    "anthropic": lambda given: {
        "prompt": "Cold?",
        "tools": ANTHROPIC,
        "gold": [{"type": "text", "text": "f(x)"}, {"type": "tool_use", "name": "weather", "input": given}],
    },
    "printed": lambda given: {"query": "Cold?", "Functions": repr(OPENAI), "answers": repr(openai_calls(given))},
    "code": lambda given: {"query": "Cold?", "tools": OPENAI, "answer": as_code(given)},
    "beside-an-answer": lambda given: {"tools": OPENAI, "answer": "Yes", "tool_calls": openai_calls(given)},
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_same_faults(form, write, found):
    path = write("calls.jsonl", [FORMS[form](each) for each in ARGUMENTS])
    assert set(found(path)) == {("bad-call", "error", key) for key in "1234"}


def test_calls_saved_as_text_in_a_csv_file_have_a_path_and_a_value(tmp_path, audit):
    with (path := tmp_path / "calls.csv").open("w", newline="") as file:
        rows = [["Cold?", json.dumps(ANTHROPIC), json.dumps(openai_calls(each))] for each in ARGUMENTS[::3]]
        csv.writer(file).writerows([["question", "tools", "ground_truth"], *rows])
    (finding,) = audit.json("validate", path, exit_code=1)["findings"]
    assert finding["message"] == '1: weather.days[0].n: "1" is not of type integer'


def test_questions_that_only_list_tools_stay_items(write, audit):
    rows = [{"question": f"Derivative {n}?", "tools": ["calculator"], "answer": f"cos({n})"} for n in range(3)]
    assert audit.json("show", write("items.jsonl", rows))["kind"] == "items"


def test_arguments_are_judged_as_jsonschema_judges_them():
    chance, strict = random.Random(0), jsonschema.Draft202012Validator({**SCHEMA, "additionalProperties": False})
    values = ["kelvin", "x", 1, 1.5, True, [], [{"n": 2}], [{"n": "2"}], [{"m": 2}], {}]
    verdicts = set()
    for _ in range(300):
        names = [
            name for name in ("city", "unit", "days", "other") if chance.random() < (0.9 if name == "city" else 0.3)
        ]
        given = {name: chance.choice(values) for name in names}
        (call,) = calls_in(chance.choice([as_code, openai_calls])(given))
        assert call.arguments == given
        misfits = Arguments(schema_of(ANTHROPIC[0])).given("weather", call.arguments, False)
        verdicts.add(is_valid := strict.is_valid(given))
        assert any(each.is_fatal for each in misfits) != is_valid, given
    assert verdicts == {True, False}


@pytest.mark.parametrize(
    ("gold", "worst"),
    [
        ({"city": ["Oslo"], "unit": ["", "Celsius"], "days": [[{"n": [1, ""]}]]}, None),
        ({"city": ["Oslo"], "other": ["", 1]}, "warning"),
        ({"city": ["Oslo"], "other": [1]}, "error"),
        ({"city": ["Oslo"], "unit": ["C", "celsius"]}, "warning"),
        ({"city": ["Oslo"], "unit": ["C"]}, "error"),
        ({"city": ["", "Oslo"]}, "warning"),
        ({"city": "Oslo"}, "error"),
        ({"unit": ["kelvin"]}, "error"),
        ({"city": ["Oslo"], "days": ["data['days']"]}, "warning"),
        ({"city": ["Oslo"], "days": [[{"n": ["two"]}]]}, "error"),
    ],
)
def test_accepted_values_are_an_error_only_where_no_call_satisfies_both(gold, worst):
    fatal = {each.is_fatal for each in Arguments(schema_of(ANTHROPIC[0])).accepted("weather", gold)}
    assert ("error" if True in fatal else "warning" if fatal else None) == worst


def test_a_file_and_its_folder_give_the_same_fault(bfcl, found):
    assert found(bfcl) == found(bfcl.parent) == [("bad-call", "error", "simple_1")]


def test_the_witness_is_the_line_of_the_gold(bfcl, audit):
    assert "possible_answer/simple.json:2" in audit("validate", bfcl, exit_code=1).stdout


def test_a_pattern_that_takes_too_long_is_not_checked(write, found, monkeypatch):
    monkeypatch.setattr("auditor.core.limits.REGEX_SECONDS", 0.05)
    tools = [{"name": "f", "parameters": {"properties": {"code": {"pattern": "^(a|aa)+$"}}}}]
    rows = [{"tools": tools, "gold": [f"f(code='{code}')"]} for code in ("aa", "b", "a" * 60 + "b")]
    assert found(write("calls.jsonl", rows)) == [("bad-call", "error", "1"), ("not-checked", "warning", "2")]


def test_a_question_without_gold_is_an_error_and_a_missing_file_is_not_checked(bfcl, found):
    gold = bfcl.parent / "possible_answer/simple.json"
    gold.write_text(gold.read_text().replace('"id": "simple_1"', '"id": "simple_9"'))
    assert found(bfcl) == [("no-gold", "error", "simple_1"), ("gold-without-question", "warning", "simple_9")]
    moved = gold.rename(bfcl.parent.parent / "gold.json")
    assert found(bfcl, exit_code=0) == [("not-checked", "warning", *(f"simple_{number}" for number in range(4)))]
    assert ("no-gold", "error", "simple_1") in found(bfcl, "--data", f"gold={moved}")


def test_a_rule_file_with_no_layout_adds_to_the_pack(bfcl, write, found):
    rules = write(
        "own.yaml", "version: 2\nrules:\n  own: {assert: '!row.gold.id.endsWith(\"3\") && has(row.function)'}\n"
    )
    assert set(found(bfcl, "--rules", rules)) == {("own", "error", "simple_3"), ("bad-call", "error", "simple_1")}
