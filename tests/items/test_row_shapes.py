"""Rows that are lists, lists of questions beside their keys, tables with no header, and tar archives."""

import io
import json
import tarfile

import pytest

import auditor
from tests.support.dialects import lines, save
from tests.support.items import load_any

ROWS = range(12)
PLAIN = [
    {"id": f"q{n}", "question": f"What is {n} times ten, to the nearest whole number?", "answer": 10 * n} for n in ROWS
]


def corrected(path, item, decision):
    out = path.with_name(f"new-{path.name}")
    auditor.correct(path, out=out, decisions=[{"id": item, "decision": decision}])
    return out


def test_rows_that_are_lists_are_read_and_corrected(tmp_path):
    def rows(last):
        return [
            [[f"Ann has {n} pears. " * 9], [{"question": "Has she any?", "choice": ["Some", "No"], "answer": key}], n]
            for n, key in enumerate(["Some", "No"] * 5 + [last])
        ]

    path = save(tmp_path / "d.json", json.dumps(rows("Some")))
    item = load_any(path).rows[10]
    assert (item.claim.context, item.claim.choices, item.answer) == ("Ann has 10 pears. " * 9, ("Some", "No"), "A")
    assert json.loads(corrected(path, "10", "B").read_text()) == rows("No")


def test_parallel_lists_are_one_item_for_each_question(tmp_path):
    records = [
        {"questions": [each["question"] for each in PLAIN[n::3]], "answers": list(range(n, 12, 3))} for n in range(3)
    ]
    path = save(tmp_path / "d.jsonl", lines(records))
    pairs = {item.claim.text: item.answer for item in load_any(path).rows}
    assert pairs == {each["question"]: str(n) for n, each in enumerate(PLAIN)}
    with pytest.raises(auditor.AuditError, match="change them in the file itself"):
        corrected(path, "1", "7")


def test_a_key_that_is_the_one_changing_member_of_an_object():
    records = [each | {"answer": {"amount": each["answer"], "unit": "none"}} for each in PLAIN]
    assert load_any(records).rows[3].answer == "30"


def test_tables_with_no_header(tmp_path):
    choices = "".join(f"x\t{each['question']}\t{n}a\t{n}b\t{n}c\t{n % 3}\n" for n, each in enumerate(PLAIN))
    assert [item.answer for item in load_any(save(tmp_path / "c.tsv", choices)).rows] == list("ABC" * 4)
    worked = "".join(f"{each['question']}\t{n}0\tAdd a nought: {n}0\n" for n, each in enumerate(PLAIN[1:], 1))
    assert [item.answer for item in load_any(save(tmp_path / "w.tsv", worked)).rows] == [f"{n}0" for n in ROWS[1:]]


def archive(path, *names):
    with tarfile.open(path, "w:gz") as target:
        for name in names:
            entry, data = tarfile.TarInfo(name), lines(PLAIN).encode()
            entry.size = len(data)
            target.addfile(entry, io.BytesIO(data))
    return path


def test_a_tar_archive_of_one_file_is_read_and_corrected(tmp_path):
    with tarfile.open(corrected(archive(tmp_path / "d.tar.gz", "set/dev.jsonl"), "q3", "31")) as copy:
        assert json.loads(copy.extractfile("set/dev.jsonl").readlines()[3])["answer"] == 31
    with pytest.raises(auditor.AuditError, match="holds 2 files; unpack it"):
        load_any(archive(tmp_path / "two.tar.gz", "a.jsonl", "b.jsonl"))


@pytest.mark.parametrize("decision", ["31", "drop"])
def test_no_copy_is_written_without_the_file_of_its_keys(tmp_path, decision):
    path = save(tmp_path / "dev.jsonl", lines([{"id": each["id"], "question": each["question"]} for each in PLAIN]))
    save(tmp_path / "dev_answers.jsonl", lines([{"id": each["id"], "answer": each["answer"]} for each in PLAIN]))
    with pytest.raises(auditor.AuditError, match=r"the keys are in dev_answers\.jsonl"):
        corrected(path, "q3", decision)
    assert not list(tmp_path.glob("new-*"))


def test_questions_listed_under_the_ids_of_their_passages(tmp_path):
    document = {f"p{n}": {"passage": f"Text {n}.", "qa_pairs": PLAIN[n::3]} for n in range(3)}
    item = load_any(save(tmp_path / "d.json", json.dumps(document))).rows[4]
    assert (item.id, item.claim.context, item.answer) == ("q1", "Text 1.", "10")
