import pytest

from auditor.core.errors import AuditError
from auditor.models.item_answer import read_answer
from auditor.runs.importers.options import LogOptions
from auditor.workflows.rescore import score_runs
from auditor.workflows.scored_logs import join_runs
from tests.scoring import logs, quiz

SUMS = [{"question": f"What is {n} + {n}?", "answer": f"{n} + {n} = {2 * n}\n#### {2 * n}"} for n in (2, 500, 7)]


@pytest.fixture
def scored(tmp_path):
    return lambda rows, *datasets, **more: score_runs(logs.write_lines(tmp_path / "log.jsonl", rows), *datasets, **more)


@pytest.mark.parametrize("write", quiz.WRITERS)
def test_every_harness_joins_by_wording_and_follows_shuffled_choices(tmp_path, write):
    log = write(tmp_path)
    result = score_runs(log, quiz.ITEMS)
    (cell,) = result.cells
    assert (str(cell.accuracy), result.relabelled, result.logs[0].join) == ("3/4", [], "question")
    assert (str(cell.harness.marked), cell.harness.disagreements) == ("3/4", [])

    corrected = [*quiz.ITEMS[:2], {**quiz.ITEMS[2], "answer": "B"}, {**quiz.ITEMS[3], "answer": None}]
    result = score_runs(log, corrected)
    assert (str(result.cells[0].before.accuracy), str(result.cells[0].accuracy)) == ("3/4", "3/3")
    assert [(each.id, each.before, each.after) for each in result.relabelled] == [("2", "C", "B"), ("3", "C", None)]

    (sheet,) = join_runs(log, quiz.ITEMS, log_options=LogOptions(transcripts=True)).logs[0].sheets.values()
    assert len(sheet.exchanges) == 4 and all(exchange.reply for exchange in sheet.exchanges)


def test_a_worked_example_is_not_taken_for_a_question_that_the_dataset_lacks(tmp_path):
    (cell,) = score_runs(quiz.promptfoo(tmp_path), quiz.ITEMS[:2]).cells
    assert (str(cell.accuracy), cell.extra.count, cell.repeated.count) == ("2/2", 2, 0)


def test_a_column_for_each_model(tmp_path):
    header = ["", "question", "choices", "first", "second", "notes"]
    rows = [[n, item["question"], str(item["choices"]), item["answer"], " A", "x"] for n, item in enumerate(quiz.ITEMS)]
    rows[0][4], rows[2][4] = "", "The"
    result = score_runs(logs.write_csv(tmp_path / "wide.csv", [header, *rows]), quiz.ITEMS)
    figures = {c.model: (str(c.accuracy), str(c.accuracy_strict), c.missing.count) for c in result.cells}
    assert figures == {"first": ("4/4", "4/4", 0), "second": ("1/3", "1/3", 1)}
    assert [(each.id, each.reply) for each in result.cells[1].unread] == [("2", "The")]


def test_marks_for_being_right_are_not_read_as_indices(scored):
    indexed = [{**item, "answer": "ABC".index(item["answer"])} for item in quiz.ITEMS]
    with pytest.raises(AuditError, match="COLUMN=prediction"):
        scored([{"id": n, "first": 1, "second": n % 2} for n in range(4)], indexed)
    (cell,) = scored([{"id": n, "prediction": item["answer"]} for n, item in enumerate(indexed)], indexed).cells
    assert str(cell.accuracy) == "4/4"


def test_copies_of_an_item_each_get_a_trial(scored):
    items = [quiz.ITEMS[0], {**quiz.ITEMS[0], "answer": "A"}]
    (cell,) = scored([{"question": quiz.ITEMS[0]["question"], "prediction": "B"}] * 2, items).cells
    assert (str(cell.accuracy), cell.missing.count, cell.repeated.count) == ("1/2", 0, 0)


def test_an_id_that_asks_something_else_is_refused(scored):
    items = [{"id": f"q{n}", **item} for n, item in enumerate(quiz.ITEMS)]
    rows = [{**item, "prediction": "B"} for item in items]
    rows[0]["choices"] = ["Mars", "Saturn", "Venus"]
    with pytest.raises(AuditError, match=r"under 1 id: q0.*Saturn"):
        scored(rows, items)
    assert "Mismatch overridden" in scored(rows, items, allow_mismatch=True).notices[0]


@pytest.mark.parametrize("fields", [("question", "choices"), ("id",)])
def test_rows_taken_out_since_the_baseline_do_not_shift_the_others(scored, fields):
    rows = [{"id": n, **item} for n, item in enumerate(quiz.ITEMS)]
    rows = [{name: row[name] for name in fields} | {"prediction": row["answer"]} for row in rows]
    turned = {**quiz.ITEMS[3], "choices": ["5", "1", "2"], "answer": "A"}
    result = scored(rows, [*quiz.ITEMS[1:3], turned], quiz.ITEMS)
    assert (str(result.cells[0].before.accuracy), str(result.cells[0].accuracy)) == ("4/4", "3/3")
    assert [each.removed for each in result.relabelled] == [True]


def test_where_we_part_from_the_harness_it_says_why(tmp_path):
    replies = [
        ("It is 4.\n#### 4", "4", 1),
        ("The answer is $1,000.00.", "$1,000.00", 0),
        ("14? No.\n#### 15", "14", 1),
    ]
    rows = [
        {
            "doc_id": n,
            "doc": item,
            "target": item["answer"],
            "resps": [[reply]],
            "filtered_resps": [found],
            "exact_match": mark,
        }
        for n, (item, (reply, found, mark)) in enumerate(zip(SUMS, replies, strict=True))
    ]
    (cell,) = score_runs(logs.lm_eval(tmp_path, rows), SUMS).cells
    assert str(cell.accuracy) == "2/3"
    assert [(each.reason, each.ids) for each in cell.harness.disagreements] == [("form", ["1"]), ("not_the_key", ["2"])]


def test_any_accepted_text_is_right(scored):
    items = [{"question": f"Who is number {n}?", "answers": ["the Pope", "Leo"]} for n in range(3)]
    rows = [{"id": n, "target": "Leo", "reply": reply} for n, reply in enumerate(["Pope.", "Answer: LEO", "a king"])]
    result = scored(rows, items)
    assert (str(result.cells[0].accuracy), result.relabelled) == ("2/3", [])


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("(b)", "B"),
        ("Jupiter.", "B"),
        ("B. Jupiter", "B"),
        ("A. Jupiter", None),
        ("A planet is big.", None),
        ("The answer is (A) or (B).", None),
        ("The answer is A, B and C.", None),
        ("ANSWER: D", None),
        ("Option (A): Mars is small.\nOption (B): Jupiter.\nOption (C): Venus.\nSo the answer is (B).", "B"),
        ("<think>ANSWER: A</think>The correct option is **B**.", "B"),
        ("A. Mars is small.\nB. Jupiter is not.\nC. Venus is small.", None),
        ("A. Mars is small.\nB. Jupiter is not.\nSo the answer is (B).", "B"),
        ('Asked "which?" ' + "and so on " * 40 + 'we find "this". The answer is (B).', "B"),
    ],
)
def test_reading_a_choice(reply, expected):
    assert read_answer(reply, "choice", ["Mars", "Jupiter", "Venus"]) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("So the answer is $1,200.50.", "1200.5"),
        ("\\boxed{\\frac{1}{2}}", "0.5"),
        ("Answer: 18 dollars", "18"),
        ("Answer: 2 million", None),
        ("Answer: 3 or 4", None),
        ("1. Add them.\n2. We have 7 and then 9", None),
    ],
)
def test_reading_a_number(reply, expected):
    assert read_answer(reply, "number") == expected


def test_a_shuffle_is_followed_when_the_last_choice_shown_has_several_lines(scored):
    items = [{"question": "Which prints 1?", "choices": ["x = 1\nprint(x)", "print(2)"], "answer": "A"}]
    (cell,) = scored([{"prompt": "Which prints 1?\nA. print(2)\nB. x = 1\nprint(x)", "reply": "B"}], items).cells
    assert str(cell.accuracy) == "1/1"


def test_a_shuffle_is_followed_in_a_log_of_ids_and_choices_with_a_baseline(scored):
    items = [{"id": "q", **quiz.ITEMS[0]}]
    baseline = [{"id": "q", **quiz.ITEMS[0], "choices": ["Venus", "Jupiter", "Mars"]}]
    (cell,) = scored([{"id": "q", "choices": ["Jupiter", "Mars", "Venus"], "reply": "A"}], items, baseline).cells
    assert (str(cell.before.accuracy), str(cell.accuracy)) == ("1/1", "1/1")
