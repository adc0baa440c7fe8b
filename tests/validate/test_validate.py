import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import auditor
from auditor.languages.python.walker import PythonWalker
from auditor.workflows.demo_repository import build_demo_repository
from tests.support.facts import fact, numbered, write_facts
from tests.support.git import Repo

SOURCE = "import re\nimport csv\n\nWORD = re.compile('a')\n"


@pytest.fixture
def project(repo):
    repo.commit({"a.py": SOURCE, "old.py": "import os\nprint os.sep\n"})
    return repo


def test_the_output_has_the_contracts_keys(audit, project, tmp_path):
    facts = [fact("uses", "a.py", *each) for each in [("re", False), ("csv", True), ("os", False)]]
    path = write_facts(
        tmp_path / "facts.json", [*facts, fact("uses", "b.py", "re"), fact("imports", "a.py", "re", None)]
    )
    result = audit.json("validate", path, "--repo", project, exit_code=1)
    assert (result["format_version"], result["commit"]) == (1, project.git("rev-parse", "HEAD"))
    assert result["dataset"].keys() >= {"fingerprint", "label_fingerprint", "claim_fingerprint", "count"}
    statuses = ["mislabeled", "ambiguous", "confirmed", "unverifiable", "mislabeled"]
    assert [each["status"] for each in result["facts"]] == statuses
    expected = {"id": "F1", "label": False, "observed": "true", "reason": "used", "rule": "uses"}
    assert result["facts"][0].items() >= expected.items()
    assert result["facts"][0]["witnesses"][0] == {"path": "a.py", "line": 1, "text": "import re"}
    text = audit("validate", path, "--repo", project, exit_code=1).stdout
    assert text.index("a.py:4  WORD = re.compile('a')") < text.index("next: label it true") < text.index("category")


@pytest.mark.parametrize(
    ("facts", "meta", "rule", "exit_code"),
    [
        (
            [fact("uses", "a.py", "re") | {"id": "X"}, fact("imports", "a.py", "re") | {"id": "X"}],
            {},
            "duplicate-id",
            1,
        ),
        ([fact("uses", "a.py", "re"), fact("uses", "a.py", "re")], {}, "duplicate-claim", 0),
        ([fact("uses", "a.py", "re"), fact("uses", "a.py", "re", False)], {}, "contradictory-labels", 1),
        ([fact("uses", "a.py", "re")], {"n_total": 2, "seed": 7}, "meta-count", 0),
        ([fact("uses", "a.py", "re")], {"mix": {"n_true": 0, "n_total": 1}}, "meta-count", 0),
        ([fact("uses", "a.py", "re", kind="lonely")], {}, "thin-category", 0),
        ([fact("defines", f"other/{name}.py", "f", False) for name in "abcde"], {}, "no-subject-found", 0),
    ],
)
def test_whole_dataset_findings(audit, project, tmp_path, facts, meta, rule, exit_code):
    result = audit.json(
        "validate", write_facts(tmp_path / "f.json", facts, **meta), "--repo", project, exit_code=exit_code
    )
    assert [each["rule"] for each in result["findings"]] == [rule]


def test_a_true_fact_whose_value_is_not_code(project):
    rows = [
        {"claim": value, "truth": True, "subject": "a.py", "value": value, "support_patterns": ["file:a.py"]}
        for value in ("WORD", "Scanner")
    ]
    result = auditor.validate(numbered(rows), project.path, rules="memory-claims")
    assert result.ok
    assert [(each.rule, each.ids) for each in result.findings] == [("value-not-code", ("F2",))]
    project.commit({"a.py": "# A Scanner would do."})
    (found,) = auditor.validate(numbered(rows[1:]), project.path, rules="memory-claims")["findings"]
    assert found["witnesses"] == [{"path": "a.py", "line": 1, "text": "# A Scanner would do."}]


def test_bad_input_is_one_message(audit, project, tmp_path):
    path = write_facts(tmp_path / "facts.json", [fact("uses", "a.py", "re")])
    pinned = write_facts(tmp_path / "pinned.json", [fact("uses", "a.py", "re")], commit="1234567")
    (tmp_path / "empty").mkdir()
    (tmp_path / "papers").mkdir()
    (tmp_path / "papers/notes.txt").write_text("")
    (tmp_path / "none.json").write_text("[]")
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "bare"))
    cases = {
        "unknown revision 'nope'": [path, "--repo", project, "--rev", "nope"],
        "unknown revision '--output=": [path, "--repo", project, f"--rev=--output={tmp_path}/written"],
        "pins it": [pinned, "--repo", project],
        "does not exist": [path, "--repo", tmp_path / "missing"],
        "is not a git repository, and": [path, "--repo", tmp_path / "empty"],
        "holds no source files": [path, "--repo", tmp_path / "papers"],
        "is not a git repository, so": [path, "--repo", tmp_path, "--rev", "HEAD"],
        "no commit at HEAD": [path, "--repo", Repo(tmp_path / "new")],
        "bare repository": [path, "--repo", tmp_path / "bare", "--worktree"],
        "cannot go with --rev": [path, "--repo", project, "--worktree", "--rev", "HEAD"],
        "empty": [tmp_path / "none.json", "--repo", project],
        "missing.json": [tmp_path / "missing.json", "--repo", project],
        "did you mean 'memory-claims'": [path, "--repo", project, "--rules", "memory-claim"],
        "subjects.yaml": [path, "--repo", project, "--subjects", tmp_path / "subjects.yaml"],
    }
    for expected, arguments in cases.items():
        for command in (["validate"], ["correct", "--out", tmp_path / "written.json"]):
            message = audit.error(*command, *arguments)
            assert expected in message
            assert message.count("\n") == 1
    assert not list(tmp_path.glob("written*"))


def test_expect_fingerprint(audit, project, tmp_path):
    path = write_facts(tmp_path / "facts.json", [fact("uses", "a.py", "re")])
    arguments = ("validate", path, "--repo", project, "--expect-fingerprint")
    audit(*arguments, audit.json("fingerprint", path)["fingerprint"])
    assert audit.json(*arguments, "0" * 16, exit_code=1)["findings"][0]["rule"] == "fingerprint-mismatch"


def test_correct_records_its_lineage(audit, project, tmp_path):
    path = write_facts(
        tmp_path / "facts.json", [fact("uses", "a.py", "re", False), fact("uses", "a.py", "csv")], note="kept"
    )
    before = path.read_bytes()
    audit("correct", path, "--repo", project, "--out", tmp_path / "new.json")
    copy = json.loads((tmp_path / "new.json").read_text())
    assert path.read_bytes() == before
    assert copy["facts"] == [
        row | {"truth": label} for row, label in zip(json.loads(before)["facts"], (True, None), strict=True)
    ]
    meta, (step,) = copy["_meta"], copy["_meta"]["lineage"]
    assert (meta["note"], meta["corrected_from"]) == ("kept", audit.json("fingerprint", path)["fingerprint"])
    assert (meta["commit"], len(step["rules_hash"])) == (project.git("rev-parse", "HEAD"), 16)
    assert step["changes"][0]["witnesses"][1]["line"] == 4


def test_what_libcst_cannot_confirm_is_left_unchanged(audit, project, tmp_path):
    path = write_facts(tmp_path / "facts.json", [fact("uses", "old.py", "os", False), fact("uses", "b.py", "os")])
    result = audit.json("correct", path, "--repo", project, "--out", tmp_path / "new.json", exit_code=1)
    assert [[each["id"] for each in result[key]] for key in ("changes", "disagreements", "unverifiable")] == [
        [],
        ["F1"],
        ["F2"],
    ]
    assert (tmp_path / "new.json").read_bytes() == path.read_bytes()


def test_a_fault_in_the_fast_reader_changes_no_label(audit, project, tmp_path, monkeypatch):
    monkeypatch.setattr(PythonWalker, "_resolve_from", lambda *_: ())
    path = write_facts(tmp_path / "facts.json", [fact("uses", "a.py", "re")])
    text = audit("correct", path, "--repo", project, "--out", tmp_path / "new.json", "--no-cache", exit_code=1).stdout
    assert "ambiguous by the outline, true by LibCST" in text
    assert (tmp_path / "new.json").read_bytes() == path.read_bytes()


MODULES = ["re", "os", "json", "time", "csv"]
ROLES = {
    "import {0}\n{0}.go()\n": True,
    "import {0} as alias_{0}\ndef run_{0}(): return alias_{0}\n": True,
    "import {0}\n": None,
    "from {0} import T_{0}\ndef typed_{0}(x: T_{0}): ...\n": None,
    "# {0}\n": False,
    "def shadow_{0}({0}): return {0}.x, thing.{0}\n": False,
}


@settings(max_examples=25)
@given(roles=st.lists(st.sampled_from(list(ROLES)), min_size=5, max_size=5), data=st.data())
def test_flipped_labels_are_exactly_those_found_and_correcting_twice_changes_nothing(tmp_path_factory, roles, data):
    folder = tmp_path_factory.mktemp("flips")
    (folder / "src").mkdir()
    (folder / "src/a.py").write_text("".join(role.format(module) for role, module in zip(roles, MODULES, strict=True)))
    right = [ROLES[role] for role in roles]
    given_labels = data.draw(st.lists(st.sampled_from([True, False, None]), min_size=5, max_size=5))
    path = write_facts(
        folder / "0.json", [fact("uses", "a.py", *each) for each in zip(MODULES, given_labels, strict=True)]
    )
    flipped = [f"F{row + 1}" for row in range(5) if given_labels[row] is not right[row]]
    assert [each.id for each in auditor.validate(path, folder / "src").problems] == flipped
    first = auditor.correct(path, folder / "src", out=folder / "1.json")
    assert ([each.id for each in first.changes], [row["truth"] for row in first.records]) == (flipped, right)
    assert auditor.correct(folder / "1.json", folder / "src", out=folder / "2.json").changes == []
    assert (folder / "2.json").read_bytes() == (folder / "1.json").read_bytes()


def test_the_demo_finds_its_planted_bug_and_can_run_again(audit, tmp_path):
    audit("demo", "--out", tmp_path / "demo")
    before, correction, after, *_ = (step["output"] for step in audit.json("demo", "--out", tmp_path / "demo")["steps"])
    assert (before["summary"]["mislabeled"], before["summary"]["ambiguous"], len(correction["changes"])) == (5, 1, 6)
    assert {each["kind"] for each in before["facts"] if each["status"] != "confirmed"} == {"swapped"}
    assert after["ok"]


def test_the_demo_replaces_only_its_own_files(audit, tmp_path):
    (tmp_path / "facts.json").write_text("mine")
    assert "already exists" in audit.error("demo", "--out", tmp_path)
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"facts.json": "mine"}


def test_init_gives_files_that_work_once_filled_in(audit, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    build_demo_repository(tmp_path / "repo")
    rows = [
        "No,Statement,Label,Component,Module",
        "1,Search leans on re,yes,search,re",
        "2,Post leans on csv,no,post,csv",
    ]
    (tmp_path / "facts.csv").write_text("\n".join(rows))
    result = audit.json("init", "facts.csv", "--repo", "repo")
    assert (result["subjects"], result["unselected"]) == ({"post": [], "search": ["shelf/search.py"]}, ["1", "2"])
    validate = ("validate", "facts.csv", "--repo", "repo", "--rules", "audit-rules.yaml")
    assert audit.json(*validate, exit_code=1)["summary"]["unverifiable"] == 2
    rules, subjects = tmp_path / "audit-rules.yaml", tmp_path / "subjects.yaml"
    rules.write_text(re.sub(r"(?m)^# (rules:|  (?!\"))", r"\1", rules.read_text()))
    subjects.write_text(subjects.read_text().replace('"post": []', '"post": [shelf/mail.py]'))
    assert audit.json("rules", "test", "audit-rules.yaml")["passed"] == 1
    audit(*validate)
    assert "already exists" in audit.error("init", "facts.csv", "--repo", "repo")


def test_init_finds_columns_by_their_cells_and_spells_out_short_paths(audit, repo, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    repo.commit({"src/app/db.py": "def f(): ..."})
    rows = ["Q#;What we ask;Right?", "001;f is defined in app/db.py;TRUE", "002;g is defined in db.py;FALSE"]
    (tmp_path / "facts.csv").write_text("\n".join(rows))
    assert audit.json("init", "facts.csv", "--repo", repo)["fields"] == {
        "Q#": "id",
        "What we ask": "claim",
        "Right?": "truth",
    }
    audit("validate", "facts.csv", "--repo", repo, "--rules", "audit-rules.yaml")
    (tmp_path / "two.csv").write_text("id,claim,ours,theirs\n1,f is defined in db.py,yes,no")
    message = audit.error("init", "two.csv", "--repo", repo, "--force")
    assert ("--field 'COLUMN=truth'" in message, "audit init" in message) == (True, False)
