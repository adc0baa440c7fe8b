"""Items that share a passage or a pair."""

from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.api import OLS
from statsmodels.stats.proportion import proportion_confint

from auditor.scoring.significance import sign_flip
from auditor.workflows.demo_repository import build_demo_repository
from auditor.workflows.experiment.saved import describe_run
from auditor.workflows.rescore import score_runs
from tests.scoring import logs
from tests.scoring.simulation import SIZES, coverage, draw, false_alarms

ROUNDS = 400
# Two standard errors of so short a simulation.
CHANCE = 2 * (0.05 * 0.95 / ROUNDS) ** 0.5


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_equal_models_are_seldom_called_different(sizes):
    assert false_alarms(sizes, 0.7, 0.5, (1, 1), ROUNDS) <= 0.05 + CHANCE


def test_nor_when_one_was_asked_nine_times():
    assert false_alarms([1] * 20, 0.95, 0.001, (9, 1), ROUNDS) <= 0.05 + CHANCE


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_the_interval_holds_the_true_accuracy(sizes):
    assert coverage(sizes, 0.7, 0.5, ROUNDS) >= 0.95 - CHANCE


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(-40, 40), max_size=9), st.sampled_from([1, 3, 9]))
def test_the_p_value_counts_every_way_to_flip_the_signs(gaps, repeats):
    totals = [abs(np.dot(signs, gaps)) for signs in product((1, -1), repeat=len(gaps))]
    expected = np.mean([total >= abs(sum(gaps)) for total in totals])
    assert sign_flip(np.array(gaps) / repeats) == pytest.approx(expected, abs=1e-9)


def test_a_real_gap_over_many_passages_is_found():
    assert 0 < sign_flip(np.array([1.0, 2, 3, -1] * 500)) < 1e-10


def passages(count, size):
    return [
        {"id": f"{p}-{q}", "passage": f"Text {p}.", "question": f"Q{q} on {p}?", "choices": ["x", "y"], "answer": "A"}
        for p, q in product(range(count), range(size))
    ]


def answers(items, model, right):
    return [{"id": item["id"], "model": model, "prediction": "BA"[bool(right(n))]} for n, item in enumerate(items)]


def test_one_passage_of_four_is_no_evidence(tmp_path):
    items = passages(4, 25)
    items[0]["passage"] = "Text\n 0. "
    log = logs.write_lines(
        tmp_path / "log.jsonl", answers(items, "a", lambda n: n < 75) + answers(items, "b", lambda n: n < 50)
    )
    result = score_runs(log, items)
    (pair,) = result.comparisons
    assert (pair.leader, pair.significant, pair.p, pair.clusters) == ("a", False, 1, 4)
    assert result.cells[0].accuracy.interval == pytest.approx(proportion_confint(3, 4, method="wilson"))
    assert "100 items in 4 clusters cannot separate it from `b`" in result.conclusions[0].message


def test_dropped_passages_are_still_clusters_under_the_old_keys(tmp_path):
    items = passages(4, 25)
    log = logs.write_lines(
        tmp_path / "log.jsonl", answers(items, "a", lambda n: True) + answers(items, "b", lambda n: n < 75)
    )
    (pair,) = score_runs(log, items[:75], items).comparisons
    assert (pair.before.clusters, pair.before.significant, pair.clusters) == (4, False, 3)


def test_a_placeholder_is_no_passage(tmp_path):
    items = [item | {"passage": "N/A"} for item in passages(1, 30)]
    log = logs.write_lines(
        tmp_path / "log.jsonl", answers(items, "a", lambda n: True) + answers(items, "b", lambda n: n < 15)
    )
    assert score_runs(log, items).comparisons[0].significant


def test_many_passages_give_the_cluster_robust_interval(tmp_path):
    items, clusters = passages(200, 4), np.repeat(np.arange(200), 4)
    right = draw(np.random.default_rng(0), clusters, 0.6, 0.3)
    (cell,) = score_runs(logs.write_lines(tmp_path / "log.jsonl", answers(items, "a", right.__getitem__)), items).cells
    fitted = OLS(right, np.ones(800)).fit(cov_type="cluster", cov_kwds={"groups": clusters})
    assert cell.accuracy.interval == pytest.approx(tuple(fitted.conf_int()[0]), abs=0.002)


def test_the_claims_of_a_pair_count_once_in_a_run_and_in_its_folder(audit, tmp_path):
    build_demo_repository(repo := tmp_path / "repo")
    dataset, out = Path(__file__).parents[1] / "samples" / "generated-1.json", tmp_path / "run"
    models = "--model", "baseline/constant", "--model", "baseline/token-presence"
    ran = audit.json("run", dataset, "--repo", repo, *models, "--arm", "duo", "--out", out)
    assert [(pair["n"], pair["clusters"]) for pair in ran["scores"]["comparisons"]] == [(6, 3)]
    assert describe_run(out).scores.comparisons[0].clusters == 3
