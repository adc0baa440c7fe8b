"""One small benchmark in each layout in which benchmarks are published. Each is read alike, and corrected in place."""

import bz2
import csv
import gzip
import io
import json
import lzma
import zipfile

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import yaml

import auditor
from auditor.answers.choice import answer_texts
from auditor.datasets import lineage
from auditor.datasets.cells import cell_list
from auditor.datasets.formats.packed import _zstd
from auditor.datasets.items import ItemSet
from auditor.datasets.table import ReadOptions
from tests.support.dialects import lines, save, workbook
from tests.support.items import load_any

ITEMS = [
    ("Which is a metal?", ["tin", "wool, washed", 'it\'s "chalk"'], 0),
    ("Which is 2 + 1?", ["1", "2", "3"], 2),
    ("Which is a tree?\nName one.", ["moss", "élan", "oak"], 2),
    ("Which is a fish?", ["None", "cod", "cow"], 1),
]


def rows(make):
    return [make(question, choices, key) for question, choices, key in ITEMS]


def delimited(records, header=True, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows([*[records[0]] * header, *(record.values() for record in records)])
    return text.getvalue()


def arrow(records, **classes):
    features = {column: {"names": names, "_type": "ClassLabel"} for column, names in classes.items()}
    table, data = pa.Table.from_pylist(records), io.BytesIO()
    pq.write_table(table.replace_schema_metadata({"huggingface": json.dumps({"info": {"features": features}})}), data)
    return data.getvalue()


def zipped(name, text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr(name, text)
    return data.getvalue()


LETTERS = rows(lambda q, c, k: {"question": q, "choices": c, "answer": "ABC"[k]})
INDICES = rows(lambda q, c, k: {"question": q, "choices": c, "answer": k})
COLUMNS = rows(lambda q, c, k: {"Question": q, **dict(zip("ABC", c, strict=True)), "Answer": "ABC"[k]})


def inline(mark, question, choices):
    return "\n".join(
        [question, "Options:", *(mark.format(name) + text for name, text in zip("ABC", choices, strict=True))]
    )


LAYOUTS = {
    "letters.jsonl": lines(LETTERS),
    "letters.yaml": yaml.safe_dump(LETTERS),
    "from-0.json": json.dumps(INDICES, indent=1),
    "from-1.jsonl": lines(rows(lambda q, c, k: {"problem": q, "options": c, "answer": str(k + 1)})),
    "text.csv": delimited(rows(lambda q, c, k: {"input": q, "choices": json.dumps(c), "target": c[k]})),
    "python-list.csv": delimited(INDICES, delimiter=";"),
    "numpy-list.tsv": delimited(
        [{**row, "choices": f"[{' '.join(map(repr, row['choices']))}]"} for row in INDICES], delimiter="\t"
    ),
    "columns.csv": "A quiz\n\n" + delimited(COLUMNS),
    "columns.xlsx": workbook(A=[list(COLUMNS[0]), *(list(row.values()) for row in COLUMNS)]),
    "no-header.csv": delimited(COLUMNS, header=False),
    "title-and-no-header.csv": "A quiz\n" + delimited([row | {"": ""} for row in COLUMNS], header=False),
    "numbered.jsonl": lines(
        rows(lambda q, c, k: {"sentence": q, **{f"option{n}": t for n, t in enumerate(c, 1)}, "answer": k + 1})
    ),
    "inline.json": json.dumps(
        {"canary": "", "examples": rows(lambda q, c, k: {"input": inline("({}) ", q, c), "target": f"({'ABC'[k]})"})}
    ),
    "dotted.jsonl": lines(rows(lambda q, c, k: {"question": inline("{}. ", q, c), "answer": "abc"[k]})),
    "prefixed.jsonl": lines(
        rows(
            lambda q, c, k: {
                "question": q,
                "options": [f"{n}){t}" for n, t in zip("ABC", c, strict=True)],
                "correct": "ABC"[k],
            }
        )
    ),
    "both.jsonl": lines([{**row, "answer_index": "ABC".index(row["answer"])} for row in LETTERS]),
    "by-name.jsonl": lines(
        rows(
            lambda q, c, k: {
                "question": q,
                "options": dict(zip("ABC", c, strict=True)),
                "answer": c[k],
                "answer_idx": "ABC"[k],
            }
        )
    ),
    "own-names.parquet": arrow(
        rows(lambda q, c, k: {"question": q, "choices": {"text": c, "label": list("321")}, "answerKey": "321"[k]})
    ),
    "stem.jsonl": lines(
        rows(
            lambda q, c, k: {
                "question": {"stem": q, "choices": [{"text": t, "label": n} for n, t in zip("ABC", c, strict=True)]},
                "answerKey": "ABC"[k],
            }
        )
    ),
    "scores.json": json.dumps(
        {
            "keywords": ["a"],
            "examples": rows(lambda q, c, k: {"input": q, "target_scores": {t: int(t == c[k]) for t in c}}),
        }
    ),
    "marks.jsonl": lines(
        rows(lambda q, c, k: {"question": q, "mc1_targets": {"choices": c, "labels": [int(t == c[k]) for t in c]}})
    ),
    "chat.jsonl": lines(
        rows(lambda q, c, k: {"input": [{"role": "user", "content": q}], "choices": c, "target": ["ABC"[k]]})
    ),
    "classes.parquet": arrow(INDICES, answer=["A", "B", "C"]),
    "nested.json": json.dumps(
        {"data": [{"title": "t", "questions": LETTERS[:1]}, {"questions": LETTERS[1:]}]}, indent=2
    ),
    "a.jsonl.gz": gzip.compress(lines(LETTERS).encode()),
    "a.csv.zst": _zstd().compress(delimited(INDICES).encode()),
    "a.jsonl.bz2": bz2.compress(lines(LETTERS).encode()),
    "a.json.xz": lzma.compress(json.dumps(LETTERS).encode()),
    "a.zip": zipped("inner/a.json", json.dumps(LETTERS)),
    "mixed": {"a.csv": delimited(COLUMNS[:2]), "b.json": json.dumps(LETTERS[2:]), "README.md": "# Quiz"},
    "shards": {f"test-0000{n}-of-00002.parquet": arrow(INDICES[2 * n : 2 * n + 2]) for n in (0, 1)},
}


def read(source, **options):
    dataset = load_any(source, ReadOptions(**options))
    assert not dataset.bad_cells
    return dataset


@pytest.mark.parametrize("name", LAYOUTS)
def test_a_layout_is_read_and_corrected_in_its_own_format(tmp_path, name):
    source, out = save(tmp_path / name, LAYOUTS[name]), tmp_path / "out" / name
    before = read(source)
    assert [(item.claim.text, list(item.claim.choices), item.answer) for item in before.rows] == [
        (question, choices, "ABC"[key]) for question, choices, key in ITEMS
    ]
    ids = [item.id for item in before.rows]
    sheet = [
        {"id": ids[0], "decision": "wool, washed"},
        {"id": ids[1], "decision": "drop"},
        {"id": ids[2], "decision": "b"},
    ]
    auditor.correct(source, out=out, decisions=sheet)
    after = read(out)
    moved, kept = lineage.ids_since(after.meta), [before.rows[row] for row in (0, 2, 3)]
    assert [(item.id, item.claim.text, item.claim.choices, item.answer) for item in after.rows] == [
        (moved.today(item.id), item.claim.text, item.claim.choices, "B") for item in kept
    ]
    assert (moved.today(ids[1]), after.layout) == (None, before.layout)
    assert after.table.records[2] == before.table.records[3]
    assert after.ancestors == [before.fingerprint]
    assert not [each for each in auditor.validate(out)["findings"] if each["severity"] == "error"]


def test_ids_and_kinds_in_one_file_and_in_several(tmp_path):
    assert [(item.id, item.kind) for item in read(LETTERS[:2]).rows] == [("0", None), ("1", None)]
    folder = read(save(tmp_path / "a", {"x.jsonl.gz": LAYOUTS["a.jsonl.gz"], "y.jsonl": lines(LETTERS[:1])}))
    assert [(item.id, item.kind) for item in folder.rows[-2:]] == [("x/3", "x"), ("y/0", "y")]
    numbered = lines([{"id": number, **row} for number, row in enumerate(LETTERS, 7)])
    assert read(save(tmp_path / "b", {"x.jsonl": numbered, "y.jsonl": numbered})).rows[-1].id == "y/10"
    assert read(save(tmp_path / "c", {"x.jsonl": numbered, "y.jsonl": ""})).rows[-1].id == "10"


def test_a_folder_of_folders_is_copied_as_one(tmp_path):
    for subject in ("art", "law"):
        save(tmp_path / "set" / subject / "test.jsonl", lines(LETTERS))
    auditor.correct(tmp_path / "set", out=tmp_path / "copy", decisions=[{"id": "law/test/0", "decision": "C"}])
    assert (tmp_path / "copy/art/test.jsonl").read_text() == lines(LETTERS)
    assert json.loads((tmp_path / "copy/law/test.jsonl").read_text().splitlines()[0])["answer"] == "C"


def test_fields_by_dotted_path(audit, tmp_path):
    path = save(tmp_path / "a.jsonl", lines([{"doc": {"q": q, "opts": c}, "gold": {"n": k}} for q, c, k in ITEMS]))
    flags = ["--field", "doc.q=question", "--field", "doc.opts=choices", "--field", "gold.n=answer"]
    assert "key in 'gold.n' as an index from 0" in audit.json("validate", path, *flags)["layout"]
    assert "no column 'doc.text'" in audit.error("validate", path, "--field", "doc.text=question", *flags[2:])


@pytest.mark.parametrize(
    "records, forms",
    [
        ([{**row, "answer": 1} for row in INDICES], {"index-0": "B", "index-1": "A"}),
        ([{"question": "?", "choices": ["2", "0", "1"], "answer": "0"}], {"text": "B", "index-0": "A"}),
    ],
)
def test_an_ambiguous_key_names_the_option_that_settles_it(audit, tmp_path, records, forms):
    message = audit.error("validate", save(tmp_path / "a.jsonl", lines(records)))
    for form, answer in forms.items():
        assert f"--answer-form {form}" in message
        assert read(records, answer_form=form).rows[0].answer == answer


@pytest.mark.parametrize(
    "keys, kind, accepted",
    [
        (["So 2+2=4.\n#### 1,200", "$4.00", 0.5], "number", [("1200",), ("4",), ("0.5",)]),
        ([r"It is $\boxed{\frac{1}{3}}$.", r"\boxed{2}"], "number", [("1/3",), ("2",)]),
        (["None", "1914", "] )"], "text", [("None",), ("1914",), ("] )",)]),
        ([["Ada", "Lovelace"], []], "text", [("Ada", "Lovelace"), ()]),
        (["['Ada', 'A. L.']", '["x"]'], "text", [("Ada", "A. L."), ("x",)]),
        (["[1, 2]", "[3]"], "text", [("[1, 2]",), ("[3]",)]),
        ([{"value": "Ada", "aliases": ["A. L."]}], "text", [("Ada", "A. L.")]),
        (["Yes", "no", None], "boolean", [(True,), (False,), ()]),
        (["SUPPORTS", "REFUTES"], "text", [("SUPPORTS",), ("REFUTES",)]),
        (["yes", "no", "Paris"], "text", [("yes",), ("no",), ("Paris",)]),
        (["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"], "text", [("SUPPORTS",), ("REFUTES",), ("NOT ENOUGH INFO",)]),
    ],
)
def test_types_of_answer(keys, kind, accepted):
    items = read([{"question": f"Q{n}", "answer": key} for n, key in enumerate(keys)]).rows
    assert ({item.answer_type for item in items}, [item.accepted for item in items]) == ({kind}, accepted)


def test_lettered_parts_of_a_problem_are_no_choices():
    (item,) = read([{"problem": "Find:\n(a) the sum\n(b) the product", "answer": "5 and 6"}]).rows
    assert (item.claim.choices, item.answer) == ((), "5 and 6")


def test_a_key_that_is_a_letter_and_also_a_choice():
    records = [{"question": "Blood type?", "choices": ["O", "A", "B"], "answer": key} for key in ("A", "O")]
    assert [answer_texts(item) for item in read(records).rows] == [["A"], ["O"]]


def test_facts_are_still_facts(audit, tmp_path):
    assert not isinstance(load_any([{"id": 1, "claim": "c", "truth": True, **LETTERS[0]}]), ItemSet)
    unmapped = save(tmp_path / "a.csv", "id,question,answer,relation,file\n1,a.py uses re,yes,uses,a.py\n")
    assert "--field 'question=claim'" in audit.error("validate", unmapped)


@pytest.mark.parametrize("text", ["['a' 'b']", "['a',\n 'b',]", '["a", "b"]', "['\\x61', \"b\"]"])
def test_lists_saved_as_text(text):
    assert cell_list(text) == ["a", "b"]
    assert cell_list("[a, b]") is cell_list("[__import__('os')]") is None


def test_decimal_commas_in_a_file_with_semicolons(tmp_path):
    source, out = save(tmp_path / "a.csv", "question;answer\nA?;1.200\nB?;2,5\nC?;３\n"), tmp_path / "b.csv"
    assert [item.answer for item in read(source).rows] == ["1200", "2.5", "3"]
    auditor.correct(source, out=out, decisions=[{"id": 2, "decision": "3.5"}])
    assert out.read_text().endswith("C?;3,5\n")


def test_a_key_with_nothing_to_choose_from_is_a_bad_row():
    for records in ([row | {"choices": None} for row in INDICES[:1]], [LETTERS[0] | {"choices": []}, *LETTERS[1:]]):
        assert [(cell.row, cell.field) for cell in load_any(records).bad_cells] == [(0, "choices")]


def test_true_or_false_questions_are_not_passed_unchecked_against_a_repository(audit, tmp_path):
    path = save(tmp_path / "a.csv", "id,question,answer\n1,Does a.py use re?,yes\n")
    assert "--field 'answer=truth'" in audit.error("validate", path, "--repo", tmp_path)


def test_what_a_folder_holds_besides_is_named(tmp_path):
    files = {"a.csv": delimited(COLUMNS), "config.json": '{"name": "quiz"}', "task.yaml": "task: quiz"}
    result = auditor.validate(save(tmp_path / "set", files))
    assert (result["dataset"]["count"], result["notes"][-1].endswith("config.json, task.yaml.")) == (4, True)


def test_an_id_that_a_passage_s_questions_share_is_not_theirs():
    asked = [
        {
            "example_id": f"high{n // 2}.txt",
            "article": f"Story {n // 2}",
            "question": q,
            "options": c,
            "answer": "ABC"[k],
        }
        for n, (q, c, k) in enumerate(ITEMS)
    ]
    assert [item.id for item in load_any(asked).rows] == ["0", "1", "2", "3"]
    apart = [{**row, "article": f"Story {n}"} for n, row in enumerate(asked)]
    assert {each.rule for each in auditor.validate(apart).findings} == {"duplicate-id"}
