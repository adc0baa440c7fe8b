"""Pairwise judges. The model here is a scripted server, and says nothing about any model."""

import json
import re

import pytest
from scipy.stats import binomtest

from auditor import agreement
from tests.support.server import error

COLUMNS = ("--reference", "label", "--judge", "first")


def contests(*groups):
    """From (label, verdict, verdict when swapped, count)."""
    return [{"label": a, "first": b, "second": c} for a, b, c, count in groups for _ in range(count)]


MIXED = contests(
    ("A", "A", "A", 20), ("B", "B", "B", 15), ("B", "A", "B", 12), ("A", "B", "A", 2), ("A", "tie", "A", 1)
)


def counts(rate):
    return rate["k"], rate["n"]


def test_each_rate_and_the_test_of_position():
    result = agreement(MIXED, "label", "first", swapped="second")
    swap = result["swap"]
    assert {name: counts(swap[name]) for name in ("flips", "reversals", "first_shown", "ties", "accuracy")} == {
        "flips": (15, 50),
        "reversals": (14, 50),
        "first_shown": (59, 99),
        "ties": (1, 100),
        "accuracy": (85, 100),
    }
    assert result["invalid"] == 0  # A tie is a verdict, although the reference has none.
    assert "favours the answer shown first" in str(result)
    without_the_tie = agreement(MIXED[:-1], "label", "first", swapped="second")["swap"]
    assert without_the_tie["first_shown_p"] == pytest.approx(binomtest(12, 14).pvalue)


@pytest.mark.parametrize(
    "names",
    [("1", "2", "0"), ("A>B", "B>>A", "A=B"), ("model_a", "model_b", "tie (bothbad)"), ("[[A]]", "[[B]]", "[[C]]")],
)
def test_spellings_and_either_order_of_naming(names):
    same, mirrored = (dict(zip(("A", "B", "tie"), order, strict=True)) for order in (names, (*names[1::-1], names[2])))
    rows = [
        {"label": same[row["label"]], "first": same[row["first"]], "second": mirrored[row["second"]]} for row in MIXED
    ]
    assert (
        agreement(rows, "label", "first", swapped_as_shown="second")["swap"]
        == agreement(MIXED, "label", "first", swapped="second")["swap"]
    )
    assert "should it be --swapped-as-shown" not in str(
        agreement(MIXED, "label", "first", swapped="second")["warnings"]
    )


def test_the_wrong_option_is_pointed_out():
    rows = contests(("A", "A", "B", 12), ("B", "B", "A", 12))
    assert "should it be --swapped-as-shown?" in agreement(rows, "label", "first", swapped="second")["warnings"][0]


def test_labels_of_ones_own_need_their_sides(audit, table):
    file = table(contests(("old", "old", "new", 3), ("new", "new", "new", 1)))
    assert "--sides FIRST,SECOND" in audit.error("judge", "agreement", file, *COLUMNS, "--swapped", "second")
    swap = audit.json("judge", "agreement", file, *COLUMNS, "--swapped", "second", "--sides", "old,new")["swap"]
    assert counts(swap["first_shown"]) == (7, 8)


@pytest.mark.parametrize(("label", "finding"), [("A", "favours the longer"), ("B", "no clear bias of length")])
def test_liking_the_longer_is_a_bias_only_beyond_the_reference(label, finding):
    rows = [{**row, "output_1": "No.", "output_2": "Certainly not."} for row in contests((label, "B", "B", 10))]
    result = agreement(rows, "label", "first", swapped="second")
    assert counts(result["swap"]["longer"]) == (20, 20) and finding in str(result)


def test_a_missing_verdict_counts_against_the_gates():
    rows = contests(("A", "A", "A", 2), ("B", "B", "B", 2), ("A", "A", "", 3), ("B", "B", "no idea", 3))
    result = agreement(rows, "label", "first", swapped="second", max_flips=0.1, min_accuracy=0.8)
    assert counts(result["swap"]["flips"]) == (0, 4)
    assert result["gate_failures"] == [
        "6 of 10 pairs flip or lack a verdict, above 0.1",
        "accuracy over both orders 0.7000 is below 0.8",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--max-flips", "0.1"], "need --swapped"),
        (["--swapped", "first"], "in both orders"),
        (["--swapped", "second", "--scale", "ordinal"], "only one of"),
        (["--swapped", "second", "--versus", "label"], "give both"),
    ],
)
def test_bad_usage(audit, table, options, message):
    assert message in audit.error("judge", "agreement", table(MIXED), *COLUMNS, *options)


PAIRS = [
    {"question": "2+2?", "response_A": "4", "response_B": "five", "label": "A>B"},
    {"question": "3+1?", "response_A": "three", "response_B": "4", "label": "B>A"},
    {"question": "Hello?", "response_A": "Hi", "response_B": "Hey", "label": "B>A"},
]


@pytest.fixture
def compare(audit, server, table, tmp_path):
    def run(*options, exit_code=0):
        endpoint = ("--model", "judge", "--base-url", server.url, "--concurrency", 1, "--retries", 0)
        arguments = (table(PAIRS), "--grader", "pairwise", "--out", tmp_path / "out.csv", *endpoint, *options)
        return audit.json("judge", "grade", *arguments, exit_code=exit_code)

    return run


def likes_four_or_the_first(request):
    return json.dumps({"winner": "B" if re.search(r"BEGIN RESPONSE B \w+\n4\n", request.prompt) else "A"})


def test_the_grader_asks_both_orders_and_agreement_reads_its_columns(audit, compare, server, rows, tmp_path):
    server.script = likes_four_or_the_first
    result = compare()
    assert [
        (row["pairwise_winner"], row["pairwise_swapped"], row["pairwise_verdict"]) for row in rows(tmp_path / "out.csv")
    ] == [
        ("A", "A", "A"),
        ("B", "B", "B"),
        ("A", "B", "inconsistent"),
    ]
    assert len(server.requests) == 6 and "2+2?" in server.requests[0].prompt and "A>B" not in server.requests[0].prompt
    assert (counts(result["graders"][0]["swap"]["flips"]), result["warnings"]) == ((1, 3), [])
    columns = ("--reference", "label", "--judge", "pairwise_winner", "--swapped", "pairwise_swapped")
    assert counts(audit.json("judge", "agreement", tmp_path / "out.csv", *columns)["swap"]["accuracy"]) == (5, 6)


def test_half_a_comparison_is_no_verdict(compare, server, rows, tmp_path):
    server.script = lambda request: ["**A**", error(500), "Both have merit.", "Winner: Response B", "A", "tie"][
        request.number
    ]
    compare(exit_code=3)
    assert [
        (row["pairwise_swapped"], row["pairwise_verdict"], row["pairwise_status"]) for row in rows(tmp_path / "out.csv")
    ] == [
        ("", "", "failed"),
        ("A", "", "unparsable"),
        ("tie", "inconsistent", "ok"),
    ]
