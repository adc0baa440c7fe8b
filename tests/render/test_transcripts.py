"""`audit show`, the prompts that a run folder keeps, and the page's grid."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest

from auditor.core.errors import AuditError
from auditor.reporting.page import render_page
from auditor.workflows.show import show
from tests.render.pages import HOSTILE, text_of
from tests.render.test_html_content import places, replaced
from tests.support.server import ScriptedServer, completion, error

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def lines(path):
    return list(map(json.loads, path.read_text(encoding="utf-8").splitlines()))


def cells(page):
    """What each link of the grid leads to: its row, its standing, and the text of its reply and of its dialogue."""
    targets = {
        said.get("id"): (text_of(said), text_of(aside))
        for aside in page.all("aside")
        for said in aside.findall("div[@class='trial']")
    }
    return [
        (text_of(row[0]), link.get("title").partition(":")[0], *targets[link.get("href")[1:]])
        for row in page.all("div[@class='answers']//tbody/tr")
        for link in row.iter("a")
    ]


@pytest.fixture(scope="module")
def asked(audit, outputs, work):
    """Two scripted models, twice each, on the demo's facts. Holds the folder, and every request that was sent."""
    special = {
        "`csv`": completion(f"Hard to say. {HOSTILE}\x1b[2J", message={"reasoning": "Let me see"}),
        "`threading`": error(400, "Filtered", code="content_filter"),
    }

    def script(request):
        return next((reply for word, reply in special.items() if word in request.prompt), completion())

    with ScriptedServer(script) as server:
        demo, folder = work / "demo", work / "asked"
        flags = ("--model", "one", "--model", "two", "--arm", "anchors", "--repeats", 2, "--base-url", server.url)
        arguments = ("run", demo / "facts-corrected.json", "--repo", demo / "repo", *flags, "--out")
        audit(*arguments, folder)
        yield folder, server, arguments


def test_each_distinct_prompt_is_kept_once_and_shown_as_it_was_sent(audit, asked):
    folder, server, _ = asked
    sent = sorted(json.dumps(request.body["messages"]) for request in server.requests)
    assert sorted(json.dumps(line["messages"]) for line in lines(folder / "prompts.jsonl")) == sorted(set(sent))
    assert sorted(json.dumps(each["messages"]) for each in audit.json("show", folder)["transcripts"]) == sent


def test_filters(audit, asked, work):
    labels = {
        fact["id"]: fact["truth"] for fact in json.loads((work / "demo/facts-corrected.json").read_text())["facts"]
    }
    rows = [row for row in lines(asked[0] / "trials.jsonl") if row["model"] == "two"]

    def ids(*flags):
        return sorted(each["id"] for each in audit.json("show", asked[0], "--model", "two", *flags)["transcripts"])

    assert ids("--invalid") == sorted(row["id"] for row in rows if row["status"] != "ok") != []
    assert ids("--wrong") == sorted(row["id"] for row in rows if row["status"] == "ok" and labels[row["id"]] is False)
    assert ids("--wrong", "--invalid") == sorted(ids("--wrong") + ids("--invalid"))
    assert ids("D02", "D03") == ["D02", "D02", "D03", "D03"]
    assert ids("D03", "--wrong") == [] != ids("D03", "--wrong", "--facts", work / "demo/facts.json")
    assert "has no id 'D99'" in audit.error("show", asked[0], "D99")
    assert "it has one, two" in audit.error("show", asked[0], "--model", "three")


def test_text_has_the_claim_label_evidence_and_raw_reply(audit, asked):
    text = audit("show", asked[0], "D01", "--model", "one").stdout
    for part in ("Claim     `shelf/reports.py` uses `csv`.", "Label     true", "<evidence>\nshelf/reports.py", HOSTILE):
        assert part in text
    assert "[reasoning]\nLet me see" in text and "\x1b" not in text


@pytest.mark.parametrize("damage", ["absent", "torn"])
def test_a_folder_without_prompts_opens_and_gains_them_for_free(audit, asked, tmp_path, damage):
    folder, server, arguments = asked
    old, calls = Path(shutil.copytree(folder, tmp_path / "old")), len(server.requests)
    if damage == "absent":
        (old / "prompts.jsonl").unlink()
    else:
        (old / "prompts.jsonl").write_bytes((folder / "prompts.jsonl").read_bytes()[:3000])
    before = audit.json("show", old)
    assert before["trials"] == calls and "Resuming it adds them" in before["notices"][0]
    audit(*arguments, old)
    assert audit.json("show", old)["transcripts"] == audit.json("show", folder)["transcripts"]
    assert len(server.requests) == calls


@pytest.mark.parametrize(
    ("name", "prompts"), [("facts-run-v1", False), ("scenario-run-v1", False), ("items-run-v1", True)]
)
def test_stored_folders_show_their_replies(audit, name, prompts):
    shown = audit.json("show", SAMPLES / name)["transcripts"]
    assert sorted(each["reply"] for each in shown) == sorted(
        row["reply"] for row in lines(SAMPLES / name / "trials.jsonl")
    )
    assert {bool(each["messages"]) for each in shown} == {prompts}


def test_every_cell_opens_its_own_transcript(audit, asked, report):
    page, shown = report(asked[0]), audit.json("show", asked[0])["transcripts"]
    assert len(page.all("aside")) == 31 and page.all("img") == []
    for (key, standing, said, dialogue), each in zip(cells(page), shown, strict=True):
        assert (key, standing) == (each["id"], each["standing"])
        assert (each["reply"] or each["error"])[:40] in said and each["model"] in said
        assert " ".join(each["messages"][1]["content"].split()) in dialogue


@pytest.mark.parametrize("name", ["run", "rescore", "scenarios", "compare", "grade", "demo"])
def test_saved_json_gets_its_grid(outputs, report, name):
    assert len(cells(report(outputs[name]))) >= {"run": 62, "rescore": 62, "demo": 124}.get(name, 72)


def test_a_scenario_s_cell_follows_its_grades(audit, outputs, work):
    grades = {row["response_id"]: row for row in lines(work / "scenarios/grades.jsonl")}
    wrong = audit.json("show", work / "scenarios", "--wrong")["transcripts"]
    failed = {key for key, row in grades.items() if False in (row["keyword_passed"], row["rules_passed"])}
    assert {f"{each['id']}/scripted/{each['arm']}/0" for each in wrong} == failed != set()


@pytest.mark.parametrize(("limit", "size"), [("PAGE_TRIALS", 21), ("PAGE_TRANSCRIPT_BYTES", 2000)])
def test_past_a_limit_whole_rows_go_and_the_wrong_ones_stay(asked, report, monkeypatch, limit, size):
    monkeypatch.setattr(f"auditor.core.limits.{limit}", size)
    page = report(asked[0])
    kept = cells(page)
    assert 0 < len(kept) <= 20 and "right" not in {standing for _, standing, *_ in kept}
    assert f"This grid holds {len(kept) // 4} of 31 rows" in page.text and "audit show RUN ID" in page.text


def test_too_many_trials_leave_the_scores_and_say_why(outputs, report, monkeypatch):
    monkeypatch.setattr("auditor.core.limits.TRANSCRIPT_TRIALS", 61)
    page = report(outputs["rescore"])
    assert not cells(page) and page.table("Scores") and "at most 61 trials; use `audit show`" in page.text


def test_a_grid_is_never_made_from_a_log_that_changed(audit, report, work, outputs, tmp_path):
    log, facts = tmp_path / "log.csv", work / "demo/facts-corrected.json"
    log.write_text("Fact,Said\nD01,true\nD02,false\n")
    scores = audit.json("rescore", log, "--facts", facts, "--log-field", "Fact=id", "--log-field", "Said=reply")
    assert [(key, standing) for key, standing, *_ in cells(report(scores))] == [("D01", "right"), ("D02", "wrong")]
    log.write_text("Fact,Said\nD01,false\nD02,false\n")
    assert not cells(page := report(scores)) and "the logs have changed" in page.text
    log.unlink()
    assert "The transcripts are not shown" in report(scores).text


@pytest.mark.parametrize(
    "name", ["inspect_facts50.json", "inspect_facts50.eval", "promptfoo_facts50.json", "lmeval_samples_facts50.jsonl"]
)
def test_the_logs_of_other_harnesses(audit, report, shared, name):
    log, facts = shared / "data/runs" / name, shared / "data/memory-claims/facts-corrected.json"
    assert len(audit.json("show", log, "--wrong")["transcripts"]) == 50 - 16
    shown = audit.json("show", log, "--facts", facts)["transcripts"]
    assert sum(each["standing"] == "right" for each in shown) == 17
    assert all(each["reply"] and each["claim"] in each["messages"][-1]["content"] for each in shown)
    assert len(cells(report(log, "--facts", facts))) == 50


def test_backquotes_are_code_in_sentences_and_stay_in_prompts(asked, report):
    page = report(asked[0])
    assert "`shelf/reports.py`" in page.texts("td//code")
    assert any("`shelf/reports.py` uses" in text for text in page.texts("pre"))


@pytest.mark.parametrize("name", ["items-run-v1", "scenario-run-v1"])
def test_a_damaged_folder_gives_transcripts_or_a_message(tmp_path, name):
    generator, folder, refused = random.Random(3), Path(shutil.copytree(SAMPLES / name, tmp_path / "run")), 0
    files = sorted(folder.glob("*.json*"))
    for _ in range(int(os.environ.get("AUDIT_FUZZ_ROUNDS", "25"))):
        file = generator.choice(files)
        whole = file.read_bytes()
        rows = lines(file) if file.suffix == ".jsonl" else [json.loads(whole)]
        new = generator.choice([HOSTILE, [HOSTILE], {"role": 1}, None, -7, 1.5, [], True])
        edited = replaced(rows, generator.choice(list(places(rows))), new)
        file.write_text("".join(json.dumps(row) + "\n" for row in edited))
        try:
            assert "<img" not in render_page([("run", show(folder))])
        except AuditError:
            refused += 1
        file.write_bytes(whole)
    assert refused
