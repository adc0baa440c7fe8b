"""A plain folder leaves out what git would."""

import random
from itertools import product

import pytest

from auditor.subjects.folder import FolderSubject

FOLDERS = ["", "build/", "src/", "src/build/", "src/build/logs/"]
NAMES = [".env", "a.py", "b.log", "keep.log", "with space"]
LINES = [
    *("*", "!*/", "!*.py", ".env", "/.env", "!.env", "*.log", "!keep.log", "build", "build/", "/build", "!build/"),
    *(
        "build/*",
        "src/**",
        "**/logs",
        "src/*/a.py",
        "!src",
        "[ab].*",
        "with space",
        "a.py/",
        "!",
        "\\",
        "# a.py",
        "[z-a]",
        "**",
        "src/**/",
        "*/",
        "!src/**",
        "/*",
        "**/*",
        "src/**/*.log",
        "build/*/",
    ),
]


@pytest.mark.parametrize("first_seed", [0, 40])
def test_the_files_are_those_that_git_would_add(repo, first_seed):
    repo.write({folder + name: "x" for folder, name in product(FOLDERS, NAMES)})
    for seed in range(first_seed, first_seed + 40):
        rng = random.Random(seed)
        ending = rng.choice(["\n", "\r\n"])
        rules = {f"{folder}.gitignore": ending.join(rng.sample(LINES, 3)) for folder in ("", "src/")}
        repo.write(rules)
        listed = set(repo.git("ls-files", "--others", "--exclude-standard").splitlines())
        assert {entry.path for entry in FolderSubject(repo.path).snapshot().walk()} == listed, rules
