"""Past tense, on repositories that git itself builds."""

import json

import pytest

import auditor
from tests.support.facts import fact, numbered, observe, observe_one
from tests.support.git import Repo

F = "def f():\n    return 'the first thing that this module does'\n"
G = "def g():\n    return 'another line, long enough for git to pair renamed files'\n"


def past(repo, subject="a.py", value="f", relation="defines", **options):
    return observe_one(repo, relation, subject, value, options, tense="past")


@pytest.mark.parametrize(
    ("change", "fate", "moved_to"),
    [
        ({"a.py": G}, "removed", None),
        ({"a.py": None}, "file-deleted", None),
        ({"a.py": None, "b.py": F + G}, "file-renamed", "b.py"),
        ({"a.py": "from b import f\n" + G, "b.py": F}, "symbol-moved", "b.py"),
    ],
)
def test_fates_are_told_apart(repo, change, fate, moved_to):
    repo.commit({"a.py": F + G})
    last = repo.commit({"other.txt": ""})
    removal = repo.commit(change, "the removal")
    repo.commit({"other.txt": "later"})
    now, seen = observe(repo, fact("defines", "a.py", "f"), fact("defines", "a.py", "f", tense="past"))
    assert (now["observed"], seen["observed"], seen["reason"]) == ("false", "true", fate)
    assert seen["witnesses"] == [{"path": "a.py", "line": 1, "text": "def f():", "commit": last}]
    story = seen["history"]
    assert (story["last_held"], story.get("moved_to")) == (last, moved_to)
    assert (story["removed_by"]["commit"], story["removed_by"]["subject"]) == (removal, "the removal")


def test_removed_and_added_again(repo):
    repo.commit({"a.py": F + G})
    removal = repo.commit({"a.py": G + "f()"})
    head = repo.commit({"a.py": G + F})
    again, always = past(repo), past(repo, value="g")
    assert (again["reason"], again["history"]["removed_by"]["commit"]) == ("re-added", removal)
    assert (always["reason"], always["witnesses"][0]["commit"]) == ("still-holds", head)
    second = repo.commit({"a.py": G})
    assert past(repo)["history"]["removed_by"]["commit"] == second


@pytest.mark.parametrize(
    ("relation", "subject", "held", "never"),
    [
        ("uses", "a.py", "re", "os"),
        ("uses", "a.py::f", "re", "b"),
        ("uses", "*.py", "re", "os"),
        ("imports", "a.py", "b", "os"),
        ("defines", "a.py", "f", "g"),
        ("calls", "a.py::f", "re.compile", "re.sub"),
        ("depends_on", "a.py", "c.py", "d.py"),
        ("contains", "a.py", "compile", "comp"),
        ("matches", "a.py", "re.compile($X)", "re.sub($X)"),
        ("exists", None, "c.py", "e.py"),
    ],
)
def test_every_relation_has_a_past(repo, relation, subject, held, never):
    repo.commit({"d.py": ""})
    then = repo.commit({"a.py": "import re, b\ndef f(): re.compile('a')", "b.py": "import c", "c.py": "x = 1"})
    repo.commit({"a.py": None, "c.py": None})
    seen = past(repo, subject, held, relation)
    assert (seen["observed"], {witness["commit"] for witness in seen["witnesses"]}) == ("true", {then})
    assert past(repo, subject, never, relation)["observed"] == "false"


def test_a_subject_that_never_existed(repo):
    repo.commit({"a.py": F})
    assert past(repo, "b.py")["observed"] == "false"
    assert past(repo, "b.py", relation="uses")["observed"] == "unverifiable"


def test_only_ever_ambiguous_stays_ambiguous(repo):
    repo.commit({"a.py": "import re"})
    repo.commit({"a.py": ""})
    assert past(repo, value="re", relation="uses")["observed"] == "ambiguous"


def test_a_side_branch_counts_once_it_is_merged_and_not_before(repo):
    repo.commit({"a.py": G})
    repo.git("checkout", "-q", "-b", "side")
    held = repo.commit({"a.py": G + F})
    repo.commit({"a.py": G})
    repo.git("checkout", "-q", "main")
    before = repo.commit({"b.py": ""})
    assert past(repo)["observed"] == "false"
    repo.git("merge", "-q", "side", "-m", "merge")
    assert past(repo)["witnesses"][0]["commit"] == held
    assert past(repo, rev=before)["observed"] == "false"


def test_a_merge_that_discards_the_side_is_the_removal(repo):
    repo.commit({"a.py": G})
    repo.git("checkout", "-q", "-b", "side")
    held = repo.commit({"a.py": G + F})
    repo.git("checkout", "-q", "main")
    repo.commit({"b.py": ""})
    repo.git("merge", "-q", "-s", "ours", "side", "-m", "merge")
    story = past(repo)["history"]
    assert (story["last_held"], story["removed_by"]["commit"]) == (held, repo.git("rev-parse", "HEAD"))


def test_what_only_a_merge_commit_held(repo):
    repo.commit({"a.py": G})
    repo.git("checkout", "-q", "-b", "side")
    repo.commit({"b.py": ""})
    repo.git("checkout", "-q", "main")
    repo.commit({"c.py": ""})
    repo.git("merge", "-q", "--no-commit", "side")
    merge = repo.commit({"a.py": F + G})
    repo.commit({"a.py": G})
    assert past(repo)["witnesses"][0]["commit"] == merge


def test_ever_all_needs_one_commit_where_both_hold(repo, tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text("rules: {both: {truth: {ever: {all: [{exists: $subject}, {exists: $value}]}}}}")
    repo.commit({"first": ""})
    repo.commit({"first": None, "left": ""})
    repo.git("checkout", "-q", "-b", "side", "HEAD^")
    repo.commit({"first": None, "right": "r"})
    repo.git("checkout", "-q", "main")
    repo.git("merge", "-q", "side", "-m", "merge", "-s", "resolve")
    repo.commit({"left": None})
    seen = observe(repo, fact(None, "left", "right"), fact(None, "first", "right"), rules=rules)
    assert [each["observed"] for each in seen] == ["true", "false"]


def test_a_shallow_clone_is_never_false(repo, tmp_path):
    repo.commit({"a.py": F})
    repo.commit({"a.py": G})
    repo.commit({"a.py": "def h(): ..."})
    repo.git("clone", "-q", "--depth=2", repo.path.as_uri(), str(tmp_path / "shallow"))
    seen = [past(tmp_path / "shallow", value=value) for value in ("f", "never", "g")]
    assert [each["reason"] for each in seen] == ["shallow-history", "shallow-history", "removed"]
    assert [each["observed"] for each in seen] == ["unverifiable", "unverifiable", "true"]


@pytest.mark.parametrize("lost", ["HEAD~2:src/a.py", "HEAD~2:src", "HEAD~2^{tree}", "HEAD~2"])
def test_a_missing_object_in_history_is_never_false(repo, lost):
    repo.commit({"src/a.py": F})
    repo.commit({"src/a.py": G})
    repo.commit({"src/a.py": ""})
    key = repo.git("rev-parse", lost)
    (repo.path / ".git/objects" / key[:2] / key[2:]).unlink()
    assert past(repo, "src/a.py")["observed"] == "unverifiable"
    assert past(repo, "src/a.py", "g")["observed"] == "true"


def test_a_plain_folder_knows_only_the_present(tmp_path):
    (tmp_path / "a.py").write_text(F)
    assert (past(tmp_path)["observed"], past(tmp_path, value="g")["reason"]) == ("true", "no-history")


def test_uncommitted_changes_are_the_present(repo):
    repo.commit({"a.py": F})
    repo.write({"a.py": G})
    seen = [past(repo, value=value, worktree=True) for value in ("f", "g", "h")]
    assert [each["reason"] for each in seen] == ["removed-in-worktree", "still-holds", "never"]


@pytest.mark.parametrize("path", ["my dir/a b.py", "данные/файл.py", 'quo"te.py', "-rf.py", "tab\there.py", "a[1].py"])
def test_unusual_paths(repo, path):
    repo.commit({path: F + G})
    repo.commit({path: None, f"new {path}": F + G})
    assert past(repo, path)["history"]["moved_to"] == f"new {path}"


def test_python_2_in_old_commits(repo):
    body = ["try:", "    print `urllib2.x`, 0777L", "except IOError, e:", "    exec 'a'"]
    repo.commit({"a.py": "import urllib2\ndef f():\n" + "".join(f"    {line}\n" for line in body)})
    repo.commit({"a.py": G})
    assert [past(repo)["observed"], past(repo, value="urllib2", relation="uses")["observed"]] == ["true", "true"]


def test_the_commit_that_a_fact_names_is_checked(repo):
    before = repo.commit({"a.py": ""})
    held = repo.commit({"a.py": F})
    removal = repo.commit({"a.py": G})
    named = [held, removal, before, "0" * 40]
    facts = numbered(fact("defines", "a.py", "f", tense="past", valid_at_commit=commit) for commit in named)
    result = auditor.validate(facts, repo.path)
    found = {(each["rule"], each["outcome"]): each["ids"] for each in result["findings"] if "outcome" in each}
    assert found[("valid-at-commit-late", "false")] == ["F2"]
    assert "F4" in found[("valid-at-commit-wrong", "unverifiable")]
    assert "F1" not in {key for ids in found.values() for key in ids}
    assert result.ok


def test_facts_may_name_their_own_repository_and_commit(tmp_path, audit):
    one, two = Repo(tmp_path / "one"), Repo(tmp_path / "two")
    old = one.commit({"a.py": F})
    one.commit({"a.py": G})
    two.commit({"a.py": F})
    where = [
        {"repo": "one", "rev": old},
        {"repo": "one"},
        {"repo": "two"},
        {"repo": "three"},
        {"repo": "two", "rev": old[::-1]},
    ]
    (tmp_path / "facts.json").write_text(json.dumps(numbered(fact("defines", "a.py", "f", **each) for each in where)))
    seen = audit.json("validate", tmp_path / "facts.json", exit_code=1)["facts"]
    assert [each["reason"] for each in seen] == ["defined", "absent", "defined", "repo-not-found", "unknown-revision"]
    assert seen[0]["commit"] == old
