"""Several sheets: what they agree on is applied, and the rest is listed."""

import pytest

import auditor
from tests.support.dialects import lines, save
from tests.support.items import load_any

ROWS = [{"question": f"Which shelf holds box {n}?", "choices": ["top", "low", "far"], "answer": "A"} for n in range(7)]
ADA = "id,decision,reason\n0,B,looked\n1,drop,\n2,keep,\n3,B,low\n4,drop,\n5,C,\n6,,\n"
BEN = "id;decision;reason\n0;low;asked\n1;DROP;\n2;A;\n3;C;far\n4;keep;\n5;;\n"


@pytest.fixture
def arguments(tmp_path):
    def with_sheets(*texts):
        sheets = [save(tmp_path / f"{at}.csv", text) for at, text in enumerate(texts)]
        flags = [word for sheet in sheets for word in ("--decisions", sheet)]
        return "correct", save(tmp_path / "a.jsonl", lines(ROWS)), *flags, "--out", tmp_path / "b.jsonl"

    return with_sheets


def test_only_what_nobody_disputes_is_applied(audit, arguments, tmp_path):
    result = audit.json(*arguments(ADA, BEN), exit_code=1)
    assert [item.answer for item in load_any(tmp_path / "b.jsonl").rows] == ["B", "A", "A", "A", "C", "A"]
    assert result["changes"][0]["reason"] == "looked; asked"
    found = result["reviewers"]
    assert [(each["id"], [one["decision"] for one in each["opinions"]]) for each in found["disputes"]] == [
        ("3", ["B", "C"]),
        ("4", ["drop", "keep"]),
    ]
    assert (found["agreement"]["k"], found["agreement"]["n"], found["decided_once"]) == (3, 5, ["5"])
    # Of 10 decisions, 3 each are B, drop and keep: 1 - (4 / 10) / ((100 - 28) / 90).
    assert found["alpha"] == pytest.approx(0.5)
    text = " ".join(audit(*arguments(ADA, BEN), exit_code=1).output.split())
    assert "agree on 3 of 5 rows" in text
    assert "'C' (far)" in text


def test_a_row_is_decided_as_a_whole():
    key = {"id": 0, "decision": "B"}
    result = auditor.correct(
        ROWS, decisions=[[key, {"id": 0, "field": "question", "decision": "Which is low?"}], [key]]
    )
    assert (result.records, result["ok"]) == (ROWS, False)


def test_sheets_that_share_no_row_are_all_applied(audit, arguments):
    assert "agreement is not known" in " ".join(
        audit(*arguments("id,decision\n0,B\n", "id,decision\n1,C\n")).output.split()
    )


def test_one_sheet_for_another_dataset_stops_all(audit, arguments, tmp_path):
    own = f"id,decision,fingerprint\n0,B,{load_any(ROWS).fingerprint}\n"
    assert "1.csv: was made from" in audit.error(*arguments(own, "id,decision,fingerprint\n0,B,0123456789abcdef\n"))
    assert not (tmp_path / "b.jsonl").exists()
