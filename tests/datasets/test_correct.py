"""The corrected copy: what it keeps, where it may go, and its lineage."""

import io
import json
import re
import zipfile
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.styles import Font

from auditor.datasets.dataset import load_dataset
from tests.support.dialects import FACTS, RIGHT_LABELS, grid, lines, parquet, save, spelt, table, workbook

SAMPLES = Path(__file__).parent.parent / "samples"


@pytest.fixture
def correct(audit, subject, tmp_path):
    def run(name, content):
        out = tmp_path / "out" / name
        audit("correct", save(tmp_path / name, content), "--repo", subject, "--out", out)
        assert [fact.label for fact in load_dataset(out).rows] == RIGHT_LABELS
        return out

    return run


def test_json_keeps_every_other_character(correct, subject):
    rows = ",\r\n".join(f'    {json.dumps(fact)[:-1]}, "weight":1.50e0}}' for fact in FACTS)
    head = '{\r\n  "_meta": {\r\n    "url": "a\\/b",\r\n    "sizes": [1,2]'
    out = correct("facts.json", f'{head}\r\n  }},\r\n  "facts": [\r\n{rows}\r\n  ]\r\n}}')
    text = out.read_bytes().decode()
    unlabelled = re.compile(r'"truth": \w+')
    assert text.startswith(f'{head},\r\n    "corrected_from": ')
    assert unlabelled.sub("", rows) in unlabelled.sub("", text)
    assert text.count("\n") == text.count("\r\n")
    assert json.loads(text)["_meta"]["commit"] == subject.git("rev-parse", "HEAD")
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize("indent", [None, 0, 2, "\t"])
@pytest.mark.parametrize("meta", [None, {}, {"commit": "HEAD", "lineage": "made by a script", "corrected_from": "ab"}])
def test_lineage_goes_into_meta(correct, tmp_path, meta, indent):
    document = {"facts": FACTS} if meta is None else {"facts": FACTS, "_meta": meta}
    out = correct("facts.json", json.dumps(document, indent=indent))
    written = json.loads(out.read_text())
    assert out.read_text() == json.dumps(written, indent=indent)
    *notes, step = written["_meta"]["lineage"]
    assert notes == (["made by a script"] if meta else [])
    assert load_dataset(out).ancestors == [*(["ab"] if meta else []), load_dataset(document).fingerprint]
    assert step["changes"][0]["id"] == "1.10"
    assert step["changes"][0]["witnesses"][0] == {"path": "pkg/b.py", "line": 1, "text": "import json"}


@pytest.mark.parametrize("name", ["facts.json", "facts.csv"])
def test_a_second_correction_extends_the_lineage(audit, repo, tmp_path, name):
    facts = FACTS[1:2]
    first = save(tmp_path / name, json.dumps({"facts": facts}) if name.endswith("json") else table(spelt(facts)))
    second, third = tmp_path / f"2-{name}", tmp_path / f"3-{name}"
    repo.commit({"pkg/b.py": "import json\njson.loads\n"})
    audit("correct", first, "--repo", repo, "--out", second)
    later = repo.commit({"pkg/b.py": ""})
    audit("validate", second, "--repo", repo)  # The copy pins the commit that it was corrected at.
    audit("correct", second, "--repo", repo, "--rev", "HEAD", "--out", third)
    identity = audit.json("fingerprint", third)
    assert identity["ancestors"] == [load_dataset(path).fingerprint for path in (first, second)]
    assert identity["commit"] == later


def test_a_label_shared_through_a_yaml_anchor_changes_alone(correct):
    rows = [json.dumps(fact) for fact in FACTS]
    rows[1] = rows[1].replace("false", "&wrong false")
    rows[5] = rows[5].replace("false", "*wrong")
    correct("facts.yaml", "".join(f"- {row}\n" for row in rows))


def test_a_padded_cell_with_quotes_in_it_does_not_shift_the_label(audit, subject, tmp_path):
    text = 'id,note,more,claim,truth,relation,subject,value\n1, "a,b",c,false  ,uses,pkg/a.py,re\n'
    audit("correct", save(tmp_path / "a.csv", text), "--repo", subject, "--out", tmp_path / "b.csv")
    assert (tmp_path / "b.csv").read_text() == text.replace("false", "true")


def parts(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def repacked(data, change):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in parts(data).items():
            archive.writestr(name, change(content) if "worksheets/" in name else content)
    return buffer.getvalue()


def test_a_workbook_keeps_its_charts_formulas_and_styles(correct):
    book, buffer = openpyxl.load_workbook(io.BytesIO(workbook(Facts=grid(FACTS)))), io.BytesIO()
    sheet, chart = book.active, BarChart()
    sheet["G1"], sheet["G2"], sheet["C3"].font = "length", "=LEN(B2)", Font(bold=True)
    chart.add_data(Reference(sheet, 7, 1, 7, 2))
    sheet.add_chart(chart)
    book.save(buffer)
    out = correct("facts.xlsx", buffer.getvalue())
    before, after = parts(buffer.getvalue()), parts(out.read_bytes())
    assert {name for name in before if before[name] != after[name]} == {"xl/worksheets/sheet1.xml"}
    sheet = openpyxl.load_workbook(out).active
    assert [cell.value for cell in sheet["C"][1:]] == RIGHT_LABELS
    assert sheet["G2"].value == "=LEN(B2)"
    assert sheet["C3"].font.bold


@pytest.mark.parametrize(
    "change",
    [
        pytest.param(lambda xml: xml.replace(b't="b"><v>0', b't="b"><f>FALSE()</f><v>0'), id="libreoffice"),
        pytest.param(lambda xml: re.sub(rb"<(/?)(?=\w)", rb"<\1x:", xml).replace(b"xmlns=", b"xmlns:x="), id="dotnet"),
        pytest.param(lambda xml: re.sub(rb' r="(\d+|[A-F][1-5])"', b"", xml), id="no-references"),
    ],
)
def test_workbooks_from_other_writers(correct, change):
    out = correct("facts.xlsx", repacked(workbook(Facts=grid(FACTS)), change))
    assert [cell.value for cell in openpyxl.load_workbook(out).active["C"][1:6]] == RIGHT_LABELS[:5]


def test_a_formula_that_fills_other_cells_is_not_overwritten(audit, subject, tmp_path):
    shared = b't="b"><f t="shared" ref="C3:C7" si="0">1=2</f><v>0'
    data = repacked(workbook(Facts=grid(FACTS)), lambda xml: xml.replace(b't="b"><v>0', shared, 1))
    error = audit.error("correct", save(tmp_path / "a.xlsx", data), "--repo", subject, "--out", tmp_path / "b.xlsx")
    assert "C3 fills other cells" in error


@pytest.mark.parametrize("kind", [pl.Int8, pl.Float32, pl.Boolean, pl.Enum(["true", "false"])])
def test_parquet_keeps_its_types_and_metadata(correct, kind):
    frame = pl.DataFrame(spelt(FACTS, null=None) if kind == pl.Enum else FACTS).cast({"truth": kind})
    out = correct("facts.parquet", parquet(frame, metadata={"huggingface": "{}"}, compression="snappy"))
    assert pl.read_parquet(out).schema == frame.schema
    assert pl.read_parquet(out).drop("truth").equals(frame.drop("truth"))
    assert pl.read_parquet_metadata(out)["huggingface"] == "{}"


@pytest.mark.parametrize(
    "out", ["a.jsonl", "./a.jsonl", "absent/../a.jsonl", "soft.jsonl", "hard.jsonl", "here/a.jsonl", "trap.jsonl"]
)
def test_the_original_is_safe_under_any_name(audit, subject, tmp_path, monkeypatch, out):
    monkeypatch.chdir(tmp_path)
    original = save(tmp_path / "a.jsonl", lines(FACTS))
    Path("soft.jsonl").symlink_to(original)
    Path("hard.jsonl").hardlink_to(original)
    Path("here").symlink_to(tmp_path)
    Path("trap.jsonl.lineage.json").symlink_to(original)
    before = sorted(tmp_path.iterdir())
    assert "would change the input" in audit.error("correct", original, "--repo", subject, "--out", out)
    assert original.read_text() == lines(FACTS)
    assert sorted(tmp_path.iterdir()) == before


def test_other_targets_that_are_refused(audit, subject, tmp_path):
    folder = save(tmp_path / "parts", {"1.jsonl": lines(FACTS)})
    file, bare = save(tmp_path / "a.csv", table(spelt(FACTS))), save(tmp_path / "bare", lines(FACTS))
    rules = save(tmp_path / "rules.yaml", "version: 1\n")
    for source, out, message in [
        (folder, folder / "copy", "would change the input"),
        (file, rules, "would change the input"),
        (file, folder, "is a folder"),
        (file, tmp_path / "b.json", "end --out in .csv"),
        (bare, tmp_path / "b.csv", "end --out in .jsonl"),
        (file, file / "b.csv", "would change the input"),
        (file, bare / "b.csv", "cannot write"),
    ]:
        assert message in audit.error("correct", source, "--repo", subject, "--rules", rules, "--out", out)
    assert len(list(tmp_path.rglob("*"))) == 5


def test_a_replaced_copy_loses_its_old_sidecar(audit, subject, correct, tmp_path):
    out = correct("facts.csv", table(spelt(FACTS)))
    audit("correct", save(tmp_path / "right.csv", table(spelt(FACTS[:1]))), "--repo", subject, "--out", out)
    assert list(out.parent.iterdir()) == [out]


@pytest.mark.parametrize(
    "name, ancestor", [("corrected-1.json", "53aa6c6f2f3b256a"), ("corrected-1.csv", "0e5f7f7cbd38be9b")]
)
def test_format_version_1_still_opens(audit, name, ancestor):
    identity = audit.json("fingerprint", SAMPLES / name)
    assert identity["ancestors"] == [ancestor]
    assert identity["commit"] == "5a49c052baa3f4bb98f81f94b669aa27ac15cbdf"
    assert (identity["label_fingerprint"], identity["claim_fingerprint"]) == ("32cf62794aa41bbf", "fb1c12e058260478")


@pytest.mark.parametrize(
    "sidecar, message",
    [
        ('{"lineage": [{"format_version": 3, "corrected_from": "ab"}]}', "needs a newer version"),
        ('{"lineage": [{"left_out": 1}]}', "must be a list"),
        ('{"lineage": [{"corrected_from": "ab", "moved": [{"from": "1"}]}]}', "their from, to and rows"),
        ("[]", "expected a JSON object"),
        ("{", "cut off"),
    ],
)
def test_a_bad_sidecar_is_named(audit, tmp_path, sidecar, message):
    path = save(tmp_path / "a.jsonl.lineage.json", sidecar)
    error = audit.error("fingerprint", save(tmp_path / "a.jsonl", lines(FACTS)))
    assert str(path) in error
    assert message in error
