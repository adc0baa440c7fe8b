"""The known faults of public SQL, code, tool and memory benchmarks. Opt-in, with AUDIT_CLONES."""

import shutil

import pytest

from tests.support.clones import extract

RETAIL = "data/tau2/domains/retail"


def named(report, rule):
    return sorted({key for each in report["findings"] if each["rule"] == rule for key in each["ids"]})


def test_spider(audit, tmp_path):
    names = (f"evaluation_examples/examples/{name}.json" for name in ("dev", "tables"))
    questions, _ = (extract(tmp_path, "taoyds/spider", "b7b5b8c", name) for name in names)
    assert named(audit.json("validate", questions), "join-without-condition") == ["944", "945"]


@pytest.mark.parametrize(
    ("name", "commit", "paths", "rows", "faulty"),
    [
        ("ShishirPatil/gorilla", "6ea5797", ["berkeley-function-call-leaderboard/bfcl_eval/data"], 4696, 23),
        ("sierra-research/tau2-bench", "a2c0247", [f"{RETAIL}/tasks.json", f"{RETAIL}/db.json"], 114, 1),
        ("WujiangXu/AgenticMemory", "7f716dc", ["data/locomo10.json"], 1986, 9),
    ],
)
def test_rows_with_errors(audit, tmp_path, name, commit, paths, rows, faulty):
    dataset, *_ = (extract(tmp_path, name, commit, path) for path in paths)
    report = audit.json("validate", dataset, exit_code=1)
    errors = {key for each in report["findings"] if each["severity"] == "error" for key in each["ids"]}
    assert (report["dataset"]["count"], len(errors)) == (rows, faulty)


@pytest.mark.skipif(not shutil.which("bwrap"), reason="bubblewrap is not installed")
@pytest.mark.parametrize(
    ("place", "failing", "weak"),
    [
        (
            ("openai/human-eval", "6d43fb9", "data/HumanEval.jsonl.gz"),
            ["HumanEval/116", "HumanEval/47"],
            ["HumanEval/34"],
        ),
        (
            ("deepseek-ai/DeepSeek-Coder", "2f9fd85", "Evaluation/MBPP/data/mbpp.jsonl"),
            [],
            ["203", "339", "37", "667", "674", "816", "899"],
        ),
    ],
)
def test_python_tasks(audit, tmp_path, place, failing, weak):
    report = audit.json("validate", extract(tmp_path, *place), "--execute", exit_code=int(bool(failing)))
    assert (named(report, "solution-fails"), named(report, "weak-tests")) == (failing, weak)
