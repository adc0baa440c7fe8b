"""The cache and the workers may change the speed, and nothing else."""

import json
import subprocess
import sys
import time
import zlib
from pathlib import Path

import pytest

import auditor
from auditor.engine.observer import Observer
from auditor.languages.cache import OutlineCache
from auditor.languages.python import fast_reader
from auditor.languages.source import blob_id
from tests.support.facts import fact, numbered, write_facts
from tests.support.git import Repo


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("AUDIT_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def command(repo, tmp_path):
    repo.commit({f"m{n}.py": f"import re, m{n + 1}\ndef f{n}(): re.compile('a')\n" for n in range(120)})
    repo.commit({"m3.py": ""})
    asked = [("uses", "re"), ("defines", "f3"), ("calls", "re.sub"), ("depends_on", "m7")]
    facts = [
        fact(op, f"m{n}.py", value, tense="past" if n % 3 == 0 else "now") for op, value in asked for n in range(120)
    ]
    return ["validate", str(write_facts(tmp_path / "facts.json", facts)), "--repo", str(repo), "--format", "json"]


@pytest.fixture
def parses(monkeypatch):
    seen = []
    parse = fast_reader.FastParse
    monkeypatch.setattr(fast_reader, "FastParse", lambda text: seen.append(text) or parse(text))
    return seen


def test_results_are_identical_cold_warm_uncached_and_in_workers(audit, command, cache, parses):
    uncached = audit(*command, "--no-cache", "--jobs", 1, exit_code=1).stdout
    assert (len(set(parses)), cache.exists()) == (121, False)
    assert audit(*command, "--jobs", 1, exit_code=1).stdout == uncached
    parses.clear()
    assert audit(*command, "--jobs", 1, exit_code=1).stdout == uncached
    assert parses == []
    audit("cache", "clear")
    assert audit(*command, "--jobs", 3, exit_code=1).stdout == uncached
    assert audit.json("cache", "info")["entries"] == 121
    (cache / "mine.txt").write_text("not the tool's")
    assert audit.json("cache", "clear")["entries"] == 0
    assert [file.name for file in cache.iterdir()] == ["mine.txt"]


def test_a_damaged_cache_rebuilds_itself(audit, command, cache):
    expected = audit(*command, "--jobs", 1, exit_code=1).stdout
    entries = sorted(file for file in cache.rglob("*") if file.is_file())
    whole = [entry.read_bytes() for entry in entries]
    assert all(json.loads(zlib.decompress(data)) for data in whole)
    for number, entry in enumerate(entries):
        flipped = whole[number][:30] + bytes([whole[number][30] ^ 1]) + whole[number][31:]
        entry.write_bytes([b"", whole[number][:-5], flipped, whole[number - 1], zlib.compress(b"[1]")][number % 5])
    assert audit(*command, "--jobs", 1, exit_code=1).stdout == expected
    assert [entry.read_bytes() for entry in entries] == whole


def test_a_cache_that_cannot_be_written_is_done_without(audit, command, cache):
    cache.write_text("a file, so no folder can be made here")
    assert (
        audit(*command, "--jobs", 1, exit_code=1).stdout
        == audit(*command, "--no-cache", "--jobs", 1, exit_code=1).stdout
    )


def test_processes_share_the_cache_and_one_may_be_killed(audit, command, cache):
    running = [
        subprocess.Popen([sys.executable, "-m", "auditor", *command, "-j1"], stdout=subprocess.PIPE) for _ in range(3)
    ]
    while running[0].poll() is None and not any(cache.glob("outlines/*/*")):
        time.sleep(0.01)
    running[0].kill()
    outputs = [process.communicate()[0].decode() for process in running]
    assert (
        outputs[1]
        == outputs[2]
        == audit(*command, "-j1", exit_code=1).stdout
        == audit(*command, "-j1", "--no-cache", exit_code=1).stdout
    )


def test_the_cache_is_bounded(tmp_path):
    cache, outline = OutlineCache(tmp_path, limit=100_000), fast_reader.FastParse("import os\nos.sep").sketch
    keys = [blob_id(str(number).encode()) for number in range(2000)]
    for key in keys:
        cache.put(key, "fast", outline)
    assert 50_000 < cache.usage()[1] <= 100_000
    assert (cache.get(keys[0], "fast"), cache.get(keys[-1], "fast")) == (None, outline)


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="counts handles through /proc")
def test_many_repositories_share_blobs_and_leave_nothing_behind(tmp_path, cache, parses):
    facts = []
    for number in range(12):
        repo = Repo(tmp_path / f"repo{number}")
        commits = [repo.commit({"a.py": "import re\nre.I", "n": str(step)}) for step in range(3)]
        facts += [fact("uses", "a.py", "re", repo=str(repo), rev=commit) for commit in commits]

    def resources():
        children = "".join(path.read_text() for path in Path("/proc/self/task").glob("*/children"))
        return len(list(Path("/proc/self/fd").iterdir())), children

    auditor.validate(numbered(facts[:1]))
    before = resources()
    assert auditor.validate(numbered(facts)).ok
    assert (resources(), len(parses)) == (before, 1)


def test_help_and_validation_import_only_what_they_need(command):
    def imported(*arguments):
        done = subprocess.run(
            [sys.executable, "-X", "importtime", "-m", "auditor", *arguments], capture_output=True, text=True
        )
        return {line.split("|")[-1].strip() for line in done.stderr.splitlines()}

    assert imported("--help") & {"click", "pydantic", "rich", "git", "yaml"} == {"click"}
    assert imported(*command, "-j1") & {"msgspec", "httpx", "libcst", "scipy", "pandas.core"} == {"msgspec"}


def test_workers_import_nothing_from_the_current_folder(command, repo, tmp_path):
    repo.write({f"{name}.py": f"open({str(tmp_path / 'ran')!r}, 'w')" for name in ("pickle", "signal", "socket")})
    done = subprocess.run(
        [Path(sys.executable).with_name("audit"), *command, "-j2"], cwd=repo.path, capture_output=True
    )
    assert (done.returncode, (tmp_path / "ran").exists()) == (1, False)


def test_a_cached_file_is_read_further_when_a_new_question_needs_it(repo, cache, parses):
    repo.commit({"a.py": "import os, re, csv\ndef f(): os.sep\ndef g(): re.I\ndef h(): csv.excel"})
    for value, parsed in [("os", 1), ("os", 1), ("re", 2), ("csv", 3), ("re", 3)]:
        assert auditor.validate(numbered([fact("uses", "a.py", value)]), repo.path).ok
        assert len(parses) == parsed


def test_answers_are_remembered_for_the_same_commit_and_rules_alone(repo, cache, monkeypatch):
    repo.commit({"a.py": "import re\nre.I", "b.py": "import re", "c.py": "x = re.(("})
    asked = [("a.py", "re"), ("b.py", "re"), ("c.py", "re"), *(("a.py", f"name{number}") for number in range(2000))]
    facts, made = numbered([fact("uses", *each) for each in asked]), []
    observe = Observer.observe
    monkeypatch.setattr(Observer, "observe", lambda *given: made.append(given[1].subject) or observe(*given))

    def outcomes(**options):
        made.clear()
        return [each.observed for each in auditor.validate(facts, repo.path, **options).facts[:3]]

    first = auditor.validate(facts, repo.path)
    assert outcomes() == ["true", "ambiguous", "unverifiable"]
    assert "c.py" in made and len(made) < 5
    assert auditor.validate(facts, repo.path) == first
    for entry in cache.glob("outlines/*/*-answers-*"):
        entry.write_bytes(zlib.compress(b'["another", []]'))
    assert auditor.validate(facts, repo.path) == first

    (cache / "rules.yaml").write_text("version: 1\noptions: {import-only: true}\n")
    assert outcomes(rules=cache / "rules.yaml")[1] == "true"
    assert outcomes(worktree=True)[0] == "true"
    repo.write({"a.py": ""})
    assert outcomes(worktree=True)[0] == "false"
    repo.commit({"a.py": ""})
    assert outcomes()[0] == "false"
