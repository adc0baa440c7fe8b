"""Claims, ids, categories, paths and source lines stay text in every output."""

import json
import re
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from auditor.core.escape import spreadsheet_cell
from auditor.reporting.escape import one_line
from tests.support.dialects import lines, save
from tests.support.git import Repo

MARKUP = "[bold red]x[/] [/nope] :smile: <b>&amp;]]> [a](b) [a\\](b) {0} 100%0A"
CONTROLS = "\x1b[2J\x1b]0;title\x07\x9b31m\x08\u202e"
HOSTILE = f"{MARKUP} {CONTROLS}\r\n::error::forged\n\0."
OUR_STYLES = re.compile(r"\x1b\[[\d;]*m")


def has_controls(text):
    return any(unicodedata.category(each) == "Cc" or each == "\u202e" for each in text.replace("\n", ""))


@pytest.fixture(scope="module")
def hostile(tmp_path_factory):
    """The arguments that check a dataset with hostile text in every place."""
    folder = tmp_path_factory.mktemp("hostile")
    repo = Repo(folder / "repo")
    repo.commit({"\x1b[2Ja.py": f"import re\nre.compile('')  # {MARKUP} {CONTROLS}\n"})
    fact = {"id": HOSTILE, "claim": HOSTILE, "kind": HOSTILE, "relation": "uses", "subject": "*.py", "value": "re"}
    facts = [{**fact, "truth": False}, {**fact, "id": "2", "truth": False, "relation": HOSTILE}]
    return [save(folder / "a, b: 1%\x1b.jsonl", lines(facts)), "--repo", repo]


@pytest.mark.parametrize("colour", [True, False])
def test_text_output(audit, hostile, tmp_path, monkeypatch, colour):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "" if colour else "1")
    copy = tmp_path / "copy.jsonl"
    for output in (
        audit("validate", *hostile, exit_code=1).stdout,
        audit("correct", *hostile, "--out", copy, exit_code=1).stdout,
        audit("diff", hostile[0], copy).stdout,
    ):
        assert bool(OUR_STYLES.search(output)) == colour
        assert not has_controls(OUR_STYLES.sub("", output))
        assert f"{MARKUP} \\x1b[2J" in output
        assert "\n::" not in output


@pytest.mark.parametrize(
    "records",
    [[{"id": 1, "claim": "a", "truth": HOSTILE}], [{HOSTILE: 1}], [{"id": HOSTILE, "claim": "a", "truth": 1}] * 2],
)
def test_error_messages(audit, tmp_path, records):
    path = save(tmp_path / "a.jsonl", lines(records))
    error = audit.error("diff", path, path)
    assert not has_controls(error)
    assert "\n::" not in error


def test_junit(audit, hostile):
    root = ElementTree.fromstring(audit("validate", *hostile, "--format", "junit", exit_code=1).stdout_bytes)
    assert {element.tag for element in root.iter()} == {"testsuites", "testsuite", "testcase", "failure", "system-out"}
    failures = root.findall(".//failure")
    assert int(root.get("failures")) == len(failures) == 2
    assert MARKUP in failures[0].get("message")
    assert f"re.compile('')  # {MARKUP}" in failures[0].text
    assert not has_controls("".join(root.itertext()))


def test_sarif(audit, hostile):
    results = json.loads(audit("validate", *hostile, "--format", "sarif", exit_code=1).stdout)["runs"][0]["results"]
    text = results[0]["message"]["text"]
    assert not has_controls(text)
    assert "](" not in re.sub(r"\\.", "", text)
    assert " {0} " in text.format()
    assert results[0]["locations"][0]["physicalLocation"]["artifactLocation"]["uri"].endswith(
        "a%2C%20b%3A%201%25%1B.jsonl"
    )


def test_github(audit, hostile):
    output = audit("validate", *hostile, "--format", "github", exit_code=1).stdout
    *commands, summary = output.splitlines()
    assert not has_controls(output)
    assert summary.startswith("2 facts")
    assert len(commands) == 2 + len(audit.json("validate", *hostile, exit_code=1)["findings"])
    for command in commands:
        assert re.match(r"::\w+ file=[^,:]*a%2C b%3A 1%25[^,:]*,line=[12],title=[\w-]+::", command)
    assert "100%250A" in commands[0]


@given(st.text(st.characters() | st.characters(categories=["Cc", "Cs", "Zl"])))
def test_any_text_becomes_one_line_that_xml_can_hold(text):
    element = ElementTree.Element("a")
    element.text = f"x{one_line(text)}"
    assert ElementTree.fromstring(ElementTree.tostring(element, "utf-8")).text == element.text
    assert len(element.text.splitlines()) == 1
    assert not has_controls(element.text)


def test_no_cell_becomes_a_formula():
    risky = ["=1+1", "+A1", "-1+A1", "@SUM(A1)", "  =1", "\t=1"]
    assert [spreadsheet_cell(text) for text in risky] == [f"'{text}" for text in risky]
    assert [spreadsheet_cell(value) for value in ("-1.5", -2, "a=b")] == ["-1.5", -2, "a=b"]
