import json

import krippendorff
import numpy as np
import pytest
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from auditor.workflows.raters import raters


def panel(seed, missing=0.0, size=40, people=4):
    random = np.random.default_rng(seed)
    given = np.clip(random.integers(1, 6, (size, 1)) + random.integers(-1, 2, (size, people)), 1, 5).astype(float)
    return np.where(random.random(given.shape) < missing, np.nan, given)


def as_columns(given, **more):
    return [
        {f"r{n}": value for n, value in enumerate(row)} | {name: cells[place] for name, cells in more.items()}
        for place, row in enumerate(given.tolist())
    ]


@pytest.mark.parametrize("scale", ["nominal", "ordinal", "interval"])
@pytest.mark.parametrize("missing", [0, 0.4])
def test_alpha_agrees_with_another_library(scale, missing):
    given = panel(1, missing) ** 2
    result = raters(as_columns(given), "r*", scale=scale)
    assert result.alpha == pytest.approx(krippendorff.alpha(given.T, level_of_measurement=scale))
    assert result.too_few == (np.isfinite(given).sum(axis=1) < 2).sum()
    assert result.alpha_low < result.alpha < result.alpha_high


def test_fleiss_kappa_agrees_with_another_library():
    given = panel(2)
    assert raters(as_columns(given), "r*").fleiss_kappa == pytest.approx(fleiss_kappa(aggregate_raters(given)[0]))


def test_columns_lists_and_paths_are_one_panel(audit, table, write):
    given = panel(3, 0.2)
    lists = [[None if np.isnan(value) else int(value) for value in row] for row in given]
    nested = write("nested.json", json.dumps([{"votes": {"all": row}} for row in lists]))
    ways = [
        (table(as_columns(given)), "--rater", "r0", "r1", "r2", "--rater", "r3"),
        (table([{"votes": str(row)} for row in lists], "flat.csv"), "--rater", "votes"),
        (nested, "--rater", "votes.all"),
        (nested, "--rater", "votes.all.*"),
    ]
    assert len({round(audit.json("judge", "raters", *way, "--scale", "ordinal")["alpha"], 9) for way in ways}) == 1
    assert "no row has 'al' under 'votes' (did you mean 'all'?)" in audit.error(
        "judge", "raters", nested, "--rater", "votes.al"
    )


def test_leaving_one_out_by_a_plain_loop():
    given, judge = panel(4, 0.2), panel(4)[:, 0]
    (found,) = raters(as_columns(given, judge=judge), "r*", judge="judge", scale="interval").judges
    own, theirs = [], []
    for row, grade in zip(given, judge, strict=True):
        others = row[1:][np.isfinite(row[1:])]
        if np.isfinite(row[0]) and len(others):
            own.append(np.abs(others - row[0]).mean())
            theirs.append(np.abs(others - grade).mean())
    first = next(each for each in found.left_out if each.rater == "r0")
    assert (first.n, first.distance, first.judge_distance) == pytest.approx((len(own), np.mean(own), np.mean(theirs)))


@pytest.mark.parametrize(
    ("judge", "size", "standing"),
    [("person", 400, "equal"), ("person", 8, "unclear"), ("noise", 100, "below"), ("median", 100, "above")],
)
def test_whether_the_judge_is_as_good_as_a_person(judge, size, standing):
    given = panel(5, size=size, people=5)
    grades = {"person": given[:, 4], "noise": given[::-1, 4], "median": np.median(given, axis=1)}[judge]
    result = raters(as_columns(given[:, :4], judge=grades), "r*", judge="judge", scale="ordinal", max_gap=0.5)
    assert (result.judges[0].versus_people, result.passed) == (standing, judge != "noise")


def test_missing_grades_count_against_the_gate():
    rows = [{"a": label, "b": label, "judge": label if n < 4 else ""} for n, label in enumerate("xy" * 10)]
    result = raters(rows, ["a", "b"], judge="judge", max_gap=0.1)
    assert result.judges[0].gap.value == 0 and "16 missing grades" in result.gate_failures[0]


def test_disputes_come_most_disputed_first(audit, table, rows, tmp_path):
    file = table(
        [{"id": key, "votes": votes} for key, votes in (("calm", [2, 2, 2]), ("near", [3, 4, 4]), ("far", [1, 5]))]
    )
    options = ("--rater", "votes", "--scale", "interval", "--disputed", tmp_path / "disputed.csv", "--min-alpha", 0.8)
    result = audit.json("judge", "raters", file, *options, exit_code=1)
    assert [(each["id"], each["ratings"]) for each in result["disputed"]] == [
        ("far", {"1": 1, "5": 1}),
        ("near", {"3": 1, "4": 2}),
    ]
    assert [row["id"] for row in rows(tmp_path / "disputed.csv")] == ["far", "near"]


def test_no_variation_is_no_pass():
    result = raters([{"a": "x", "b": "x"}] * 9, ["a", "b"], min_alpha=0)
    assert (result.alpha, result.fleiss_kappa, result.passed) == (None, None, False)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rater", "a"], "no row has two ratings"),
        (["--rater", "a", "a"], "named as a rater twice"),
        (["--rater", "a", "b", "--judge", "b"], "both a rater and the judge"),
        (["--rater", "a", "b", "--judge", "c"], "use --map"),
        (["--rater", "a", "b", "--labels", "yes,maybe"], "table.csv:2: 'no' is not among --labels"),
        (["--rater", "a", "b", "--max-gap", "0"], "needs --judge"),
    ],
)
def test_bad_usage(audit, table, options, message):
    assert message in audit.error("judge", "raters", table([{"a": "yes", "b": "no", "c": "1"}]), *options)


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("raters --rater r0 r1 --judge r2 --scale ordinal --min-alpha 0.99", "the judge, from the people"),
        ("agreement --reference r0 --judge r1 --scale ordinal --max-error 0", "mean error, as a share of the scale"),
        ("agreement --reference label --judge first --swapped second --max-flips 0", "picks the first shown"),
    ],
)
def test_the_report_has_a_plot_and_the_missed_threshold(audit, table, write, tmp_path, command, words):
    name, *options = command.split()
    file = table(as_columns(panel(6), label="AB" * 20, first="A" * 40, second="B" * 40))
    saved = write("saved.json", json.dumps(audit.json("judge", name, file, *options, exit_code=1)))
    audit("report", saved, "--out", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert words in page and "<b>FAIL</b>" in page and 'class="plot' in page
