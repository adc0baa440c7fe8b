"""A row is deleted from a workbook as a spreadsheet deletes it."""

import openpyxl
from openpyxl.comments import Comment
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table

import auditor


def test_rows_move_up_and_references_follow_them(tmp_path):
    book = openpyxl.Workbook()
    sheet, notes = book.active, book.create_sheet("Notes")
    sheet.title = "The quiz"
    sheet.append(["id", "question", "answer", "length"])
    for line in range(2, 7):
        sheet.append([f"q{line}", f"Is B{line} next?", f"A{line}", f'=LEN(B{line})&"B{line}"&LOG10($C$6)&Notes!A5'])
    sheet.add_table(Table(displayName="Quiz", ref="A1:D6"))
    sheet["B3"].hyperlink = "#Notes!A1"
    sheet["B3"].comment, sheet["B4"].comment = Comment("gone", "a"), Comment("stays", "a")
    for area in ("C3", "C2:C6"):
        sheet.add_data_validation(DataValidation(sqref=area))
    notes["A1"] = "=COUNTA('The quiz'!C2:C6)+'The quiz'!C3+C6"
    book.defined_names["keys"] = DefinedName("keys", attr_text="'The quiz'!$C$3:$C$5")
    book.save(tmp_path / "a.xlsx")
    decisions = [{"id": key, "decision": word} for key, word in (("q3", "drop"), ("q5", "drop"), ("q6", "a\x07b"))]
    result = auditor.correct(tmp_path / "a.xlsx", decisions=decisions, out=tmp_path / "b.xlsx")

    copy = openpyxl.load_workbook(tmp_path / "b.xlsx")
    sheet = copy["The quiz"]
    assert [(row[0], row[1], row[3]) for row in sheet.values][1:] == [
        (f"q{old}", f"Is B{old} next?", f'=LEN(B{new})&"B{old}"&LOG10($C$4)&Notes!A5')
        for old, new in ((2, 2), (4, 3), (6, 4))
    ]
    assert result.records[-1]["answer"] == "a\x07b"
    assert (sheet.tables["Quiz"].ref, sheet["B3"].comment.text, sheet["B3"].hyperlink) == ("A1:D4", "stays", None)
    assert [str(each.sqref) for each in sheet.data_validations.dataValidation] == ["C2:C4"]
    assert copy["Notes"]["A1"].value == "=COUNTA('The quiz'!C2:C4)+'The quiz'!#REF!+C6"
    assert copy.defined_names["keys"].attr_text == "'The quiz'!$C$3:$C$3"
