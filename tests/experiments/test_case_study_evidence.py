"""The published memory-claims data. AUDIT_CASE_STUDY_REPO names a clone of ManSio/mscodebase-intelligence."""

import os

import pytest

REPO = os.environ.get("AUDIT_CASE_STUDY_REPO")
pytestmark = pytest.mark.skipif(not REPO, reason="AUDIT_CASE_STUDY_REPO is not set")


@pytest.fixture
def dry_run(audit, shared):
    data = shared / "data/memory-claims"
    subject = ("--repo", REPO, "--rev", "b070aa4", "--rules", "memory-claims", "--subjects", data / "subjects.yaml")

    def run(name, *more, exit_code=0):
        arguments = ("run", data / name, *subject, "--model", "baseline/constant", "--dry-run", *more)
        return audit.json(*arguments, exit_code=exit_code)

    return run


def test_the_original_labels_and_the_original_prompt_are_both_refused(dry_run, tmp_path):
    (tmp_path / "original.j2").write_text("Section: {{ section }}\n{{ claim }}\n{{ evidence }}")
    gate = dry_run("facts.json", "--arm", "file", "--template", tmp_path / "original.j2", exit_code=1)["gate"]
    assert [fact["id"] for fact in gate["unconfirmed"]] == ["R43", "R44", "R45", "R46", "R47"]
    assert "'section'" in gate["refusals"][0]


def test_both_tenses_get_the_same_evidence(dry_run):
    now, past = (dry_run(f"temporal-{tense}.json", "--arm", "duo")["prompts"] for tense in ("now", "past"))
    assert [each["evidence"] for each in now] == [each["evidence"] for each in past]
    assert "get_last_progress" in now[0]["evidence"].splitlines()[-1]
