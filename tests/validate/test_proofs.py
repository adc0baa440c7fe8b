"""A sentence's label is overruled only on a proof. `proofs.yaml` has small projects, and sentences about each."""

import tomllib
from pathlib import Path

import pytest
import yaml

import auditor
from tests.support.facts import fact, numbered, write_facts

PROJECTS = yaml.safe_load((Path(__file__).parent / "proofs.yaml").read_text(encoding="utf-8"))
# Each list's label, and what `correct` must leave it as.
LISTS = {
    "stays true": (True, True),
    "stays false": (False, False),
    "becomes false": (True, False),
    "becomes true": (False, True),
    "becomes null": (True, None),
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.mark.parametrize("name", PROJECTS)
def test_only_a_proof_changes_a_label(name, tmp_path):
    project = PROJECTS[name]
    folder = write(tmp_path / name, project["files"])
    cases = {claim: LISTS[key] for key in project.keys() - {"files"} for claim in project[key]}
    rows = numbered({"claim": claim, "truth": before} for claim, (before, _) in cases.items())
    result = auditor.correct(rows, folder)
    assert {row["claim"]: row["truth"] for row in result.records} == {key: after for key, (_, after) in cases.items()}
    assert not result["disagreements"]
    assert {each["proof"] for each in result["changes"]} <= {"witness", "closed-list", "two-readings"}


def test_the_shared_absences_are_left_alone(shared, tmp_path):
    for case in tomllib.loads((shared / "cases/absences.toml").read_text(encoding="utf-8"))["case"]:
        folder = write(tmp_path / case["name"], case["files"])
        (seen,) = auditor.validate(numbered([{"claim": case["claim"], "truth": case["truth"]}]), folder).facts
        assert seen.status not in ("mislabeled", "ambiguous"), case["name"]


def test_a_row_with_a_relation_keeps_its_exact_meaning(tmp_path):
    folder = write(tmp_path / "shop", {"a.py": "import psycopg2\nfrom os import *\npsycopg2.connect('')\ngetcwd()\n"})
    rows = numbered([fact("uses", "a.py", "PostgreSQL"), {"claim": "`a.py` uses `PostgreSQL`", "truth": True}])
    result = auditor.correct(rows, folder)
    assert [row["truth"] for row in result.records] == [False, True]
    assert result["changes"][0]["proof"] == "exact-relation"


def test_a_name_of_both_the_project_and_a_class_needs_both_readings(tmp_path):
    files = {
        "app.py": "import re\nclass Shop:\n    word = re.compile('a')\n",
        "db.py": "import json\njson.loads('1')\n",
    }
    claims = ["Shop uses `json`", "`Shop` does not use `json`", "Shop uses `re`", "The `Shop` class uses `json`"]
    result = auditor.validate(
        numbered({"claim": each, "truth": True} for each in claims), write(tmp_path / "shop", files)
    )
    assert [each.observed for each in result.facts] == ["unverifiable", "unverifiable", "true", "false"]


def test_go_names_an_interface_by_an_assertion(tmp_path):
    types = "package x\ntype Router interface{ Go() }\ntype Mux struct{}\nfunc (m *Mux) Go() {}\n"
    folder = write(
        tmp_path / "x", {"go.mod": "module x\n", "a.go": types, "b.go": "package x\nvar _ Router = &Mux{}\n"}
    )
    (seen,) = auditor.validate(numbered([{"claim": "`Mux` implements `Router`", "truth": True}]), folder).facts
    assert (seen.status, seen.witnesses[0][:2]) == ("confirmed", ("b.go", 2))


def test_unsupported_fails_the_audit_in_every_format_until_it_is_waived(audit, repo, tmp_path):
    first = repo.commit({"a.py": "import re\nre.compile('a')\n"})
    repo.commit({"a.py": "import regex\n"})
    facts = write_facts(tmp_path / "facts.json", [{"claim": "`a.py` uses `re`", "truth": True}])
    asked = ("validate", facts, "--repo", repo)
    summary = audit.json(*asked, exit_code=1)["summary"]
    assert (summary["unsupported"], summary["mislabeled"]) == (1, 0)
    for form in ("text", "sarif", "junit", "github"):
        assert "unsupported" in audit(*asked, "--format", form, exit_code=1).stdout
    (drifted,) = audit.json("drift", *asked[1:], "--rev", first, "--to", "HEAD", exit_code=1)["facts"]
    assert drifted["status"] == "unsupported"
    rules = tmp_path / "rules.yaml"
    rules.write_text("extends: [code-facts]\nwaivers: [{id: F1, reason: by regex}]\n")
    assert audit.json(*asked, "--rules", rules)["summary"]["waived"] == 1
