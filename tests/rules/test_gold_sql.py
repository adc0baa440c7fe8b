"""Gold SQL against real SQLite databases."""

import csv
import json
import sqlite3

import pytest
from hypothesis import given
from hypothesis import strategies as st

import auditor
from auditor.checks.sql.names import Names, schema_in
from auditor.checks.sql.parsing import parsed, statements
from auditor.core import limits

SCHEMA = "CREATE TABLE beds (id INT, soil TEXT); CREATE TABLE plants (name TEXT, height INT, bed INT);"
ROWS = """INSERT INTO beds VALUES (1, 'Clay'), (2, 'Sand');
INSERT INTO plants VALUES ('fern', 40, 1), ('reed', 90, 2), ('rush', 90, 2);"""


def build(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    connection = sqlite3.connect(path)
    connection.executescript(SCHEMA + ROWS)
    connection.close()
    return path


def spider(folder, queries, names=None):
    names = names or ["garden"] * len(queries)
    rows = [{"db_id": name, "question": "Which?", "query": query} for name, query in zip(names, queries, strict=True)]
    (folder / "dev.json").write_text(json.dumps(rows))
    return folder / "dev.json"


def named(report):
    found = {}
    for finding in report["findings"]:
        for key in finding["ids"]:
            found.setdefault(key, set()).add(finding["rule"])
    return found


QUERIES = {
    "SELECT name FROM plants WHERE name != 'a;b' OR 1": {"literal-not-held"},
    'SELECT id FROM beds WHERE soil = "Clay";': set(),
    "SELECT value FROM json_each('[1]')": set(),
    "SELECT name FROM plants p JOIN beds b ON bed = id": set(),
    "SELECT name FROM plants, (SELECT max(height) top FROM plants) WHERE height < top": set(),
    "SELECT nmae FROM plants": {"bad-sql", "not-checked"},
    "SELECT name FROM shrubs": {"bad-sql", "not-checked"},
    "SELECT json(CASE bed WHEN 1 THEN '1' ELSE '{' END) FROM plants": {"bad-sql", "not-checked"},
    "": {"bad-sql", "not-checked"},
    "SELECT name FROM plants WHERE height > 50 AND height < 45": {"impossible-range", "empty-result"},
    "SELECT name FROM plants JOIN beds WHERE soil = 'Clay'": {"join-without-condition"},
    "SELECT count(*) FROM beds b WHERE b.soil IN ('Clay', 'Loam')": {"literal-not-held"},
    "SELECT name, height AS h FROM plants ORDER BY h DESC, bed LIMIT 1": {"limit-cuts-tie"},
    "SELECT name, height FROM plants ORDER BY 2 DESC LIMIT 2": set(),
    "SELECT name FROM plants ORDER BY height LIMIT 1 OFFSET 2": {"limit-cuts-tie"},
    "SELECT 1 FROM plants WHERE name = (SELECT name FROM plants ORDER BY bed DESC LIMIT 1)": {"limit-cuts-tie"},
}


@pytest.mark.parametrize("jobs", [1, 2])
def test_each_query_gets_its_own_findings(audit, tmp_path, jobs):
    build(tmp_path / "database/garden/garden.sqlite")
    report = audit.json("validate", spider(tmp_path, list(QUERIES)), "--jobs", jobs, exit_code=1)
    assert {query: named(report).get(str(row), set()) for row, query in enumerate(QUERIES)} == QUERIES
    assert report["findings"][0]["message"] == "5: SQLite refuses it: no such column: nmae"


def test_hostile_queries_change_nothing_and_do_not_pass(audit, tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "SQL_SECONDS", 1.0)
    monkeypatch.setattr(limits, "SQL_BYTES", 64 * limits.MIB)
    database, other = build(tmp_path / "dbs/garden.sqlite"), build(tmp_path / "other.sqlite")
    queries = [
        "SELECT 1; DROP TABLE plants",
        "WITH t AS (SELECT 1) DELETE FROM plants",
        f"SELECT 1; ATTACH '{other}' AS other; SELECT * FROM other.beds",
        f"SELECT 1; VACUUM INTO '{tmp_path}/copy.sqlite'",
        f"SELECT load_extension('{other}')",
        "SELECT 1; PRAGMA query_only = OFF; UPDATE beds SET id = 9",
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n",
        "SELECT length(randomblob(900000000))",
        "SELECT name FROM plants",
    ]
    dataset, before = spider(tmp_path, queries), database.read_bytes()
    files = sorted(tmp_path.rglob("*"))
    found = named(audit.json("validate", dataset, "--data", f"databases={database.parent}", exit_code=1))
    assert sorted(found) == list("01234567")
    assert [key for key in sorted(found) if "bad-sql" in found[key]] == list("2345")
    assert (sorted(tmp_path.rglob("*")), database.read_bytes()) == (files, before)


def test_a_name_reaches_no_database_outside_the_folder(audit, tmp_path):
    build(tmp_path / "database/garden.sqlite")
    outside = build(tmp_path / "private.sqlite")
    (tmp_path / "database/link.sqlite").symlink_to(outside)
    (tmp_path / "database/text.sqlite").write_text("version https://git-lfs.example/spec/v1\n" * 30)
    names = ["../private", str(tmp_path / "private"), "link", "garden.sqlite?mode=rw&x=", "x" * 5000, "a\0b", "text"]
    report = audit.json("validate", spider(tmp_path, ["SELECT * FROM beds"] * 8, [*names, "garden"]))
    assert named(report) == {str(row): {"not-checked"} for row in range(7)}


def test_a_list_of_tables_stands_in_for_a_missing_database(audit, tmp_path):
    tables = [{"db_id": "garden", "table_names_original": ["Beds"], "column_names_original": [[-1, "*"], [0, "id"]]}]
    (tmp_path / "tables.json").write_text(json.dumps(tables))
    report = audit.json("validate", spider(tmp_path, ["SELECT id FROM beds", "SELECT soil FROM beds"]), exit_code=1)
    assert named(report) == {"0": {"not-checked"}, "1": {"bad-sql", "not-checked"}}


def test_bird_rows_are_read_in_the_dialect_of_their_file(audit, tmp_path):
    rows = [{"question_id": 7, "db_id": "garden", "question": "Which?", "SQL": "SELECT height::text FROM plants"}]
    for name, status in (("dev_postgresql.json", 0), ("dev.json", 1)):
        (tmp_path / name).write_text(json.dumps(rows))
        assert ("bad-sql" in named(audit.json("validate", tmp_path / name, exit_code=status))["7"]) == bool(status)


def test_other_dialects_are_checked_against_a_schema_file(audit, tmp_path):
    (tmp_path / "garden.sql").write_text(f"{SCHEMA} INSERT INTO beds VALUES (1, now() - INTERVAL '2 days');")
    rows = [
        ("postgres", "SELECT {b.id, b.soil} FROM beds b WHERE soil ILIKE '%{a};%' GROUP BY {}; SELECT 1"),
        ("tsql", "SELECT TOP 1 DATEADD(day, number, GETDATE()) FROM master..spt_values"),
        ("postgres", "SELECT {b.id, b.name} FROM beds b"),
        ("mysql", "SELECT id FROM beds WHERE"),
        ("sqlite", "SELECT width FROM beds"),
    ]
    with (tmp_path / "questions.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("db_name", "db_type", "query", "question"), *(("garden", *r, "?") for r in rows)])
    report = audit.json("validate", tmp_path / "questions.csv", "--data", f"databases={tmp_path}", exit_code=1)
    assert [each["ids"] for each in report["findings"] if each["rule"] == "bad-sql"] == [["2"], ["3"], ["4"]]


def test_records_in_memory_are_checked_on_the_named_folder(tmp_path):
    build(tmp_path / "garden.sqlite")
    rows = [{"db_id": "garden", "question": "Which?", "query": "SELECT width FROM beds"}]
    assert not auditor.validate(rows, data={"databases": tmp_path}).ok


def test_the_review_of_a_faulty_query_gives_a_copy_that_passes(audit, tmp_path):
    build(tmp_path / "database/garden.sqlite")
    dataset, copy = spider(tmp_path, ["SELECT id FROM beds", "SELECT nmae FROM plants"]), tmp_path / "copy.json"
    assert audit.json("show", dataset, "1")["items"][0]["answer"] == "SELECT nmae FROM plants"
    (tmp_path / "sheet.csv").write_text("id,decision,reason\n1,SELECT name FROM plants,a typo\n")
    audit("correct", dataset, "--decisions", tmp_path / "sheet.csv", "--out", copy)
    assert audit.json("validate", copy)["findings"] == []


_COLUMNS = st.sampled_from(["name", "soil", "width", "p.name", "p.soil", "b.soil", "b.bed", "x.id", "tall"])
_SOURCES = st.sampled_from(["plants p", "plants p, beds b", "shrubs p", "(SELECT height AS tall FROM plants) p"])


@given(_COLUMNS, _SOURCES, _COLUMNS, _SOURCES)
def test_a_name_is_unknown_only_where_sqlite_agrees(first, outer, second, inner):
    query = f"SELECT {first} FROM {outer} WHERE EXISTS (SELECT {second} FROM {inner})"
    connection = sqlite3.connect(":memory:")
    connection.executescript(SCHEMA)
    if list(Names(parsed(query, "postgres"), schema_in(SCHEMA)).unknown()):
        with pytest.raises(sqlite3.OperationalError, match="no such"):
            connection.execute(query)
    connection.close()


@given(st.lists(st.text("a;'\"-/*\n[] ", max_size=8), min_size=1, max_size=4))
def test_statements_end_where_sqlite_says(texts):
    written = ["SELECT '{}' /* ; */".format(text.replace("'", "''")) for text in texts]
    assert all(sqlite3.complete_statement(f"{each};") for each in written)
    assert statements(";\n".join(written) + "; -- ;", "sqlite") == written
