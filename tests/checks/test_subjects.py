"""Subjects, and the ways in which the tool may not know."""

import json
import zlib

import pytest

from tests.support.facts import fact, numbered, observe, observe_one, places, write_facts
from tests.support.git import Repo

USES_RE = "import re\nre.compile('a')\n"


def outcomes(repo, *facts, **options):
    return [entry["observed"] for entry in observe(repo, *facts, **options)]


def test_every_form_of_subject(repo):
    repo.commit({"src/a.py": "", "src/deep/b.py": USES_RE, "src/README.md": "json", "pages/[id].py": USES_RE})
    subjects = ["src/deep/b.py", "src", "src/", "./src", ".", "src/**/*.py", "src\\deep\\b.py", "pages/[id].py", "both"]
    subjects += ["deep.b", "src.deep.b"]
    mapped = {"subjects": {"both": ["src/a.py", "src/deep"]}}
    assert outcomes(repo, *(fact("uses", each, "re") for each in subjects), **mapped) == ["true"] * len(subjects)
    assert outcomes(repo, fact("uses", "src/*.py", "re"), fact("uses", "src", "json")) == ["false", "false"]


@pytest.mark.parametrize(
    ("subject", "value", "reason"),
    [
        ("missing.py", "re", "subject-not-found"),
        ("nothing/*.py", "re", "subject-not-found"),
        (None, "re", "no-subject"),
        ("a.py::missing", "re", "symbol-not-found"),
        ("web/app.rb", "lodash", "other-language"),
        ("web/app.rb", "react", "no-analyser"),
        ("web", "lodash", "other-language"),
        ("broken.py", "os", "syntax-error"),
        ("../secret.py", "re", "outside-repository"),
        ("/etc/passwd", "re", "outside-repository"),
        ("link.py", "re", "outside-repository"),
        ("up/secret.py", "re", "outside-repository"),
    ],
)
@pytest.mark.parametrize("worktree", [False, True])
def test_not_knowing_is_never_false(repo, subject, value, reason, worktree):
    (repo.path.parent / "secret.py").write_text(USES_RE)
    (repo.path / "link.py").symlink_to(repo.path.parent / "secret.py")
    (repo.path / "up").symlink_to("..")
    repo.commit(
        {"a.py": USES_RE, "web/app.rb": "require('lodash')", "web/x.py": "", "broken.py": "import os\ndef f(:\n"}
    )
    seen = observe_one(repo, "uses", subject, value, {"worktree": worktree})
    assert (seen["observed"], seen["reason"], seen["status"]) == ("unverifiable", reason, "unverifiable")


def test_a_witness_settles_a_broken_file_and_an_absent_name_needs_no_parse(repo):
    repo.commit({"a.py": USES_RE + "\n\ndef f(:\n    pass\n", "b.py": 'x = """\nimport os\nos.getcwd()\n'})
    facts = [fact("uses", "a.py", "re"), fact("uses", "a.py", "json"), fact("uses", "b.py", "os")]
    assert outcomes(repo, *facts) == ["true", "false", "unverifiable"]


def test_a_link_inside_the_repository_is_followed(repo):
    (repo.path / "alias.py").symlink_to("real/a.py")
    repo.commit({"real/a.py": USES_RE})
    assert places(observe_one(repo, "uses", "alias.py", "re")) == ["real/a.py:1", "real/a.py:2"]


def test_a_missing_object_spoils_only_the_facts_that_need_it(repo):
    repo.commit({"src/a.py": USES_RE, "src/b.py": "lost = 1", "docs/c.py": "also = 1"})
    for name in ("src/b.py", "docs"):
        key = repo.git("rev-parse", f"HEAD:{name}")
        (repo.path / ".git/objects" / key[:2] / key[2:]).unlink()
    asked = [("uses", "src", "re"), ("uses", "src/a.py", "os"), ("uses", "src", "os"), ("defines", "docs/c.py", "f")]
    seen = outcomes(repo, *(fact(*each) for each in asked), fact("exists", None, "docs/c.py"))
    assert seen == ["true", "false", "unverifiable", "unverifiable", "unverifiable"]


def test_a_corrupt_object_is_unverifiable(repo):
    repo.commit({"a.py": USES_RE * 50, "b.py": USES_RE})
    key = repo.git("rev-parse", "HEAD:a.py")
    file = repo.path / ".git/objects" / key[:2] / key[2:]
    whole = zlib.compress(zlib.decompress(file.read_bytes()), 0)
    file.unlink()
    file.write_bytes(whole[:200])
    assert outcomes(repo, fact("uses", "a.py", "os"), fact("uses", "b.py", "re")) == ["unverifiable", "true"]


def test_commits_work_trees_bare_clones_and_folders(repo, tmp_path):
    old = repo.commit({"a.py": USES_RE, ".gitignore": "ignored.py"})
    repo.commit({"a.py": "import os\nos.sep"})
    repo.write({"a.py": "import io\nio.open", "ignored.py": USES_RE})
    repo.git("clone", "-q", "--bare", ".", str(tmp_path / "bare.git"))
    (tmp_path / "plain").mkdir()
    (tmp_path / "plain/a.py").write_text(USES_RE)
    facts = [fact("uses", ".", value) for value in ("re", "os", "io")]
    before = {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}
    assert outcomes(repo, *facts, rev=old) == outcomes(tmp_path / "plain", *facts) == ["true", "false", "false"]
    assert outcomes(repo, *facts) == outcomes(tmp_path / "bare.git", *facts) == ["false", "true", "false"]
    assert outcomes(repo, *facts, worktree=True) == ["false", "false", "true"]
    assert before == {file: file.read_bytes() for file in repo.path.rglob("*") if file.is_file()}


def test_the_subjects_code_never_runs(repo, tmp_path, audit, monkeypatch):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w')\n"
    repo.commit({"a.py": code, "json.py": code, "sitecustomize.py": code})
    repo.git("config", "core.fsmonitor", f"touch {mark}")
    monkeypatch.chdir(repo.path)
    facts = write_facts(
        tmp_path / "facts.json", [fact("calls", "a.py", "open"), fact("depends_on", "a.py", "json", False)]
    )
    audit("validate", facts)
    audit("validate", facts, "--worktree")
    assert not mark.exists()


@pytest.mark.parametrize("where", ["inside", "worktree", "copy"])
def test_the_dataset_is_no_witness_for_itself(repo, tmp_path, audit, where):
    text = json.dumps(numbered([fact("contains", ".", "Terraform", False), fact("contains", ".", "Ansible")]))
    repo.commit({"evals/facts.json": text, "README.md": "Ansible"})
    (tmp_path / "copy.json").write_text(text)
    dataset = tmp_path / "copy.json" if where == "copy" else repo.path / "evals/facts.json"
    result = audit.json("validate", dataset, "--repo", repo, *["--worktree"] * (where == "worktree"))
    assert places(result["facts"][1]) == ["README.md:1"]


def test_the_original_is_no_witness_for_its_corrected_copy(repo, tmp_path, audit):
    repo.commit({"facts.json": json.dumps(numbered([fact("contains", ".", "Terraform")])), "README.md": "Ansible"})
    audit("correct", repo.path / "facts.json", "--repo", repo, "--out", tmp_path / "fixed.json")
    assert audit.json("validate", tmp_path / "fixed.json", "--repo", repo)["facts"][0]["label"] is False


@pytest.mark.parametrize(
    "source",
    [
        "# é\nimport re\n\nre.compile('é')\n".encode("utf-8-sig"),
        "# é\r\nimport re\r\n\r\nre.compile('é')\r\n".encode(),
        "# é\rimport re\r\rre.compile('é')\r".encode(),
        "# -*- coding: latin-1 -*-\nimport re\n\nre.compile('é')\n".encode("latin-1"),
        "# \u2028 \x85\nimport re\n\x0c\nre.compile('é')\n".encode(),
        "# é\nimport re\n\nre.compile('é')\n".encode("utf-16"),
    ],
    ids=["bom", "crlf", "cr", "coding", "odd-separators", "utf-16"],
)
def test_line_numbers_survive_encodings(repo, source):
    repo.commit({"a.py": source})
    used, contained = observe(repo, fact("uses", "a.py", "re"), fact("contains", "a.py", "compile"))
    assert [(each["line"], each["text"]) for each in used["witnesses"]] == [(2, "import re"), (4, "re.compile('é')")]
    assert places(contained) == ["a.py:4"]


def test_depends_on_gives_the_chain(repo):
    files = {
        "app/__init__.py": "",
        "app/a.py": "from . import b",
        "app/b.py": "\nfrom app.sub.c import f",
        "app/d.py": "",
    }
    files |= {"app/sub/__init__.py": "", "app/sub/c.py": "def f():\n    import os.path, app.a"}
    repo.commit({f"src/{path}": text for path, text in files.items()} | {"tests/t.py": "import app.b"})
    chain = ["src/app/a.py:1", "src/app/b.py:2"]
    for value in ("app.sub.c", "src/app/sub/c.py", "src/app/sub", "app.sub", "c"):
        assert places(observe_one(repo, "depends_on", "src/app/a.py", value)) == chain
    assert places(observe_one(repo, "depends_on", "src/app/a.py", "os")) == [*chain, "src/app/sub/c.py:2"]
    asked = [("src/app/a.py", "app.d"), ("src/app/a.py", "app.a"), ("src/app/d.py", "app.d"), ("tests", "src/app/a.py")]
    assert outcomes(repo, *(fact("depends_on", *each) for each in asked)) == ["false", "true", "false", "true"]


def test_depends_on_through_a_broken_file_is_unverifiable(repo):
    repo.commit({"a.py": "import b", "b.py": "from import (c\n", "c.py": ""})
    assert outcomes(repo, fact("depends_on", "a.py", "c"), fact("depends_on", "a.py", "b")) == ["unverifiable", "true"]


def test_a_repository_that_is_itself_a_package(tmp_path):
    (tmp_path / "shop").mkdir()
    for name, text in {"__init__.py": "", "a.py": "from .b import f\nf()", "b.py": "import shop.c", "c.py": ""}.items():
        (tmp_path / "shop" / name).write_text(text)
    assert (
        outcomes(tmp_path / "shop", fact("uses", "a.py", "shop.b"), fact("depends_on", "a.py", "c.py")) == ["true"] * 2
    )


@pytest.mark.parametrize(
    ("subject", "pattern", "expected"),
    [
        ("a.py", "open($F, $$$)", "true"),
        ("a.py", "eval($X)", "false"),
        ("a.py", "class $A($B): $$$", "false"),
        ("b.go", "panic($X)", "true"),
        ("c.rs", "$X.unwrap()", "true"),
        ("c.rs", "$X.expect($Y)", "false"),
        (".", "$X.unwrap()", "true"),
        (".", "eval($X)", "false"),
        ("a.py", "open(((", "unverifiable"),
        ("notes.txt", "eval($X)", "unverifiable"),
    ],
)
def test_matches(repo, subject, pattern, expected):
    go, rust = "package b\nfunc f() { panic(1) }\n", "fn f() { g().unwrap(); }"
    repo.commit({"a.py": "open('a', 'w')  # eval(x)", "b.go": go, "c.rs": rust, "notes.txt": "eval(x)", "d.json": "{}"})
    assert observe_one(repo, "matches", subject, pattern)["observed"] == expected


def test_a_large_scope_gives_the_same_answers_once_it_is_indexed(repo):
    files = {f"pkg/m{number:02}.py": f"import mod{number}\nmod{number}.go()  # note{number}" for number in range(40)}
    repo.commit({**files, "pkg/A.md": "prose", "pkg/z.rb": "elsewhere()"})
    values = [f"{stem}{number}" for stem in ("mod", "note", "none") for number in range(40)] + ["prose", "elsewhere"]
    seen = observe(repo, *(fact("uses", "pkg", value) for value in values))
    assert [each["observed"] for each in seen] == ["true"] * 40 + ["false"] * 81 + ["unverifiable"]
    assert places(seen[79]) == ["pkg/m39.py:2"]


def test_a_sha256_repository(tmp_path):
    repo = Repo(tmp_path / "repo", "--object-format=sha256")
    repo.commit({"src/a.py": USES_RE})
    repo.commit({"src/a.py": ""})
    assert outcomes(repo, fact("uses", "src", "re"), fact("uses", "src", "re", tense="past")) == ["false", "true"]
