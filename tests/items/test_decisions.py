import json
from pathlib import Path

import pytest

import auditor
from auditor.datasets.reader import read_table
from tests.support.dialects import DIALECTS, FACTS, lines, save
from tests.support.items import load_any

QUIZ = [
    {"question": "Which is a metal?", "choices": ["tin", "wool", "oak"], "answer": 0},
    {"question": "What is 1 + 1?", "choices": ["1", "2", "3"], "answer": 2},
    {"question": "Which is a fish?", "choices": ["cow", "cod", "cat"], "answer": 1},
]


@pytest.fixture
def correct(tmp_path):
    def arguments(sheet, records=QUIZ):
        source = save(tmp_path / "a.jsonl", lines(records))
        return "correct", source, "--decisions", save(tmp_path / "sheet.csv", sheet), "--out", tmp_path / "b.jsonl"

    return arguments


def test_the_lineage_keeps_each_reason_as_a_decision(audit, correct, tmp_path):
    result = audit.json(*correct("ID;Decision;Reason\n0;DROP;unclear\n1;B;two\n2;keep;checked\n2;;\n"))
    assert (tmp_path / "b.jsonl").read_text() == lines([QUIZ[1] | {"answer": 1}, QUIZ[2]])
    (step,) = json.loads(Path(result["sidecar"]).read_text())["lineage"]
    assert [
        (each["id"], each["before"], each["after"], each["reason"], each["basis"])
        for each in step["changes"] + step["kept"]
    ] == [
        ("0", "A", None, "unclear", "decision"),
        ("1", "C", "B", "two", "decision"),
        ("2", "B", "B", "checked", "decision"),
    ]
    # Its only 0 is gone, and the copy still counts from 0.
    assert [item.answer for item in load_any(tmp_path / "b.jsonl").rows] == ["B", "B"]
    changed = audit.json("diff", tmp_path / "a.jsonl", tmp_path / "b.jsonl")
    assert [[each["id"] for each in changed[key]] for key in ("removed", "relabelled", "reworded")] == [
        ["0"],
        ["0"],
        [],
    ]


@pytest.mark.parametrize(
    "sheet, message",
    [
        ("id,decision\n0,B\n7,A\n", "has no id '7'"),
        ("id,decision\n0,D\n", "'D' is none of the choices (A to C)"),
        ("id,decision\n0,dorp\n", "did you mean 'drop'"),
        ("id,decision\n1,2\n", "one choice's index and another's text; write B or C"),
        ("id,decision\n0,B\n0,keep\n", "was decided as 'B'"),
        ("id,decision,fingerprint\n0,B,0123456789abcdef\n", "was made from the dataset 0123456789abcdef"),
        ("id,verdict\n0,B\n", "no column 'decision'"),
        ("id,decision,field\n0,tin,choices\n", "write the new 'choices' as JSON"),
    ],
)
def test_a_sheet_that_cannot_be_applied_writes_nothing(audit, correct, tmp_path, sheet, message):
    assert message in audit.error(*correct(sheet))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jsonl", "sheet.csv"]


def test_the_sheet_is_not_overwritten_and_items_need_one(audit, correct, tmp_path):
    arguments = correct("id,decision\n0,B\n")
    sheet = save(tmp_path / "sheet.jsonl", lines([{"id": 0, "decision": "B"}]))
    assert "would change the input" in audit.error(*arguments[:3], sheet, "--out", sheet)
    assert "--decisions" in audit.error(*arguments[:2], *arguments[4:])


@pytest.mark.parametrize(
    "old, decision, new",
    [
        ("2 + 2 = 5\n#### 5", "$4.00", "2 + 2 = 5\n#### 4"),
        (5, "4.5", 4.5),
        (["Ada", "A. L."], "Grace", ["Grace"]),
        ({"value": "Ada", "aliases": ["A. L."]}, "Grace", {"value": "Grace", "aliases": []}),
        ("Yes", "FALSE", "No"),
    ],
)
def test_a_new_key_has_the_shape_of_the_old(old, decision, new):
    result = auditor.correct([{"question": "?", "answer": old}], decisions=[{"id": "0.0", "decision": decision}])
    assert result.records == [{"question": "?", "answer": new}]


def test_a_choice_is_mended_by_naming_its_column():
    sheet = [{"id": 0, "field": "choices.1", "decision": "silk"}]
    assert auditor.correct(QUIZ, decisions=sheet).records[0]["choices"] == ["tin", "silk", "oak"]


def test_facts_take_decisions_with_no_repository_and_keep_their_pin(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(Path("a.json"), json.dumps({"_meta": {"commit": "abc1234"}, "facts": FACTS}))
    save(Path("sheet.csv"), f"id,decision\n{FACTS[0]['id']},{not FACTS[0]['truth']}\n")
    audit("correct", "a.json", "--decisions", "sheet.csv", "--out", "b.json")
    copy = load_any("b.json")
    assert (copy.rows[0].label, copy.pinned_commit) == (not FACTS[0]["truth"], "abc1234")


@pytest.mark.parametrize("name", DIALECTS)
@pytest.mark.parametrize("dropped", [{0}, {1, len(FACTS) - 1}])
def test_rows_are_taken_out_of_every_format(tmp_path, name, dropped):
    table = read_table(save(tmp_path / name, DIALECTS[name](FACTS)))
    sheet = [{"id": FACTS[row]["id"], "decision": "drop"} for row in dropped]
    auditor.correct(tmp_path / name, decisions=sheet, out=tmp_path / "out" / name)
    copy = read_table(tmp_path / "out" / name)
    assert copy.records == [record for row, record in enumerate(table.records) if row not in dropped]


def test_diff_and_fingerprints_cover_choices_and_passage():
    old = [{"question": "Who rows?", "choices": ["Ada", "Grace"], "answer": "A", "context": "Ada rows."}]

    def changes(**cells):
        result = auditor.diff(old, [old[0] | cells])
        moved = [key for key in ("label_fingerprint", "claim_fingerprint") if result["old"][key] != result["new"][key]]
        return len(result["relabelled"]), [list(each["fields"]) for each in result["reworded"]], moved

    assert changes(answer="Ada") == (0, [], [])
    assert changes(answer="B") == (1, [], ["label_fingerprint"])
    assert changes(context="Grace rows.") == (0, [["context"]], ["claim_fingerprint"])
    assert changes(choices=["Grace", "Ada"], answer="B") == (
        0,
        [["choices"]],
        ["label_fingerprint", "claim_fingerprint"],
    )


def test_a_fact_with_another_context_is_reworded():
    fact = {"id": "1", "claim": "Ada rows.", "truth": True, "context": "She does."}
    result = auditor.diff([fact], [fact | {"id": "1.0", "context": "She does not.", "truth": False}])
    assert (list(result["reworded"][0]["fields"]), result["added"]) == (["context"], [])


def test_a_decision_must_be_one_of_the_dataset_s_own_labels():
    records = [{"claim": f"Claim {n}", "label": word} for n, word in enumerate(["SUPPORTS", "REFUTES"])]
    assert auditor.correct(records, decisions=[{"id": 0, "decision": "refutes"}]).records[0]["label"] == "REFUTES"
    with pytest.raises(auditor.AuditError, match="none of the labels, which are REFUTES, SUPPORTS"):
        auditor.correct(records, decisions=[{"id": 0, "decision": "maybe"}])
