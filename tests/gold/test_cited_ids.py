import json


def conversation(*questions):
    turns = [{"speaker": "Ana", "dia_id": f"D1:{number}", "text": "Hello."} for number in (1, 2)]
    return json.dumps([{"sample_id": "c", "conversation": {"session_1": turns}, "qa": list(questions)}])


def test_a_question_that_is_unanswerable_on_purpose_is_no_bad_row(write, found, audit, tmp_path):
    path = write(
        "memory.json",
        conversation(
            {"question": "Who?", "answer": "Ana", "evidence": ["D1:3"], "category": 4},
            {"question": "Why?", "adversarial_answer": "Rain", "evidence": ["D1:1"], "category": 5},
            {"question": "When?", "answer": "May", "evidence": [], "category": 2},
        ),
    )
    assert found(path) == [("unknown-id", "error", "c/0"), ("no-evidence", "warning", "c/2")]
    sheet = write(
        "d.jsonl", [{"id": "c/0", "field": "evidence", "decision": '["D1:2"]'}, {"id": "c/2", "decision": "June"}]
    )
    audit("correct", path, "--decisions", sheet, "--out", tmp_path / "copy.json")
    assert found(tmp_path / "copy.json", exit_code=0) == [("no-evidence", "warning", "c/2")]
    assert (tmp_path / "copy.json").read_text() == path.read_text().replace("D1:3", "D1:2").replace("May", "June")


def supported(number, title, sentence):
    context = [["Leeds", ["It is a city.", f"It has {number} parks."]]]
    asked = {"id": f"h{number}", "question": f"Parks {number}?", "answer": "yes" if number % 2 else "no"}
    return {**asked, "context": context, "supporting_facts": [[title, sentence]]}


def test_retrieved_documents_need_not_hold_the_cited_ones(write, audit):
    for absent, rule in ((2, "unknown-id"), (15, "not-checked")):
        rows = [supported(number, "York" if number < absent else "Leeds", 1) for number in range(20)]
        report = audit.json("validate", write("h.jsonl", [*rows, supported(20, "Leeds", 2)]), exit_code=1)
        named = {
            key: each["rule"]
            for each in report["findings"]
            if each["rule"] in ("unknown-id", rule)
            for key in each["ids"]
        }
        assert named == {f"h{number}": rule for number in range(absent)} | {"h20": "unknown-id"}


def test_a_retrieval_set_by_its_folder_its_queries_or_its_qrels(beir, found):
    assert found(beir.parent) == found(beir) == [("unknown-id", "error", "q2")]
    assert found(beir.parent / "qrels/test.tsv") == [("unknown-id", "error", "q2/7")]


def test_a_judgment_of_no_query_and_a_missing_corpus(beir, write, found):
    write("beir/qrels/dev.tsv", "query-id\tcorpus-id\tscore\nq9\t8\t1\n")
    (beir.parent / "corpus.jsonl").unlink()
    assert found(beir) == [("unknown-id", "error", "q9"), ("not-checked", "warning", "q1", "q2")]


def task(key, *actions, state=None):
    gold = {"actions": [{"name": name, "arguments": arguments} for name, arguments in actions]}
    return {"id": key, "user_scenario": {"instructions": "Help."}, "initial_state": state, "evaluation_criteria": gold}


def test_actions_against_a_database_in_any_domain(write, found):
    made = {"initialization_actions": [{"func_name": "open_line", "arguments": {}}]}
    path = write(
        "phone/tasks.json",
        [
            task("there", ("suspend_line", {"line_id": "L1", "passport_id": "P1"})),
            task("absent", ("suspend_line", {"line_id": "L2"})),
            task("looked-up", ("get_line", {"line_id": "L2"})),
            task("made", ("crear_line", {}), ("suspend_line", {"line_id": "L2"})),
            task("set-up", ("suspend_line", {"line_id": "L2"}), state=made),
        ],
    )
    assert [each[0] for each in found(path, exit_code=0)] == ["not-checked"]
    write("phone/db.toml", '[[lines]]\nline_id = "L1"\nsince = 2024-01-01\n')
    assert found(path) == [("unknown-id", "error", "absent"), ("unknown-id", "warning", "looked-up")]
