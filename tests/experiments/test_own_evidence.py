"""`--arm NAME=FILE`."""

import json
import random

import pytest

import auditor
from auditor.core.rows import Claim, Row
from auditor.experiments.evidence.leaks import evidence_leak

BASELINE = ("--model", "baseline/token-presence")


@pytest.fixture
def mine(lab, tmp_path):
    def write(rows=None, **changed):
        rows = rows or [{"id": each["id"], "evidence": f"    note {each['id']}"} for each in lab.facts]
        rows = [{**row, "evidence": changed[row["id"]]} if row["id"] in changed else row for row in rows]
        (tmp_path / "mine.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
        return "--arm", f"mine={tmp_path / 'mine.jsonl'}"

    return write


def test_it_is_shown_as_written_beside_the_other_arms(lab, mine):
    result = lab.run("--arm", "none", *mine(F2=["one", "two"], F3=None), *BASELINE, "--dry-run")
    shown = {each["id"]: each["evidence"] for each in result["prompts"] if each["arm"] == "mine"}
    assert result["arms"] == ["none", "mine"]
    assert (shown["F1"], shown["F2"], shown["F3"]) == ("    note F1", "one\n\ntwo", "")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([{"id": "F1", "evidence": "a"}], "no row for 5 facts: F2"),
        ([{"id": "F1", "evidence": "a"}] * 2, "F1 has several rows"),
        ([{"id": "F1", "text": "a"}], "no column 'evidence'"),
    ],
)
def test_a_file_that_does_not_fit_is_refused(lab, mine, rows, message):
    assert message in lab.audit.error(*lab.arguments(*mine(rows), *BASELINE))


def test_a_shipped_name_is_not_taken_over(lab, mine):
    assert "already an arm 'file'" in lab.audit.error(*lab.arguments("--arm", "file" + mine()[1][4:], *BASELINE))


def test_a_leak_closes_the_gate_for_good(lab, mine):
    arm = mine([{"id": each["id"], "evidence": f"{each['claim']}: {each['truth']}"} for each in lab.facts])
    gate = lab.run(*arm, *BASELINE, "--allow-unconfirmed", exit_code=1)["gate"]
    assert "'mine' gives the label away" in gate["refusals"][0]
    assert not lab.out.exists()


def test_the_content_is_part_of_the_run(lab, mine):
    def stored():
        return json.loads((lab.out / "manifest.json").read_text())["evidence"]["mine"]["fingerprint"]

    both = (*BASELINE, "--model", "baseline/constant")
    lab.run(*mine(), *both)
    before = stored()
    assert "other evidence" in lab.audit.error(*lab.arguments(*mine(F1="json"), *BASELINE))
    assert lab.run(*mine(F1="json"), *both)["run"]["reused"] == 10
    lab.run("--arm", "none", *both)
    assert stored() != before


def test_in_an_experiment_file_and_in_python(lab, mine, tmp_path):
    lab.run(*mine(), *BASELINE, "--dry-run")
    options = {"repo": str(lab.subject.path), "rev": lab.subject.pinned, "models": BASELINE[1], "dry_run": True}
    arms = [{"mine": "mine.jsonl"}, "again=mine.jsonl"]
    (tmp_path / "e.yaml").write_text(json.dumps({"dataset": "facts.json", "arms": arms, **options}))
    assert auditor.run(tmp_path / "e.yaml")["arms"] == ["mine", "again"]
    assert auditor.run(lab.dataset, arms={"mine": tmp_path / "mine.jsonl"}, **options)["arms"] == ["mine"]


def _leak(evidence, seed=0, claim=lambda label: "it holds"):
    rng = random.Random(seed)
    facts = [Row(Claim(f"F{row}", claim(row % 2 == 0)), row % 2 == 0, None, row) for row in range(40)]
    words = ["true", "false", *(f"w{number}" for number in range(150))]
    code = (" ".join(rng.choices(words, k=rng.randint(60, 120))) for _ in facts)
    return evidence_leak(facts, {fact.id: evidence(fact.label, text) for fact, text in zip(facts, code, strict=True)})


@pytest.mark.parametrize(
    "evidence",
    [
        lambda label, code: f"{code} verdict: {label} {code}",
        lambda label, code: code if label else "",
        lambda label, code: code if label else code[:20],
        lambda label, code: f"{code} {'✓' if label else '✗'}",
    ],
)
def test_a_leak_is_found_in_long_evidence(evidence):
    assert _leak(evidence).is_plain


def test_honest_evidence_passes():
    assert not any((leak := _leak(lambda _, code: code, seed)) and leak.is_plain for seed in range(10))


def test_what_the_claim_shows_anyway_is_only_a_warning():
    assert not _leak(lambda label, code: f"file{label:d} {code}", claim=lambda label: f"in file{label:d}").is_plain
