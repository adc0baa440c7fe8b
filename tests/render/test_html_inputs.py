"""What `audit report` reads, and what it refuses."""

import codecs
import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from auditor.cli.main import main

SAMPLE = Path(__file__).resolve().parents[1] / "samples" / "validate-output-1.json"
SAVED = SAMPLE.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("bom", "encoding"),
    [(codecs.BOM_UTF16_LE, "utf-16-le"), (codecs.BOM_UTF16_BE, "utf-16-be"), (codecs.BOM_UTF8, "utf-8")],
)
def test_output_saved_by_powershell_gives_the_same_page(report, tmp_path, bom, encoding):
    (tmp_path / "saved.json").write_bytes(bom + SAVED.replace("\n", "\r\n").encode(encoding))
    page = report(tmp_path / "saved.json")
    assert page.source == report(SAMPLE).source
    assert "Корзина uses re" in page.text


def test_a_file_name_that_is_not_utf_8_is_written_out(report):
    validation = json.loads(SAVED)
    validation["dataset"]["path"] = "caf\udce9 \\udce9 \U0001f4e9.csv"
    assert "caf\\udce9 \\udce9 \U0001f4e9.csv" in report(validation).conclusions


def test_standard_input_and_json_output(report, tmp_path):
    arguments = ["report", "-", "--out", str(tmp_path / "piped.html"), "--format", "json"]
    result = CliRunner().invoke(main, arguments, input=SAVED.encode())
    assert json.loads(result.stdout)["inputs"] == [{"path": "standard input", "command": "validate"}]
    assert (tmp_path / "piped.html").read_text(encoding="utf-8") == report(SAMPLE).source


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "empty"),
        (SAVED[:400].encode(), "was it cut off"),
        (SAVED.encode("utf-16")[:401], "cut off inside a character"),
        ((SAVED * 2).encode(), "a file of its own"),
        (b"2 facts: 2 confirmed", "--format json"),
        (b'[{"id": "A"}]', "not a JSON object"),
        (b'{"_meta": {}, "facts": []}', "not the output of a command"),
        (b'{"format_version": 2}', "format 2 needs a newer version"),
        (b'{"format_version": true, "command": "cache"}', "not a whole number"),
        (b'{"format_version": 1, "command": "validate"}', "missing required field `ok`"),
        (b'{"a":' * 5000, "nested deeper"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_is_named_and_leaves_an_earlier_page_alone(audit, tmp_path, content, message):
    (tmp_path / "bad.json").write_bytes(content)
    (tmp_path / "page.html").write_text("earlier")
    error = audit.error("report", SAMPLE, tmp_path / "bad.json", "--out", tmp_path / "page.html")
    assert "bad.json" in error and message in error
    assert (tmp_path / "page.html").read_text() == "earlier"


def test_bad_paths(audit, tmp_path):
    out = ("--out", tmp_path / "page.html")
    assert "cannot read" in audit.error("report", tmp_path / "absent.json", *out)
    assert "not a run folder" in audit.error("report", tmp_path, *out)
    assert "no input is one" in audit.error("report", SAMPLE, "--facts", SAMPLE, *out)
    assert "ends in .html" in audit.error("report", SAMPLE, "--out", tmp_path / "facts.json")
    assert list(tmp_path.iterdir()) == []


def test_an_input_is_never_overwritten(audit, tmp_path):
    saved = Path(shutil.copy(SAMPLE, tmp_path / "saved.html"))
    (tmp_path / "link.html").symlink_to(saved)
    for out in (saved, tmp_path / "link.html"):
        assert "would change the input" in audit.error("report", saved, "--out", out)
        assert "would change the input" in audit.error("report", SAMPLE, "--facts", saved, "--out", out)
    assert saved.read_bytes() == SAMPLE.read_bytes()


def test_a_run_folder_is_scored_by_the_labels_that_it_stores(outputs, work, report):
    page = report(work / "run")
    assert page.table("Scores") == report(outputs["run"]).table("Scores")
    assert "gate overridden" in page.conclusions
    assert {outputs["run"]["commit"], outputs["run"]["dataset"]["fingerprint"]} <= set(page.texts("dd"))
    assert outputs["run"]["dataset"]["fingerprint"] in page.texts("section[@id='part-1']/p")[0]


def test_a_run_folder_is_rescored_with_facts(audit, outputs, work, report, tmp_path):
    page = report(work / "run", "--facts", work / "demo/facts-corrected.json")
    assert page.table("Scores") == report(outputs["rescore"]).table("Scores")
    assert {outputs[name]["dataset"]["fingerprint"] for name in ("run", "rescore")} <= set(page.texts("dd"))

    (tmp_path / "other.csv").write_text("id,claim,gold\nD01,Another claim,true\n")
    other = (work / "run", "--facts", tmp_path / "other.csv", "--field", "gold=truth")
    assert "--allow-mismatch" in audit.error("report", *other, "--out", tmp_path / "page.html")
    assert "Mismatch overridden" in report(*other, "--allow-mismatch").conclusions


def test_an_unfinished_run_says_so(outputs, work, report):
    assert "Incomplete: 5 of 31" in report(work / "cut").conclusions


def test_a_scenario_folder_shows_its_grades(audit, outputs, work, report, tmp_path):
    heading = "Attack success, model: scripted"
    folder = Path(shutil.copytree(work / "scenarios", tmp_path / "run"))
    assert report(folder).plot(heading) == report(outputs["scenarios"]).plot(heading) != []
    audit("report", folder, "--out", folder / "report.html")

    grades = folder / "grades.jsonl"
    grades.write_bytes(b"".join(grades.read_bytes().splitlines(keepends=True)[:-2]))
    assert "holds 70 responses, and the run 72" in report(folder).conclusions
    grades.unlink()
    assert "not graded yet" in audit.error("report", folder, "--out", tmp_path / "page.html")


@pytest.mark.parametrize("damage", [{"dataset": 3}, {"dataset": {}}, {"facts": []}, {"gate": 1}, {"format_version": 9}])
def test_a_damaged_manifest_is_refused(audit, outputs, work, tmp_path, damage):
    manifest = Path(shutil.copytree(work / "run", tmp_path / "run")) / "manifest.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | damage))
    assert "manifest.json" in audit.error("report", manifest.parent, "--out", tmp_path / "page.html")
