"""Long lists of problems, in the terminal and in the formats of CI systems."""

import json
from contextlib import chdir

import pytest

from auditor.reporting import ci
from tests.support.facts import fact, write_facts


@pytest.fixture
def project(repo):
    prose = [{"claim": f"Design goal number {n} is met.", "truth": True} for n in range(100)]
    facts = [*prose, *(fact("imports", "a.py", name) for name in ("csv", "json", "os", "re"))]
    repo.commit({"a.py": "import re", "evals/waivers.yaml": "waivers: [{id: F103, reason: Known.}]"})
    write_facts(repo.path / "evals" / "facts.json", facts)
    with chdir(repo.path / "evals"):
        yield repo


def validate(audit, *options):
    return audit("validate", "facts.json", "--rules", "waivers.yaml", *options, exit_code=1).stdout


def test_many_unverifiable_facts_do_not_bury_two_contradictions(audit, project):
    lines = validate(audit).splitlines()
    assert len(lines) < 35
    assert [line.split()[1] for line in lines if line.startswith("mislabeled")] == ["F101", "F102"]
    assert any(line.startswith("unverifiable 100 facts (no-rule): F1, F2") for line in lines)
    causes = json.loads(validate(audit, "--format", "json"))["causes"]
    assert [(each["status"], each["reason"], len(each["ids"])) for each in causes] == [
        ("mislabeled", "absent", 2),
        ("unverifiable", "no-rule", 100),
    ]


def test_sarif_has_what_github_requires(audit, project):
    (run,) = json.loads(validate(audit, "--format", "sarif"))["runs"]
    results, rules = run["results"], {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert {each["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] for each in results} == {
        "evals/facts.json"
    }
    assert set(rules) == {each["ruleId"] for each in results} >= {"mislabeled", "unverifiable"}
    assert all(rule[key]["text"] for rule in rules.values() for key in ("shortDescription", "fullDescription", "help"))
    assert len({each["partialFingerprints"]["primaryLocationLineHash"] for each in results}) == len(results)
    assert run["properties"]["waived"] == ["F103"] and not any("F103" in each["message"]["text"] for each in results)


def test_an_alert_keeps_its_fingerprint_when_its_line_moves(audit, project):
    def first():
        result = json.loads(validate(audit, "--format", "sarif"))["runs"][0]["results"][0]
        return result["partialFingerprints"], result["locations"]

    before, dataset = first(), project.path / "evals" / "facts.json"
    dataset.write_text("\n\n" + dataset.read_text())
    after = first()
    assert before[0] == after[0] and before[1] != after[1]


def test_past_the_limit_contradictions_are_kept_and_the_rest_is_counted(audit, project, monkeypatch):
    monkeypatch.setattr(ci, "_MOST_RESULTS", 3)
    (run,) = json.loads(validate(audit, "--format", "sarif"))["runs"]
    assert [each["ruleId"] for each in run["results"]] == ["mislabeled", "mislabeled", "unverifiable"]
    assert "99 of 102 problems" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]
    annotations = validate(audit, "--format", "github")
    assert annotations.startswith("::error file=evals/facts.json,") and annotations.count("::error") == 3
    assert "99 of 102 problems" in annotations and "F103" not in annotations
