"""A decision is written as the reviewer meant it, or refused with its cause."""

import datetime
import json

import openpyxl
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.datasets.reader import read_table
from tests.support.dialects import save

COMMAS = "id;question;answer\na;Eins?;2,5\nb;Zwei?;1.250\nc;Drei?;7,25\n"
POINTS = "id,question,answer\na,One?,2.5\nb,Two?,1250\nc,Three?,7.25\n"
WHOLE = "id;question;answer\na;Eins?;2\nb;Zwei?;1250\nc;Drei?;7\n"


def corrected(tmp_path, name, dataset, sheet):
    sheet = save(tmp_path / "sheet.csv", sheet) if isinstance(sheet, str) else sheet
    auditor.correct(save(tmp_path / name, dataset), decisions=sheet, out=tmp_path / "out" / name)
    return tmp_path / "out" / name


def new_key(old, decision):
    records = [{"question": "Who?", "context": "Ada and Grace row.", "answer": old}]
    return auditor.correct(records, decisions=[{"id": 0, "decision": decision}]).records[0]["answer"]


@pytest.mark.parametrize(
    "dataset, sheet, written",
    [
        (COMMAS, "id;decision\na;2,125\n", "2,125"),
        (COMMAS, "id;decision\na;1.500\n", "1500"),
        (COMMAS, "id;decision\na;1.500,5\n", "1500,5"),
        (COMMAS, "id;decision\na;12,5 %\n", "12,5%"),
        (COMMAS, 'id,decision\na,"2,125"\n', "2,125"),
        (COMMAS, "id,decision\na,3.5\n", "3,5"),
        (COMMAS, [{"id": "a", "decision": 2.125}], "2,125"),
        (POINTS, 'id,decision\na,"2,125"\n', "2125"),
        (POINTS, "id;decision\na;3,5\n", "3.5"),
        (POINTS, "id;decision\na;2,125\nb;3,5\n", "2.125"),
        (POINTS, "id,decision\na,1500.0\n", "1500"),
        (POINTS, "id,decision\na,1.5E+03\n", "1500"),
        (POINTS, "id;decision\na;3.142\n", "3.142"),
        (POINTS, "id,decision\na,50%\n", "50%"),
        (POINTS, "id,decision\na,2.5%\n", "2.5%"),
        (POINTS, "id,decision\na,1/2\n", "1/2"),
        (POINTS, "id,decision\na,1.10\n", "1.10"),
    ],
)
def test_a_number_keeps_its_value(tmp_path, dataset, sheet, written):
    assert read_table(corrected(tmp_path, "a.csv", dataset, sheet)).records[0]["answer"] == written


@pytest.mark.parametrize(
    "dataset, sheet",
    [
        (POINTS, "id;decision\na;2,125\n"),
        (POINTS, "id;decision\na;1.500\nb;3,5\n"),
        (COMMAS, "id,decision\na,1.500\n"),
        (WHOLE, "id;decision\na;1.500\n"),
    ],
)
def test_a_number_with_two_readings_is_refused(tmp_path, dataset, sheet):
    with pytest.raises(auditor.AuditError, match=r"may be (2.125 or 2125|1.5 or 1500)"):
        corrected(tmp_path, "a.csv", dataset, sheet)


@pytest.mark.parametrize(
    "old, decision, new",
    [
        (["Ada"], '["Rome", "Roma"]', ["Rome", "Roma"]),
        (["Ada"], ["Rome", "Roma"], ["Rome", "Roma"]),
        (["Ada"], "['Rome']", ["Rome"]),
        ("['Ada']", '["Rome", "Roma"]', "['Rome', 'Roma']"),
        ([4], "[5, 6]", [5, 6]),
        ("[1, 2]", "[2, 3]", "[2, 3]"),
        ("Ada", "[0, 1]", "[0, 1]"),
        (
            {"text": ["row"], "answer_start": [14]},
            '["Ada", "Grace"]',
            {"text": ["Ada", "Grace"], "answer_start": [0, 8]},
        ),
        ({"text": ["row"], "answer_start": [14]}, "[]", {"text": [], "answer_start": []}),
        ({"value": "Ada", "aliases": []}, '["Rome", "Roma"]', {"value": "Rome", "aliases": ["Rome", "Roma"]}),
        ({"value": "Ada", "aliases": []}, '{"aliases": ["G"], "value": "Grace"}', {"value": "Grace", "aliases": ["G"]}),
        ("Ada", '"Keel"', "Keel"),
        ("Ada", "crop", "crop"),
        ("Ada", "Keep off the grass", "Keep off the grass"),
    ],
)
def test_lists_objects_and_texts(old, decision, new):
    assert new_key(old, decision) == new


@pytest.mark.parametrize(
    "old, decision, message",
    [
        *(("Ada", slip, "looks like a verdict") for slip in ("kepp", "drop.", "Dorp", "kep", "remove", "OK", "?")),
        ("Ada", "drop - it is unclear", "looks like a verdict"),
        ("Ada", '["Rome", "Roma"]', "cannot be a list"),
        (25, "50%", "plain numbers"),
        (25, "1/3", "in decimals"),
        ("25%", 0.5, "saves 50% as 0.5"),
        ("yes", "n/a", "write drop"),
        ({"value": "Ada", "aliases": []}, '{"name": "Grace"}', "in the shape of"),
    ],
)
def test_what_would_be_written_wrongly_is_refused(old, decision, message):
    with pytest.raises(auditor.AuditError, match=message):
        new_key(old, decision)


def test_a_date_that_a_spreadsheet_made_is_refused(tmp_path):
    book = openpyxl.Workbook()
    for row in (["id", "decision"], ["a", datetime.time(12, 30)]):
        book.active.append(row)
    book.save(tmp_path / "sheet.xlsx")
    with pytest.raises(auditor.AuditError, match="saved a date or a time"):
        corrected(tmp_path, "a.csv", "id,question,answer\na,When?,noon\n", tmp_path / "sheet.xlsx")


def test_a_letter_that_the_code_page_lacks(tmp_path):
    sheet = [{"id": "a", "decision": "Łódź 😀"}]
    with pytest.raises(auditor.AuditError, match="Ł"):
        corrected(tmp_path, "a.csv", "id,question,answer\na,Où est le café?,là\n".encode("cp1252"), sheet)
    rows = json.dumps([{"id": "a", "question": "Où est le café?", "answer": "là"}], ensure_ascii=False)
    for name in ("a.json", "a.yaml"):
        copy = corrected(tmp_path, name, rows.encode("cp1252"), sheet).read_bytes().decode("cp1252")
        assert (json.loads if name == "a.json" else yaml.safe_load)(copy)[0]["answer"] == "Łódź 😀"


YAML = """# The quiz.
- id: a  # first
  question: One?
  answer: Paris
- id: b
  question: |
    Two?
  answer:
  - Rome
  - Roma  # local

# About c.
- {id: c, question: "Three?", answer: Oslo, checked: no}
"""
TRICKY = ["NO", "12:30", "1.10", "007", "0x1F", "1e3", "2001-01-02", "~", "on", "a, b", "a: b", "# a", "*a", "=", "1_0"]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(TRICKY) | st.text(min_size=1), st.sampled_from([0, 1, 2]), st.sampled_from([0, 1, 2]))
def test_pyyaml_reads_a_copy_as_it_was_meant(tmp_path_factory, text, changed, dropped):
    table = read_table(save(tmp_path_factory.mktemp("yaml") / "a.yaml", YAML))
    wanted = yaml.safe_load(YAML)
    wanted[changed]["answer"] = text
    del wanted[dropped]
    copy = table.rewrite({(changed, "answer"): text}, None, {dropped}).decode()
    assert yaml.safe_load(copy) == wanted
    assert "# The quiz.\n" in copy
    assert "# About c.\n" in copy


@pytest.mark.parametrize("text", TRICKY)
def test_a_text_stays_a_text_in_yaml(tmp_path, text):
    copy = read_table(save(tmp_path / "a.yaml", YAML)).rewrite({(0, "answer"): text, (2, "answer"): text}).decode()
    assert [row["answer"] for row in yaml.safe_load(copy)] == [text, ["Rome", "Roma"], text]


def test_keys_that_lose_what_showed_their_meaning_are_named(tmp_path):
    sheet = [{"id": key, "decision": "drop"} for key in "ac"]
    result = auditor.correct(save(tmp_path / "a.csv", COMMAS), decisions=sheet, out=tmp_path / "b.csv")
    assert [(each["rule"], each["ids"]) for each in result["findings"]] == [("read-differently", ["b"])]


def test_several_letters_must_be_among_the_choices():
    rows = [{"question": f"Which, of {key}?", "choices": ["w", "x", "y"], "answer": key} for key in ("AB", "BC", "AC")]
    assert auditor.correct(rows, decisions=[{"id": 0, "decision": "C, A"}]).records[0]["answer"] == "AC"
    with pytest.raises(auditor.AuditError, match="not a list of the choices' letters"):
        auditor.correct(rows, decisions=[{"id": 0, "decision": "DORP"}])
    rows[0]["answer"] = "A"
    assert auditor.correct(rows, decisions=[{"id": 0, "decision": "C, A"}]).records[0]["answer"] == "AC"


def test_an_expression_may_replace_a_number_where_the_keys_are_both():
    rows = [{"problem": f"Find {n}.", "answer": key} for n, key in enumerate(["3", "4", "5", r"\pi"])]
    assert auditor.correct(rows, decisions=[{"id": 0, "decision": r"\sqrt{2}"}]).records[0]["answer"] == r"\sqrt{2}"
    with pytest.raises(auditor.AuditError, match="looks like a verdict"):
        auditor.correct(rows, decisions=[{"id": 0, "decision": "kepp"}])
