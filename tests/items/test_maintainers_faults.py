"""The kinds of fault that maintainers have had to fix are named with no flag."""

import json

import pytest

import auditor
from tests.support.dialects import lines, save

CASES = {
    "instruction-args-vs-prompt": "constraint-mismatch",
    "span-inside-a-token": "span-cuts-word",
    "odd-number-of-choices": "odd-choice-count",
    "key-vs-worked-solution": "answer-mismatch",
    "latex-eaten-by-json-escape": "eaten-backslash",
}


def found(path):
    return [(each["rule"], each["severity"], *each["ids"]) for each in auditor.validate(path)["findings"]]


@pytest.mark.parametrize("kind", CASES)
def test_the_shared_cases(shared, kind):
    folder = shared / "cases/benchmarks"
    case = next(each for each in json.loads((folder / "index.json").read_text()) if each["kind"] == kind)
    findings = found(folder / case["args"][1])
    assert [key for rule, _, key in findings if rule == CASES[kind]] == case["must_flag"]
    assert {key for *_, key in findings} == set(case["must_flag"])
    assert "exit 1" not in case["expected"] or {severity for _, severity, _ in findings} == {"error"}


def offering(count, row):
    return {"question": f"Which is {row}?", "choices": [f"{row + at}" for at in range(count)], "answer": "AB"[row % 2]}


def test_each_file_has_its_own_usual_number_of_choices(tmp_path):
    save(tmp_path / "four.jsonl", lines([offering(3 if row == 11 else 4, row) for row in range(12)]))
    save(tmp_path / "three.jsonl", lines([offering(3, row) for row in range(20, 32)]))
    assert found(tmp_path) == [("odd-choice-count", "warning", "four/11")]


def test_a_category_may_have_its_own_number_of_choices(tmp_path):
    rows = [{**offering(4 if row > 1 else 2, row), "category": "sums" if row > 1 else "pairs"} for row in range(14)]
    assert found(save(tmp_path / "set.jsonl", lines(rows))) == []


def test_an_equation_names_its_row_and_changes_no_key(audit, tmp_path):
    rows = [
        {"id": f"s{row}", "question": f"What is {row} and 4?", "Equation": f"( {row}.0 + 4.0 )", "answer": row + 4}
        for row in range(3)
    ]
    rows[1]["answer"] = 9
    path = save(tmp_path / "set.jsonl", lines(rows))
    assert found(path) == [("answer-mismatch", "error", "s1")]
    # Either of the two may be the wrong one.
    assert "no source can prove" in audit.error("correct", path, "--out", tmp_path / "copy.jsonl")


def test_checkers_in_the_cells_of_a_table(tmp_path):
    path = tmp_path / "prompts.csv"
    path.write_text(
        "key,prompt,instruction_id_list,kwargs\n"
        + "".join(
            f"{key},Write {asked} paragraphs.,['length_constraints:number_paragraphs'],[{{'num_paragraphs': 3}}]\n"
            for key, asked in ((7, "three"), (8, "five"))
        )
    )
    assert found(path) == [("constraint-mismatch", "error", "8")]
