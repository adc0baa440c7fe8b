"""Inputs for `swe-bench`: tasks on the standard library with its tests, each at a commit of its own."""

import json
import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_validate import copy_standard_library, git
from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row, audit, tenfold

_TASKS = 100
# Between one task's commit and the next. SWE-bench's commits lie months apart.
_FILES_CHANGED = 20
_TESTS_LISTED = 50
_CLASS_OR_TEST = re.compile(r"^class (\w+)|^    def (test\w+)", re.MULTILINE)
_BY_HAND = """for task in "$1"/*; do git -C "$2" checkout -q "${task##*-}"; git -C "$2" apply --check "$task"; done"""


def rows(folder: Path) -> Iterator[Row]:
    repo, patches = folder / "repo", folder / "patches"
    tasks = _tasks(repo, copy_standard_library(repo))
    patches.mkdir()
    for number, task in enumerate(tasks):
        (patches / f"{number:04}-{task['base_commit']}").write_text(task["patch"] + task["test_patch"])
    commands = []
    for count in (_TASKS, _TASKS // 10):
        (folder / f"{count}.json").write_text(json.dumps(tasks[:count]))
        commands.append(audit(folder, "validate", folder / f"{count}.json", "--repo", repo, "--format", "json"))
    (by_hand, *_), cost = measure(REPEATS, Command(["sh", "-c", _BY_HAND, "sh", patches, repo]), commands[0])
    yield Row(f"`swe-bench`, {_TASKS} tasks, every check", cost, "`git checkout` and `git apply --check`", by_hand, 0.5)
    yield tenfold(f"Tasks: `swe-bench`, {_TASKS}", commands[1], commands[0])


def _tasks(repo: Path, paths: list[str]) -> list[dict[str, str]]:
    chance = random.Random(0)
    texts = {path: (repo / path).read_bytes() for path in paths}
    plain = [
        path for path in paths if texts[path].isascii() and texts[path].endswith(b"\n") and b"\r" not in texts[path]
    ]
    suites = {path: ids for path in plain if len(ids := _test_ids(path, texts[path].decode())) >= _TESTS_LISTED}
    tasks = []
    for number in range(_TASKS):
        for path in chance.sample(plain, _FILES_CHANGED):
            _append(repo / path, f"# Change {number}\n")
        git(repo, "commit", "-qam", "Change")
        suite = chance.choice(list(suites))
        task = {
            "instance_id": f"task-{number}",
            "base_commit": git(repo, "rev-parse", "HEAD").strip(),
            "patch": _patch(
                repo, chance.choice([path for path in plain if path != suite]), f"FIXED_IN_TASK_{number} = True\n"
            ),
            "test_patch": _patch(repo, suite, f"def test_task_{number}():\n    pass\n"),
            "problem_statement": f"Task {number} is not fixed.",
            "FAIL_TO_PASS": json.dumps([f"{suite}::test_task_{number}"]),
            "PASS_TO_PASS": json.dumps(suites[suite][:_TESTS_LISTED]),
        }
        tasks.append(task)
    git(repo, "gc", "-q")
    return chance.sample(tasks, len(tasks))


def _test_ids(path: str, text: str) -> list[str]:
    ids, owner = [], None
    for name, test in _CLASS_OR_TEST.findall(text):
        owner = name or owner
        ids += [f"{path}::{owner}::{test}"] if test and owner else []
    return ids


def _patch(repo: Path, path: str, text: str) -> str:
    _append(repo / path, text)
    patch = git(repo, "diff", "--", path)
    git(repo, "checkout", "--", path)
    return patch


def _append(file: Path, text: str) -> None:
    with file.open("a") as stream:
        stream.write(text)
