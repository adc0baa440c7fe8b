"""Paths that could give a wrong number with no warning."""

import pytest

from auditor.reporting.page import render_page
from auditor.runs.importers.options import LogOptions
from auditor.workflows.rescore import score_runs
from tests.scoring import logs
from tests.scoring.logs import counts

RIGHT = {fact["id"]: str(fact["truth"]) for fact in logs.OLD}
DRAFTED = 'First guess {"verdict": "true"}. No, it is absent.\n\nANSWER: false'


@pytest.mark.parametrize(
    ("log", "expected"),
    [
        ("lmeval-index-targets", {"right on gen_choice": "6/6"}),
        ("lmeval-majority", {"right on maj": "6/6"}),
        (
            "lmeval-two-filters",
            {"right on filters (strict-match)": "0/6", "right on filters (flexible-extract)": "6/6"},
        ),
        (
            "promptfoo-reasoning.json",
            {"openai:chat:cut on Is it so? {{claim}}": "0/6", "openai:chat:word on Is it so? {{claim}}": "6/6"},
        ),
    ],
)
def test_the_edge_logs(shared, log, expected):
    result = score_runs(shared / "data/edge-logs" / log, shared / "data/edge-logs/facts.jsonl")
    assert ({cell.name: str(cell.accuracy) for cell in result.cells}, result.relabelled) == (expected, [])
    assert all(cell.truncated == cell.trials for cell in result.cells if "cut" in cell.model)


@pytest.mark.parametrize("choices", [["True", "False"], "{{options}}", None])
def test_an_index_target_is_looked_up_or_left_alone(tmp_path, choices):
    rows = logs.lm_eval_rows({"F1": "True"}, target="0", doc={"id": "F1", "options": ["True", "False"]})
    log = logs.lm_eval(tmp_path, rows)
    results = {
        "results": {},
        "configs": {"facts": {"doc_to_choice": choices}},
        "versions": {},
        "config": {"model": "m"},
    }
    path = logs.write_json(tmp_path / f"results_{logs.TIME}.json", results)
    if choices is None:
        path.unlink()
    result = score_runs(log, logs.OLD)
    assert (result.relabelled, result.cells[0].before is None) == ([], choices is None)


def test_reasoning_that_was_cut_off_is_no_answer(tmp_path):
    rows = logs.promptfoo_rows({"F1": 'Let me see: {"verdict": "false"}', "F2": "true"})
    for row in rows:
        row["response"]["finishReason"] = "length"
    (cell,) = score_runs(logs.promptfoo_json(tmp_path, rows), logs.OLD).cells
    assert (str(cell.accuracy), cell.truncated, str(cell.accuracy_strict)) == ("1/2", 1, "1/2")


def test_a_pattern_does_not_match_inside_reasoning(tmp_path):
    replies = {"F5": "<think>RESULT=true</think>RESULT=false", "F6": "<think>RESULT=true"}
    log = logs.inspect_json(tmp_path, logs.inspect_samples(replies))
    (cell,) = score_runs(log, logs.OLD, log_options=LogOptions(verdict_pattern=r"RESULT=(\w+)")).cells
    assert (str(cell.accuracy), cell.invalid) == ("1/2", 1)


@pytest.mark.parametrize("reply", ["<think>So it is true", "That is not true.", "Not false, I suppose, or true."])
def test_a_filter_is_not_believed_against_the_reply(tmp_path, reply):
    log = logs.lm_eval(tmp_path, logs.lm_eval_rows({"F1": reply}, filtered_resps=["true"]))
    assert score_runs(log, logs.OLD).cells[0].invalid == 1


def test_a_draft_that_an_earlier_version_stored_is_read_again(tmp_path):
    rows = [logs.journal_row("F5", "true", reply=DRAFTED), logs.journal_row("F1", None, "unparsable", reply="**Yes**")]
    result = score_runs(logs.run_folder(tmp_path, rows), logs.OLD)
    assert str(result.cells[0].accuracy) == "2/2"
    assert "read again" in result.warnings[0]


@pytest.mark.parametrize(("second_task", "cells"), [("T1", [("facts", "8/8", 8)]), ("T2", None)])
def test_a_retry_is_one_run(tmp_path, second_task, cells):
    first, second = logs.inspect_samples({**RIGHT, "F8": None}), logs.inspect_samples(RIGHT)[1:]
    logs.inspect_json(tmp_path, first, "b.json", status="error", task_id="T1", eval_id="a", created="2026-01-01")
    logs.inspect_json(tmp_path, second, "a.json", task_id=second_task, eval_id="b", created="2026-01-02")
    found = [(cell.arm, str(cell.accuracy), cell.trials) for cell in score_runs(tmp_path, logs.OLD).cells]
    assert found == cells if cells else len(found) == 2


def test_nothing_scored_is_exit_1_and_shows_the_replies(audit, old, tmp_path):
    rows = [{"id": key, "arm": arm, "reply": f"Hard to say, {arm}."} for key in RIGHT for arm in "ab"]
    log = logs.write_lines(tmp_path / "log.jsonl", rows)
    text = audit("rescore", log, "--facts", old, exit_code=1).stdout
    assert "log on a, F1: Hard to say, a." in text
    assert "separate" not in text


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        ({"served_model": "m-2"}, "served_model"),
        ({"provider": "other"}, "provider"),
        ({"prompt": "Be strict. "}, "prompt"),
    ],
)
def test_unlike_is_said_in_every_format(audit, old, tmp_path, change, kind):
    rows = [
        {
            "id": key,
            "model": model,
            "verdict": verdict,
            "served_model": "m-1",
            "provider": "p",
            "prompt": logs.prompt(key),
        }
        for model in "mn"
        for key, verdict in RIGHT.items()
    ]
    assert score_runs(logs.write_lines(tmp_path / "log.jsonl", rows), old).notices == []
    rows[0] |= {name: value + rows[0]["prompt"] * (name == "prompt") for name, value in change.items()}
    log = logs.write_lines(tmp_path / "log.jsonl", rows)
    result = score_runs(log, old)
    assert [each["type"] for each in audit.json("rescore", log, "--facts", old)["unlike"]] == [kind]
    assert "Not like with like" in audit("rescore", log, "--facts", old).stdout
    assert "Not like with like" in render_page([("rescore", result)])


def test_runs_with_other_wordings_are_unlike(tmp_path):
    for model in "mn":
        cells = [{"model": model, "arm": "file", "prompt_hash": model}]
        logs.run_folder(tmp_path / model, [logs.journal_row("F1", "true", model=model)], cells=cells)
    assert [each.type for each in score_runs(tmp_path, logs.OLD).unlike] == ["prompt"]


def facts_with(truths):
    return [{"id": f"F{n:02}", "claim": f"claim {n}", "truth": truth} for n, truth in enumerate(truths)]


def test_beginning_to_beat_the_constant_answer_is_a_change(audit, tmp_path):
    old, new = facts_with([True] * 10 + [False] * 30), facts_with([True] * 20 + [False] * 20)
    log = logs.write_lines(tmp_path / "log.jsonl", [{"id": fact["id"], "verdict": fact["truth"]} for fact in new])
    result = score_runs(log, new, old)
    assert [change.type for change in result.changes] == ["constant", "false_accept"]
    assert "now beats the constant answer: 40/40 to 20/40, where the old labels gave 30/40 to 30/40" in (
        result.changes[0].message
    )
    assert "1 change to the conclusions" in render_page([("rescore", result)])
    assert score_runs(log, old, new).changes[0].direction == "lost"


def test_the_answer_names_the_highest_arm_and_those_too_close_to_it(tmp_path):
    facts = facts_with([True] * 30)
    right = {"none": 5, "anchors": 24, "file": 26, "graph": 23}
    rows = [{"id": f["id"], "arm": arm, "verdict": n < k} for arm, k in right.items() for n, f in enumerate(facts)]
    result = score_runs(logs.write_lines(tmp_path / "log.jsonl", rows), facts)
    answer = "For log, `file` scores highest, but 30 facts cannot separate it from `anchors` and `graph`."
    assert result.conclusions[0].message == answer


def test_an_id_that_a_spreadsheet_respelt_still_joins(audit, tmp_path):
    facts = logs.write_json(tmp_path / "facts.json", [{"id": n, "claim": f"c{n}", "truth": True} for n in (1, 2)])
    log = logs.write_csv(tmp_path / "log.csv", [["id", "verdict"], ["1.0", "true"], ["2.0", "false"]])
    assert counts(audit.json("rescore", log, "--facts", facts)["cells"][0]["accuracy"]) == (1, 2)
