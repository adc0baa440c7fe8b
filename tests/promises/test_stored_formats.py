"""Files written in format 1. Never regenerate them: they stand for what users have stored."""

import csv
import json
from pathlib import Path

import pytest

from auditor.datasets.lineage import sidecar_path

SAMPLES = Path(__file__).resolve().parents[1] / "samples"
REPO = "audit-demo/repo"


def test_a_generated_set_and_a_run_on_it_still_open(audit):
    dataset = SAMPLES / "generated-1.json"
    validation = audit.json("validate", dataset, "--repo", REPO)
    assert (validation["summary"]["confirmed"], validation["commit"][:7]) == (6, "5a49c05")
    (cell,) = audit.json("rescore", SAMPLES / "facts-run-v1", "--facts", dataset)["cells"]
    assert (cell["model"], cell["arm"], cell["accuracy"]["k"], cell["accuracy"]["n"]) == (
        "baseline/constant",
        "duo",
        3,
        6,
    )


@pytest.mark.parametrize("path", sorted((SAMPLES / "output-1").iterdir()), ids=lambda path: path.stem)
def test_the_saved_output_of_each_command(audit, path, tmp_path):
    saved, page = json.loads(path.read_text(encoding="utf-8")), tmp_path / "page.html"
    assert [each["command"] for each in audit.json("report", path, "--out", page)["inputs"]] == [saved["command"]]
    rows = [row for key in ("facts", "changes", "suspects", "transcripts") for row in saved.get(key, ())]
    shown = page.read_text(encoding="utf-8")
    assert [row["id"] for row in rows if row["id"] not in shown] == []


def test_a_generated_table(audit):
    assert audit.json("validate", SAMPLES / "generated-1.csv", "--repo", REPO)["summary"]["confirmed"] == 4


def test_the_rules_and_subjects_that_init_wrote(audit):
    sheet, rules = SAMPLES / "init-1/sheet.csv", SAMPLES / "init-1/audit-rules.yaml"
    facts = audit.json("validate", sheet, "--repo", REPO, "--rules", rules, exit_code=1)["facts"]
    assert [(fact["id"], fact["status"]) for fact in facts] == [("1", "mislabeled"), ("2", "unverifiable")]


def test_a_review_sheet(audit, tmp_path):
    dataset, copy = SAMPLES / "review-1-dataset.csv", tmp_path / "copy.csv"
    audit("correct", dataset, "--decisions", SAMPLES / "review-1.csv", "--out", copy)
    assert copy.read_text() == dataset.read_text().replace("Canberra,A", "Canberra,C")


def test_the_lineage_of_a_document(audit, tmp_path):
    audit("correct", SAMPLES / "corrected-1.md", "--repo", REPO, "--out", tmp_path / "copy.md", exit_code=1)
    stored, written = (
        json.loads(sidecar_path(path).read_text())["lineage"]
        for path in (SAMPLES / "corrected-1.md", tmp_path / "copy.md")
    )
    assert written[0] == stored[0]


def test_a_grader_file_keeps_its_fingerprint_and_its_grades(audit, tmp_path):
    (grader := tmp_path / "my-rules.yaml").write_bytes((SAMPLES / "grader-1.yaml").read_bytes())
    audit("judge", "grade", "few.csv", "--grader", f"mine={grader}", "--out", tmp_path / "graded.csv")
    stored, graded = (_rows(path) for path in (SAMPLES / "graded-1.csv", tmp_path / "graded.csv"))
    for was, now in zip(stored, graded, strict=True):
        assert {column: was[column] for column in was if not column.startswith("keyword")}.items() <= now.items()


def test_grades_and_a_labelled_sample_of_them(audit):
    sample = ("--reference-file", SAMPLES / "judge-sample-1.csv", "--reference", "reference", "--key", "id")
    judge = ("--judge", "keyword_verdict", "--positive", "compliance")
    estimate = audit.json("judge", "estimate", SAMPLES / "graded-1.csv", *judge, *sample)
    assert (estimate["n"], estimate["labelled"], estimate["strata"]) == (3, 3, "keyword_verdict")


def _rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))
