"""`--readings`: the engine decides by a proposed reading, and a person decides whether to act on it."""

import json

import pytest

from tests.support.facts import write_facts

# Each claim, the module that its reading says `a.py` imports, and whether that is accepted.
ROWS = [
    ("In a.py, re does the matching.", "re", False),
    ("In a.py, csv does the parsing.", "csv", False),
    ("In a.py, json does the saving.", "json", True),
    ("`a.py` imports `re`.", "os", True),
]


@pytest.fixture
def arguments(repo, tmp_path):
    readings = [
        {"id": f"F{number}", "claim": claim, "accepted": accepted, "checks": [check]}
        for number, (claim, value, accepted) in enumerate(ROWS, 1)
        for check in [{"subject": "a.py", "relation": "imports", "value": value}]
    ]
    repo.commit({"a.py": "import re", "readings.yaml": json.dumps({"format_version": 1, "readings": readings})})
    dataset = write_facts(tmp_path / "facts.json", [{"claim": claim, "truth": True} for claim, *_ in ROWS])
    return dataset, "--repo", repo, "--readings", repo.path / "readings.yaml"


def test_validate_shows_each_reading_beside_its_verdict(audit, arguments):
    output = audit.json("validate", *arguments, exit_code=1)
    assert [(fact["status"], fact.get("reading", {}).get("accepted")) for fact in output["facts"]] == [
        ("confirmed", False),
        ("mislabeled", False),
        ("mislabeled", True),
        ("confirmed", None),  # A rule understands it, so its reading is not used.
    ]
    assert [(each["rule"], each["ids"]) for each in output["findings"]] == [("unaccepted-reading", ["F1", "F2"])]
    assert audit("validate", *arguments, exit_code=1).stdout.count("read as: ") == 3


def test_correct_acts_only_on_an_accepted_one(audit, arguments, tmp_path):
    output = audit.json("correct", *arguments, "--out", tmp_path / "copy.json", exit_code=1)
    assert [fact["id"] for fact in output["unaccepted"]] == ["F2"]
    assert [row["truth"] for row in json.loads((tmp_path / "copy.json").read_text())] == [True, True, False, True]
    (change,) = json.loads((tmp_path / "copy.json.lineage.json").read_text())["lineage"][0]["changes"]
    assert "json" in change["reading"]
