import copy
import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import polars as pl
import pytest

import auditor
from auditor.testing import assert_valid
from tests.support.facts import fact, write_facts

ROOT = Path(__file__).resolve().parents[2]
BAD = ["D03", "D09", "D12", "D13", "D14", "D28"]


@pytest.fixture
def records(demo):
    return json.loads((demo / "facts.json").read_text())["facts"]


@pytest.mark.parametrize("form", [list, iter, pd.DataFrame, pl.DataFrame])
def test_records_and_data_frames(demo, records, form):
    before = copy.deepcopy(records)
    assert [each.id for each in auditor.validate(form(records), demo / "repo").problems] == BAD
    correction = auditor.correct(form(records), demo / "repo")
    assert [each.id for each in correction.changes] == BAD
    assert auditor.validate(form(correction.records), demo / "repo").ok
    assert records == before


def test_rescore_and_agreement(demo, records, tmp_path):
    rows = [{"id": row["id"], "claim": row["claim"], "verdict": "true"} for row in records]
    (tmp_path / "scripted.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    corrected = auditor.correct(records, demo / "repo").records
    scores = auditor.rescore(tmp_path / "scripted.jsonl", pd.DataFrame(corrected), records, model="always-true")
    assert (scores["cells"][0]["accuracy"]["k"], scores["cells"][0]["accuracy"]["n"]) == (17, 30)
    assert "always-true" in str(scores)
    labels = pd.DataFrame({"right": list("aabb"), "judge": list("abbb")})
    result = auditor.agreement(labels, "right", "judge")
    assert (result["agreement"], result["kappa"]) == (0.75, 0.5)
    assert "kappa" in str(result).lower()


def test_rescore_takes_fields_and_tenses_from_rules(tmp_path):
    claims = ["`f` is defined in `a.py`.", "`f` was defined in `a.py`."]
    (tmp_path / "rules.yaml").write_text("dataset: {fields: {gold: truth}}")
    (tmp_path / "log.csv").write_text("id,verdict\n0,true\n1,true\n")
    facts = [{"id": row, "claim": claim, "gold": bool(row)} for row, claim in enumerate(claims)]
    (cell,) = auditor.rescore(tmp_path / "log.csv", facts, rules=tmp_path / "rules.yaml")["cells"]
    assert {tense: scores["accuracy"]["k"] for tense, scores in cell["tense"].items()} == {"now": 0, "past": 1}


def test_the_pytest_helper_fails_with_the_findings(demo, records):
    assert assert_valid(demo / "facts-corrected.json", demo / "repo", strict=True).ok
    with pytest.raises(AssertionError, match=r"shelf/search\.py:8"):
        assert_valid(demo / "facts.json", demo / "repo")
    assert_valid(records[:2], demo / "repo")
    with pytest.raises(AssertionError, match="thin-category"):
        assert_valid(records[:2], demo / "repo", strict=True)


def test_a_package_adds_a_check_through_its_entry_point(repo, tmp_path, monkeypatch):
    site = tmp_path / "site"
    (site / "my_checks-1.dist-info").mkdir(parents=True)
    (site / "my_checks-1.dist-info/METADATA").write_text("Metadata-Version: 2.1\nName: my_checks\nVersion: 1\n")
    entries = "[auditor.checks]\nlonger_than = my_checks:longer_than\n"
    (site / "my_checks-1.dist-info/entry_points.txt").write_text(entries)
    page = (ROOT / "docs/python.md").read_text()
    (site / "my_checks.py").write_text(page.split("```python file=my_checks.py\n")[1].split("```")[0])
    monkeypatch.setenv("PYTHONPATH", str(site))
    repo.commit({"a.py": "1\n2\n3\n4\n"})
    repo.commit({"a.py": "1\n2\n"})
    asked = [("1", "now"), ("3", "now"), ("3", "past"), ("many", "now")]
    facts = write_facts(
        tmp_path / "facts.json", [fact("longer_than", "a.py", value, tense=tense) for value, tense in asked]
    )
    command = [sys.executable, "-m", "auditor", "validate", facts, "--repo", repo.path, "--format", "json"]
    seen = json.loads(subprocess.run(command, capture_output=True).stdout)["facts"]
    assert [each["observed"] for each in seen] == ["true", "false", "true", "unverifiable"]


# The scripted reply states its usage, or Inspect would download a tokenizer to count it.
RUN_THE_TASK = """
import sys
from inspect_ai import eval
from inspect_ai.model import ModelOutput, ModelUsage, get_model

def scripted(*_):
    print("called")
    return ModelOutput.from_content("scripted", "true").model_copy(update={"usage": ModelUsage()})

model = get_model("mockllm/model", custom_outputs=scripted)
eval("inspect_task.py", model=model, task_args={"dataset": sys.argv[1], "repo": "audit-demo/repo"}, display="none")
"""


def test_the_inspect_example_runs_only_on_confirmed_labels(demo, tmp_path, monkeypatch):
    (tmp_path / "inspect_task.py").write_text((ROOT / "examples/inspect_task.py").read_text())
    for name in ("PWD", "XDG_DATA_HOME", "XDG_CACHE_HOME"):
        monkeypatch.setenv(name, str(tmp_path))

    def run(dataset):
        return subprocess.run([sys.executable, "-c", RUN_THE_TASK, dataset], capture_output=True, text=True)

    refused = run("audit-demo/facts.json")
    assert (refused.returncode, "called" in refused.stdout, "mislabeled D03" in refused.stderr) == (1, False, True)
    assert run("audit-demo/facts-corrected.json").stdout.count("called") == 30
    accuracy = auditor.rescore(tmp_path / "logs", demo / "facts-corrected.json")["cells"][0]["accuracy"]
    assert (accuracy["k"], accuracy["n"]) == (17, 30)
