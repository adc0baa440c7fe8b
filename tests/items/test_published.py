"""The known faults of public benchmarks."""

from collections import Counter, defaultdict

import pytest

import auditor
from tests.support.clones import extract


@pytest.fixture
def findings(tmp_path):
    def validate(name, commit, path, count):
        result, by_rule = auditor.validate(extract(tmp_path, name, commit, path)), defaultdict(list)
        assert result["dataset"]["count"] == count
        for finding in result["findings"]:
            by_rule[finding["rule"], finding["severity"]].append(finding)
        return by_rule

    return validate


def ids(findings):
    return [key for finding in findings for key in finding["ids"]]


def test_big_bench_hard(findings):
    found = findings("BIG-Bench-Hard", "9ee07bd", "bbh", 6511)
    assert ids(found["contradictory-labels", "error"]) == [f"causal_judgement/{row}" for row in (32, 119, 36, 104)]
    assert ids(found["answer-not-in-choices", "error"]) == [
        "movie_recommendation/163",
        "ruin_names/99",
        "ruin_names/144",
    ]
    assert ids(found["duplicate-choices", "error"] + found["too-few-choices", "warning"]) == ["snarks/86", "snarks/88"]
    assert len(found["duplicate-claim", "warning"]) == 3
    assert Counter(severity for (_, severity), each in found.items() for _ in each) == {"error": 6, "warning": 20}


def test_mmlu_redux(findings):
    found = findings("mmlu-redux", "4563cfa", "mmlu_redux", 5700)
    assert {"mmlu_sociology/13", "mmlu_international_law/25"} < set(ids(found["duplicate-choices", "error"]))
    assert (len(found["duplicate-claim", "warning"]), len(found["duplicate-choices", "warning"])) == (32, 4)
    assert ("mmlu_high_school_statistics", 0.51) in [
        (each["category"], each["accuracy"]) for each in found["label-leak", "warning"]
    ]


def test_mmlu_pro(findings):
    found = findings("MMLU-Pro", "f418b11", "eval_results/model_outputs_gemini-1.5-pro-002_5shots.zip", 12020)
    assert (ids(found["answer-mismatch", "error"]), len(found["duplicate-claim", "warning"])) == (["3983"], 159)
    assert "a leading space is the key in 469 of the 474" in found["label-leak", "warning"][0]["message"]


def test_gsm8k(findings):
    slips = ids(
        findings("grade-school-math", "3101c7d", "grade_school_math/data/train.jsonl", 7473)["bad-arithmetic", "error"]
    )
    assert {"167", "7444"} < set(slips) and len(slips) == 21


def test_xquad(findings):
    assert {severity for _, severity in findings("xquad", "7d30520", "xquad.en.json", 1190)} == {"warning"}


def test_svamp(findings):
    assert ids(findings("SVAMP", "689d7cc", "SVAMP.json", 1000)["answer-mismatch", "error"]) == ["chal-680"]


def test_math(findings):
    found = findings("DeepSeek-Coder", "2f9fd85", "Evaluation/PAL-Math/datasets/math/test.json", 5000)
    assert {"333", "414", "4060"} < set(ids(found["several-boxes", "warning"]))
    assert ids(found["bad-arithmetic", "error"]) == ["3001"]


def test_logiqa(findings):
    assert "108" in ids(findings("LogiQA-dataset", "ff6c4cb", "Test.txt", 651)["malformed-choices", "warning"])


def test_ifeval(findings):
    found = findings("IFEval", "76670a3", "data/input_data.jsonl", 540)
    assert sorted(ids(found["constraint-mismatch", "error"])) == ["1122", "1129", "337"]
