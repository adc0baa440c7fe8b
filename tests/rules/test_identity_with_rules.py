"""`diff` and `fingerprint` read a dataset by a rule file's layout, as `validate` does."""

import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, gold in (("old.json", 8), ("new.json", 12)):
        Path(name).write_text(json.dumps([{"n": "s1", "x": "2 * 6", "y": gold}]))
    Path("own.yaml").write_text("version: 2\nlayout:\n  fields: {id: row.n, question: row.x, answer: row.y}\n")


def test_diff(audit):
    found = audit.json("diff", "old.json", "new.json", "--rules", "own.yaml")
    assert [each["id"] for each in found["relabelled"]] == ["s1"]


def test_fingerprint(audit):
    expected = audit.json("validate", "old.json", "--rules", "own.yaml")["dataset"]["label_fingerprint"]
    assert audit.json("fingerprint", "old.json", "--rules", "own.yaml")["label_fingerprint"] == expected


def test_a_projects_rules_are_for_its_own_dataset(audit):
    Path("quiz.csv").write_text("question,answer\nHow many legs has a hen?,2\n")
    own, other = audit.json("fingerprint", "old.json", "--rules", "own.yaml"), audit.json("fingerprint", "quiz.csv")
    Path("pyproject.toml").write_text('[tool.audit]\ndataset = "old.json"\nrules = ["own.yaml"]\n')
    assert (audit.json("fingerprint"), audit.json("fingerprint", "quiz.csv")) == (own, other)
