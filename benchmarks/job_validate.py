"""Inputs for `validate`: the standard library with its tests, as a git repository, and facts about every file."""

import json
import random
import re
import shutil
import subprocess
import sysconfig
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Command, Cost, measure
from benchmarks.rows import BIN, GIGABYTE, REPEATS, Row, audit

_FACTS = 100_000
_GREPS = 100
_IMPORT = re.compile(r"^\s*(?:import|from) (\w+)", re.MULTILINE)
_DEFINITION = re.compile(r"^(?:def|class) (\w+)", re.MULTILINE)
_CALL = re.compile(r"(?<![\w.])([a-z_]\w*\.[a-z_]\w*)\(")
_SOURCES = {"uses": _IMPORT, "imports": _IMPORT, "defines": _DEFINITION, "calls": _CALL, "contains": _DEFINITION}


def rows(folder: Path) -> Iterator[Row]:
    repo, dataset = folder / "repo", folder / "facts.json"
    paths = copy_standard_library(repo)
    facts = write_facts(dataset, repo, paths, _FACTS)
    words = ("validate", dataset, "--repo", repo, "--format", "json")
    ruff = Command([BIN / "ruff", "check", "--isolated", "--no-cache", "--select", "F401", repo])
    again = audit(folder, *words, warm=True)
    moved_on = again._replace(before=lambda: git(repo, "commit", "--allow-empty", "-qm", "Next"))
    commands = Command([BIN / "pyflakes", repo]), audit(folder, *words), again, moved_on, ruff
    (pyflakes, *_), cold, warm, later, native = measure(REPEATS, *commands)
    yield Row(
        f"`validate`, {_FACTS:,} facts, {len(paths):,} files, empty cache", cold, "pyflakes", pyflakes, 0.5, GIGABYTE
    )
    yield Row("The same, warm cache", warm, "pyflakes", pyflakes, 0.25)
    yield Row("The same at a new commit, so with only outlines cached", later, "pyflakes", pyflakes)
    yield Row("`ruff check --select F401`, the same files", native, "pyflakes", pyflakes)
    greps = (
        Command(["git", "-C", repo, "grep", "-Fwe", fact["value"], "HEAD", "--", fact["subject"]])
        for fact in facts[:_GREPS]
    )
    manual = Cost(sum(cost.seconds for cost in measure(1, *greps)) * _FACTS / _GREPS, 0)
    yield Row(f"One `git grep` a fact, from a sample of {_GREPS}", manual, "pyflakes", pyflakes)


def copy_standard_library(repo: Path, every: int = 1) -> list[str]:
    """Commit every `every`th file, and return their paths."""
    home = Path(sysconfig.get_path("stdlib"))
    paths = sorted(file.relative_to(home) for file in home.rglob("*.py") if "site-packages" not in file.parts)[::every]
    for path in paths:
        (repo / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(home / path, repo / path)
    commit_all(repo)
    return [path.as_posix() for path in paths]


def commit_all(repo: Path) -> None:
    for arguments in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Copy"], ["gc", "-q"]):
        git(repo, *arguments)


def git(repo: Path, *arguments: str) -> str:
    settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
    return subprocess.run(["git", *settings, *arguments], cwd=repo, check=True, capture_output=True, text=True).stdout


def write_facts(dataset: Path, repo: Path, paths: list[str], count: int) -> list[dict[str, object]]:
    """Half name something in their file, so that every file has to be parsed; half borrow from another file.

    Regular expressions give the labels, so some are wrong, as in a real dataset.
    """
    chance = random.Random(0)
    texts = {path: (repo / path).read_text("utf-8", "replace") for path in paths}
    names = {(path, op): sorted(set(found.findall(texts[path]))) for path in paths for op, found in _SOURCES.items()}
    facts: dict[tuple[str, str, str], dict[str, object]] = {}
    while len(facts) < count:
        path, relation = chance.choice(paths), chance.choice(list(_SOURCES))
        if offered := names[path if chance.random() < 0.5 else chance.choice(paths), relation]:
            value = chance.choice(offered)
            facts[path, relation, value] = {
                "claim": f"`{path}` {relation} `{value}`.",
                "truth": value in names[path, relation],
                "kind": relation,
                "relation": relation,
                "subject": path,
                "value": value,
            }
    rows = [{"id": f"F{number}", **fact} for number, fact in enumerate(chance.sample(list(facts.values()), count))]
    dataset.write_text(json.dumps(rows, indent=2))
    return rows
