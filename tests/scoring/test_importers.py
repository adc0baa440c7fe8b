import shutil

import pytest

from auditor.runs.importers import source
from tests.scoring import logs
from tests.scoring.logs import counts, names


def only_cell(document):
    (cell,) = document["cells"]
    return cell


@pytest.mark.parametrize("write", logs.WRITERS)
def test_every_format_gives_the_same_scores_and_stays_unchanged(score, tmp_path, write):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    log = write(tmp_path)
    before = contents()
    document = score(log)
    cell = only_cell(document)
    assert document["logs"][0]["format"] == logs.WRITERS[write]
    assert document["logs"][0]["join"] != "id"
    assert (counts(cell["before"]["accuracy"]), counts(cell["accuracy"])) == ((2, 7), (3, 6))
    assert (cell["trials"], cell["errors"], cell["invalid"], cell["ambiguous"]) == (8, 1, 1, 1)
    assert [fact["id"] for fact in document["relabelled"]] == ["F3", "F4"]
    assert contents() == before


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("Yes", "true"),
        ("<think>false?</think>TRUE", "true"),
        ("It is not true that it is absent.\n\nANSWER: true", "true"),
        ("No import.\n**Final answer:** False.", "false"),
        ("Answer: true\nOn second thought, no idea.", None),
        ("<think>\nANSWER: true", None),
        ("ANSWER: true or false", None),
        ("", None),
        ("cut at \ud83d", None),
    ],
)
def test_replies(score, tmp_path, reply, expected):
    cell = only_cell(score(logs.promptfoo_json(tmp_path, logs.promptfoo_rows({"F1": reply})), exit_code=not expected))
    assert counts(cell["accuracy"]) == {"true": (1, 1), "false": (0, 1), None: (0, 1)}[expected]
    assert (cell["invalid"], cell["unknown_rate"]["k"]) == (expected is None, 0)


def test_own_words_and_patterns(score, tmp_path):
    log = logs.inspect_json(tmp_path, logs.inspect_samples({"F1": "Supported. I see it.", "F5": "REFUTED. Absent."}))
    assert "'Supported. I see it.'" in score(log, exit_code=1)["warnings"][0]
    document = score(log, "--verdict-pattern", r"^(\w+)", "--verdict", "supported=true", "--verdict", "refuted=false")
    assert counts(only_cell(document)["accuracy"]) == (2, 2)


def test_inspect_epochs_are_repeats_of_one_fact(score, tmp_path):
    usage = {"vendor/m": {"total_cost": 0.25}}
    samples = [
        logs.inspect_sample(key, reply, epoch=epoch, model_usage=usage)
        for key, replies in {"F1": ["false", "true", "true"], "F5": ["false"] * 3}.items()
        for epoch, reply in enumerate(replies, 1)
    ]
    cell = only_cell(score(logs.inspect_json(tmp_path, samples)))
    assert (counts(cell["accuracy"]), counts(cell["repeats"]["flipped"])) == ((pytest.approx(5 / 3), 2), (1, 2))
    assert (counts(cell["repeats"]["trial_accuracy"]), cell["repeated"]["count"], cell["cost"]) == ((5, 6), 0, 1.5)


def test_inspect_choices_content_parts_and_spoilt_samples(score, tmp_path):
    cut = {"choices": [{"message": {"content": "Let me"}, "stop_reason": "max_tokens"}]}
    choice = {"choices": ["false", "true"], "target": "A", "scores": {"choice": {"answer": "B", "value": float("nan")}}}
    samples = [
        logs.inspect_sample("F1", [{"type": "reasoning", "reasoning": "false"}, {"type": "text", "text": "true"}]),
        logs.inspect_sample("F3", "ANSWER: B", **choice),
        logs.inspect_sample("F5", "", output=cut),
        logs.inspect_sample("F6", "false", invalidation={"author": "someone"}),
    ]
    cell = only_cell(score(logs.inspect_json(tmp_path, samples)))
    assert (counts(cell["before"]["accuracy"]), counts(cell["accuracy"])) == ((1, 3), (2, 3))
    assert (cell["truncated"], cell["errors"]) == (1, 1)


def test_an_unfinished_inspect_run_is_scored_with_a_warning(score, tmp_path):
    start = {"version": 2, "eval": logs.inspect_header()["eval"]}
    members = {"_journal/start.json": start, "samples/F1_epoch_1.json": logs.inspect_sample("F1", "true")}
    document = score(logs.write_archive(tmp_path / "log.eval", members))
    assert "did not finish" in document["warnings"][0]
    assert only_cell(document)["missing"]["count"] == 7


def test_an_inspect_log_that_lost_samples_says_so(score, tmp_path):
    document = logs.inspect_header() | {"results": {"completed_samples": 9}, "samples": logs.inspect_samples()[:2]}
    assert "only 2 of the 9 samples" in score(logs.write_json(tmp_path / "log.json", document))["warnings"][0]


def test_settings_name_the_arms_of_one_task(score, tmp_path):
    for model in ("a", "b"):
        for evidence in ("file", "graph"):
            arguments = {"evidence": evidence, "size": model}
            logs.inspect_json(tmp_path, name=f"{model}-{evidence}.json", model=model, task_args=arguments)
    assert names(score(tmp_path)) == [(m, f"facts (evidence={e})") for m in "ab" for e in ("file", "graph")]


def test_shards_are_pooled_and_reruns_are_not(score, tmp_path):
    samples = logs.inspect_samples()
    logs.inspect_json(tmp_path, samples[:3], "1.json", task_args={"part": 1})
    logs.inspect_json(tmp_path, samples[3:], "2.json", task_args={"part": 2})
    assert counts(only_cell(score(tmp_path))["accuracy"]) == (3, 6)
    runs = [logs.inspect_json(tmp_path, name=f"{run}.json", eval_id=run) for run in "ab"]
    assert names(score(*runs)) == [("vendor/m", "facts"), ("vendor/m", "facts #2")]


def test_a_copy_is_counted_once(score, tmp_path):
    log = logs.progress(tmp_path)
    document = score(log, log, shutil.copy(log, tmp_path / "copy.json"))
    assert only_cell(document)["trials"] == 8
    assert any("a copy of" in warning for warning in document["warnings"])


def test_a_field_of_the_dataset_row_can_be_the_arm(score, tmp_path):
    samples = [logs.inspect_sample("F1", "true", metadata={"setup": arm}) for arm in ("file", "graph")]
    document = score(logs.inspect_json(tmp_path, samples), "--log-field", "setup=arm")
    assert names(document) == [("vendor/m", "file"), ("vendor/m", "graph")]


def test_promptfoo_providers_and_prompts(score, tmp_path):
    start = "Read the claim, and then say whether it holds"
    columns = [
        ("v:a", "short"),
        ("v:a", "short"),
        ("v:b", f"{start}."),
        ("v:b", f"{start}!"),
        ("v:b", f"p.txt: {start}"),
    ]
    rows = [row for at, column in enumerate(columns) for row in logs.promptfoo_rows(logs.ANSWERS, at, *column)]
    found = names(score(logs.promptfoo_json(tmp_path, rows)))
    assert found[:2] == [("v:a", "short"), ("v:a #2", "short")]
    assert [arm[:-7] for _, arm in found[2:]] == ["Read the claim, and...", "Read the claim, and...", "p.txt"]
    assert len(set(found)) == 5


def test_promptfoo_repeats_are_not_repeated_ids(score, tmp_path):
    rows = logs.promptfoo_rows() + logs.promptfoo_rows(first_test=8)
    cell = only_cell(score(logs.promptfoo_json(tmp_path, rows + rows[:1])))
    assert (counts(cell["accuracy"]), cell["repeated"]["ids"]) == ((3, 6), ["F1"])


def test_promptfoo_labels_come_from_assertions_that_agree(score, tmp_path):
    rows = logs.promptfoo_rows(dict.fromkeys(("F1", "F2", "F8"), "true"))
    rows[0]["vars"]["gold"] = "false"
    rows[0]["testCase"]["assert"] = [{"type": "equals", "value": "{{ gold }}"}, {"type": "contains", "value": "x"}]
    rows[1]["testCase"]["assert"] = [{"type": "not-equals", "value": "false"}]
    rows[2]["testCase"]["assert"] += [{"type": "contains", "value": "false"}]
    assert [fact["id"] for fact in score(logs.promptfoo_json(tmp_path, rows))["relabelled"]] == ["F1"]


def test_promptfoo_without_its_prompts_is_joined_by_id(score, tmp_path):
    rows = logs.promptfoo_rows({"F1": "true", "F2": None})
    rows[0]["prompt"]["raw"], rows[1]["prompt"]["raw"] = "[prompt stripped]", "{{claim}}"
    assert score(logs.promptfoo_json(tmp_path, rows))["logs"][0]["join"] == "id"


def test_promptfoo_csv_with_two_providers_saved_by_a_spreadsheet(score, tmp_path):
    rows = [
        ["Results", "", "", "", ""],
        ["ID ", "[v:a] p", "STATUS", "[v:b] p", "Status"],
        ["F1", "true", "PASS", "false", "FAIL"],
        [" "],
        ["F5", "", "ERROR", "", ""],
    ]
    cells = score(logs.write_csv(tmp_path / "results.csv", rows, delimiter="\t"))["cells"]
    found = [(cell["model"], counts(cell["accuracy"]), cell["errors"]) for cell in cells]
    assert found == [("v:a", (1, 1), 1), ("v:b", (0, 1), 0)]


def test_lm_eval_takes_each_model_from_its_own_results_file(score, tmp_path):
    logs.lm_eval(tmp_path, model="first")
    logs.lm_eval(tmp_path, results="chosen-name", time="2026-02-02T00-00-00.1", model="second")
    logs.promptfoo_json(tmp_path)
    assert names(score(tmp_path)) == [("first", "facts"), ("second", "facts"), ("vendor:m", "plain")]


def test_lm_eval_without_its_results_file(score, tmp_path):
    log = logs.write_lines(tmp_path / "samples_facts.jsonl", logs.lm_eval_rows())
    logs.promptfoo_json(tmp_path)
    assert "--model" in score(log)["warnings"][0]
    assert names(score(log, "--model", "mine")) == [("mine", "facts")]


def test_each_filter_of_lm_eval_is_an_arm(score, tmp_path):
    rows = [
        *logs.lm_eval_rows({"F1": "I say yes"}, filtered_resps=["[invalid]"], filter="strict"),
        *logs.lm_eval_rows({"F1": "I say yes"}, filtered_resps=["yes"], filter="loose"),
    ]
    document = score(logs.lm_eval(tmp_path, rows))
    scores = {cell["arm"]: (cell["trials"], counts(cell["accuracy"])) for cell in document["cells"]}
    assert scores == {"facts (strict)": (1, (0, 1)), "facts (loose)": (1, (1, 1))}
    assert [entry["arm"] for entry in document["best_arms"]] == [None]
    assert "count as wrong: m on facts (strict) (1/1)" in document["notices"][0]


def test_lm_eval_multiple_choice(score, tmp_path):
    requests = [(context, choice) for context in (logs.prompt("F3"), "") for choice in (" true", " false")]
    arguments = {f"gen_args_{n}": {"arg_1": choice, "arg_0": context} for n, (context, choice) in enumerate(requests)}
    likelihoods = [[[value, "False"]] for value in ("-2.0", "-10.5", "-3.0", "-0.1")]
    rows = logs.lm_eval_rows({"F3": ""}, arguments=arguments, resps=likelihoods, target="1")
    cell = only_cell(score(logs.lm_eval(tmp_path, rows)))
    assert (counts(cell["before"]["accuracy"]), counts(cell["accuracy"])) == ((0, 1), (1, 1))


def test_a_run_folder_keeps_its_history_out_of_the_score(score, tmp_path):
    rows = [logs.journal_row("F1", "false", key="stale"), logs.journal_row("F1", "true")]
    gate = {"overridden": True, "overrides": ["Two labels were wrong."]}
    cells = [{"model": "m", "arm": "file", "planned": 8}]
    run = logs.run_folder(tmp_path, rows, superseded=["stale"], gate=gate, cells=cells)
    with (run / "trials.jsonl").open("a") as journal:
        journal.write('{"key": "torn')
    document = score(run / "trials.jsonl")
    assert (only_cell(document)["trials"], counts(only_cell(document)["accuracy"])) == (1, (1, 1))
    assert "Two labels were wrong." in document["notices"][0]
    assert "cut off" in document["warnings"][0]
    assert "1 of 8 planned" in document["warnings"][1]


def test_a_mapping_reaches_nested_fields(score, tmp_path):
    rows = [{"q": {"ref": "F1"}, "llm": "m", "choices": [{"text": "true"}], "verdict": "PASS", "usd": "0,5"}]
    mapping = ["q.ref=id", "llm=model", "choices.0.text=reply", "usd=cost"]
    flags = [f"--log-field={pair}" for pair in mapping]
    cell = only_cell(score(logs.write_lines(tmp_path / "log.jsonl", rows), *flags, "--arm", "mine"))
    assert (cell["model"], cell["arm"], counts(cell["accuracy"]), cell["cost"]) == ("m", "mine", (1, 1), 0.5)


@pytest.mark.parametrize(
    ("row", "answered", "errors", "invalid"),
    [
        ({"verdict": "unknown", "error": "timeout"}, 0, 1, 0),
        ({"verdict": "unknown", "status": "Error"}, 0, 1, 0),
        ({"verdict": None, "status": "failed"}, 0, 1, 0),
        ({"verdict": "false", "status": "failed"}, 1, 0, 0),
        ({"verdict": "true", "status": "truncated"}, 0, 0, 1),
        ({"verdict": True, "error": "None"}, 1, 0, 0),
        ({"Prediction": 0, "error": "OK"}, 1, 0, 0),
        ({"verdict": "ERROR"}, 0, 1, 0),
        ({"verdict": ""}, 0, 0, 1),
    ],
)
def test_how_a_table_marks_a_failure(score, tmp_path, row, answered, errors, invalid):
    cell = only_cell(score(logs.write_lines(tmp_path / "log.jsonl", [{"id": "F1", **row}]), exit_code=not answered))
    assert (cell["accuracy"]["n"], cell["errors"], cell["invalid"]) == (answered + invalid, errors, invalid)


def test_folders_and_globs(audit, tmp_path):
    for model in ("large", "small"):
        logs.table_csv(tmp_path / model)
    (tmp_path / "notes.txt").write_text("not a log")
    facts = logs.write_json(tmp_path / "facts.json", logs.NEW)
    for run in (tmp_path, tmp_path / "**" / "*.*"):
        document = audit.json("rescore", run, "--facts", facts)
        assert names(document) == [("large/answers", "default"), ("small/answers", "default")]
        assert "notes.txt: not read" in document["warnings"][0]


@pytest.mark.parametrize("write", [logs.table_lines, logs.table_csv])
def test_a_streamed_log_scores_like_a_small_one(score, tmp_path, monkeypatch, write):
    log = write(tmp_path)
    whole = score(log)
    monkeypatch.setattr(source, "_STREAM_FROM_BYTES", 0)
    monkeypatch.delattr(source, "read_text")
    assert score(log) == whole
