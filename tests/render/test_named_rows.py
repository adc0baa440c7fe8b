"""A page shows each finding's rows whole, from the JSON alone."""

import json

import pytest

from auditor.core import limits
from tests.render.pages import HOSTILE, text_of

STORY = "A long story.\n\n" + "It goes on. " * 200 + "The end."


@pytest.fixture
def validate(audit, tmp_path):
    def run(rows, *more, exit_code=1, tail=""):
        path = tmp_path / "set.jsonl"
        path.write_text("".join(json.dumps(row) + "\n" for row in rows) + tail)
        result = audit.json("validate", path, *more, exit_code=exit_code)
        path.unlink()
        return result

    return run


def item(key, answer="A", **more):
    return {"id": key, "question": f"Which is {key}?", "choices": ["tin", "chalk"], "answer": answer, **more}


def test_a_finding_opens_into_its_whole_item_once(validate, report):
    choices = [*(f"choice {at}" for at in range(9)), "choice 0", HOSTILE]
    result = validate([item("fine"), item("odd", "Z", context=STORY, choices=choices)])
    assert [row["id"] for row in result["rows"]] == ["odd"]
    page = report(result)
    assert [each.text for each in page.all("p[@class='passage']")] == [STORY]
    assert page.texts("p[@class='question']") == ["Which is odd?"]
    assert [each.text for each in page.all("ul[@class='options']/li/span[@class='text']")] == choices
    assert page.texts("a[@class='same']") == ["odd"]
    assert len(page.all("div[@data-asks]")) == 2 and "Review 1 row" in page.conclusions


def test_keys_are_compared_by_the_choice_that_they_name(validate, report):
    page = report(validate([item("a"), {**item("a"), "id": "b", "choices": ["chalk", "tin"]}]))
    assert "The same, letter for letter: question. Different: order of the choices, key." in page.text


def test_a_clean_result_carries_nothing(validate):
    assert {"rows", "correct_with"}.isdisjoint(validate([item("a"), item("b", "B")], exit_code=0))


def test_rows_past_the_limit_are_said_to_be_missing(validate, report, monkeypatch):
    monkeypatch.setattr(limits, "NAMED_ROWS_BYTES", 3 * len(STORY))
    result = validate([item("fine"), item("first", "Z", context=STORY), item("second", "Z", context=STORY)])
    assert [row["id"] for row in result["rows"]] == ["first"]
    assert len(json.dumps(result["rows"])) <= limits.NAMED_ROWS_BYTES
    assert "MiB of rows: 1 row. `audit show" in text_of(report(result).all("article")[1])


def test_a_leak_shows_examples_and_asks_for_no_decision(validate, report):
    result = validate([item(f"number {at}") for at in range(60)], exit_code=0)
    assert {each["rule"] for each in result["findings"]} == {"label-leak"}
    page = report(result)
    assert len(result["rows"]) == len(page.all("p[@class='question']")) == 25
    assert "Not on this page: 35 rows" in page.text and not page.all("div[@data-asks]")


def test_what_correct_would_refuse_cannot_be_decided_on(validate, report):
    twice = report(validate([item("a"), item("a", "B", question="Another?")]))
    assert len(twice.all("div[@data-fixed]")) == 2 and not twice.all("div[@class='desk']")
    broken = report(validate([item("a"), item("b", "Z")], tail='{"id": \n'))
    assert "cannot be decided on here" in broken.text and not broken.all("div[@class='desk']")


def test_a_fact_links_to_the_answers_that_the_page_holds(report, outputs):
    page = report(outputs["validate"], outputs["rescore"])
    links = page.all("div[@data-id='\"D03\"']//ul[@class='given']//a")
    assert len(links) == 2
    for link in links:
        assert page.texts(f"div[@id='{link.get('href')[1:]}']/../header/b") == ["D03"]


def test_a_suspect_has_its_votes_replies_and_a_reviewers_opinion(audit, report, tmp_path):
    (tmp_path / "set.jsonl").write_text("".join(json.dumps(item(key)) + "\n" for key in "ab"))
    (tmp_path / "scripted.csv").write_text("id,first,second,third\na,B,The answer is B,A\nb,A,A,A\n")
    result = audit.json("suspects", tmp_path / "scripted.csv", "--facts", tmp_path / "set.jsonl")
    opinion = {"fault": "ambiguous", "quote": "Which is a?", "proposed": "", "reason": HOSTILE}
    result["suspects"][0] |= {"review": opinion, "review_status": "read"}
    page = report(result)
    assert page.texts("ul[@class='options']/li") == ["Atin1 votekey", "Bchalk2 votes"]
    assert "second: B The answer is B" in page.text
    assert page.texts("div[@class='item']/noscript/dl/div/dd") == ["ambiguous", "Which is a?", HOSTILE]
