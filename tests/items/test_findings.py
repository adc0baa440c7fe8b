import json
import random
from fractions import Fraction

import pytest

import auditor
from auditor.checks.calculations import slips_in
from tests.support.dialects import lines, save


def item(question, answer="A", choices=("tin", "wool", "oak"), **more):
    return {"question": question, "choices": list(choices), "answer": answer, **more}


def found(records, **options):
    return [(each["rule"], each["severity"], each["ids"]) for each in auditor.validate(records, **options)["findings"]]


@pytest.mark.parametrize("pack", ["multiple-choice", "extractive", "arithmetic"])
def test_the_cases_of_a_pack(audit, pack):
    result = audit.json("rules", "test", pack)
    assert result["passed"] and not result["untested"]


def test_bad_rows_are_findings_and_the_others_are_still_checked(audit, tmp_path):
    records = [
        item("Fine?"),
        item(None),
        item("No list?", choices=()) | {"choices": "tin or wool"},
        {"question": "No key?", "choices": ["a", "b"]},
        item("Stray?", "D"),
        item("Twice?", choices=("a", "a", "b")),
        item("Twice, off the key?", "C", ("a", "a", "b")),
        item("Alone?", choices=["a"]),
        item("Withheld?", None),
    ]
    result = audit.json("validate", save(tmp_path / "a.jsonl", lines(records)), exit_code=1)
    assert sorted((each["ids"], each["rule"], each["severity"]) for each in result["findings"]) == [
        *((([key], "bad-row", "error")) for key in "123"),
        (["4"], "answer-not-in-choices", "error"),
        (["5"], "duplicate-choices", "error"),
        (["6"], "duplicate-choices", "warning"),
        (["7"], "too-few-choices", "warning"),
    ]
    assert all(each["location"]["line"] == int(each["ids"][0]) + 1 and each["advice"] for each in result["findings"])
    assert (result["dataset"]["count"], result["summary"]["confirmed"]) == (9, 0)
    assert "No key is confirmed" in result["notes"][0] and "1 item (8)" in result["notes"][1]


@pytest.mark.parametrize(
    "second, expected",
    [
        (item("Which  one?", "C", ("oak", "wool", "tin")), [("duplicate-claim", "warning", ["0", "1"])]),
        (item("Which one?", "A", ("oak", "wool", "tin")), [("contradictory-labels", "error", ["0", "1"])]),
        (item("Which one?", "B", ("tin", "wool", "ash")), []),
        (item("Which one?", "B", context="Another passage."), []),
        (item("Which one?", "B", image="2.png"), []),
        (item("Which one?", None), []),
    ],
)
def test_the_same_item_twice(second, expected):
    assert found([item("Which one?"), second]) == expected


def test_texts_contradict_only_when_neither_holds_the_other():
    def rule(one, other):
        return found([{"question": "Who?", "answer": answer} for answer in (one, other)])[0][0]

    assert (rule("Ada Lovelace", "lovelace"), rule("Ada", "Grace")) == ("duplicate-claim", "contradictory-labels")


def test_nested_passages_are_checked_at_their_offsets_and_mended(audit, tmp_path):
    questions = [
        {"id": "a", "question": "Who rows?", "answers": [{"text": "Ada", "answer_start": 1}]},
        {"id": "b", "question": "Who sails?", "answers": [{"text": "Grace", "answer_start": 3}]},
        {"id": "c", "question": "Who flies?", "answers": [], "is_impossible": True},
    ]
    text = json.dumps({"data": [{"paragraphs": [{"context": " Ada rows. Grace sails.", "qas": questions}]}]}, indent=1)
    path, out = save(tmp_path / "a.json", text), tmp_path / "b.json"
    (finding,) = audit.json("validate", path, exit_code=1)["findings"]
    assert (finding["ids"], "starts at offset 11" in finding["message"]) == (["b"], True)
    assert '"id": "b"' in text.splitlines()[finding["location"]["line"]]
    auditor.correct(path, out=out, decisions=[{"id": "b", "decision": "Grace"}])
    assert out.read_text().endswith(text.replace('start": 3', 'start": 11')[1:])
    assert found(out) == []


def test_answers_in_other_words_are_not_called_missing():
    records = [
        {"question": f"Why {n}?", "passage": "Ada rows.", "answer": f"reason {n}" if n else "Ada"} for n in range(30)
    ]
    result = auditor.validate(records)
    assert not result["findings"] and "--rules extractive" in result["notes"][1]
    assert len(found(records, rules="extractive")) == 29


def test_a_rule_file_grades_and_waives_findings_on_items(tmp_path):
    text = "severity: {duplicate-choices: warning}\nwaivers: [{rule: answer-not-in-choices, id: '1', reason: known}]"
    records = [item("Twice?", choices="aab"), item("Stray?", "D")]
    assert [severity for _, severity, _ in found(records, rules=save(tmp_path / "r.yaml", text))] == ["warning", "info"]


@pytest.mark.parametrize(
    "text",
    [
        *("10 / 3 = 3.33", "10 / 3 = 4 boxes", "90 * .33 = 30", "20% * 50 = 10", "3/12 = 25%", "3 + 4 = 7 * 2 = 14"),
        *(
            "2 + 3 * 4 = 20",
            "3 / 1/4 = 12",
            "2 * 1 1/2 = 3",
            "600 x 30 = 18 000",
            "4 * 25 cents = $1",
            "6 * 2 = 1 dozen",
        ),
        *("half of 10 + 2 = 6", "x - 3 + 4 = 9", "2^3 + 1 = 9", "4 pounds - 6 ounces = 58 ounces", "3:30 + 2 = 5:30"),
        *("0900 - 0130 = 0730", "day 1 * 2 = 20", "7 / 0 = 1", "2 + 2 = 2x", "5 * 3 = 1.5e1", "3 apples and 4 * 2 = 8"),
        *(
            "7 / 2 = 3 R 1",
            "5! / 4 = 30",
            "2(3 + 4) = 14",
            "it is not true that 2 + 2 != 5",
            "3 + 4 <= 9",
            "1 + 1 = 2½ - ½",
        ),
        *(
            "<<9/14*84=54.00000000000001>>",
            "0.06 / 0.94 * 18 = 0.0638 * 18",
            "2 + 5 = 3 T + 4 T",
            "5 * 400 J = 2 kJ",
            "In binary, 1 + 1 = 10",
        ),
    ],
)
def test_a_calculation_that_can_be_read_as_right(text):
    assert slips_in(text) == []


def test_random_sums_against_the_interpreter():
    chance = random.Random(0)
    for _ in range(300):
        a, b, c = (chance.randint(2, 999) for _ in range(3))
        form = chance.choice(["{} + {} * {}", "({} - {}) * {}", "{} * {} - {}", "{}*{}*{}"]).format(a, b, c)
        value = eval(form)
        assert slips_in(f"So it costs {form} = <<{form}={value}>>{value:,} in all.") == []
        (slip,) = slips_in(f"So it costs {form} = {value + 7} in all.")
        assert slip.value == Fraction(value)
