"""The demo's subject, built from the history in fixtures/."""

from pathlib import Path

from auditor.files.bundled import bundled
from auditor.files.strict_yaml import read_yaml
from auditor.subjects.builder import PlannedCommit, build_repository


def build_demo_repository(path: Path) -> None:
    tree: dict[str, str] = {}
    commits = []
    for step in read_yaml(bundled("fixtures", "demo", "history.yaml")).value:
        files = dict(step.get("files", {}))
        files |= {
            name: tree[name][: tree[name].index(text)].rstrip() + "\n" for name, text in step.get("cut", {}).items()
        }
        files |= {name: f"{tree[name]}\n\n{text}" for name, text in step.get("add", {}).items()}
        tree |= files
        commits.append(PlannedCommit(step["message"], files))
    build_repository(path, commits, checkout=True)
