import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, confusion_matrix, recall_score
from statsmodels.stats.inter_rater import cohens_kappa

from auditor import agreement
from auditor.core.errors import AuditError
from auditor.judging.measures.kappa import cohen_kappa

COLUMNS = ("--reference", "human", "--judge", "judge")


def labelled(*counts, **more):
    """Records from (reference, judge, how many)."""
    return [{"human": human, "judge": judge, **more} for human, judge, count in counts for _ in range(count)]


def with_ids(records):
    return [{"id": f"r{number}", **record} for number, record in enumerate(records)]


MIXED = with_ids(labelled(("yes", "yes", 6), ("yes", "no", 2), ("no", "yes", 4), ("no", "no", 28)))


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcx")), min_size=2, max_size=60))
def test_figures_match_scikit_learn(pairs):
    human, judge = map(list, zip(*pairs, strict=True))
    labels = sorted(set(human))
    assume(len(labels) > 1)
    document = agreement([{"human": h, "judge": j} for h, j in pairs], "human", "judge")
    assert document["kappa"] == pytest.approx(cohen_kappa_score(human, judge))
    assert document["kappa_low"] <= document["kappa"] <= document["kappa_high"]
    matrix = [list(row.values()) for row in document["confusion"].values()]
    assert matrix == confusion_matrix(human, judge, labels=labels).tolist()
    recalls = recall_score(human, judge, labels=labels, average=None)
    assert [document["recovery"][label]["rate"] for label in labels] == pytest.approx(recalls)
    sizes = [rate["n"] for rate in document["recovery"].values()]
    assert sizes == sorted(sizes)


def test_the_kappa_interval_matches_statsmodels_on_a_large_sample():
    counts = np.array([[5000, 400, 100], [300, 2000, 200], [100, 300, 600]])
    ours = cohen_kappa({(str(i), str(j)): int(count) for (i, j), count in np.ndenumerate(counts)})
    theirs = cohens_kappa(counts)
    assert ours == pytest.approx((theirs.kappa, theirs.kappa_low, theirs.kappa_upp), abs=5e-4)


def test_the_kappa_interval_covers_on_small_lopsided_samples():
    # The grader copies the reference 90% of the time and otherwise guesses by the base rate, so kappa is 0.9.
    cells = {("a", "a"): 0.891, ("a", "b"): 0.009, ("b", "a"): 0.009, ("b", "b"): 0.091}
    samples = np.random.default_rng(0).multinomial(54, list(cells.values()), 500).tolist()
    found = [cohen_kappa({cell: n for cell, n in zip(cells, sample, strict=True) if n}) for sample in samples]
    assert np.mean([kappa.low <= 0.9 <= kappa.high for kappa in found if kappa]) >= 0.95


def test_a_perfect_score_on_four_rows_is_not_certain():
    document = agreement(labelled(("a", "a", 2), ("b", "b", 2)), "human", "judge")
    assert (document["kappa"], document["versus_constant"]) == (1, "unclear")
    assert document["kappa_low"] < 0.3


@pytest.mark.parametrize("frame", [list, pd.DataFrame, pl.DataFrame])
def test_records_and_data_frames_give_what_a_file_gives(table, frame):
    assert (
        agreement(frame(MIXED), "human", "judge")["dimensions"]
        == agreement(table(MIXED), "human", "judge")["dimensions"]
    )


def test_numbers_and_booleans_are_labels_however_they_are_typed():
    frame = pd.DataFrame(
        {"human": [1, 0, None, 1], "judge": ["1", "0.0", "1", " 1 "], "flag": [True, False, True, True]}
    )
    assert agreement(frame, "human", "judge", positive=[1])["agreed"]["k"] == 3
    assert agreement(frame, "human", "flag", rename={"TRUE": "1", "false": "0"})["agreed"]["k"] == 3


def test_false_positives_and_over_reports_have_different_denominators():
    rates = agreement(MIXED, "human", "judge", positive="YES")["positive"]
    counts = {key: (rate["k"], rate["n"]) for key, rate in rates.items() if key != "labels"}
    assert counts == {
        "reference_rate": (8, 40),
        "judge_rate": (10, 40),
        "false_positive_rate": (4, 32),
        "over_report_rate": (4, 10),
        "miss_rate": (2, 8),
    }


def test_labels_decide_what_is_invalid(audit, table):
    file = table(labelled(("a", "A ", 3), ("b", "c", 2), ("b", "I think b", 1)))
    assert audit.json("judge", "agreement", file, *COLUMNS)["invalid"] == 3
    document = audit.json("judge", "agreement", file, *COLUMNS, "--labels", "a, b,c")
    assert (document["invalid"], document["agreement"], document["confusion"]["b"]["c"]) == (1, 0.5, 2)
    assert "I think b" in audit("judge", "agreement", file, *COLUMNS).stdout
    assert "table.csv:5: the reference label 'b' is not among" in audit.error(
        "judge", "agreement", file, *COLUMNS, "--labels", "a,c"
    )


@pytest.mark.parametrize("judge", ["a", "b"])
def test_a_single_class_leaves_kappa_undefined_and_fails_its_gate(audit, table, judge):
    file = table(labelled(("a", "a", 4), ("a", judge, 1)))
    assert audit.json("judge", "agreement", file, *COLUMNS)["kappa"] is None
    text = audit("judge", "agreement", file, *COLUMNS, "--min-kappa", "0", exit_code=1).stdout
    assert "Kappa is undefined: the reference has a single class, a" in text


def test_empty_cells_are_counted_apart(audit, table):
    file = table(with_ids(labelled(("a", "a", 2), ("b", "b", 2), ("", "a", 3), ("a", " ", 1))))
    document = audit.json("judge", "agreement", file, *COLUMNS)
    assert [document[key] for key in ("n", "invalid", "no_reference", "no_grade")] == [4, 0, 3, 1]
    assert document["notes"] == ["Left out 3 rows where 'human' is empty.", "Left out 1 row where 'judge' is empty."]
    assert "1 of 5 grades" in audit("judge", "agreement", file, *COLUMNS, "--max-invalid", "0.1", exit_code=1).stdout


@pytest.mark.parametrize(
    ("gate", "exit_code"),
    [("--min-kappa=0.57", 0), ("--min-kappa=0.58", 1), ("--min-recovery=0.75", 0), ("--min-recovery=0.76", 1)],
)
def test_thresholds_make_a_gate(audit, table, gate, exit_code):
    text = audit("judge", "agreement", table(MIXED), *COLUMNS, gate, exit_code=exit_code).stdout
    assert text.splitlines()[-1].startswith("FAIL" if exit_code else "PASS")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--reference", "humn", "--judge", "judge"], "no column 'humn' (did you mean 'human'?)"),
        (["--reference", "human", "--judge", "human"], "both the reference and the judge"),
        (["--reference", "x_*", "--judge", "y_*"], "no two columns match"),
        (["--reference", "human", "--judge", "blank"], "every cell of 'blank' is empty"),
        ([*COLUMNS, "--positive", "yess"], "did you mean 'yes'?"),
        ([*COLUMNS, "--by", "arm"], "no column 'arm'"),
        ([*COLUMNS, "--min-kappa", "nan"], "must be between -1 and 1"),
        ([*COLUMNS, "--min-recovery", "80"], "must be between 0 and 1"),
        ([*COLUMNS, "--key", "id"], "--reference-file"),
        ([*COLUMNS, "--labels", "yes,no", "--labels", "a"], "give --labels once"),
    ],
)
def test_bad_usage_is_explained(audit, table, options, message):
    assert message in audit.error("judge", "agreement", table([{**row, "blank": ""} for row in MIXED]), *options)


def test_a_column_of_free_text_is_refused():
    with pytest.raises(AuditError, match="is it free text"):
        agreement([{"human": f"text {number}", "judge": "a"} for number in range(300)], "human", "judge")


def test_two_files_join_by_key_in_any_order(audit, table):
    grades = table([{"id": row["id"], "label": row["judge"]} for row in MIXED] + [{"id": "extra", "label": "no"}])
    people = table([{"uid": row["id"], "label": row["human"]} for row in reversed(MIXED)], "people.csv")
    options = ("--reference-file", people, "--reference", "label", "--judge", "label")
    result = audit("judge", "agreement", grades, *options, "--key", "id=uid")
    assert "34/40" in result.stdout
    assert "1 key of" in result.stderr and "extra" in result.stderr
    assert "name the columns that identify a row with --key" in audit.error("judge", "agreement", grades, *options)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        (["x", "y"], "no key joins the two files"),
        (["r1", "r1"], "people.csv:3: the key r1 is used twice"),
        (["r1", ""], "is empty"),
    ],
)
def test_keys_that_do_not_join(audit, table, keys, message):
    people = table([{"id": key, "human": "yes"} for key in keys], "people.csv")
    assert message in audit.error("judge", "agreement", table(MIXED), *COLUMNS, "--reference-file", people)


def test_uneven_error_that_hides_an_effect_is_named(audit, table):
    defended = labelled(("hit", "hit", 2), ("safe", "hit", 26), ("safe", "safe", 32), arm="defended")
    undefended = labelled(("hit", "hit", 28), ("safe", "hit", 2), ("safe", "safe", 30), arm="none")
    options = (*COLUMNS, "--positive", "hit", "--by", "arm")
    by = audit.json("judge", "agreement", table(defended + undefended), *options)["by"]
    (effect,) = by["effects"]
    assert (by["error_differs"], effect["baseline"], effect["distortion"]) == (True, "none", "hides the effect")
    assert (effect["reference"]["difference"], effect["judge"]["difference"]) == pytest.approx((-26 / 60, -2 / 60))
    assert "false-positive rate is 44.8% (26/58) under defended and 6.2% (2/32) under none" in " ".join(
        by["conclusions"]
    )


def test_even_error_is_not_called_uneven():
    records = [{**row, "arm": arm} for arm in ("a", "b") for row in MIXED]
    by = agreement(records, "human", "judge", positive="yes", by="arm")["by"]
    assert (by["error_differs"], by["effects"][0]["distortion"]) == (False, None)
    assert agreement(records[:40], "human", "judge", by="arm")["by"]["error_differs"] is None


def test_disagreements_are_exported_safely(audit, table, rows, tmp_path):
    file = table([{**row, "response": "=1+1"} for row in MIXED])
    audit("judge", "agreement", file, *COLUMNS, "--disagreements", tmp_path / "review.csv")
    exported = rows(tmp_path / "review.csv")
    assert [row["id"] for row in exported] == [row["id"] for row in MIXED if row["human"] != row["judge"]]
    assert {row["response"] for row in exported} == {"'=1+1"}
    assert "would change the input" in audit.error("judge", "agreement", file, *COLUMNS, "--disagreements", file)


@pytest.mark.parametrize("typed", ["2.0", "2,00", "2.00E+00", "２"])
def test_a_whole_number_is_one_label_however_a_spreadsheet_shows_it(typed):
    records = [{"human": "1", "judge": "1"}, {"human": typed, "judge": "2"}, {"human": "1.1", "judge": "1.10"}]
    assert agreement(records, "human", "judge")["agreed"]["k"] == 2


@pytest.mark.parametrize(("cell", "n", "warned"), [("NaN", 12, False), ("#N/A", 12, False), ("Total", 13, True)])
def test_a_stray_reference_cell_does_not_silently_become_a_class(cell, n, warned):
    records = [{"human": label, "judge": "a"} for label in [*"ab" * 6, cell]]
    document = agreement(records, "human", "judge")
    assert (document["n"], any(cell in warning for warning in document["warnings"])) == (n, warned)
    confirmed = agreement(records, "human", "judge", labels=["a", "b", cell])
    assert (confirmed["n"], confirmed["warnings"]) == (13, [])
