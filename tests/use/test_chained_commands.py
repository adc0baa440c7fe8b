"""One command's output as the next one's input, on datasets with layouts, side files and gold."""

import csv
import json
import sqlite3

import pytest

from auditor.workflows import side_copies
from tests.support.dialects import lines, save

QUERIES = [
    ("zoo", "SELECT nam FROM t"),
    ("zoo", "SELECT name FROM t"),
    ("zoo", "SELECT legs FROM t"),
    ("gone", "SELECT 1"),
]
MARKS = "id,model,correct\n0,x,1\n1,x,0\n2,x,1\n3,x,1\n0,y,0\n1,y,1\n2,y,1\n3,y,1\n"
TALK = {
    "sample_id": "c",
    "conversation": {"session_1": [{"speaker": "Al", "dia_id": "D1:1", "text": "I keep bees at home."}]},
    "qa": [{"question": "What does Al keep?", "answer": "bees", "evidence": ["D1:2"], "category": 1}],
}


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(tmp_path):
    return lambda name, content: save(tmp_path / name, content if isinstance(content, str) else lines(content))


@pytest.fixture
def queries(tmp_path, write):
    (tmp_path / "database").mkdir()
    database = sqlite3.connect(tmp_path / "database/zoo.sqlite")
    database.executescript("CREATE TABLE t (name, legs); INSERT INTO t VALUES ('emu', 2);")
    database.close()
    write("marks.csv", MARKS)
    rows = [{"id": at, "db_id": name, "question": "Which?", "query": sql} for at, (name, sql) in enumerate(QUERIES)]
    return write("dev.jsonl", rows)


def scores(result):
    return {cell["model"]: (cell["accuracy"]["k"], cell["accuracy"]["n"]) for cell in result["cells"]}


def test_a_review_sheet_shows_the_gold_and_no_row_that_only_lacks_its_database(audit, queries, tmp_path):
    audit("correct", queries, "--review", "sheet.csv", "--out", "copy.jsonl", exit_code=1)
    rows = csv.DictReader((tmp_path / "sheet.csv").read_text().splitlines())
    assert [(row["id"], row["answer"], row["problem"]) for row in rows] == [("0", "SELECT nam FROM t", "bad-sql")]


@pytest.mark.parametrize("limit", [100, 10**6])
def test_large_databases_stay_where_they_are(audit, queries, write, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(side_copies, "MOST_COPIED_BYTES", limit)
    decisions = write("decided.csv", "id,decision\n0,drop\n")
    said = audit("correct", queries, "--decisions", decisions, "--out", "out/dev.jsonl").output
    assert (tmp_path / "out/database").exists() == (limit > 100) == ("--data databases=" not in said)


def test_a_mark_by_the_old_gold_is_left_out_where_the_log_is_older_than_the_copy(audit, queries, write):
    decisions = write("decided.csv", "id,decision\n0,SELECT name FROM t\n3,drop\n")
    audit("correct", queries, "--decisions", decisions, "--out", "copy.jsonl")
    assert scores(audit.json("rescore", "marks.csv", "--facts", "copy.jsonl")) == {"x": (1, 2), "y": (2, 2)}
    write("later.csv", "id,model,correct\n0,x,1\n1,x,0\n2,x,1\n")
    later = audit.json("rescore", "later.csv", "--facts", "copy.jsonl")
    assert scores(later) == {"x": (2, 3)}
    assert "--baseline" in later["notices"][0]


def test_a_tie_that_rests_on_a_faulty_task_is_a_changed_ranking(audit, queries):
    said = audit("rescore", "marks.csv", "--facts", queries).output
    assert "a ranking changes" in said
    assert "our own reading" not in said


def test_tasks_that_a_harness_could_not_evaluate_are_no_unread_replies(audit, write):
    tasks = [{"instance_id": f"t{at}", "repo": "a/b", "base_commit": "a" * 40, "patch": ""} for at in range(3)]
    write("a.json", json.dumps({"resolved_ids": [], "unresolved_ids": ["t0"], "error_ids": ["t1", "t2"]}))
    write("b.json", json.dumps({"resolved_ids": ["t0"], "unresolved_ids": ["t1", "t2"]}))
    said = audit("rescore", "a.json", "b.json", "--facts", write("tasks.jsonl", tasks)).output
    assert "not evaluated" in said
    assert "unread" not in said


def test_diff_shows_a_change_to_the_evidence_alone(audit, write):
    decisions = write("decided.csv", 'id,field,decision\nc/0,evidence,"[""D1:1""]"\n')
    audit("correct", write("talk.jsonl", [TALK]), "--decisions", decisions, "--out", "copy.jsonl")
    result = audit.json("diff", "talk.jsonl", "copy.jsonl", "--exit-code", exit_code=1)
    assert [each["fields"] for each in result["edited"]] == [{"evidence": {"before": '["D1:2"]', "after": '["D1:1"]'}}]
    assert result["reworded"] == []


def test_another_format_is_no_edit(audit, write):
    row = {"question": "Who?", "answer": "Al", "tags": ["a", "b"], "level": 2.0, "seen": True, "note": None}
    write("set.csv", "question,answer,tags,level,seen,note\nWho?,Al,\"['a', 'b']\",2,TRUE,\n")
    audit("diff", write("set.jsonl", [row]), "set.csv", "--exit-code")


def test_a_broken_line_of_a_joined_file_is_no_missing_gold(audit, write):
    write("keys.jsonl", '{"id": "a", "key": 1}\n{"id": "b", "key": 2}\n{"id": "c", "key": 3,}\n')
    rules = (
        "version: 2\nlayout:\n  join: {gold: {file: keys.jsonl}}\n  fields: {question: row.q, answer: row.gold.key}\n"
    )
    dataset = write("set.jsonl", [{"id": key, "q": f"What is {key}?"} for key in "abc"])
    assert "keys.jsonl:3" in audit.error("validate", dataset, "--rules", write("rules.yaml", rules))


def fixing(write, fix):
    write("set.jsonl", [{"question": "What do 3 pens cost?", "answer": 4.5, "price": 1.1}])
    write("rules.yaml", f"version: 2\nrules:\n  cost:\n    assert: item.answer < 4\n    fix: {{answer: {fix}}}\n")
    return "correct", "set.jsonl", "--rules", "rules.yaml", "--out", "copy.jsonl"


def test_a_fix_writes_no_rounding_error(audit, write, tmp_path):
    audit(*fixing(write, "3 * row.price"))
    assert json.loads((tmp_path / "copy.jsonl").read_text())["answer"] == 3.3


def test_a_fix_with_no_value_says_why(audit, write):
    assert "its fix has no value: row has no field 'due'" in audit(*fixing(write, "row.due"), exit_code=1).output
