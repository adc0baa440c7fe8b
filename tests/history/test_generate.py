"""Generated sets against an oracle of their own: `git show` and the standard library's parser."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from pathlib import Path

import pytest

from auditor.workflows.demo_repository import build_demo_repository
from tests.support.generated import temporal_disputes, trap_disputes

DATASETS = Path(__file__).resolve().parents[2] / "datasets"


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    path = tmp_path_factory.mktemp("generate") / "audit-demo/repo"
    build_demo_repository(path)
    return path


@pytest.fixture
def generate(audit, shelf, tmp_path):
    def run(kind, count, *options, name="out.json", repo=shelf):
        audit("generate", kind, "--repo", repo, "--count", count, "--out", tmp_path / name, *options)
        result = audit.json("validate", tmp_path / name, "--repo", repo)
        assert [each for each in result["findings"] if each["rule"] != "thin-category"] == []
        return json.loads((tmp_path / name).read_text())["facts"] if name.endswith(".json") else result

    return run


@pytest.mark.parametrize("seed", range(3))
def test_temporal_facts(generate, shelf, seed):
    rows = generate("temporal", 36, "--seed", seed)
    assert Counter(row["kind"] for row in rows) == {"removed": 12, "current": 32, "never": 28}
    assert 0.45 <= sum(row["truth"] for row in rows) / len(rows) <= 0.55
    assert temporal_disputes(shelf, "HEAD", rows) == []
    pairs = {}
    for row in rows:
        pairs.setdefault(row["pair_id"], {})[row["tense"]] = row["claim"]
    assert len(pairs) == 36
    assert all(pair["now"].replace(" is ", " was ") == pair["past"] != pair["now"] for pair in pairs.values())
    assert "file-deleted" not in {row["fate"] for row in rows}


def _functions(prefix, count, parameter="item"):
    return "".join(f"def {prefix}_{number}({parameter}_{number}): ...\n" for number in range(count))


def test_source_comes_before_tests_and_a_deleted_file_last(audit, repo, tmp_path):
    def made(count):
        return audit.json("generate", "temporal", "--repo", repo.path, "--count", count, "--out", out, "--force")

    out, files = tmp_path / "a.json", {"app/a.py": "a", "app/b.py": "b", "tests/test_a.py": "test"}
    repo.commit({"app/old.py": _functions("old", 3), **{path: _functions(name, 16) for path, name in files.items()}})
    repo.commit({"app/old.py": None, **{path: _functions(name, 15) for path, name in files.items()}})
    assert made(13)["warnings"] == []
    assert {row["subject"] for row in json.loads(out.read_text())["facts"]} == {"app/a.py", "app/b.py"}
    assert "2 claims about deleted files will have short evidence" in made(26)["warnings"][0]


@pytest.mark.parametrize(
    ("relation", "removed"),
    [
        ("has_parameter", "`a.py::a_0` had the parameter `old_0`."),
        ("imports", "`a.py` imported `csv`."),
    ],
)
def test_temporal_facts_of_other_relations(generate, repo, relation, removed):
    repo.commit({"a.py": "import csv\nimport re\n" + _functions("a", 1, "old"), "b.py": "import os\ndef b(size): ..."})
    repo.commit({"a.py": "import re\n" + _functions("a", 1)})
    rows = generate("temporal", 3, "--mix", "1:1:1", "--relation", relation, repo=repo.path)
    assert [row["claim"] for row in rows if row["kind"] == "removed" and row["truth"]] == [removed]
    assert {row["relation"] for row in rows} == {relation}


@pytest.mark.parametrize("count", [4, 7, 10, 32, 60])
def test_traps(generate, shelf, count):
    rows = generate("traps", count)
    assert len(rows) == len({row["claim"] for row in rows}) == count
    assert trap_disputes(shelf, "HEAD", rows) == []
    for field in ("subject", "value"):
        true, false = (Counter(row[field] for row in rows if row["truth"] is label) for label in (True, False))
        assert true.keys() == false.keys()
        assert true == false or count % 2


@pytest.mark.parametrize("kind", ["temporal", "traps"])
def test_the_seed_alone_decides_the_bytes(shelf, tmp_path, kind):
    def made(seed, hash_seed):
        command = [sys.executable, "-m", "auditor", "generate", kind, "--repo", shelf, "--count", "20", "--seed", seed]
        subprocess.run(
            [*command, "--out", tmp_path / "a.json"], env={**os.environ, "PYTHONHASHSEED": hash_seed}, check=True
        )
        return (tmp_path / "a.json").read_bytes()

    assert made("1", "1") == made("1", "2") != made("2", "1")


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.yaml"])
def test_every_format_pins_its_commit(generate, shelf, name):
    earlier = subprocess.check_output(["git", "-C", shelf, "rev-parse", "HEAD^"], text=True).strip()
    assert generate("temporal", 20, "--rev", "HEAD^", name=name)["commit"] == earlier


def test_globs_mix_and_template(generate):
    options = [
        "--include",
        "shelf",
        "--exclude",
        "m*.py",
        "--mix",
        "1:2:1",
        "--template",
        "{subject} {has|had} {value}",
    ]
    rows = generate("temporal", 12, *options)
    assert Counter(row["kind"] for row in rows) == {"removed": 6, "current": 12, "never": 6}
    assert not any(row["subject"].startswith("shelf/m") for row in rows)
    assert all(
        row["claim"].split() == [row["subject"], "has" if row["tense"] == "now" else "had", row["value"]]
        for row in rows
    )


@pytest.mark.parametrize("kind", ["temporal", "traps"])
def test_a_shortage_names_the_count_that_works(audit, generate, shelf, tmp_path, kind):
    message = audit.error("generate", kind, "--repo", shelf, "--count", 5000, "--out", tmp_path / "out.json")
    most = int(re.search(r"can supply (\d+)", message)[1])
    assert not (tmp_path / "out.json").exists()
    audit.error("generate", kind, "--repo", shelf, "--count", most + 2, "--out", tmp_path / "out.json")
    assert len(generate(kind, most)) == most * (2 if kind == "temporal" else 1)


def test_a_shallow_clone_gives_no_never_facts(audit, shelf, tmp_path):
    subprocess.run(["git", "clone", "-q", "--depth=3", shelf.as_uri(), tmp_path / "shallow"], check=True)
    assert "shallow" in audit.error(
        "generate", "temporal", "--repo", tmp_path / "shallow", "--count", 12, "--out", tmp_path / "a.json"
    )


def test_the_engine_overrules_the_proposals(generate, repo):
    decoy = 'TEXT = """\ndef quoted(): ...\n"""\n'
    repo.commit(
        {
            "a.py": decoy + "def old(): ...\ndef method(): ...\ndef kept(): ...\n",
            "b.py": "def kept(): ...\ndef new(): ...",
        }
    )
    repo.commit({"a.py": "class Box:\n    def method(self): ...\nkept = 1\n"})
    for _ in ("while it is a method", "once that is gone too"):
        for seed in range(4):
            rows = generate("temporal", 1, "--mix", "1:0:0", "--seed", seed, repo=repo.path)
            assert {row["value"] for row in rows} == {"old"}
        repo.commit({"a.py": "class Box: ...\nkept = 1\n"})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (["--mix", "1:2"], "three whole numbers"),
        (["--template", "{value} is in {subject}"], "{is|was}"),
        (["--template", "{valeu} {is|was} in {subject}"], "did you mean 'value'"),
        (["--rev", "--output=x"], "unknown revision"),
        (["--include", "../*"], "outside the repository"),
        (["--out", "facts.docx"], "which format"),
    ],
)
def test_bad_options(audit, shelf, tmp_path, options, expected):
    assert expected in audit.error(
        "generate", "temporal", "--repo", shelf, "--count", 6, "--out", tmp_path / "a.json", *options
    )


def test_the_shipped_sets_are_what_their_commands_give(audit, shelf, monkeypatch):
    monkeypatch.chdir(shelf.parents[1])
    commands = re.findall(r"^audit (generate .*)$", (DATASETS / "README.md").read_text(), re.MULTILINE)
    assert len(commands) == 2
    for words in map(shlex.split, commands):
        audit(*words)
        assert Path(words[-1]).read_bytes() == (DATASETS.parent / words[-1]).read_bytes()
