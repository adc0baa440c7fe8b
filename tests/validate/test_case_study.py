"""The published memory-claims data. AUDIT_CASE_STUDY_REPO names a clone of ManSio/mscodebase-intelligence."""

import os
from collections import Counter

import pytest

REPO = os.environ.get("AUDIT_CASE_STUDY_REPO")
pytestmark = pytest.mark.skipif(not REPO, reason="AUDIT_CASE_STUDY_REPO is not set")


@pytest.fixture
def data(shared):
    return shared / "data/memory-claims"


@pytest.fixture
def run(audit, data):
    subject = ("--repo", REPO, "--rev", "b070aa4", "--rules", "memory-claims", "--subjects", data / "subjects.yaml")
    return lambda command, name, *more, exit_code=0: audit.json(
        command, data / name, *subject, *more, exit_code=exit_code
    )


def found(result, rule):
    return [each for each in result["findings"] if each["rule"] == rule]


def test_the_five_bad_labels(run):
    result = run("validate", "facts.json", exit_code=1)
    problems = {fact["id"]: fact for fact in result["facts"] if fact["status"] != "confirmed"}
    assert result["dataset"]["fingerprint"] == "820bbbf60a0fc930"
    expected = dict.fromkeys(("R43", "R45", "R46", "R47"), "mislabeled") | {"R44": "ambiguous"}
    assert {key: fact["status"] for key, fact in problems.items()} == expected
    assert all(fact["witnesses"] for fact in problems.values())
    assert problems["R43"]["witnesses"][0] == {"path": "src/core/graph.py", "line": 31, "text": "import re"}
    assert [each["ids"] for each in found(result, "value-not-code")] == [["R01"], ["R02"], ["R04"]]
    assert "section" in [each["field"] for each in found(result, "label-leak")]


def test_the_correction_is_the_published_one(run, audit, data, tmp_path):
    ours = run("correct", "facts.json", "--out", tmp_path / "corrected.json")["corrected"]
    assert ours["label_fingerprint"] == audit.json("fingerprint", data / "facts-corrected.json")["label_fingerprint"]
    labels = Counter(fact["label"] for fact in run("validate", tmp_path / "corrected.json")["facts"])
    assert labels == {True: 29, False: 20, None: 1}


@pytest.mark.parametrize(("name", "count"), [("facts-corrected.json", 50), ("traps.json", 30)])
def test_the_clean_sets(run, name, count):
    assert run("validate", name)["summary"]["confirmed"] == count


@pytest.mark.parametrize("name", ["temporal-now.json", "temporal-past.json"])
def test_the_temporal_sets(run, name):
    result = run("validate", name)
    assert result["summary"]["confirmed"] == 48
    assert [len(each["ids"]) for each in found(result, "valid-at-commit-late")] == [12]
    assert found(result, "valid-at-commit-wrong") == []


def test_drift(run):
    changed = run("drift", "traps.json", "--to", "528736d", exit_code=1)["facts"]
    assert [(each["id"], each["commit"][:7]) for each in changed] == [("TP03", "6c0f147")]
