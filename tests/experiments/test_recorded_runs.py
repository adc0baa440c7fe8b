"""The real model's answers that ship with the demo. They are also the stored samples of the run folder's format."""

import json
from collections import Counter

import pytest

RUNS = {
    "recorded-run": ("facts-corrected.json", ("none", "anchors", "file", "graph")),
    "recorded-run-tense": ("recorded-run-tense.json", ("duo", "head-only")),
}
SETTINGS = ("--service", "ollama", "--model", "smollm2", "--json-mode", "schema", "--max-tokens", "32")


@pytest.fixture(scope="module")
def demo(audit, tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    audit("demo", "--out", folder)
    return folder


@pytest.mark.parametrize("name", RUNS)
def test_today_s_prompts_are_those_that_were_answered(audit, demo, name):
    """When this fails, the prompts or the demo changed: record the run again, as docs/measurements.md says."""
    dataset, arms = RUNS[name]
    flags = [*SETTINGS, *(word for arm in arms for word in ("--arm", arm)), "--dry-run"]
    estimate = audit.json("run", demo / dataset, "--repo", demo / "repo", "--out", demo / name, *flags)["estimate"]
    assert (estimate["calls"], estimate["reused"]) == (0, estimate["trials"])


@pytest.mark.parametrize("name", RUNS)
def test_the_scores_follow_from_the_raw_replies(audit, demo, name):
    dataset = demo / RUNS[name][0]
    labels = {fact["id"]: json.dumps(fact["truth"]) for fact in json.loads(dataset.read_text())["facts"]}
    rows = map(json.loads, (demo / name / "trials.jsonl").read_text().splitlines())
    right = Counter(row["arm"] for row in rows if json.loads(row["reply"])["verdict"] == labels[row["id"]])
    cells = audit.json("rescore", demo / name, "--facts", dataset)["cells"]
    assert {cell["arm"]: cell["accuracy"]["k"] for cell in cells} == right


def test_the_quiz_was_answered_on_today_s_prompts_and_is_scored_by_the_text_that_was_chosen(audit, demo):
    folder, quiz = demo / "recorded-quiz", demo / "quiz.jsonl"
    url = json.loads((folder / "manifest.json").read_text())["settings"]["base_url"]
    arms = [word for arm in ("standard", "choices-only", "no-passage", "shuffled") for word in ("--arm", arm)]
    plan = audit.json("run", quiz, "--out", folder, *SETTINGS, "--base-url", url, *arms, "--dry-run")
    assert (plan["estimate"]["calls"], plan["estimate"]["reused"]) == (0, 80)

    items = map(json.loads, quiz.read_text().splitlines())
    keys = {item["id"]: item["choices"]["ABCD".index(item["answer"])] for item in items}
    shown = {(each["id"], each["arm"]): each["messages"][1]["content"].splitlines() for each in plan["prompts"]}
    right = Counter()
    for row in map(json.loads, (folder / "trials.jsonl").read_text().splitlines()):
        right[row["arm"]] += f"{json.loads(row['reply'])['answer']}. {keys[row['id']]}" in shown[row["id"], row["arm"]]
    cells = audit.json("rescore", folder, "--facts", quiz)["cells"]
    assert {cell["arm"]: cell["accuracy"]["k"] for cell in cells} == dict(right)
