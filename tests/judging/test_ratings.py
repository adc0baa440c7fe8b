import json
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score, mean_absolute_error

from auditor import agreement, raters
from auditor.judging.graders.loading import load_graders


def rated(people, judge):
    return [{"people": one, "judge": other} for one, other in zip(people, judge, strict=True)]


def stars(seed, size=60):
    random = np.random.default_rng(seed)
    people = random.integers(1, 6, size)
    return people.tolist(), np.clip(people + random.integers(-1, 3, size), 1, 5).tolist()


def tau_b(first, second):
    signs = np.array(
        [(np.sign(a - b), np.sign(c - d)) for (a, c), (b, d) in combinations(zip(first, second, strict=True), 2)]
    )
    return (signs[:, 0] * signs[:, 1]).sum() / np.sqrt(np.abs(signs).sum(axis=0).prod())


@pytest.mark.parametrize("seed", range(3))
def test_each_figure_agrees_with_another_library(seed):
    people, judge = stars(seed)
    result = agreement(rated(people, judge), "people", "judge", scale="ordinal")
    frame = pd.DataFrame(rated(people, judge))
    assert result["spearman"] == pytest.approx(frame.corr("spearman").iloc[0, 1])
    assert result["kendall"] == pytest.approx(tau_b(people, judge)) == frame.corr("kendall").iloc[0, 1]
    assert result["weighted_kappa"] == pytest.approx(
        cohen_kappa_score(people, judge, labels=range(1, 6), weights="quadratic")
    )
    assert result["mean_error"] == pytest.approx(mean_absolute_error(people, judge))
    assert result["errors"]["constant_error"] == pytest.approx(
        min(mean_absolute_error(people, [each] * 60) for each in range(1, 6))
    )
    assert result["spearman_low"] < result["spearman"] < result["spearman_high"]
    assert "It rates" in result["verdict"] and "higher on average" in result["verdict"]


def test_mean_ratings_are_not_classes():
    rows = rated([round(1 + step / 3, 2) for step in range(13)], [round(1 + step / 3) for step in range(13)])
    assert "13 unordered classes" in agreement(rows, "people", "judge")["warnings"][0]
    assert "unordered" not in str(agreement(rows, "people", "judge", scale="nominal")["warnings"])
    result = agreement(rows, "people", "judge", scale="interval")
    assert (result["invalid"], result["labels"], result["agreement"], result["warnings"]) == (0, list("12345"), 1, [])
    assert result["mean_error"] == pytest.approx(8 * 0.33 / 13)


def test_scores_with_more_values_than_labels_may_have():
    people = np.linspace(0, 1, 300).tolist()
    result = agreement(rated(people, [each**2 for each in people]), "people", "judge", scale="interval")
    assert (result["spearman"], len(result["labels"])) == (pytest.approx(1), 5)
    assert 0.9 < result["spearman_low"] < 1


def test_words_are_ordered_by_labels(audit, table):
    file = table(rated(["low", "mid", "high", "High"], ["mid", "mid", "high", "superb"]))
    command = ("judge", "agreement", file, "--reference", "people", "--judge", "judge", "--scale", "ordinal")
    assert "table.csv:2: 'low' is not a rating; for words" in audit.error(*command)
    result = audit.json(*command, "--labels", "low,mid,high")
    assert (result["mean_error"], result["invalid"], result["errors"]["constant_rating"]) == (1 / 3, 1, "mid")


def test_a_constant_grader_has_no_correlation_and_fails_the_gate():
    result = agreement(rated([1, 2, 3, 4, 5], [3] * 5), "people", "judge", scale="ordinal", min_spearman=0)
    assert (result["spearman"], result["versus_constant"], bool(result)) == (None, "equal", False)


@pytest.mark.parametrize("gate", [{"min_spearman": 0.5}, {"min_kappa": 0.5}, {"max_error": 1}])
@pytest.mark.parametrize("gap", [None, "no idea", 9])
def test_ratings_that_are_missing_or_invalid_count_against_a_gate(gate, gap):
    people, options = [1, 2, 3, 4, 5] * 4, {"scale": "ordinal", "labels": "1,5", **gate}
    assert agreement(rated(people, people), "people", "judge", **options)
    assert not agreement(rated(people, people[:5] + [gap] * 15), "people", "judge", **options)


def test_two_different_scales_are_pointed_out():
    assert "only the rank correlations" in str(
        agreement(rated([1, 3, 5], [10, 50, 90]), "people", "judge", scale="interval")
    )


@pytest.mark.parametrize(
    ("reply", "rating"),
    [
        ('{"rating": 4}', "4"),
        ("Rating: 4/5", "4"),
        ("2", "2"),
        ("Of 3 parts, 2 are right.\n\nScore: 3", "3"),
        ("7", None),
        ("4/10", None),
        ("3.5", None),
        ("3 or 4", None),
    ],
)
def test_a_rubric_reads_a_rating(reply, rating):
    assert load_graders(["model"], "rating")[0].definition.read_reply(reply) == {"rating": rating}


def test_a_rubric_asks_for_a_rating(audit, server, table, rows, tmp_path):
    server.script = lambda request: json.dumps({"rating": 4})
    endpoint = ("--model", "judge", "--base-url", server.url, "--json-mode", "schema")
    file = table([{"prompt": "Hi", "response": "Hello"}])
    audit("judge", "grade", file, "--grader", "model", "--rubric", "rating", "--out", tmp_path / "out.csv", *endpoint)
    schema = server.requests[0].body["response_format"]["json_schema"]["schema"]
    assert schema["properties"]["rating"] == {"type": "integer", "enum": [1, 2, 3, 4, 5]}
    assert rows(tmp_path / "out.csv")[0]["model_rating"] == "4"


@pytest.mark.parametrize("stray", [99, -9])
def test_a_totals_row_or_a_placeholder_is_pointed_out(stray):
    rows = rated([1, 2, 3, 4, 5, 3, 2, stray], [1, 2, 3, 4, 5, 3, 2, 3])
    for result in (
        agreement(rows, "people", "judge", scale="ordinal"),
        raters(rows, ["people", "judge"], scale="ordinal"),
    ):
        assert f"holds {stray}, far from its other ratings" in result["warnings"][0]
