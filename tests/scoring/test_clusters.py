"""Items that share a passage or a pair. The simulations are seeded, and run the code that reports run."""

from itertools import product
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from statsmodels.api import OLS
from statsmodels.stats.proportion import proportion_confint

from auditor.results.rates import Rate
from auditor.scoring.clusters import independent_samples
from auditor.scoring.comparisons import compare
from auditor.scoring.item_marks import Counting
from auditor.scoring.significance import sign_flip
from auditor.workflows.experiment.saved import describe_run
from auditor.workflows.rescore import score_runs
from tests.scoring import logs

SIZES = {
    "no clusters": [1] * 60,
    "pairs": [2] * 40,
    "four passages": [25] * 4,
    "eight passages": [10] * 8,
    "many passages": [5] * 60,
    "uneven": [1, 1, 2, 2, 3, 4, 6, 9, 14, 22, 35, 60],
    "four giants": [40] * 4 + [1] * 120,
}


def draw(chance, clusters, accuracy, likeness, repeats=1):
    """Each item's mean mark. `likeness` is the correlation within a cluster."""
    weight = 1 / likeness - 1
    skill = chance.beta(accuracy * weight, (1 - accuracy) * weight, clusters.max() + 1)
    return chance.binomial(repeats, skill[clusters]) / repeats


def false_alarms(sizes, accuracy, likeness, repeats, rounds):
    chance, clusters = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes)

    def side(model, repeats):
        cell = type("Cell", (), {"model": model, "arm": "a", "index": SimpleNamespace(clusters=clusters)})
        every = np.ones(len(clusters), bool)
        right = draw(chance, clusters, accuracy, likeness, repeats)
        return SimpleNamespace(
            cell=cell, right=right, scored=every, unread=~every, trials=every * repeats, counting=Counting()
        )

    return np.mean([compare(list(map(side, "ab", repeats)))[0].significant for _ in range(rounds)])


def coverage(sizes, accuracy, likeness, rounds):
    chance, clusters, covered = np.random.default_rng(0), np.repeat(np.arange(len(sizes)), sizes), 0
    for _ in range(rounds):
        right = draw(chance, clusters, accuracy, likeness)
        rate = Rate(right.sum(), len(right), independent=independent_samples(right, np.ones(len(right)), clusters))
        covered += rate.low <= accuracy <= rate.high
    return covered / rounds


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_equal_models_are_seldom_called_different(sizes):
    assert false_alarms(sizes, 0.7, 0.5, (1, 1), 500) <= 0.05


def test_nor_when_one_was_asked_nine_times():
    assert false_alarms([1] * 20, 0.95, 0.001, (9, 1), 500) <= 0.05


@pytest.mark.parametrize("sizes", SIZES.values(), ids=SIZES)
def test_the_interval_holds_the_true_accuracy(sizes):
    assert coverage(sizes, 0.7, 0.5, 500) >= 0.93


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
    audit("demo", "--out", demo := tmp_path / "demo")
    dataset, out = Path(__file__).parents[1] / "samples" / "generated-1.json", tmp_path / "run"
    models = "--model", "baseline/constant", "--model", "baseline/token-presence"
    ran = audit.json("run", dataset, "--repo", demo / "repo", *models, "--arm", "duo", "--out", out)
    assert [(pair["n"], pair["clusters"]) for pair in ran["scores"]["comparisons"]] == [(6, 3)]
    assert describe_run(out).scores.comparisons[0].clusters == 3
