"""However the facts were saved, every command gives the clean file's result."""

import json
import re
from xml.etree import ElementTree

import openpyxl
import pytest

from auditor.datasets.dataset import load_dataset
from auditor.datasets.lineage import sidecar_path
from tests.support.dialects import DIALECTS, FACTS, RIGHT_LABELS, STATUSES, TEXT, as_bytes, save

CORRECTED = [{**fact, "truth": label} for fact, label in zip(FACTS, RIGHT_LABELS, strict=True)]


def contents(path):
    return {file.name: file.read_bytes() for file in path.iterdir()} if path.is_dir() else path.read_bytes()


@pytest.mark.parametrize("name", DIALECTS)
def test_validate_and_correct(audit, subject, tmp_path, name):
    dataset = save(tmp_path / name, DIALECTS[name](FACTS))
    original, clean = contents(dataset), load_dataset(FACTS)

    report = audit.json("validate", dataset, "--repo", subject, exit_code=1)
    assert [(fact["id"], fact["status"]) for fact in report["facts"]] == [
        (fact["id"], status) for fact, status in zip(FACTS, STATUSES, strict=True)
    ]
    assert report["dataset"]["label_fingerprint"] == clean.label_fingerprint
    assert report["dataset"]["claim_fingerprint"] == clean.claim_fingerprint

    first, second, twice = (tmp_path / folder / name for folder in ("first", "second", "twice"))
    for source, out in ((dataset, first), (dataset, second), (first, twice)):
        audit("correct", source, "--repo", subject, "--out", out)
    assert contents(dataset) == original
    assert contents(first) == contents(second) == contents(twice)
    assert len({sidecar_path(out).read_bytes() for out in (first, second, twice)}) == 1
    if name in TEXT:
        assert first.read_bytes() == as_bytes(TEXT[name](CORRECTED))
    else:
        by_hand = save(tmp_path / f"right-{name}", DIALECTS[name](CORRECTED))
        assert load_dataset(first).table.records == load_dataset(by_hand).table.records
    audit("validate", first, "--repo", subject)
    assert audit.json("fingerprint", first)["ancestors"] == [report["dataset"]["fingerprint"]]
    changes = audit.json("diff", dataset, first)
    assert [fact["id"] for fact in changes["relabelled"]] == ["1.10", "F3", "F4", "F5"]
    assert changes["added"] == changes["removed"] == changes["reworded"] == []


def places(form, output):
    if form == "sarif":
        found = [result["locations"][0]["physicalLocation"] for result in json.loads(output)["runs"][0]["results"]]
        return [(place["artifactLocation"]["uri"], place["region"]["startLine"]) for place in found]
    if form == "junit":
        return [
            (case.get("file"), int(case.get("line"))) for case in ElementTree.fromstring(output).iterfind(".//*[@line]")
        ]
    return [(path, int(line)) for path, line in re.findall(r"^::\w+ file=(.*?),line=(\d+),", output, re.MULTILINE)]


def text_at(path, line):
    if path.suffix == ".xlsx":
        return str([cell.value for cell in openpyxl.load_workbook(path)["Facts"][line]])
    data = path.read_bytes()
    text = data.decode("utf-16") if data.startswith(b"\xff\xfe") else data.replace(b"\0", b"").decode("latin-1")
    own, following = [*re.split(r"\r\n|\r|\n", text), ""][line - 1 : line + 1]
    return following if own.strip() == "{" else own


@pytest.mark.parametrize("form", ["sarif", "junit", "github"])
@pytest.mark.parametrize("name", DIALECTS)
def test_ci_formats_point_at_each_fact(audit, subject, tmp_path, monkeypatch, name, form):
    monkeypatch.chdir(tmp_path)
    dataset = save(tmp_path / name, DIALECTS[name](FACTS))
    found = places(form, audit("validate", dataset, "--repo", subject, "--format", form, exit_code=1).stdout)
    # Alerts put the contradictions first. Test cases keep the file's order.
    keys = ["1.10", "F3", "F4", "F5"] if form == "junit" else ["1.10", "F3", "F5", "F4"]
    for (path, line), key in zip(found, keys, strict=True):
        assert path.partition("/")[0] == name
        assert line == 1 if name.endswith(".parquet") else key in text_at(tmp_path / path, line)
