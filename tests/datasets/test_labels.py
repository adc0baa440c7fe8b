"""Labels that a file does not hold as it seems to."""

import io
import json
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from auditor.datasets.dataset import load_dataset
from auditor.datasets.fingerprints import fingerprint
from auditor.datasets.table import ReadOptions
from tests.support.dialects import FACTS, RIGHT_LABELS, grid, lines, save, workbook

LABELS = [fact["truth"] for fact in FACTS]


def with_classes(path, names, numbers):
    records = [fact | {"truth": numbers[fact["truth"]]} for fact in FACTS]
    features = {"truth": {"names": names, "_type": "ClassLabel"}}
    pq.write_table(
        pa.Table.from_pylist(records).replace_schema_metadata(
            {"huggingface": json.dumps({"info": {"features": features}})}
        ),
        path,
    )
    return records


@pytest.mark.parametrize("names", [["true", "false"], ["False", "True"], ["SUPPORTS", "REFUTES"], ["neg", "pos"]])
def test_class_labels_are_read_and_written_by_their_names(audit, subject, tmp_path, names):
    true = next(at for at, name in enumerate(names) if name.lower() in ("true", "supports", "pos"))
    numbers, path, out = {True: true, False: 1 - true, None: -1}, tmp_path / "a.parquet", tmp_path / "b.parquet"
    records = with_classes(path, names, numbers)
    dataset = load_dataset(path)
    assert ([fact.label for fact in dataset.rows], dataset.fingerprint) == (LABELS, fingerprint(records))
    audit("correct", path, "--repo", subject, "--out", out)
    assert pq.read_table(out)["truth"].to_pylist() == [numbers[label] for label in RIGHT_LABELS]


def test_classes_of_unknown_meaning_are_refused_until_they_are_named(audit, subject, tmp_path):
    path, out = tmp_path / "a.parquet", tmp_path / "b.parquet"
    with_classes(path, ["holds", "fails"], {True: 0, False: 1, None: -1})
    assert "--label-word" in audit.error("validate", path, "--repo", subject)
    audit("correct", path, "--repo", subject, "--out", out, "--label-word", "holds=true", "--label-word", "fails=false")
    words = ReadOptions(label_words={"holds": "true", "fails": "false"})
    assert [fact.label for fact in load_dataset(out, words).rows] == RIGHT_LABELS


def test_a_label_by_dotted_path(audit, subject, tmp_path):
    nested = [
        {**{name: cell for name, cell in fact.items() if name != "truth"}, "gold": {"is": fact["truth"]}}
        for fact in FACTS
    ]
    audit(
        "correct",
        save(tmp_path / "a.jsonl", lines(nested)),
        "--repo",
        subject,
        "--out",
        tmp_path / "b.jsonl",
        "--field",
        "gold.is=truth",
    )
    assert [json.loads(line)["gold"]["is"] for line in (tmp_path / "b.jsonl").read_text().splitlines()] == RIGHT_LABELS


def test_a_formula_that_xlsxwriter_did_not_compute(audit, tmp_path):
    xlsxwriter = pytest.importorskip("xlsxwriter")
    for name, result in (("a.xlsx", 0), ("b.xlsx", True)):
        with xlsxwriter.Workbook(tmp_path / name) as book:
            sheet = book.add_worksheet()
            sheet.write_row(0, 0, ["id", "claim", "truth"])
            sheet.write_row(1, 0, ["F1", "It holds."])
            sheet.write_formula(1, 2, "=TRUE()", None, result)
    assert "a.xlsx:2: row 1, column 'truth': the formula =TRUE() was never computed" in audit.error(
        "fingerprint", tmp_path / "a.xlsx"
    )
    assert load_dataset(tmp_path / "b.xlsx").rows[0].label is True


def test_a_zero_that_a_spreadsheet_computed_is_false_also_in_a_corrected_copy(tmp_path):
    data = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(workbook(A=grid([FACTS[0] | {"truth": "=1-1"}, FACTS[1]])))) as source,
        zipfile.ZipFile(data, "w") as saved,
    ):
        for name in source.namelist():
            content = source.read(name).replace(b' fullCalcOnLoad="1"', b"")
            saved.writestr(
                name,
                content.replace(b"</f><v />", b"</f><v>0</v>")
                .replace(b"</f><v></v>", b"</f><v>0</v>")
                .replace(b"</f><v/>", b"</f><v>0</v>"),
            )
    dataset = load_dataset(save(tmp_path / "a.xlsx", data.getvalue()))
    copy = load_dataset(save(tmp_path / "b.xlsx", dataset.table.rewrite(dataset.edits({1: True}))))
    assert dataset.rows[0].label is copy.rows[0].label is False
