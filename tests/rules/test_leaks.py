import random

import pytest

import auditor
from auditor.datasets.dataset import load_dataset
from auditor.quality.leaks import label_leaks
from tests.support.facts import numbered
from tests.support.leaks import false_alarms, random_rows


def leaks(rows, exempt=()):
    found = label_leaks(load_dataset(numbered(rows)).rows, exempt)
    return {(each.details["field"], each.details["signal"]): each.details for each in found}


PLANTED = {
    ("source", "value"): lambda row, rng: {"source": "wiki" if row["truth"] else "made up"},
    ("note", "value"): lambda row, rng: {"note": None if row["truth"] else str(rng.random())[2:] + "x"},
    ("score", "value"): lambda row, rng: {"score": rng.random() + row["truth"]},
    ("id", "value"): lambda row, rng: {"id": f"{'AB'[row['truth']]}{rng.randrange(10**9)}"},
    ("claim", "length"): lambda row, rng: {"claim": "".join(rng.choices("abcdef", k=20 + 9 * row["truth"]))},
    ("claim", "words"): lambda row, rng: {"claim": f"{row['claim']} {'always' if row['truth'] else 'rarely'}"},
    ("why", "words"): lambda row, rng: {"why": f"{'found' if row['truth'] else 'missing'} {rng.random()}"},
}


@pytest.mark.parametrize("planted", PLANTED)
def test_a_planted_leak_is_found_and_nothing_else(planted):
    rng = random.Random(1)
    found = leaks([row | PLANTED[planted](row, rng) for row in random_rows(60, rng)])
    assert list(found) == [planted]
    assert found[planted]["accuracy"] >= 0.85 > found[planted]["base_rate"]
    assert found[planted]["examples"][0]["ids"]


def test_one_empty_cell_does_not_make_unique_values_a_leak():
    rows = random_rows(60, random.Random(1))
    rows = [row | {"note": f"only{n}x" if row["truth"] else f"shared{n % 5}x"} for n, row in enumerate(rows)]
    without = leaks(rows).get(("note", "value"), {}).get("examples", [])
    rows[0]["note"] = None
    with_one = leaks(rows).get(("note", "value"), {}).get("examples", [])
    assert [each["value"] for each in with_one] == [each["value"] for each in without]


@pytest.mark.parametrize("order", [lambda n: n < 40, lambda n: n % 2 == 0, lambda n: n % 3 == 0])
def test_the_row_order(order):
    rows = [row | {"truth": order(number)} for number, row in enumerate(random_rows(60, random.Random(1)))]
    assert list(leaks(rows)) == [("(row order)", "order")]


def test_accuracy_is_that_of_leave_one_out_in_scikit_learn():
    from sklearn.model_selection import LeaveOneOut, cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    rng = random.Random(2)
    rows = [row | {"shelf": "ab"[row["truth"] ^ (rng.random() < 0.15)]} for row in random_rows(80, rng)]
    column, labels = [[row["shelf"] == "a"] for row in rows], [row["truth"] for row in rows]
    expected = cross_val_score(DecisionTreeClassifier(), column, labels, cv=LeaveOneOut()).mean()
    assert leaks(rows)["shelf", "value"]["accuracy"] == pytest.approx(expected, abs=1e-4)


def test_kind_and_declared_fields_may_carry_the_answer(repo, tmp_path):
    rows = [row | {"kind": str(row["truth"]), "origin": str(row["truth"])} for row in random_rows(40, random.Random(1))]
    repo.commit({"a.py": ""})
    (tmp_path / "rules.yaml").write_text("dataset: {answer_fields: [origin]}")

    def leaking(source, **options):
        return [
            each["field"]
            for each in auditor.validate(source, repo.path, **options)["findings"]
            if each["rule"] == "label-leak"
        ]

    assert leaking(numbered(rows)) == ["origin"]
    assert leaking(numbered(rows), rules=tmp_path / "rules.yaml") == []
    assert leaking({"_meta": {"answer_fields": ["origin"]}, "facts": numbered(rows)}) == []


def test_a_large_set_is_sampled():
    rows = [row | {"source": row["truth"]} for row in random_rows(6000, random.Random(1))]
    assert leaks(rows)["source", "value"]["rows"] == pytest.approx(2000, abs=20)


@pytest.mark.parametrize(("size", "paired"), [(8, False), (40, False), (40, True)])
def test_shuffled_labels_seldom_raise_an_alarm(size, paired):
    assert false_alarms(size, paired, datasets=120) <= 0.05 * 120


def test_a_leak_is_seen_when_every_pair_lists_true_and_then_false():
    rows = random_rows(100, random.Random(1))
    paired = [row | {"pair_id": n // 2, "truth": n % 2 == 0, "source": "ab"[n % 2]} for n, row in enumerate(rows)]
    found = leaks(paired)
    assert found["source", "value"]["accuracy"] == found["(row order)", "order"]["accuracy"] == 1
