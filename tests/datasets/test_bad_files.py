"""A file that cannot be read gets a message that names the cause, and the option if one settles it."""

import gzip
import json

import polars as pl
import pytest

from auditor.core.errors import AuditError
from auditor.datasets.dataset import load_dataset
from auditor.datasets.reader import read_table
from tests.support.dialects import FACTS, grid, lines, parquet, save, spelt, table, workbook

CSV = table(spelt(FACTS))


@pytest.mark.parametrize(
    "name, content, message",
    [
        ("a.csv", "", "the file is empty"),
        ("a.xlsx", "", "the file is empty"),
        ("a.csv", ",,\n,,\n", "the file is empty"),
        ("a.csv", "id,claim,truth\n", "holds no records"),
        ("a.json", "[]", "holds no records"),
        ("a.csv", 'id,claim,truth\n1,a,true\n2,"b,true\n', "a.csv:3: broken quoting"),
        ("a.csv", "id,claim,truth,claim\n1,a,true,b\n", "a.csv:1: the column 'claim' appears twice"),
        ("a.csv", "id,claim,Truth,TRUTH\n1,a,true,false\n", "'Truth' and 'TRUTH' could each be"),
        ("a.csv", "id,claim,truth\n1,a\0,true\n", "a.csv:2: holds a NUL byte"),
        ("a.csv", f"```csv\n{CSV}```\n", "Markdown code fence"),
        ("a.csv", "<!DOCTYPE html>\n<html>", "web page"),
        ("a.csv", b"\xd0\xcf\x11\xe0\xa1\xb1", ".xls or password-protected"),
        ("a.jsonl.gz", gzip.compress(b"{}", mtime=0)[:-4], "cannot be unpacked"),
        ("a.parquet", "version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ("a.parquet", parquet(pl.DataFrame(FACTS))[:-20], "cut off"),
        ("a.xlsx", workbook(A=grid(FACTS))[:-200], "not a readable xlsx"),
        ("a.xlsx", CSV, "not a readable .xlsx file"),
        ("a.xlsx", workbook(A=[["id", "claim", "truth"], [1, "a", "=1>0"]]), "the formula =1>0 was never computed"),
        ("a.json", '[\n{"id": 1},\n]', "a.json:3: invalid JSON at column 1: remove the trailing comma"),
        ("a.json", '// facts\n[{"id": 1}]', "JSON has no comments"),
        ("a.json", "[{'id': 1}]", "straight double quotes"),
        ("a.json", '[{"truth": True}]', "lower case"),
        ("a.json", r'[{"subject": "src\a.py"}]', "backslash must be doubled"),
        ("a.json", '[{"id": 1},\n{"id": 2, "x": {"id": 3},\n"id": 4}]', "a.json:3: the key 'id' appears twice"),
        ("a.json", '[\n{"id": "\\ud83d"}]', "a.json:2: a \\u escape holds half"),
        ("a.json", '{"id": {"0": "a"}, "claim": {"0": "b"}}', 'orient="records"'),
        ("a.json", '{"id": ["a"], "claim": ["b"]}', 'orient="records"'),
        ("a.json", '[{"id": 1}, 2, {"id": 3}, []]', "these rows are not: 2, 4"),
        ("a.jsonl", json.dumps(FACTS[0], indent=2), "each record must be on one line"),
        ("a.yaml", "- id: 1\n  claim: `a` uses b\n", "put quotes around a value that starts with `"),
        ("a.yaml", "- id: 1\n---\n- id: 2\n", "a.yaml:3: a second YAML document"),
        ("parts", {"a.txt": ""}, "no .jsonl file"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "",
)
def test_the_cause_is_named(audit, tmp_path, name, content, message):
    error = audit.error("fingerprint", save(tmp_path / name, content))
    assert name in error
    assert message in error


@pytest.mark.parametrize(
    "name, content, option, count",
    [
        ("a.csv", "id,claim,truth,note\n1,é,true,\n2,a,true,".encode() + b"\xc3", ["--encoding", "cp1252"], 2),
        ("a.csv", "id,claim,label\n1,a,true\n", ["--field", "label=truth"], 1),
        ("a.csv", "id:claim:truth\n1:a:true\n", ["--delimiter", ":"], 1),
        ("a.csv", "id,claim,truth,id\nid,claim,truth\n1,a,true\n", ["--header-row", "2"], 1),
        ("a.json", json.dumps({"train": FACTS, "test": FACTS[:2]}), ["--records", "test"], 2),
        ("a.xlsx", workbook(Old=grid(FACTS), New=grid(FACTS[:2])), ["--sheet", "New"], 2),
    ],
    ids=["encoding", "field", "delimiter", "header-row", "records", "sheet"],
)
def test_the_option_that_is_named_settles_it(audit, tmp_path, name, content, option, count):
    path = save(tmp_path / name, content)
    assert option[0] in audit.error("fingerprint", path)
    assert audit.json("fingerprint", path, *option)["count"] == count


def test_every_bad_value_is_reported_at_once(audit, tmp_path):
    text = 'Facts\n\nID,Claim,Label,Tense\n1,"two\nlines",ture,now\n2,fine,no,past\n,,maybe,soon\n4,short\n'
    path = save(tmp_path / "a.csv", text)
    assert audit.error("fingerprint", path, "--field", "label=truth").replace(str(path), "F").splitlines() == [
        "error: F: 6 bad values",
        "  F:4: row 1, column 'Label': 'ture' is not true, false or null (did you mean 'true'?)",
        "  F:7: row 3, column 'Claim': the value is missing",
        "  F:7: row 3, column 'ID': the value is missing",
        "  F:7: row 3, column 'Tense': 'soon' is not now or past",
        "  F:7: row 3, column 'Label': 'maybe' is not true, false or null",
        "  F:8: row 4, column 'Label': the value is missing",
    ]


def test_a_thousand_bad_rows_are_all_reported(audit, tmp_path):
    path = save(tmp_path / "a.jsonl", lines({"id": row, "claim": ["a"], "truth": 2} for row in range(1000)))
    assert audit.error("fingerprint", path).count(f"\n  {path}:") == 2000


@pytest.mark.parametrize(
    "name, text", [("a.csv", "id,claim,truth\n1,a,b,true\n2,a,true\n3,a,b,true\n"), ("a.jsonl", "{}\n{]\n{}\n[]\n")]
)
def test_every_malformed_line_is_reported_at_once(audit, tmp_path, name, text):
    reported = audit.error("fingerprint", save(tmp_path / name, text)).splitlines()[1:]
    assert [line.split(":")[1] for line in reported] == ["2", "4"]


def test_a_value_called_id_is_not_taken_for_the_header(tmp_path):
    path = save(tmp_path / "a.csv", "key,text,label,name\n1,a,true,re\n2,b,false,id\n3,c,true,os\n")
    assert [record["key"] for record in read_table(path).records] == ["1", "2", "3"]


@pytest.mark.parametrize("claims", [['"a" uses b', "c"], ['"a uses b', 'c is 5"']])
def test_quotes_in_unquoted_tsv_are_text(tmp_path, claims):
    path = save(tmp_path / "a.tsv", "id\tclaim\ttruth\n" + "".join(f"1\t{claim}\ttrue\n" for claim in claims))
    dataset = load_dataset(path)
    assert [fact.claim.text for fact in dataset.rows] == claims
    assert dataset.table.rewrite({(0, "truth"): "no"}) == path.read_bytes().replace(b"true", b"no", 1)


def test_a_binary_format_is_known_by_its_content(tmp_path):
    for name, data in {"a.csv": workbook(A=grid(FACTS)), "b": parquet(pl.DataFrame(FACTS))}.items():
        assert read_table(save(tmp_path / name, data)).records == FACTS


def test_a_parquet_file_that_makes_polars_panic_prints_no_backtrace(tmp_path, capfd):
    data, refused = parquet(pl.DataFrame(FACTS[:2]).select("id", "truth"), statistics=False), 0
    for at in range(data.index(b"truth") + 5, len(data) - 8):
        try:
            read_table(save(tmp_path / "a.parquet", data[:at] + b"\x7e" + data[at + 1 :]))
        except AuditError:
            refused += 1
    assert refused
    assert capfd.readouterr().err == ""
