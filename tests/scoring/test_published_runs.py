"""Every figure that the shared data's README gives for its runs."""

import json

import pytest

from auditor.results.base import to_plain
from auditor.workflows.rescore import score_runs
from tests.scoring.logs import counts, write_json, write_lines

OTHER_LOGS = ["inspect_facts50.json", "inspect_facts50.eval", "promptfoo_facts50.json", "lmeval_samples_facts50.jsonl"]


@pytest.fixture(scope="module")
def runs(shared):
    return shared / "data" / "runs"


@pytest.fixture(scope="module")
def claims(shared):
    return shared / "data" / "memory-claims"


@pytest.fixture(scope="module", params=["baseline", "stored labels"])
def ladder(request, runs, claims):
    baseline = claims / "facts.json" if request.param == "baseline" else None
    return to_plain(score_runs(runs / "live_arm_1L_progress_*.json", claims / "facts-corrected.json", baseline))


@pytest.mark.parametrize(
    ("model", "arm", "before", "after", "errors", "false_accepts", "missed_true"),
    [
        ("cautious", "file_content_first", (48, 49), (43, 48), 1, 0, 4),
        ("cautious", "graph_first", (44, 50), (39, 49), 0, 0, 4),
        ("eager", "file_content_first", (39, 50), (43, 49), 0, 1, 0),
        ("eager", "graph_first", (42, 50), (46, 49), 0, 1, 0),
        ("section-reader", "file_content_first", (50, 50), (45, 49), 0, 0, 4),
        ("section-reader", "graph_first", (50, 50), (45, 49), 0, 0, 4),
    ],
)
def test_progress_files(ladder, model, arm, before, after, errors, false_accepts, missed_true):
    (cell,) = (cell for cell in ladder["cells"] if (cell["model"], cell["arm"]) == (f"scripted/{model}", arm))
    traps = cell["categories"]["mutation_present"]
    assert (counts(cell["before"]["accuracy"]), counts(cell["accuracy"])) == (before, after)
    assert (cell["errors"], cell["invalid"]) == (errors, 0)
    assert (traps["false_accepts"], traps["missed_true"]) == (false_accepts, missed_true)


def test_cautious_led_eager_and_now_trails(ladder):
    change = ladder["changes"][0]
    assert (change["type"], change["ids"]) == ("ranking", ["R43", "R44", "R45", "R46", "R47"])
    assert change["message"].startswith(
        "On graph_first, scripted/cautious led scripted/eager under the old labels (44/50 to 42/50; not significant"
    )
    assert "and trails under the corrected ones (39/49 to 46/49; not significant" in change["message"]


@pytest.mark.parametrize("name", OTHER_LOGS)
def test_other_harnesses(runs, claims, name):
    document = to_plain(score_runs(runs / name, claims / "facts-corrected.json"))
    (cell,) = document["cells"]
    before = cell["before"]
    accepted, unknown = before["precision"]["n"], before["unknown_rate"]["k"]
    assert (accepted, before["accuracy_decided"]["n"] - accepted, unknown) == (14, 19, 17)
    assert (counts(before["accuracy"]), counts(cell["accuracy"])) == ((16, 50), (17, 49))
    assert cell["model"].endswith("mock-1")
    assert document["warnings"] == []


def test_the_whole_folder(audit, runs, claims):
    document = audit.json("rescore", runs, "--facts", claims / "facts-corrected.json")
    assert (len(document["logs"]), sum(cell["trials"] for cell in document["cells"])) == (7, 500)


@pytest.mark.parametrize("evidence", ["claim", "prompt", "fingerprint"])
def test_a_run_of_temporal_now_is_refused_against_temporal_past(audit, claims, tmp_path, evidence):
    now, past = claims / "temporal-now.json", claims / "temporal-past.json"
    facts = json.loads(now.read_text(encoding="utf-8"))["facts"]
    if evidence == "fingerprint":
        arms = {"graph": {"results": [{"id": fact["id"], "verdict": "true"} for fact in facts]}}
        document = {"model": "m", "config": {"facts_sha256": "e3c1fdd44cb02c7d"}, "arms": arms}
        log = write_json(tmp_path / "progress.json", document)
    else:
        rows = [{"id": fact["id"], evidence: fact["claim"], "verdict": "true"} for fact in facts]
        log = write_lines(tmp_path / "log.jsonl", rows)
    assert audit.json("rescore", log, "--facts", now)["cells"][0]["accuracy"]["n"] == 48
    assert "T01" in audit.error("rescore", log, "--facts", past)
    assert "T01" in audit.error("rescore", log, "--facts", past, "--baseline", now)
