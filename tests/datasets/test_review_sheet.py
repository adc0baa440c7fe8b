"""`audit correct --review`: the sheet holds what needs a person, and `--decisions` takes it back."""

import csv
import json

import pytest

import auditor
from tests.support.facts import write_facts

CLAIMS = [
    ("`a.py` uses MongoDB", True),
    ("`a.py` uses `psycopg2`", False),
    ("`a.py` uses `psycopg2` to keep orders", True),
    ("`a.py` imports `psycopg2`", True),
    ("`a.py` uses `redis`", True),
]


@pytest.fixture
def facts(repo, tmp_path):
    repo.commit({"a.py": "import psycopg2\nconn = psycopg2.connect('')\n"})
    return write_facts(tmp_path / "facts.json", [{"claim": claim, "truth": truth} for claim, truth in CLAIMS])


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return {row["id"]: row for row in csv.DictReader(file)}


def decide(sheet, **decisions):
    rows = [row | {"decision": decisions.get(key, ""), "reason": "looked"} for key, row in rows_of(sheet).items()]
    with sheet.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


@pytest.mark.parametrize(("start", "second_label"), [("facts.json", False), ("copy.json", True)])
def test_a_sheet_of_facts_applies_to_the_original_and_to_the_copy(audit, repo, facts, tmp_path, start, second_label):
    sheet, final = tmp_path / "review.csv", tmp_path / "final.json"
    result = audit.json(
        "correct", facts, "--repo", repo, "--out", tmp_path / "copy.json", "--review", sheet, exit_code=1
    )
    assert [each["id"] for each in result["changes"]] == ["F2"]
    rows = rows_of(sheet)
    problems = {key: row["problem"] for key, row in rows.items()}
    assert problems == {"F1": "unsupported", "F5": "unsupported", "F3": "unverifiable"}
    assert "a.py:2  conn = psycopg2.connect('')" in rows["F3"]["witnesses"]
    assert not any(row["decision"] for row in rows.values())

    decide(sheet, F1="keep", F5="false")
    audit("correct", tmp_path / start, "--decisions", sheet, "--out", final)
    after = audit.json("validate", final, "--repo", repo, exit_code=1)["facts"]
    assert [each["label"] for each in after] == [True, second_label, True, True, False]
    assert (after[0]["status"], after[0]["waived"]) == ("unsupported", "decided in a review: looked")


def test_a_sheet_needs_no_copy_and_never_replaces_decisions(audit, repo, facts, tmp_path):
    sheet = tmp_path / "review.csv"
    assert "No copy was written" in audit("correct", facts, "--repo", repo, "--review", sheet, exit_code=1).stdout
    decide(sheet, F1="keep")
    assert "--force" in audit.error("correct", facts, "--repo", repo, "--review", sheet, "--out", tmp_path / "c.json")
    assert rows_of(sheet)["F1"]["decision"] == "keep"
    assert not (tmp_path / "c.json").exists()
    audit.error("correct", facts, "--repo", repo, "--review", tmp_path / "c.json", "--out", tmp_path / "c.json")


def test_a_benchmarks_findings_go_to_the_sheet(tmp_path):
    items = [
        {"id": "q1", "question": "What is 2 + 2?", "choices": ["3", "4", "5"], "answer": "B"},
        {"id": "q2", "question": "What is 2 + 3?", "choices": ["5", "6", "7"], "answer": "E"},
    ]
    quiz, sheet = tmp_path / "quiz.jsonl", tmp_path / "review.csv"
    quiz.write_text("".join(f"{json.dumps(each)}\n" for each in items))
    assert not auditor.correct(quiz, review=sheet).ok
    (row,) = rows_of(sheet).values()
    assert (row["id"], row["choices"], row["answer"]) == ("q2", "A. 5\nB. 6\nC. 7", "E")
    decide(sheet, q2="A")
    assert [each["answer"] for each in auditor.correct(quiz, decisions=sheet).records] == ["B", "A"]
