import random
import re

import pytest
from scipy.stats import binom

from auditor.datasets.items import load_items
from auditor.quality.leak_choices import binomial_tail, choice_leaks
from auditor.quality.leak_items import item_leaks
from tests.support.items import false_alarms, random_items


def with_key(record, change):
    choices, at = list(record["choices"]), "ABCDE".index(record["answer"])
    choices[at] = change(choices[at], choices)
    return record | {"choices": choices}


PLANTED = {
    "position": lambda record: record | {"answer": "B"},
    "length": lambda record: with_key(record, lambda key, _: key.replace("w", "w" * 40, 1)),
    "formatting": lambda record: with_key(record, lambda key, _: f"{key} "),
    "words": lambda record: with_key(record, lambda key, _: re.sub(r"w\d+", "w0x", key, count=1)),
}


def leaks(records):
    return [each.details | {"ids": each.ids} for each in choice_leaks(load_items(records).rows)]


@pytest.mark.parametrize("signal", PLANTED)
def test_a_planted_shortcut_is_found_with_its_accuracy_beside_chance(signal):
    found = leaks(list(map(PLANTED[signal], random_items(200, random.Random(1), 4))))
    leak = max(found, key=lambda each: each["accuracy"])
    assert (leak["signal"], leak["category"]) == (signal, None)
    assert leak["accuracy"] > 0.8 > 0.4 > leak["base_rate"]
    assert len(leak["ids"]) == round(leak["accuracy"] * leak["rows"])


def test_a_shortcut_in_one_category_is_reported_there():
    records = random_items(600, random.Random(2), 10)
    found = leaks([PLANTED["position"](each) if each["category"] == "c3" else each for each in records])
    assert [(each["signal"], each["category"], each["accuracy"]) for each in found] == [("position", "c3", 1)]


def test_a_rare_mark_is_found_among_many_items():
    records = random_items(1000, random.Random(3))
    (leak,) = leaks([PLANTED["formatting"](each) if row % 50 == 0 else each for row, each in enumerate(records)])
    assert leak["ids"] == tuple(map(str, range(0, 1000, 50)))


def test_copies_of_an_item_are_not_evidence():
    assert leaks(random_items(5, random.Random(4)) * 40) == []


@pytest.mark.parametrize(("size", "categories"), [(20, 1), (100, 4)])
def test_random_keys_seldom_raise_an_alarm(size, categories):
    assert false_alarms(size, categories, 100) <= 5


@pytest.mark.parametrize("case", [(51, 100, 0.25), (469, 474, 0.1), (3, 3, 0.5), (1300, 12000, 0.1)])
def test_the_tail_is_that_of_scipy(case):
    assert binomial_tail(*case) == pytest.approx(binom.sf(case[0] - 1, *case[1:]), rel=1e-6)


def test_a_word_that_gives_away_one_of_several_labels():
    chance, labels = random.Random(5), ["SUPPORTS", "REFUTES", "NOT ENOUGH INFO"]
    keys = [chance.choice(labels) for _ in range(150)]
    claims = [
        f"w{chance.randrange(999):03} {'not' if key == 'REFUTES' else 'did'} {n:03}" for n, key in enumerate(keys)
    ]
    found = item_leaks(
        load_items([{"claim": claim, "label": key} for claim, key in zip(claims, keys, strict=True)]), ()
    )
    (leak,) = [each for each in found if "'REFUTES'" in each.message]
    assert (leak.details["signal"], leak.details["accuracy"]) == ("words", 1)
