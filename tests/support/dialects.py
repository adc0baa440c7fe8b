"""One set of facts, saved in every way that people and spreadsheets save it."""

import csv
import io
import json

import openpyxl
import polars as pl
import yaml

SOURCE = {"pkg/a.py": "import re\nimport os\n\nre.compile('x')\n", "pkg/b.py": "import json\n\njson.loads('1')\n"}
_ROWS = [
    ("007", "`a.py` uses `re`, says the café's “menu”", True, "pkg/a.py", "re"),
    ("1.10", 'b.py uses "json"; really', False, "pkg/b.py", "json"),
    ("F3", "a.py uses csv,\nover two lines", True, "pkg/a.py", "csv"),
    ("F4", "a.py uses os", False, "pkg/a.py", "os"),
    ("F5", "b.py uses re", None, "pkg/b.py", "re"),
    ("F6", "b.py uses id", False, "pkg/b.py", "id"),
]
FACTS = [
    {"id": key, "claim": claim, "truth": truth, "relation": "uses", "subject": subject, "value": value}
    for key, claim, truth, subject, value in _ROWS
]
RIGHT_LABELS = [True, True, False, None, False, False]
STATUSES = ["confirmed", "mislabeled", "mislabeled", "ambiguous", "mislabeled", "confirmed"]
HEADER = list(FACTS[0])


def spelt(facts, yes="true", no="false", null=""):
    return [{**fact, "truth": {True: yes, False: no, None: null}[fact["truth"]]} for fact in facts]


def table(facts, header=HEADER, above="", **dialect):
    """`facts` have their labels as text."""
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([header, *(fact.values() for fact in facts)])
    return above + buffer.getvalue()


def lines(facts):
    return "".join(json.dumps(fact, ensure_ascii=False) + "\n" for fact in facts)


def workbook(**sheets):
    book, buffer = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer)
    return buffer.getvalue()


def grid(facts):
    return [HEADER, *(list(fact.values()) for fact in facts)]


def parquet(frame, **options):
    buffer = io.BytesIO()
    frame.write_parquet(buffer, **options)
    return buffer.getvalue()


def _yaml(facts, **style):
    return yaml.safe_dump(facts, sort_keys=False, allow_unicode=True, **style)


def _spaced(facts):
    rows = [HEADER, *(fact.values() for fact in spelt(facts))]
    return "".join(", ".join('"' + cell.replace('"', '""') + '"' for cell in row) + "\n" for row in rows)


# Each file's name, and how to save facts in it. Saving the right labels gives what a corrected copy must be.
TEXT = {
    "excel.csv": lambda facts: table(spelt(facts, "TRUE", "FALSE")).encode("utf-8-sig"),
    "german.csv": lambda facts: table(spelt(facts, "WAHR", "FALSCH"), delimiter=";").encode("cp1252"),
    "unicode-text.txt": lambda facts: table(spelt(facts, "Yes", "No"), delimiter="\t").encode("utf-16"),
    "unmarked-utf16.tsv": lambda facts: table(spelt(facts, "1", "0"), delimiter="\t").encode("utf-16-be"),
    "old-mac.csv": lambda facts: table(spelt(facts), lineterminator="\n").replace("\n", "\r"),
    "quote-all.csv": lambda facts: table(spelt(facts, "y", "n"), quoting=csv.QUOTE_ALL),
    "pipes.csv": lambda facts: table(spelt(facts, "1.0", "0.0", "NaN"), delimiter="|"),
    "titled.csv": lambda facts: table(spelt(facts), [f" {name.upper()} " for name in HEADER], "Facts, v2,,\r\n\r\n"),
    "hinted.csv": lambda facts: table(spelt(facts), above="sep=;\r\n", delimiter=";") + ";;;;;\r\n\x1a",
    "spaced.csv": _spaced,
    "backslashes.csv": lambda facts: table(spelt(facts)).replace("pkg/", "pkg\\"),
    "joined.csv": lambda facts: table(spelt(facts[:3])) + table(spelt(facts[3:])),
    "list.json": lambda facts: json.dumps(facts, indent="\t"),
    "powershell.json": lambda facts: json.dumps(facts, indent=4).replace("\n", "\r\n").encode("utf-16"),
    "words.json": lambda facts: json.dumps(spelt(facts, "yes", "no", None), indent=1),
    "numbers.jsonl": lambda facts: lines(spelt(facts, 1, 0, None)),
    "joined.jsonl": lambda facts: lines(facts[:2]).encode("utf-8-sig") + lines(facts[2:]).encode("utf-8-sig"),
    "lines.json": lambda facts: lines(facts).replace("\n", "\r\n\r\n"),
    "with-meta.ndjson": lambda facts: '{"_meta": {"name": "x"}}\n' + lines(facts),
    "commented.yaml": lambda facts: "# Checked 🙂\n" + _yaml({"facts": facts}) + "---\n",
    "windows.yml": lambda facts: (
        _yaml(spelt(facts, "yes", "no", "n/a")).replace("\n", "\r\n").replace(": n/a", ": 'n/a'")
    ),
    "flow.yaml": lambda facts: _yaml(facts, default_flow_style=None).encode("utf-8-sig"),
}
BINARY = {
    "plain.xlsx": lambda facts: workbook(Facts=grid(facts)),
    "notes.xlsx": lambda facts: workbook(
        Notes=[["Read me"], ["Version", 2], ["Owner", "QA"]],
        Facts=[["A title"], [], *([None, *row] for row in grid(spelt(facts, "yes", "no", None)))],
    ),
    "plain.parquet": lambda facts: parquet(pl.DataFrame(facts)),
    "categories.parquet": lambda facts: parquet(
        pl.DataFrame(spelt(facts, "T", "F", None)).cast({"truth": pl.Categorical, "claim": pl.Binary})
    ),
    "parts": lambda facts: {"1.jsonl": lines(facts[:2]), "2.jsonl": lines(facts[2:])},
}
DIALECTS = TEXT | BINARY


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        path.mkdir()
        for name, part in content.items():
            save(path / name, part)
    else:
        path.write_bytes(as_bytes(content))
    return path


def as_bytes(content):
    return content if isinstance(content, bytes) else content.encode()
