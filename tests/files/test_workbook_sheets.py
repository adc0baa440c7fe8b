import openpyxl
import pytest

from auditor.core.errors import AuditError
from auditor.datasets.reader import read_table
from auditor.workflows.sheets import write_sheet


def test_suspects_go_through_a_workbook_into_a_copy(audit, tmp_path):
    facts, log, sheet, copy = (tmp_path / name for name in ("d.csv", "l.csv", "s.xlsx", "copy.csv"))
    facts.write_text("id,question,A,B,answer\n007,=1+1?,x,y,B\nq2,Q2?,x,y,A\n")
    log.write_text("id,a,b,c\n007,A,A,A\nq2,A,A,A\n")
    audit("suspects", log, "--facts", facts, "--out", sheet)
    book = openpyxl.load_workbook(sheet)
    assert [cell.value for cell in book.active[2][:4]] == ["007", None, None, "=1+1?"]
    book.active["B2"] = "A"
    book.save(sheet)
    audit("correct", facts, "--decisions", sheet, "--out", copy)
    assert copy.read_text().splitlines()[1] == "007,=1+1?,x,y,A"


def test_text_stays_text(tmp_path):
    row = {"=name": "=SUM(A1)", "error": "#N/A", "bell": "a\x07\r\nb", "long": 10**20 + 1, "list": [1], "number": 0.5}
    write_sheet(path := tmp_path / "a.xlsx", [row], [])
    assert {cell.data_type for line in openpyxl.load_workbook(path).active for cell in line} == {"s", "n"}
    assert read_table(path).records == [row | {"bell": "a\\x07\nb", "long": str(10**20 + 1), "list": "[1]"}]


def test_an_empty_sheet_has_its_header(tmp_path):
    write_sheet(path := tmp_path / "a.xlsx", [], ["id", "decision"])
    assert list(openpyxl.load_workbook(path).active.values) == [("id", "decision")]


def test_a_cell_is_not_cut(tmp_path):
    with pytest.raises(AuditError, match="'response' has 40,000 characters"):
        write_sheet(tmp_path / "a.xlsx", [{"response": "a" * 40_000}], [])
