import pytest
from hypothesis import given
from hypothesis import strategies as st
from statsmodels.stats.contingency_tables import mcnemar as reference_mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

from auditor.reporting.figures import rate_text
from auditor.results.base import to_plain
from auditor.results.rates import Rate
from auditor.scoring.significance import holm, mcnemar

counts = st.integers(0, 30) | st.integers(0, 100_000)


@given(counts, counts)
def test_wilson_interval_agrees_with_statsmodels(hits, misses):
    if hits + misses:
        expected = proportion_confint(hits, hits + misses, method="wilson")
        assert Rate(hits, hits + misses).interval == pytest.approx(expected, abs=1e-12)


def test_an_empty_rate_is_neither_zero_nor_one():
    assert to_plain(Rate(0, 0)) == {"k": 0, "n": 0, "rate": None, "low": None, "high": None}
    assert str(Rate(0, 0)) == rate_text(Rate(0, 0)) == "n/a"


def test_repeats_do_not_narrow_the_interval():
    assert Rate(80, 100, independent=10).interval == Rate(8, 10).interval


def test_text_never_rounds_to_all_or_none():
    assert rate_text(Rate(43, 48)) == "43/48 90% [78-95]"
    assert rate_text(Rate(999, 1000)) == "999/1000 99% [99-99]"
    assert rate_text(Rate(0, 4)) == "0/4 0% [0-49]"


@given(counts, counts)
def test_mcnemar_agrees_with_statsmodels(first, second):
    expected = reference_mcnemar([[0, first], [second, 0]], exact=True).pvalue
    assert mcnemar(first, second) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize("p_values", [[0.03], [0.04, 0.01, 0.03, 0.005], [0.5, 0.02, 0.02, 1.0, 0.0, 0.3]])
def test_holm_agrees_with_statsmodels(p_values):
    assert holm(p_values) == pytest.approx(list(multipletests(p_values, method="holm")[1]))
