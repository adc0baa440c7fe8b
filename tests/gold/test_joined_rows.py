"""The other commands, on rows whose gold is in another file."""

import json

import pytest

MENDED = [{"rent": {"station": ["simple_1"], "hours": [2]}}]


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def decisions(write):
    return write(
        "d.jsonl", [{"id": "simple_1", "decision": json.dumps(MENDED)}, {"id": "simple_2", "decision": "drop"}]
    )


def test_show_gives_the_users_words_and_the_gold(bfcl, audit):
    (shown,) = audit.json("show", bfcl, "simple_0")["items"]
    assert shown["question"] == "At simple_0."
    assert json.loads(shown["answer"]) == [{"rent": {"station": ["simple_0"], "hours": [2]}}]


@pytest.mark.parametrize(("is_folder", "out"), [(False, "new/v2.json"), (False, "data/v2.json"), (True, "new")])
def test_a_copy_has_its_own_gold(bfcl, decisions, audit, found, tmp_path, is_folder, out):
    source, copy, before = bfcl.parent if is_folder else bfcl, tmp_path / out, contents(bfcl.parent)
    audit("correct", source, "--decisions", decisions, "--out", copy)
    assert before.items() <= contents(bfcl.parent).items()
    assert found(copy, exit_code=0) == []
    gold = copy / "possible_answer/simple.json" if is_folder else copy.parent / "possible_answer/v2.json"
    lines = before[bfcl.parent / "possible_answer/simple.json"].decode().splitlines()
    assert gold.read_text().splitlines() == [lines[0], lines[1].replace('"hour"', '"hours"'), lines[3]]
    changes = audit.json("diff", source, copy)
    assert [[each["id"] for each in changes[key]] for key in ("relabelled", "removed", "reworded")] == [
        ["simple_1"],
        ["simple_2"],
        [],
    ]


def test_a_change_to_the_gold_alone_changes_the_fingerprints_that_cover_it(bfcl, audit):
    before, gold = audit.json("fingerprint", bfcl), bfcl.parent / "possible_answer/simple.json"
    gold.write_text(gold.read_text().replace('"hour"', '"hours"'))
    after = audit.json("fingerprint", bfcl)
    assert {key for key in before if before[key] != after[key]} == {"fingerprint", "label_fingerprint"}


def test_a_file_that_was_read_as_items_keeps_its_fingerprints(write, audit):
    tools = '[{"name": "w", "description":"x", "parameters": {"city": {"type": "str"}}}]'
    asked = [("Oslo", "city"), ("Rome", "town")]
    rows = [
        {"id": at, "query": f"Weather in {city}?", "tools": tools}
        | {"answers": json.dumps([{"name": "w", "arguments": {name: city}}])}
        for at, (city, name) in enumerate(asked)
    ]
    prints = audit.json("fingerprint", write("calls.jsonl", rows))
    assert [prints[f"{kind}fingerprint"] for kind in ("", "label_", "claim_")] == [
        "e2940da04c182c21",
        "edcbd3df853e9fc0",
        "a0994c2168aa9c63",
    ]


def test_a_copy_of_queries_takes_its_corpus_and_loses_their_judgments(beir, write, audit, found, tmp_path):
    kept = json.dumps([{"query-id": "q2", "corpus-id": "8", "score": "1"}])
    sheet = write("d.jsonl", [{"id": "q2", "field": "qrels", "decision": kept}, {"id": "q1", "decision": "drop"}])
    before = contents(beir.parent)
    refusal = audit.error("correct", beir, "--decisions", sheet, "--out", beir.with_name("v2.jsonl"), "--force")
    assert "another folder" in refusal
    audit("correct", beir, "--decisions", sheet, "--out", tmp_path / "new/v2.jsonl")
    assert contents(beir.parent) == before
    assert found(tmp_path / "new/v2.jsonl", exit_code=0) == []
    assert (tmp_path / "new/qrels/test.tsv").read_text() == "query-id\tcorpus-id\tscore\nq2\t8\t1\n"


def accuracies(result):
    return {cell["model"]: cell["accuracy"]["rate"] for cell in result["cells"]}


@pytest.fixture
def marks(write):
    """The model a leads only by the faulty task and the one after it."""
    return write("marks.csv", "id,a,b\nsimple_0,0,1\nsimple_1,1,0\nsimple_2,1,0\nsimple_3,1,1\n")


def test_rescore_says_which_ranking_changes_without_the_faulty_tasks(bfcl, marks, audit):
    gold = bfcl.parent / "possible_answer/simple.json"
    gold.write_text(gold.read_text().replace('["simple_2"]', "[]"))
    result = audit.json("rescore", marks, "--facts", bfcl)
    assert accuracies(result) == {"a": 0.75, "b": 0.5}
    assert "(simple_1, simple_2). Without them, a ranking changes." in " ".join(result["notices"])


def test_rescore_leaves_out_tasks_that_were_dropped_or_given_new_gold(bfcl, marks, decisions, audit, tmp_path):
    audit("correct", bfcl, "--decisions", decisions, "--out", tmp_path / "new/v2.json")
    result = audit.json("rescore", marks, "--facts", tmp_path / "new/v2.json", "--baseline", bfcl)
    assert accuracies(result) == {"a": 0.5, "b": 1}
    assert "ranking" in [each["type"] for each in result["changes"]]


def test_the_results_of_each_benchmark_are_marks(bfcl, write, audit):
    totals = {"accuracy": 0.75, "correct_count": 3, "total_count": 4}
    simulations = [{"task_id": "simple_0", "trial": at, "reward_info": {"reward": at}} for at in (0, 1)]
    logs = [
        write("score/a/non_live/BFCL_v4_simple_score.json", [totals, {"id": "simple_3", "valid": False}]),
        write("run.json", {"info": {"agent_info": {"llm": "b"}}, "simulations": simulations}),
        write("c.jsonl", [{"task_id": f"simple_{at}", "passed": at == 0, "result": "failed: no"} for at in range(4)]),
    ]
    assert accuracies(audit.json("rescore", *logs, "--facts", bfcl)) == {"a": 0.75, "b": 0.5, "c": 0.25}
    replies = write("replies.jsonl", [{"id": "simple_0", "reply": "rent()"}, {"id": "simple_1", "reply": "No."}])
    assert "--log-field COLUMN=correct" in audit.error("rescore", replies, "--facts", bfcl)


def test_marks_follow_tasks_that_have_only_positions(write, audit, tmp_path):
    tools = [{"name": "rent", "parameters": {}}]
    path = write("calls.jsonl", [{"query": text, "tools": tools, "answers": ["rent()"]} for text in "abc"])
    copy, marks = tmp_path / "copy.jsonl", write("m.csv", "id,correct\n0,no\n1,yes\n2,yes\n")
    audit("correct", path, "--decisions", write("d.csv", "id,decision\n0,drop\n"), "--out", copy)
    assert accuracies(audit.json("rescore", marks, "--facts", copy, "--baseline", path)) == {"m": 1}
    assert "--baseline" in audit.error("rescore", marks, "--facts", copy)
