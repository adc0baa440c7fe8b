import random

import pytest

from tests.support.facts import fact, observe, write_facts
from tests.support.git import Repo

ON, OFF = "import re\nre.compile('a')\n", "# nothing\n"


@pytest.fixture
def drift(repo, tmp_path, audit):
    def run(start, end, exit_code=1, **more):
        facts = write_facts(tmp_path / "facts.json", [fact("uses", "a.py", "re", **more), fact("uses", "a.py", "os")])
        return audit.json("drift", facts, "--repo", repo, "--rev", start, "--to", end, exit_code=exit_code)["facts"]

    return run


def test_the_last_of_several_flips_is_the_cause(repo, drift):
    texts = [ON, OFF, OFF + "#", OFF + "##", OFF + "###", ON, ON + "#", OFF, OFF + "#"]
    commits = [repo.commit({"a.py": text}, f"step {number}") for number, text in enumerate(texts)]
    (changed,) = drift(commits[0], "HEAD")
    assert (changed["id"], changed["before"], changed["after"]) == ("F1", "true", "false")
    assert (changed["commit"], changed["subject"]) == (commits[7], "step 7")
    assert changed["date"] == repo.git("show", "-s", "--format=%cI", commits[7]).replace("Z", "+00:00")
    assert [flip["commit"] for flip in changed["flips"]] == [commits[1], commits[5], commits[7]]
    assert drift(commits[0], commits[6], exit_code=0) == []
    assert drift(commits[4], commits[0])[0]["commit"] == commits[1]


def test_a_change_made_on_a_branch_is_that_commits_doing(repo, drift):
    repo.commit({"a.py": ON})
    repo.git("checkout", "-q", "-b", "side")
    cause = repo.commit({"a.py": OFF})
    repo.git("checkout", "-q", "main")
    start = repo.commit({"b.py": ""})
    assert drift(start, "side")[0]["commit"] == drift("side", start)[0]["commit"] == cause
    repo.git("merge", "-q", "side", "-m", "merge")
    assert drift(start, "HEAD")[0]["commit"] == cause


def test_a_deleted_subject_and_a_past_claim(repo, drift):
    start = repo.commit({"a.py": OFF})
    added = repo.commit({"a.py": ON})
    deleted = repo.commit({"a.py": None})
    assert [(each["after"], each["commit"]) for each in drift(added, "HEAD")] == [("unverifiable", deleted)] * 2
    assert drift(start, "HEAD", tense="past")[0]["commit"] == added


def test_validate_says_since_when_a_label_is_stale(repo, tmp_path, audit):
    pinned = repo.commit({"a.py": ON})
    cause = repo.commit({"a.py": OFF}, "Drop the pattern")
    repo.commit({"b.py": ""})
    facts = write_facts(
        tmp_path / "facts.json", [fact("uses", "a.py", "re"), fact("uses", "a.py", "os")], commit=pinned
    )
    assert audit.json("validate", facts, "--repo", repo, exit_code=1)["commit"] == pinned
    stale, wrong = audit.json("validate", facts, "--repo", repo, "--rev", "HEAD", exit_code=1)["facts"]
    assert (stale["stale_since"], "stale" in wrong) == (cause, False)
    assert f"stale since {cause[:7]}" in audit("validate", facts, "--repo", repo, "--rev", "HEAD", exit_code=1).stdout


@pytest.mark.parametrize("seed", range(4))
def test_random_histories_against_reading_every_commit(tmp_path, audit, seed):
    """The oracle is `git show` at each ancestor."""
    rng, repo, names = random.Random(seed), Repo(tmp_path / "repo"), "abcdefgh"
    commits, defined = [], {}
    for number in range(18):
        parents = rng.sample(commits[-5:], min(len(commits), rng.choice([1, 1, 2])))
        inherited = defined[rng.choice(parents)] if parents else set()
        kept = inherited ^ set(rng.sample(names, rng.choice([0, 0, 1, 2])))
        repo.write({"a.py": "".join(f"def {name}(): ...\n" for name in sorted(kept)), "n": str(number)})
        repo.git("add", "-A")
        commits.append(repo.git("commit-tree", repo.git("write-tree"), "-m", "m", *(f"-p{each}" for each in parents)))
        defined[commits[-1]] = {line[4] for line in repo.git("show", f"{commits[-1]}:a.py").splitlines()}
    tip = commits[-1]
    ancestors = repo.git("rev-list", tip).split()
    for name, seen in zip(
        names, observe(repo, *(fact("defines", "a.py", n, tense="past") for n in names), rev=tip), strict=True
    ):
        assert (seen["observed"] == "true") == any(name in defined[commit] for commit in ancestors)
        if seen["observed"] == "true" and name not in defined[tip]:
            held, removal = seen["history"]["last_held"], seen["history"]["removed_by"]["commit"]
            assert name in defined[held] - defined[removal]
            assert held in repo.git("rev-parse", f"{removal}^@").split()
    facts = write_facts(tmp_path / "facts.json", [fact("defines", "a.py", name) for name in names])
    for start in rng.sample(commits, 4):
        differing = defined[start] ^ defined[tip]
        result = audit.json("drift", facts, "--repo", repo, "--rev", start, "--to", tip, exit_code=int(bool(differing)))
        assert {each["claim"][-1] for each in result["facts"]} == differing
        for each in result["facts"]:
            name, parents = each["claim"][-1], repo.git("rev-parse", f"{each['commit']}^@").split()
            assert any(name in defined[parent] ^ defined[each["commit"]] for parent in parents)
