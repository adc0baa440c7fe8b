"""The swe-bench pack, on real git repositories."""

import json
import random
import shutil
import subprocess

import pytest

from auditor.grounding.patches import Rejected, apply_patch
from auditor.subjects.repository import Repository
from tests.support.git import Repo

CODE = "def total(prices):\n    return sum(prices)\n"
FIXED = "def total(prices):\n    prices = [each for each in prices if each]\n    return round(sum(prices), ndigits=2)\n"
TESTS = {
    "tests/base.py": "class Checks:\n    def test_shared(self): pass\n",
    "tests/test_cart.py": (
        "import unittest\nfrom tests.base import Checks\n"
        "class TestCart(Checks, unittest.TestCase):\n"
        "    def test_empty(self):\n        '''An empty cart costs nothing.'''\n        setattr(self, 'a', 1)\n"
        "    class TestInner:\n        def test_deep(self): pass\n"
    ),
    "tests/test_outside.py": "from library import Suite\nclass TestOutside(Suite): pass\n",
    "tests/test_loop.py": "for n in 'ab':\n    globals()['test_' + n] = lambda: None\n",
    "tests/test_expand.py": (
        "from parameterized import parameterized\n"
        "class TestSizes:\n    @parameterized.expand([1, 2])\n    def test_size(self, n): pass\n"
    ),
    "tests/test_meta.py": "from library import Cases\nclass TestMeta(metaclass=Cases): pass\n",
    "tests/test_borrowed.py": "from tests.test_cart import TestCart\n",
    "docs/usage.rst": ">>> 1\n1\n",
}


def diff(repo, files):
    repo.write(files)
    repo.git("add", "-A")
    output = repo.path / ".git/patch"
    repo.git("diff", "--cached", "--binary", "-M", f"--output={output}")
    repo.git("reset", "-q", "--hard")
    return output.read_bytes().decode()


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    repo = Repo(tmp_path_factory.mktemp("clones") / "acme__shop")
    base = repo.commit({"cart.py": CODE, **TESTS})
    new_test = {"tests/test_total.py": "def test_rounds(): pass\n"}
    repo.task = {
        "repo": "acme/shop",
        "base_commit": base,
        "patch": diff(repo, {"cart.py": FIXED}),
        "test_patch": diff(repo, new_test),
        "problem_statement": "`return sum(prices)` does not round.",
        "hints_text": "",
        "FAIL_TO_PASS": '["tests/test_total.py::test_rounds"]',
        "PASS_TO_PASS": "[]",
    }
    repo.commit({"cart.py": FIXED, **new_test})
    return repo


@pytest.fixture
def validate(audit, shop, tmp_path):
    def run(rows, *options, exit_code=1):
        file = tmp_path / "tasks.json"
        file.write_text(json.dumps([{"instance_id": id, **shop.task, **row} for id, row in rows.items()]))
        return audit.json("validate", file, *options, exit_code=exit_code)

    return run


def flagged(result, rule):
    return {id for each in result["findings"] if each["rule"] == rule for id in each["ids"]}


def coverage(result, rule):
    return next(
        (each["passed"], each["failed"], each["not_checked"]) for each in result["coverage"] if each["rule"] == rule
    )


def test_a_sound_task_passes_and_the_clone_is_not_touched(validate, shop):
    def state():
        return {path: path.stat().st_mtime_ns for path in shop.path.rglob("*")}

    before = state()
    result = validate({"sound": {}}, "--repo", shop.path.parent, exit_code=0)
    assert result["findings"] == []
    assert {(each["passed"], each["not_checked"]) for each in result["coverage"]} == {(1, 0)}
    assert "No test was run" in " ".join(result["notes"])
    assert state() == before


def test_each_fault_is_a_finding_on_its_own_row(validate, shop):
    rows = {
        "sound": {},
        "later-commit": {"base_commit": shop.git("rev-parse", "HEAD")},
        "corrupt": {"test_patch": shop.task["test_patch"].replace("@@ -0,0 +1 @@", "@@ -0,0 +1,5 @@")},
        "no-patch": {"patch": None},
        "escapes": {"patch": "--- /dev/null\n+++ b/../outside.py\n@@ -0,0 +1 @@\n+x\n"},
        "no-such-commit": {"base_commit": "0" * 40},
        "an-option": {"base_commit": "--output=x"},
        "no-commit": {"base_commit": ""},
        "no-list": {"FAIL_TO_PASS": {"a": 1}},
        "numbers": {"PASS_TO_PASS": [1, 2]},
        "cut": {"PASS_TO_PASS": ["tests/test_total.py::test_rounds[1,", "2]"]},
        "nothing-fails": {"FAIL_TO_PASS": "[]"},
        "no-clone": {"repo": "acme/other"},
    }
    result = validate(rows, "--repo", shop.path.parent)
    assert flagged(result, "patch-does-not-apply") == {"later-commit", "corrupt", "no-patch", "escapes"}
    assert flagged(result, "unknown-commit") == {"no-such-commit", "an-option", "no-commit"}
    assert flagged(result, "malformed-test-id") == {"no-list", "numbers", "cut"}
    assert flagged(result, "no-failing-test") == {"nothing-fails"}
    assert flagged(result, "test-not-found") == set()
    assert {"no-clone", "no-such-commit"} <= flagged(result, "not-checked")
    assert flagged(result, "duplicate-task") == set(rows)
    assert coverage(result, "patch-does-not-apply") == (5, 4, 4)


def test_with_no_repository_the_other_checks_run(validate):
    result = validate({"a": {}, "b": {"patch": "no patch", "FAIL_TO_PASS": ["[100%]"]}})
    assert flagged(result, "patch-does-not-apply") == flagged(result, "malformed-test-id") == {"b"}
    assert coverage(result, "patch-does-not-apply") == (0, 1, 1)
    assert coverage(result, "test-not-found") == (0, 0, 2)


def test_a_shallow_clone_proves_no_commit_wrong(validate, shop, tmp_path):
    shop.git("clone", "-q", "--depth=1", shop.path.as_uri(), str(tmp_path / "shop"))
    assert coverage(validate({"a": {}}, "--repo", tmp_path, exit_code=0), "unknown-commit") == (0, 0, 1)


FOUND = [
    "tests/test_cart.py::TestCart::test_empty",
    "tests/test_cart.py::TestCart::()::test_shared[a::b]",
    "tests/test_cart.py::TestCart::TestInner::test_deep",
    "test_cart.py::TestCart::test_empty",
    "tests/test_borrowed.py::TestCart::test_shared",
    "tests/test_cart.py",
    "test_shared (test_cart.TestCart)",
    "test_empty (tests.test_cart.TestCart.test_empty)",
    "tests.test_cart.TestCart.test_empty",
    "test_rounds",
    "test_shared",
    "An empty cart costs nothing.",
]
ONLY_A_RUN_CAN_TELL = [
    "tests/test_outside.py::TestOutside::test_any",
    "tests/test_loop.py::test_a",
    "tests/test_expand.py::TestSizes::test_size_0",
    "tests/test_meta.py::TestMeta::test_any",
    "tests/test_cart.py::mypy",
    "docs/usage.rst::usage.rst",
    "test_empty (test_cart.TestCart_Fast)",
    "A description that no file has.",
]
MISSING = [
    "tests/test_cart.py::TestCart::test_empty_twice",
    "tests/test_cart.py::test_empty",
    "tests/test_cart.py::TestBasket::test_empty",
    "tests/test_expand.py::TestSizes::test_weight",
    "tests/test_nothing.py::test_empty",
    "tests/test_total.py::test_rounds_up[1]",
    "test_tax (test_cart.TestCart)",
    "test_empty (nowhere.TestCart)",
    "test_tax",
]


def test_only_a_test_that_cannot_exist_is_not_found(validate, shop):
    rows = {id: {"FAIL_TO_PASS": [id]} for id in (*FOUND, *ONLY_A_RUN_CAN_TELL, *MISSING)}
    result = validate(rows, "--repo", shop.path)
    assert flagged(result, "test-not-found") == set(MISSING)
    assert flagged(result, "not-checked") == set(ONLY_A_RUN_CAN_TELL)
    assert flagged(result, "malformed-test-id") == set()


def test_all_of_the_fix_is_told_from_part_of_it(validate):
    first, second = (line.strip() for line in FIXED.splitlines()[1:])
    rows = {
        "all": {"problem_statement": f"Try:\r\n\t{first}\r\n\t{second.replace(', ', ',')}"},
        "part": {"hints_text": f"+    {second}"},
        "none": {},
    }
    leaks = [each for each in validate(rows)["findings"] if each["rule"] == "solution-leak"]
    assert [(each["ids"], each["field"], each["severity"]) for each in leaks] == [
        (["all"], "problem_statement", "error"),
        (["part"], "hints_text", "warning"),
    ]
    assert leaks[1]["witnesses"] == [{"path": "cart.py", "line": 3, "text": second}]


def test_patches_are_judged_as_in_a_checkout(repo, tmp_path):
    """Patches of every kind, whole and damaged at random, against `git apply` in the real work tree."""
    lines = "".join(f"line {number}\n" for number in range(30))
    files = {
        "a.py": lines,
        "dir/sp ace é.txt": lines[::-1],
        "dos.txt": b"a\r\nb\r\n",
        "blob": b"\0\1",
        "old.py": lines * 2,
    }
    (repo.path / "link").symlink_to("dir")
    base = repo.commit(files)
    changes = [
        {"a.py": lines.replace("line 7\n", "seven \n"), "new/deep/b.py": "x"},
        {"dir/sp ace é.txt": None, "dos.txt": b"a\r\nc\r\n"},
        {"old.py": None, "dir/renamed.py": lines * 2 + "more\n", "blob": b"\0\2"},
    ]
    patches = [diff(repo, each) for each in changes]
    patches += [f"--- /dev/null\n+++ b/{path}\n@@ -0,0 +1 @@\n+x\n" for path in ("a.py", "link/x", ".git/x", "/x")]
    chance = random.Random(0)
    for patch in patches[:3] * 12:
        parts = patch.splitlines(keepends=True)
        at = chance.randrange(len(parts))
        parts[at] = chance.choice(["", parts[at] * 2, parts[at].replace("a", "b"), parts[at][1:]])
        patches.append("".join(parts))
    verdicts = []
    with Repository(repo.path) as repository:
        for patch in patches:
            git = subprocess.run(["git", "apply", "--check"], cwd=repo.path, input=patch.encode(), capture_output=True)
            try:
                apply_patch(repository.snapshot(base), patch)
                verdicts.append(True)
            except Rejected:
                verdicts.append(False)
            assert verdicts[-1] == (git.returncode == 0), patch
    assert verdicts[:7] == [True] * 3 + [False] * 4


def test_the_users_git_configuration_has_no_say(validate, shop, tmp_path, monkeypatch):
    (tmp_path / "config").write_text("[apply]\nignoreWhitespace = change\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "config"))
    result = validate({"a": {"patch": shop.task["patch"].replace("-    return", "-  return")}}, "--repo", shop.path)
    assert flagged(result, "patch-does-not-apply") == {"a"}


def test_a_patch_past_the_limit_is_not_checked(validate, shop, monkeypatch):
    monkeypatch.setattr("auditor.core.limits.PATCH_BYTES", 100)
    result = validate({"a": {}}, "--repo", shop.path, exit_code=0)
    assert coverage(result, "patch-does-not-apply") == (0, 0, 1)


def test_clone_gets_what_the_rows_name_and_nothing_else(audit, shop, tmp_path):
    host, into = tmp_path / "host", tmp_path / "clones"
    shutil.copytree(shop.path, host / "acme/shop")
    shutil.copytree(shop.path, tmp_path / "private")
    on_no_branch = shop.git("-C", str(host / "acme/shop"), "commit-tree", "HEAD^{tree}", "-m", "Dropped")
    refused = ["../private", str(tmp_path / "private"), (tmp_path / "private").as_uri(), "-u/x", "a/b/c", "acme__shop"]
    rows = [{"repo": name, "base_commit": on_no_branch} for name in ("acme/shop", "acme/absent", *refused)]
    dataset = tmp_path / "tasks.json"
    dataset.write_text(json.dumps(rows))
    command = ("clone", dataset, "--into", into, "--base-url", host)
    repos = audit.json(*command, exit_code=1)["repos"]
    assert [each["status"] for each in repos] == ["cloned", "failed", *["refused"] * len(refused)]
    assert repos[0]["missing_commits"] == []
    assert [path.name for path in into.iterdir()] == ["acme__shop"]

    dataset.write_text(json.dumps([{"instance_id": "a", **shop.task}]))
    assert "present  acme/shop" in audit(*command).stdout
    assert coverage(audit.json("validate", dataset, "--repo", into), "test-not-found") == (1, 0, 0)
    dataset.write_text(json.dumps([{"repo": "acme/shop", "base_commit": "1" * 40}]))
    assert audit.json(*command, exit_code=1)["repos"][0]["missing_commits"] == ["1" * 40]


def test_clone_refuses_a_base_that_would_let_a_row_be_the_host(audit, tmp_path):
    dataset = tmp_path / "tasks.json"
    dataset.write_text('[{"name": "a/b"}]')
    command = ("clone", dataset, "--into", tmp_path / "clones", "--base-url")
    for base in ("https://", "ssh://git@", ""):
        assert "must name a host" in audit.error(*command, base)
    assert "COLUMN=repo" in audit.error(*command, tmp_path)


def test_tasks_and_documents_have_fingerprints_and_a_diff(audit, shop, tmp_path):
    for name, patch in (("old", shop.task["patch"]), ("new", "")):
        (tmp_path / f"{name}.json").write_text(json.dumps([{"instance_id": "a", **shop.task, "patch": patch}]))
    changes = audit.json("diff", tmp_path / "old.json", tmp_path / "new.json")
    assert [(each["id"], list(each["fields"])) for each in changes["reworded"]] == [("a", ["patch"])]
    assert audit.json("fingerprint", tmp_path / "old.json")["fingerprint"] == changes["old"]["fingerprint"]
    (tmp_path / "AGENTS.md").write_text("See `cart.py`.")
    checked = audit.json("validate", tmp_path / "AGENTS.md", "--repo", shop.path)["dataset"]
    assert audit.json("fingerprint", tmp_path / "AGENTS.md")["fingerprint"] == checked["fingerprint"]
