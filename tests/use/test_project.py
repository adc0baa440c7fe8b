"""Project defaults, the pre-commit hook and shell completion."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.support.facts import fact, write_facts

ROOT = Path(__file__).resolve().parents[2]
BIN = Path(sys.executable).parent


@pytest.fixture
def project(repo, monkeypatch):
    table = '[tool.audit]\ndataset = "evals/facts.csv"\nrules = "evals/rules.yaml"\nfields = {gold = "truth"}\n'
    facts = "id,claim,gold,subject\n1,The parser uses re,yes,parser\n"
    files = {"pyproject.toml": table, "evals/facts.csv": facts, "evals/rules.yaml": "subjects: {parser: src/a.py}"}
    repo.commit({**files, "src/a.py": "import re\nre.I"})
    monkeypatch.chdir(repo.path / "src")
    return repo


def add_default(project, line):
    with (project.path / "pyproject.toml").open("a") as stream:
        stream.write(f"{line}\n")


def test_a_bare_validate_works_from_any_folder_of_the_project(audit, project):
    result = audit.json("validate")
    assert (result["dataset"]["path"], result["summary"]["confirmed"]) == ("../evals/facts.csv", 1)
    assert audit.json("fingerprint")["fingerprint"] == result["dataset"]["fingerprint"]
    run = ("run", "../evals/facts.csv", "--arm", "file", "--model", "baseline/constant", "--dry-run")
    assert "re.I" in audit.json(*run)["prompts"][0]["evidence"]


def test_flags_win_and_pins_belong_to_the_projects_dataset(audit, project, tmp_path):
    add_default(project, f'rev = "{project.git("rev-parse", "HEAD")}"')
    project.commit({"src/a.py": ""})
    audit("validate")
    audit("validate", "--rev", "HEAD", exit_code=1)
    audit("validate", "--worktree", exit_code=1)
    add_default(project, 'expect-fingerprint = "0000000000000000"')
    audit("validate", exit_code=1)
    audit("validate", write_facts(tmp_path / "other.json", [fact("uses", "src/a.py", "re", False)]))


@pytest.mark.parametrize(
    ("line", "expected"),
    [('subject = "a"', "did you mean 'subjects'"), ("jobs = 'two'", "whole number"), ("rev = ", "invalid TOML")],
)
def test_a_mistake_in_the_table(audit, project, line, expected):
    add_default(project, line)
    message = audit.error("validate")
    assert "pyproject.toml" in message
    assert expected in message


def test_the_hooks_command_stops_a_commit_that_breaks_a_label(project):
    hook, *_ = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    script = project.path / ".git/hooks/pre-commit"
    script.parent.mkdir(exist_ok=True)
    cache = shlex.quote(os.environ["AUDIT_CACHE_DIR"])
    script.write_text(f"#!/bin/sh\nAUDIT_CACHE_DIR={cache} {shlex.quote(str(BIN))}/{hook['entry']}\n")
    script.chmod(0o755)
    project.commit({"src/b.py": ""})
    with pytest.raises(subprocess.CalledProcessError) as refusal:
        project.commit({"src/a.py": ""})
    assert "unsupported 1" in refusal.value.stderr


@pytest.mark.parametrize(("typed", "offered"), [("audit val", "validate"), ("audit validate x --format sa", "sarif")])
def test_shell_completion(typed, offered):
    asking = {"_AUDIT_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert subprocess.check_output([BIN / "audit"], env={**os.environ, **asking}, text=True) == f"plain,{offered}\n"


def test_a_projects_rules_do_not_stop_it_auditing_a_benchmark(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pyproject.toml").write_text('[tool.audit]\nrules = ["code-facts"]\nfields = {label = "truth"}\n')
    (tmp_path / "quiz.csv").write_text("question,A,B,answer\nWhich is even?,3,4,B\n")
    assert audit.json("validate", "quiz.csv")["noun"] == "item"
    assert "no column" in audit.error("validate", "quiz.csv", "--rules", "code-facts")
