from hypothesis import given
from hypothesis import strategies as st

from auditor.experiments.evidence.nearness import Names

PART = st.text("abAB_é", min_size=1, max_size=3)
NAME = st.lists(PART, min_size=1, max_size=3).map(".".join)


@given(st.sets(NAME, max_size=40), NAME, st.integers(1, 6))
def test_a_cut_keeps_the_value_and_has_one_size_either_way(others, value, most):
    others.discard(value)
    present, absent = Names({*others, value}).around(value, most), Names(others).around(value, most)
    assert value in present
    assert (len(present), len(absent)) == (min(most, len(others) + 1), min(most, len(others)))
    assert present == sorted(present)
    assert set(absent) <= others


def test_a_module_s_own_name_is_closer_than_an_attribute_of_that_name():
    names = ["jsonify", "response.json", "json.loads", "JSON"]
    assert [Names(names[:size]).closest("json").name for size in (1, 2, 3, 4)] == [*names[:3], "json.loads"]


def test_an_absent_value_has_neighbours_on_both_sides():
    assert Names("abcdefwxyz").around("m", 4) == ["e", "f", "w", "x"]
