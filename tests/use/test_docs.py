"""Every command that the manual shows is run, a page at a time, in a folder where `audit demo` has run.

A block fenced as `sh` or `python` is run; `# exit N` ends a command that must exit with N. `no-run` marks a block that
needs a server or outside data. `file=NAME` writes the block to a file. `text output` must be in what was last printed.
"""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from auditor.cli.main import main
from tests.support.manual import up_to_date

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\S*) ?(\S*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
NEEDS_A_SHELL = re.compile(r"[|&;<>()$`*?{]")


def commands(body):
    return [line for line in body.replace("\\\n", " ").splitlines() if line.strip() and not line.startswith("#")]


def run(command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, text=True, encoding="utf-8")


def run_line(line):
    """A line that needs no shell is run in this process, which saves a second of imports."""
    if not line.startswith("audit ") or NEEDS_A_SHELL.search(re.sub(r"'[^']*'|\s#.*", "", line)):
        return run(["bash", "-o", "pipefail", "-c", line])
    words = shlex.split(line, comments=True)[1:]
    result = CliRunner().invoke(main, words, prog_name="audit", catch_exceptions=False)
    return subprocess.CompletedProcess(line, result.exit_code, result.stdout, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_commands_of_a_page(page, demo):
    printed = ""
    for language, mark, body in BLOCK.findall(page.read_text(encoding="utf-8")):
        if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(body, encoding="utf-8")
        elif mark == "output":
            for line in set(body.splitlines()) - {"..."}:
                assert line.strip() in printed, printed
        elif (language, mark) == ("python", ""):
            done = run([sys.executable, "-c", body])
            assert done.returncode == 0, done.stderr
            printed = done.stdout
        elif (language, mark) == ("sh", ""):
            printed = ""
            for command in commands(body):
                done, stated = run_line(command), re.search(r"# exit (\d)", command)
                assert done.returncode == (int(stated[1]) if stated else 0), f"{command}\n{done.stdout}{done.stderr}"
                assert "Traceback" not in done.stderr
                printed += done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_that_cannot_run_here_use_real_options(page):
    blocks = [body for language, mark, body in BLOCK.findall(page.read_text(encoding="utf-8")) if mark == "no-run"]
    for line in (line for body in blocks for line in commands(body) if line.startswith("audit ")):
        command, words = main, shlex.split(line, comments=True)[1:]
        while isinstance(command, click.Group):
            command = command.get_command(click.Context(command), words.pop(0))
        known = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
        assert {word.partition("=")[0] for word in words if word.startswith("--")} <= known, line


def test_the_generated_lists_are_those_of_the_code():
    pages = {page.name: page.read_text(encoding="utf-8") for page in PAGES}
    stale = [name for name, text in pages.items() if up_to_date(text) != text]
    assert not stale, "run `python -m tests.support.manual`"


def test_the_source_points_to_pages_that_exist():
    sources = [file for pattern in ("*.py", "*.yaml") for file in (ROOT / "auditor").rglob(pattern)]
    named = {name for file in sources for name in re.findall(r"docs/[a-z-]{2,}\.md", file.read_text(encoding="utf-8"))}
    assert named and [name for name in named if not (ROOT / name).is_file()] == []


def test_the_readme_leads_to_every_page():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in readme] == []


def test_links_lead_somewhere():
    for page in [*PAGES, ROOT / "datasets/README.md"]:
        prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
            file = page.parent / target if target else page
            assert file.exists(), f"{page.name}: {target}"
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE) if anchor else []
            slugs = [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
            assert not anchor or anchor in slugs, f"{page.name}: {target}#{anchor}"
