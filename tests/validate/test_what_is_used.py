"""What a sentence means by "uses": helpers, bases, fields, manifests, settings and clients."""

import pytest

import auditor

SIGNER = """\
import hashlib
import hmac
import zlib
from pathlib import Path
from base import Stored

def _digest(data):
    return hashlib.sha1(data)

def _unrelated():
    return zlib.compress(b"")

class Signer(Stored):
    home: Path
    method = staticmethod(_digest)

    def save(self): ...

    def sign(self):
        "Not by self.check()."
        return self.method(b"")

    def check(self):
        return hmac.compare_digest("a", "b")
"""
BASE = """\
import csv
import psycopg2

class Stored(ABC):
    def open(self):
        return psycopg2.connect()

    def save(self):
        return csv.writer(None)
"""
PYPROJECT = """\
[project]
name = "shop"
dependencies = ["psycopg2-binary", "django-environ"]
[dependency-groups]
dev = ["pytest", "pymongo"]
[tool.ruff]
line-length = 100  # black .
"""
FILES = {
    "signer.py": SIGNER,
    "base.py": BASE,
    "pyproject.toml": PYPROJECT,
    "Dockerfile": "FROM python:3.12\n",
    "uv.lock": '[[package]]\nname = "urllib3"\n',
    ".github/workflows/ci.yml": "steps:\n  - name: Not flake8\n  - run: mypy .\n",
    "examples/web/package.json": '{"dependencies": {"express": "4"}}',
    "tests/test_cache.py": "import pymemcache\npymemcache.Client()\n",
    "tests/external/app/package.json": '{"devDependencies": {"eslint": "9"}}',
    "README.md": "Faster than Kafka.\n",
}


def facts(folder, files, claims, truth=True, **options):
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    rows = [{"claim": each} if isinstance(each, str) else each for each in claims]
    rows = [{"id": str(number), "truth": truth, **row} for number, row in enumerate(rows)]
    return auditor.validate(rows, folder, **options).facts


def places(fact):
    return [f"{each.path}:{each.line}" for each in fact.witnesses]


SHOWN = {
    "`Signer` uses `hashlib`.": ["signer.py:15", "signer.py:1", "signer.py:8"],
    "`Signer.sign` uses `hashlib`.": ["signer.py:21", "signer.py:15", "signer.py:1", "signer.py:8"],
    "`Signer` uses SHA-1.": ["signer.py:15", "signer.py:8"],
    "`Signer` uses `pathlib`.": ["signer.py:4", "signer.py:14"],
    "`Signer` uses PostgreSQL.": ["signer.py:13", "base.py:2", "base.py:6"],
    "`Signer` uses `ABC`.": ["signer.py:13", "base.py:4"],
    "The project uses Postgres.": ["base.py:2", "base.py:6"],
    "The project uses Ruff.": ["pyproject.toml:6"],
    "The project uses `pytest`.": ["pyproject.toml:5"],
    "The project uses `mypy`.": [".github/workflows/ci.yml:3"],
    "The project uses Docker.": ["Dockerfile:1"],
    "The project uses `uv`.": ["uv.lock:1"],
}


def test_each_step_has_a_witness(tmp_path):
    found = facts(tmp_path, FILES, SHOWN)
    assert {each.claim: (each.status, places(each)) for each in found} == {
        claim: ("confirmed", lines) for claim, lines in SHOWN.items()
    }


def test_a_wider_use_overrules_no_label(tmp_path):
    assert {each.status for each in facts(tmp_path, FILES, SHOWN, truth=False)} == {"unsupported"}


def test_the_main_language_does(tmp_path):
    (fact,) = facts(tmp_path, FILES, ["The project uses Python."], truth=False)
    assert fact.status == "mislabeled"


def test_what_is_no_sure_use_confirms_nothing(tmp_path):
    claims = [
        "`Signer` uses `zlib`.",  # A helper that it does not reach.
        "`Signer` uses `csv`.",  # A method that it replaces.
        "`Signer.sign` uses `hmac`.",  # A docstring.
        "`Signer` uses SHA-256.",
        *(f"The project uses {name}." for name in ("Black", "Flake8", "Kafka", "Django", "Express", "`urllib3`")),
        *(f"The project uses {name}." for name in ("MongoDB", "Memcached", "ESLint", "JavaScript")),
    ]
    assert [each.claim for each in facts(tmp_path, FILES, claims) if each.status in ("confirmed", "mislabeled")] == []


def test_what_only_tests_import_overrules_no_denial_though_a_manifest_has_it(tmp_path):
    files = {
        "package.json": '{"devDependencies": {"supertest": "4"}}',
        "a.js": "",
        "test/a.js": 'import request from "supertest";\nrequest();',
    }
    assert facts(tmp_path, files, ["The project does not use `supertest`."])[0].status == "unsupported"


def test_a_row_with_a_relation_keeps_its_exact_meaning(tmp_path):
    asked = [("signer.py::Signer", "hashlib"), (".", "ruff"), (".", "PostgreSQL")]
    rows = [{"claim": f"`{it}` uses `{name}`.", "relation": "uses", "subject": it, "value": name} for it, name in asked]
    assert [each.observed for each in facts(tmp_path, FILES, rows)] == ["false"] * 3


def test_a_trap_is_false_as_a_sentence_too(tmp_path):
    files = {"a.py": "import orjson, psycopg2\norjson.loads(psycopg2.x)\n", "requirements.txt": "redis\n"}
    claims = [f"`a.py` uses `{name}`." for name in ("json", "postgres", "redis")]
    assert [each.observed for each in facts(tmp_path, files, claims)] == ["false"] * 3


@pytest.mark.parametrize(
    ("files", "claim", "lines"),
    [
        (
            {"A.java": "import java.sql.*;\nclass A implements Connection {}"},
            "`A` uses JDBC.",
            ["A.java:1", "A.java:2"],
        ),
        (
            {"A.java": "class A extends B {}", "B.java": "class B implements Cloneable {}"},
            "`A` uses `Cloneable`.",
            ["A.java:1", "B.java:1"],
        ),
        ({"a.go": 'package a\nimport _ "github.com/lib/pq"\n'}, "`a.go` uses PostgreSQL.", ["a.go:2"]),
        (
            {"A.java": "import java.sql.Connection;\nclass A {\nConnection c;\nvoid f(){g();}\nvoid g(){c.close();}}"},
            "`A.f` uses JDBC.",
            ["A.java:4", "A.java:1", "A.java:5"],
        ),
        (
            {"a.ts": 'import {Pool} from "pg";\nclass A {\n  pool: Pool;\n}'},
            "`A` uses `Pool`.",
            ["a.ts:1", "a.ts:3"],
        ),
        (
            {"Cargo.toml": '[dependencies]\nyml = {package = "serde_norway"}', "a.rs": "fn f() { yml::from_str(); }"},
            "`a.rs` uses `serde_norway`.",
            ["Cargo.toml:2", "a.rs:1"],
        ),
    ],
)
def test_in_other_languages(tmp_path, files, claim, lines):
    (fact,) = facts(tmp_path, files, [claim])
    assert (fact.status, places(fact)) == ("confirmed", lines)


def test_a_rule_file_adds_to_the_table(tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text(
        "extends: [code-facts]\ntechnologies:\n  Postgres: {code: [acme_db]}\n  TimeBase: {files: '*.tb'}\n"
    )
    files = {"a.py": "import acme_db\nacme_db.open()\n", "db/a.tb": "x\n"}
    claims = ["The project uses PostgreSQL.", "The project uses TimeBase."]
    assert [each.observed for each in facts(tmp_path / "shop", files, claims)] == ["false", "false"]
    assert [each.observed for each in facts(tmp_path / "shop", files, claims, rules=[rules])] == ["true", "true"]
