"""Synthetic histories, for measuring how cost grows with commits and with repositories."""

import json
import random
import subprocess
from pathlib import Path

from auditor.subjects.builder import PlannedCommit, build_repository


def build_history(repo: Path, commits: int, files: int) -> list[str]:
    """Each commit replaces one of a file's 20 functions. Returns the commit ids."""
    chance = random.Random(0)
    functions = {f"app/part_{file}.py": [f"first_{file}_{step}" for step in range(20)] for file in range(files)}

    def text(path: str) -> str:
        return "import re\n" + "".join(
            f"\n\ndef {name}(x):\n    return re.sub('a', 'b', x)\n" for name in functions[path]
        )

    planned = [PlannedCommit("Start", {path: text(path) for path in functions})]
    for number in range(1, commits):
        path = chance.choice(list(functions))
        functions[path][chance.randrange(20)] = f"later_{number}"
        planned.append(PlannedCommit(f"Change {number}", {path: text(path)}))
    build_repository(repo, planned)
    return subprocess.check_output(["git", "rev-list", "HEAD"], cwd=repo, text=True).split()


def write_spread_facts(folder: Path, repositories: int, commits_each: int, files: int = 20) -> Path:
    """One fact about every file at every commit, each naming its own `repo` and `rev`."""
    facts = []
    for number in range(repositories):
        for commit in build_history(folder / f"repo{number}", commits_each, files):
            for file in range(files):
                about = {"relation": "uses", "subject": f"app/part_{file}.py", "value": "re"}
                facts.append(
                    {"claim": f"Part {file} uses re", "truth": True, **about, "repo": f"repo{number}", "rev": commit}
                )
    (folder / "facts.json").write_text(json.dumps([{"id": f"F{row}", **fact} for row, fact in enumerate(facts)]))
    return folder / "facts.json"
