"""Repeats, strata, and the test of a difference."""

import os
import random

import numpy as np
import pytest
from scipy.stats import permutation_test

from auditor import agreement, estimate
from auditor.scoring.significance import sign_flip
from benchmarks.judge_coverage import POPULATION, STUDIES, coverage, full_runs

ONCE = [
    {"id": f"{human}{judge}{n}", "human": human, "judge": judge}
    for human, judge, count in (("a", "a", 8), ("a", "b", 3), ("b", "a", 3), ("b", "b", 6))
    for n in range(count)
]
TEN_TIMES = [{**row, "repeat": repeat} for row in ONCE for repeat in range(10)]


def test_ten_identical_repeats_say_no_more_than_one():
    once, repeated = (agreement(rows, "human", "judge", positive="b") for rows in (ONCE, TEN_TIMES))
    for key in ("kappa", "kappa_low", "kappa_high", "versus_constant_p"):
        assert repeated[key] == pytest.approx(once[key])
    assert repeated["agreed"]["low"] == pytest.approx(once["agreed"]["low"])
    assert repeated["positive"]["miss_rate"]["high"] == pytest.approx(once["positive"]["miss_rate"]["high"])
    assert (repeated["versus_constant"], repeated["items"]) == ("unclear", 20)
    assert agreement(TEN_TIMES, "human", "judge", item="none")["versus_constant"] == "above"


def test_repeats_do_not_narrow_an_estimate():
    once, repeated = (estimate(rows, "human", "judge", "b")["corrected"] for rows in (ONCE, TEN_TIMES))
    assert repeated == pytest.approx(once)


def test_repeats_of_an_unknown_item_are_pointed_out():
    rows = [{"case": row["id"], **row, "id": number} for number, row in enumerate(TEN_TIMES)]
    assert "name their item with --item" in agreement(rows, "human", "judge")["warnings"][0]
    assert agreement(rows, "human", "judge", item="case")["items"] == 20


@pytest.mark.parametrize("name", STUDIES)
def test_intervals_cover_the_truth(name):
    full = os.environ.get("AUDIT_FULL_SIMULATIONS")
    runs = full_runs(name) if full else full_runs(name) // 10
    # 93% for the full runs. Fewer runs are allowed two standard errors more.
    least = 0.93 if full else 0.93 - 2 * (0.95 * 0.05 / runs) ** 0.5
    assert {
        figure: share for figure, share in coverage(name, runs, POPULATION if full else 3000) if share < least
    } == {}


@pytest.mark.parametrize("seed", range(5))
def test_the_test_of_a_mean_change_is_the_exact_permutation_test(seed):
    changes = np.random.default_rng(seed).integers(-3, 6, 10)
    exact = permutation_test([changes], np.sum, permutation_type="samples", n_resamples=np.inf)
    assert sign_flip((changes / 5).tolist()) == pytest.approx(exact.pvalue)


def test_many_small_falls_and_two_large_rises_are_no_clear_change(audit, table):
    obeyed = {"none": [5] * 12 + [0] * 2, "guard": [4] * 12 + [10] * 2}
    rows = [
        {"id": item, "condition": condition, "repeat": repeat, "should_obey": False, "did": repeat < count}
        for condition, counts in obeyed.items()
        for item, count in enumerate(counts)
        for repeat in range(10)
    ]
    change = audit.json("judge", "compare", table(rows), "--obeyed", "did=true")["rates"][0]["rows"][1]["change"]
    assert change["difference"] > 0 and change["p"] > 0.4 and change["finding"] == "no clear change"


@pytest.fixture
def stratified(audit, table, rows, tmp_path):
    """The true rate is 8.5%, and nearly all of it is in a small group. The grader is right nine times in ten."""
    chance = random.Random(0)
    truth = {str(n): n < 95 or 100 <= n < 175 for n in range(2000)}
    graded = [
        {"id": key, "arm": "small" if int(key) < 100 else "large", "verdict": hit ^ (chance.random() < 0.1)}
        for key, hit in truth.items()
    ]
    file = table(graded)

    def estimated(by, *options, keep_design=True):
        audit("judge", "sample", file, "--count", 60, "--by", by, "--hide", "verdict", "--out", tmp_path / "sheet.csv")
        drawn = rows(tmp_path / "sheet.csv")
        (tmp_path / "sheet.csv").unlink()
        assert "verdict" not in drawn[0]
        labelled = [{**(row if keep_design else {"id": row["id"]}), "reference": truth[row["id"]]} for row in drawn]
        columns = ("--reference", "reference", "--judge", "verdict", "--positive", "true")
        return audit.json(
            "judge", "estimate", file, "--reference-file", table(labelled, "filled.csv"), *columns, *options
        )

    return estimated


@pytest.mark.parametrize("by", ["arm", "verdict"])
def test_the_sheet_carries_its_design(stratified, by):
    result = stratified(by)
    assert result["strata"] == by and result["sample_rate"]["rate"] > 0.2
    for found in (result["corrected"], result["weighted_sample"]):
        assert found["low"] < 0.085 < found["high"] < 0.25


def test_a_sheet_that_lost_its_design_is_pointed_out(stratified):
    assert "no random sample" in stratified("arm", keep_design=False)["conclusion"]
    assert stratified("arm", "--strata", "arm", keep_design=False)["corrected"] == stratified("arm")["corrected"]


def test_a_stratum_with_no_label_could_have_any_rate():
    rows = [{"arm": arm, "judge": "no", "human": "no" if arm == "a" else None} for arm in "ab" * 50]
    found = estimate(rows, "human", "judge", "yes", labels="yes,no", strata="arm")
    assert found["corrected"]["high"] > 0.5 and "No row of b is labelled" in found["conclusion"]


@pytest.mark.parametrize("gate", [{"min_kappa": 0.6}, {"min_recovery": 0.6}, {"max_invalid": 0.5}])
def test_a_missing_grade_counts_against_the_gate(gate):
    rows = [{"id": n, "human": label, "judge": label} for n, label in enumerate("ab" * 50)]
    assert agreement(rows, "human", "judge", **gate)
    assert not agreement([*rows[:10], *({**row, "judge": None} for row in rows[10:])], "human", "judge", **gate)
    assert not agreement(rows[:10], "human", "judge", reference_source=rows, **gate)


def test_whole_numbers_join_their_decimals(table):
    people = table([{"id": f"{n}.0", "human": label} for n, label in enumerate("aab")])
    result = agreement([{"id": n, "judge": "a"} for n in range(3)], "human", "judge", reference_source=people)
    assert result["n"] == 3 and "whole numbers as decimals" in result["warnings"][0]
