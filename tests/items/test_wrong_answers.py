"""Benchmarks that keep the right answer in one column and the wrong ones in others, as GPQA and SciQ do."""

import csv
import random
from collections import Counter

import pytest

import auditor
from auditor.answers.choice import answer_texts
from auditor.workflows.rescore import score_runs
from tests.scoring import logs, quiz
from tests.support.items import load_any


def row(question, right, *wrong, names=("question", "correct_answer", "distractor")):
    return {names[0]: question, names[1]: right, **{f"{names[2]}{n}": text for n, text in enumerate(wrong, 1)}}


def with_key(item, right):
    return row(item["question"], right, *(text for text in item["choices"] if text != right))


ROWS = [with_key(item, item["choices"]["ABC".index(item["answer"])]) for item in quiz.ITEMS]
CORRECTED = [*ROWS[:2], with_key(quiz.ITEMS[2], "Crow"), {**ROWS[3], "correct_answer": None}]


@pytest.mark.parametrize(
    "cells",
    [
        ("B", "A", "O"),
        ("2", "1", "0"),
        (3, 1, 2),
        (r"\boxed{1}", r"\boxed{2}", "1"),
        ("['a']", "a", "[]"),
        ("x\n", "y", ""),
    ],
)
def test_the_key_is_its_own_text_whatever_it_looks_like(cells):
    names = ("Question", "Correct Answer", "Incorrect Answer ")
    (item,) = load_any([row("Which is it?", *cells, names=names)]).rows
    assert sorted(item.claim.choices) == sorted(str(cell) for cell in cells if cell != "")
    assert answer_texts(item) == [str(cells[0]).strip()]


def test_a_key_that_is_also_a_wrong_answer_is_an_error():
    found = auditor.validate([*ROWS, row("Which is a gas?", "neon", "iron", "neon ")]).findings
    assert [(each.rule, each.severity, list(each.ids)) for each in found] == [("duplicate-choices", "error", ["4"])]


def test_our_letters_give_no_key_away_but_a_long_key_does():
    chance = random.Random(0)
    rows = [row(f"Question {n}?", *(str(chance.randrange(10**5, 10**6)) for _ in range(4))) for n in range(400)]
    assert all(70 < count < 130 for count in Counter(item.answer for item in load_any(rows).rows).values())
    assert auditor.validate(rows).findings == []
    (leak,) = auditor.validate([{**each, "correct_answer": each["correct_answer"] * 2} for each in rows]).findings
    assert "the longest choice is the key in 400 of 400" in leak.message


def test_a_position_that_only_our_letters_favour_is_no_leak():
    rows = [row(f"Question {n}?", *(f"{n:03}{end}" for end in "abcd")) for n in range(200)]
    first = [each for each, item in zip(rows, load_any(rows).rows, strict=True) if item.answer == "A"]
    assert len(first) > 30 and auditor.validate(first).findings == []


def test_a_new_key_changes_places_with_the_old(audit, tmp_path):
    source = logs.write_csv(tmp_path / "set.csv", [list(ROWS[0]), *(list(each.values()) for each in ROWS)])
    sheet = logs.write_csv(tmp_path / "sheet.csv", [["id", "decision"], [2, "Crow"], [3, "drop"]])
    audit.json("correct", source, "--decisions", sheet, "--out", tmp_path / "copy.csv")
    with (tmp_path / "copy.csv").open(newline="") as copy:
        assert list(csv.reader(copy))[3:] == [["Which is a mammal?", "Crow", "Frog", "Bat"]]
    assert load_any(tmp_path / "copy.csv").rows[2].claim == load_any(source).rows[2].claim
    assert auditor.validate(tmp_path / "copy.csv").findings == []


@pytest.mark.parametrize("write", quiz.WRITERS)
def test_a_letter_counts_the_choices_as_the_harness_showed_them(tmp_path, write):
    log = write(tmp_path)
    result = score_runs(log, ROWS)
    assert (str(result.cells[0].accuracy), result.relabelled, result.cells[0].harness.disagreements) == ("3/4", [], [])
    (cell,) = score_runs(log, CORRECTED, ROWS).cells
    assert (str(cell.before.accuracy), str(cell.accuracy)) == ("3/4", "3/3")
    (cell,) = score_runs(log, CORRECTED).cells
    assert (str(cell.accuracy), cell.unread) == ("3/3", [])


@pytest.mark.parametrize("name", ["id", "question"])
@pytest.mark.parametrize("column", ["prediction", "reply"])
@pytest.mark.parametrize("baseline", [False, True])
def test_without_the_order_shown_only_words_name_a_choice(tmp_path, name, column, baseline):
    rows = [{"id": f"q{n}", **each} for n, each in enumerate([ROWS[0], ROWS[1], ROWS[3]])]
    trials = [{name: each[name], column: said} for each, said in zip(rows, ["jupiter", "A", "2"], strict=True)]
    result = score_runs(logs.write_lines(tmp_path / "log.jsonl", trials), rows, rows if baseline else None)
    assert (str(result.cells[0].accuracy), [each.id for each in result.cells[0].unread]) == ("1/3", ["q1"])
    assert any("a letter names no choice" in warning for warning in result.warnings)


def test_a_dropped_item_takes_no_trial_from_another_with_its_question(tmp_path):
    dropped = [ROWS[0], {**ROWS[1], "correct_answer": None}, *ROWS[2:]]
    (cell,) = score_runs(quiz.table(tmp_path), dropped).cells
    assert (str(cell.accuracy), cell.missing.count, cell.repeated.count) == ("2/3", 0, 0)


def test_wrong_answers_beside_a_list_of_right_ones_are_no_choices(audit, tmp_path):
    path = logs.write_lines(tmp_path / "set.jsonl", [row("Who wrote it?", ["Ann", "Anne"], "Bo", "Cy")])
    assert "were not read as choices" in str(audit.json("validate", path))


@pytest.mark.parametrize(
    "cells", [{"answer": "tin", "distractor1": "oak", "distractor2": "cod"}, {"answer": "A", "A": "tin", "B": "oak"}]
)
def test_a_bad_row_names_the_column_whose_choice_cannot_be_read(cells):
    last = list(cells)[-1]
    rows = [{"question": "Which is a metal?", **cells}, {"question": "Which melts?", **cells, last: ["a"]}]
    assert [each.message for each in auditor.validate(rows).findings] == [
        f"1: column '{last}': ['a'] is not a single choice"
    ]


def test_the_layout_names_the_passage():
    assert "passage in 'passage'" in load_any([{**ROWS[0], "passage": "Jupiter is the largest."}]).layout


def test_our_order_stays_since_saved_letters_and_fingerprints_rest_on_it():
    assert [item.claim.choices for item in load_any(ROWS[:3]).rows] == [
        ("Mars", "Venus", "Jupiter"),
        ("Trout", "Whale", "Shark"),
        ("Crow", "Frog", "Bat"),
    ]


def test_a_dropped_item_is_relabelled_and_not_reworded():
    changes = auditor.diff(ROWS, CORRECTED)
    assert ([each["id"] for each in changes["relabelled"]], changes["reworded"]) == (["2", "3"], [])
