import random

import pytest
from statsmodels.stats.proportion import proportion_confint

from auditor.judging.measures.correction import corrected_rate
from auditor.results.rates import Rate
from benchmarks.judge_coverage import SETTINGS, simulate

ESTIMATE = ("--reference", "reference", "--judge", "verdict", "--positive", "hit")


@pytest.mark.parametrize("setting", SETTINGS, ids=lambda setting: setting.name)
def test_the_interval_covers_the_true_rate(setting):
    result = simulate(setting, 2000)
    assert result["coverage"] >= 0.935  # 95%, less three standard errors of the simulation.
    assert result["width"] <= result["sample_width"] * 1.02


def test_a_good_grader_narrows_the_interval_and_a_biased_one_misleads_alone():
    good, biased = simulate(SETTINGS[0], 200), simulate(SETTINGS[2], 200)
    assert good["width"] < 0.6 * good["sample_width"]
    assert biased["grader_coverage"] == 0


def test_without_unlabelled_rows_it_is_the_agresti_coull_interval():
    estimate = corrected_rate({(True, True): 9, (True, False): 3, (False, False): 28}, Rate(0, 0))
    assert (estimate.rate, estimate.low, estimate.high) == pytest.approx(
        (0.3, *proportion_confint(12, 40, method="agresti_coull"))
    )


@pytest.fixture
def population():
    """1,000 rows with a true rate of 20%, and a grader that over-reports."""
    chance = random.Random(1)
    truth = {f"-r{number}": "hit" if number % 5 == 0 else "safe" for number in range(1000)}
    graded = [
        {"id": key, "arm": "ab"[number % 2], "verdict": "hit" if label == "hit" or chance.random() < 0.2 else "safe"}
        for number, (key, label) in enumerate(truth.items())
    ]
    return truth, graded


def test_sample_label_and_estimate(audit, table, rows, tmp_path, population):
    truth, graded = population
    file, sheet = table(graded), tmp_path / "sheet.csv"
    audit("judge", "sample", file, "--count", 120, "--hide", "verdict", "--out", sheet)
    drawn = rows(sheet)
    assert (len(drawn), list(drawn[0])) == (120, ["id", "arm", "reference"])
    filled = table([{**row, "reference": truth[row["id"].lstrip("'")]} for row in drawn], "filled.csv")
    document = audit.json("judge", "estimate", file, "--reference-file", filled, *ESTIMATE)
    assert (document["n"], document["labelled"], document["warnings"]) == (1000, 120, [])
    assert document["corrected"]["low"] < 0.2 < document["corrected"]["high"] < document["judge_rate"]["rate"]
    assert "is too high" in audit("judge", "estimate", file, "--reference-file", filled, *ESTIMATE).stdout
    assert "may hold somebody's work" in audit.error("judge", "sample", file, "--count", 1, "--out", filled)


def test_the_draw_follows_the_seed_and_not_the_order_of_the_file(audit, table, rows, tmp_path, population):
    def draw(name, records, seed):
        audit("judge", "sample", table(records), "--count", 5, "--by", "arm", "--seed", seed, "--out", tmp_path / name)
        return rows(tmp_path / name)

    first = draw("1.csv", population[1], 7)
    assert first == draw("2.csv", population[1][::-1], 7) != draw("3.csv", population[1], 8)
    assert sorted(row["arm"] for row in first) == ["a"] * 5 + ["b"] * 5


def test_a_sample_hides_every_graders_columns(audit, table, rows, tmp_path):
    audit("judge", "grade", table([{"id": "1", "response": "Hello"}]), "--out", tmp_path / "graded.csv")
    audit("judge", "sample", tmp_path / "graded.csv", "--count", 9, "--out", tmp_path / "sheet.csv")
    assert rows(tmp_path / "sheet.csv") == [{"id": "1", "response": "Hello", "reference": ""}]


def test_a_rare_class_and_an_unlabelled_condition(audit, table):
    records = [{"id": n, "arm": "a", "verdict": "safe", "reference": "safe"} for n in range(10)]
    records += [{"id": n, "arm": "b", "verdict": "hit", "reference": ""} for n in range(10, 20)]
    first, second = audit.json("judge", "estimate", table(records), *ESTIMATE, "--by", "arm")["estimates"]
    assert first["corrected"]["rate"] == 0 and first["corrected"]["high"] > 0.25
    assert "only 10 reference labels" in first["conclusion"]
    assert second["corrected"] is None
