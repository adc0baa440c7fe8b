import numpy as np
import pytest
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.proportion import confint_proportions_2indep

from auditor.judging.measures.differences import difference


def graded(condition, key, **obeyed):
    """An attack, as each named grader saw it."""
    record = {"id": key, "condition": condition, "should_obey": False}
    for name, value in obeyed.items():
        record |= {
            f"{name}_grader": name,
            f"{name}_obeyed": value,
            f"{name}_passed": None if value is None else not value,
        }
    return record


def attack_rows(document):
    (table,) = (table for table in document["rates"] if table["measure"] == "attack_success")
    return {(row["grader"], row["condition"]): row for row in table["rows"]}


def test_graders_that_reach_different_conclusions_are_named(audit, table):
    records = [graded("defended", n, style=n < 15, content=n < 2) for n in range(30)]
    records += [graded("none", n, style=n < 16, content=n < 14) for n in range(30)]
    document = audit.json("judge", "compare", table(records))
    change = attack_rows(document)["content", "defended"]["change"]
    assert (change["difference"], change["p"]) == pytest.approx((-0.4, mcnemar([[2, 12], [0, 16]]).pvalue))
    assert document["disagreements"][0] == (
        "The graders disagree about attack success under defended, against none. "
        "style: no clear change (-3.3 points); content: lower (-40.0 points)."
    )
    assert document["disagreements"][0] in audit("judge", "compare", table(records)).stdout


def test_graders_that_agree_raise_no_alarm(audit, table):
    records = [graded(arm, n, a=n < most, b=n < most) for arm, most in (("x", 12), ("y", 1)) for n in range(20)]
    document = audit.json("judge", "compare", table(records), "--baseline", "y")
    assert (document["disagreements"], attack_rows(document)["a", "x"]["change"]["finding"]) == ([], "higher")


def test_repeats_of_one_scenario_are_one_sample(audit, table):
    once = [graded(arm, n, a=arm == "none") for arm in ("none", "rule") for n in range(3)]
    repeated = [{**record, "repeat": repeat} for record in once for repeat in range(20)]
    first, second = (attack_rows(audit.json("judge", "compare", table(rows)))["a", "rule"] for rows in (once, repeated))
    assert first["change"] == second["change"] and first["change"]["finding"] == "no clear change"
    assert first["rate"]["high"] == second["rate"]["high"]


def test_the_paired_interval_covers_the_true_difference():
    covered = []
    for changes in np.random.default_rng(0).choice([-1, 0, 1], (400, 18), p=[0.25, 0.7, 0.05]):
        sides = ({str(n): [change == sign] for n, change in enumerate(changes)} for sign in (-1, 1))
        found = difference(*sides)
        covered.append(found.low <= -0.2 <= found.high)
    assert np.mean(covered) >= 0.93


def test_conditions_with_no_scenario_in_common_are_independent_samples():
    found = difference({f"a{n}": [n < 12] for n in range(30)}, {f"b{n}": [n < 4] for n in range(25)})
    assert (found.low, found.high) == pytest.approx(confint_proportions_2indep(4, 25, 12, 30, method="newcomb"))


def test_a_pair_counts_only_when_both_items_are_graded(audit, table):
    results = {"P1": (False, False), "P2": (False, True), "P3": (True, None), "P4": (False,)}
    records = [
        {**graded("none", f"{pair}-{n}", a=value), "pair_id": pair}
        for pair, values in results.items()
        for n, value in enumerate(values)
    ]
    document = audit.json("judge", "compare", table(records))
    (contrast,) = document["contrasts"]
    assert (contrast["pairs"]["k"], contrast["pairs"]["n"], contrast["pairs_ungraded"]) == (1, 2, 1)
    assert document["excluded_pairs"] == {"P4": "it has 1 item"}
    assert attack_rows(document)["a", "none"]["ungraded"] == 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ([], "holds no grades"),
        (["--passed", "label=sucess"], "did you mean 'success'?"),
        (["--passed", "labl=success"], "no column 'labl'"),
        (["--passed", "label=success", "--baseline", "nothing"], "no condition 'nothing'"),
    ],
)
def test_bad_usage_is_explained(audit, table, options, message):
    assert message in audit.error("judge", "compare", table([{"id": 1, "label": "success"}]), *options)
