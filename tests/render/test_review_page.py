"""From a page in Chromium to decisions, a corrected copy and a new ranking. Every model's answer is scripted."""

import csv
import json
import shlex
from pathlib import Path

import openpyxl
import pytest

DESKTOP, PHONE = 1200, 390
LEFT = "document.querySelector('.desk b').textContent"
FOCUSED = "JSON.parse(document.activeElement.closest('.item').dataset.id)"
REFUSE_STORAGE = (
    "Object.defineProperty(window, 'localStorage', {get() { throw new DOMException('', 'SecurityError') }})"
)


@pytest.fixture
def review(audit, browser, tmp_path, monkeypatch):
    """Opens the page of a command's JSON, with no decision left from another test."""
    monkeypatch.chdir(tmp_path)

    def open_page(*command, exit_code=0, width=DESKTOP):
        Path("result.json").write_text(audit(*command, "--format", "json", exit_code=exit_code).stdout)
        audit("report", "result.json", "--out", "page.html")
        browser.open(tmp_path / "page.html", width=width, height=800)

    yield open_page
    assert browser.seen("Runtime.exceptionThrown") == []
    browser.evaluate("try { localStorage.clear() } catch {}")


@pytest.fixture
def apply(audit, browser, tmp_path):
    """Saves the sheet, and runs the command as the page shows it."""

    def run():
        sheet = browser.download("[name=save]", tmp_path)
        assert browser.evaluate("document.querySelector('.saved .command').checkVisibility()")
        program, *words = shlex.split(browser.evaluate("document.querySelector('.saved .command').innerText"))
        assert program == "audit"
        return sheet, audit.json(*words)

    return run


def card(key):
    return f".item[data-id={json.dumps(json.dumps(key))}]"


def write_rows(name, rows):
    Path(name).write_text("".join(json.dumps(row) + "\n" for row in rows))


def read_rows(name):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def write_answers(rows):
    with Path("answers.csv").open("w", newline="") as stream:
        csv.writer(stream).writerows([("id", "able", "crammer", "third"), *rows])


@pytest.mark.parametrize("width", [DESKTOP, PHONE])
def test_from_suspects_to_a_new_ranking(audit, browser, review, apply, width):
    name, choices = "it's a $quiz.jsonl", ["one", "two", "three"]
    write_rows(name, [{"id": f"q{at}", "ask": f"Number {at}?", "choices": choices, "answer": "A"} for at in range(6)])
    write_answers([("q0", *"BAB"), ("q1", *"CAC"), ("q2", *"BAC"), ("q3", *"ABB"), ("q4", *"AAA"), ("q5", *"AAA")])
    reading = ("--field", "ask=question")

    def accuracies(dataset, *more):
        cells = audit.json("rescore", "answers.csv", "--facts", dataset, *more, *reading)["cells"]
        return {each["model"]: (each["accuracy"]["k"], each["accuracy"]["n"]) for each in cells}

    review("suspects", "answers.csv", "--facts", name, *reading, width=width)
    assert browser.evaluate(LEFT) == "4 of 4 left"
    keys = {"q0": ("B", True), "q1": ("3",), "q2": ("d",), "q3": ("k",)}
    clicks = {"q0": "li:nth-child(2) .text", "q1": "li:nth-child(3) button", "q2": "[name=drop]", "q3": "[name=keep]"}
    browser.press("n") if width == DESKTOP else browser.click("[name=next]")
    for left in (3, 2, 1, 0):
        key = browser.evaluate(FOCUSED)
        browser.press(*keys[key]) if width == DESKTOP else browser.click(f"{card(key)} {clicks[key]}")
        browser.write(f"checked {key}")
        assert browser.evaluate(LEFT) == f"{left} of 4 left"
        browser.press("Enter")
    assert browser.evaluate("document.activeElement.name") == "save"
    browser.reload()
    assert browser.evaluate(LEFT) == "0 of 4 left"
    assert (
        browser.evaluate(f"document.querySelector({json.dumps(card('q2') + ' [name=reason]')}).value") == "checked q2"
    )
    _, result = apply()
    assert browser.evaluate("document.documentElement.scrollWidth") == width
    copy = result["corrected"]["path"]
    assert [(row["id"], row["answer"]) for row in read_rows(copy)][:3] == [("q0", "B"), ("q1", "C"), ("q3", "A")]
    assert [each["reason"] for each in (*result["changes"], *result["kept"])] == [f"checked q{at}" for at in range(4)]
    assert accuracies(name) == {"able": (3, 6), "crammer": (5, 6), "third": (2, 6)}
    assert accuracies(copy, "--baseline", name) == {"able": (5, 5), "crammer": (2, 5), "third": (4, 5)}
    review("rescore", "answers.csv", "--facts", copy, "--baseline", name, *reading, width=width)
    assert browser.evaluate("document.querySelector('.part tbody').innerText").split()[:3].count("able") == 1


def test_cells_stay_text_and_come_back_exactly(audit, browser, review, apply):
    typed = {
        "007": "keep",
        "=1+1": "=SUM(A1:A2)",
        "1/2": "0012",
        "2024-03-01": "3,5",
        "'=x": 'say "drop" <b>&amp;',
        "1e5": '["a"] _x000A_ é😀',
    }
    write_rows("set.jsonl", [{"id": key, "question": f"Say {key}", "answer": "old word"} for key in typed])
    Path("rules.yaml").write_text("version: 2\nrules:\n  old:\n    assert: row.answer != 'old word'\n")
    review("validate", "set.jsonl", "--rules", "rules.yaml", exit_code=1)
    for key, answer in typed.items():
        browser.type(f"{card(key)} [name=answer]", answer)
        browser.type(f"{card(key)} [name=reason]", key)
    sheet, result = apply()
    assert {row["id"]: row["answer"] for row in read_rows("set-reviewed.jsonl")} == typed
    assert [each["reason"] for each in result["changes"]] == list(typed)
    workbook = openpyxl.load_workbook(sheet)
    assert {(cell.data_type, cell.number_format) for row in workbook.active for cell in row if cell.value} == {
        ("s", "@")
    }
    assert {row[-1].value for row in workbook.active} == {"fingerprint", result["dataset"]["fingerprint"]}
    write_rows("other.jsonl", [{"id": key, "question": "Another?", "answer": "word"} for key in typed])
    assert "was made from the dataset" in audit.error(
        "correct", "other.jsonl", "--decisions", sheet, "--out", "x.jsonl"
    )


def test_a_number_with_two_readings_is_not_taken(browser, review, apply):
    write_rows("sums.jsonl", [{"id": key, "question": "What is half of seven?", "answer": key} for key in ("3", "4")])
    review("validate", "sums.jsonl", exit_code=1)
    tops = "[...document.querySelectorAll('[data-asks] .item')].map(each => each.offsetTop)"
    assert len(browser.evaluate(tops)) == 2 and len(set(browser.evaluate(tops))) == 1
    assert "letter for letter: question. Different: key." in browser.evaluate("document.body.innerText")
    browser.type(f"{card('3')} [name=answer]", "3,5")
    browser.type(f"{card('4')} [name=answer]", "3,500")
    assert browser.evaluate("document.querySelector('.refused').textContent") == " Not taken: write 3500 or 3.500"
    assert browser.evaluate(LEFT) == "1 of 2 left"
    apply()
    assert [row["answer"] for row in read_rows("sums-reviewed.jsonl")] == ["3.5", "4"]


def test_the_cells_of_a_record_can_be_changed(browser, review, apply):
    rows = [{"id": "a", "sql": "SELECT\r\n  1", "call": {"n": 1}}, {"id": "b", "sql": "", "call": {"n": 9}}]
    write_rows("calls.jsonl", rows)
    Path("rules.yaml").write_text("version: 2\nlayout: {}\nrules:\n  small:\n    assert: row.call.n > 5\n")
    review("validate", "calls.jsonl", "--rules", "rules.yaml", exit_code=1)
    sql, call = (f"[data-column='\"{name}\"']" for name in ("sql", "call"))
    browser.click(f"{call} [name=edit]")
    browser.type(f"{call} textarea", "[6]")
    assert browser.evaluate(LEFT) == "1 of 1 left"
    browser.type(f"{call} textarea", '{"n": 12345678901234567}')
    browser.click(f"{sql} [name=edit]")
    browser.evaluate("document.activeElement.setSelectionRange(99, 99)")
    browser.write(" + 1 ")
    browser.reload()
    apply()
    assert read_rows("calls-reviewed.jsonl") == [
        {"id": "a", "sql": "SELECT\r\n  1 + 1 ", "call": {"n": 12345678901234567}},
        rows[1],
    ]


def test_an_unsupported_fact_is_decided_on_in_the_copy(browser, review, apply, repo):
    repo.commit({"a.py": "import re\nre.compile('x')\n"})
    about = {"relation": "uses", "subject": "a.py", "value": "re"}
    facts = [{"id": "proved", "claim": "a.py uses re", "truth": False, **about}]
    facts.append({"id": "open", "claim": "a.py uses `zlib` to pack its records", "truth": True})
    write_rows("facts.jsonl", facts)
    review("correct", "facts.jsonl", "--repo", repo, "--out", "copy.jsonl", exit_code=1)
    browser.click(f"{card('open')} li:nth-child(3)")
    apply()
    assert [row["truth"] for row in read_rows("copy-reviewed.jsonl") if "id" in row] == [True, None]


def test_the_keys_go_past_a_page_and_work_is_kept_by_dataset(browser, review):
    def quiz(word):
        rows = [
            {"id": f"q{at}", "question": f"{word} {at}?", "choices": ["x", "y"], "answer": "AB"[at % 2]}
            for at in range(40)
        ]
        write_rows("quiz.jsonl", rows)
        write_answers([(f"q{at}", *"BA"[at % 2] * 3) for at in range(40)])
        review("suspects", "answers.csv", "--facts", "quiz.jsonl")

    quiz("Which")
    browser.press("n")
    for key in ["ArrowDown"] * 30 + ["d", "Escape", "u", "k", "Enter"]:
        browser.press(key)
    assert browser.evaluate(FOCUSED) == "q31"
    assert 0 < browser.evaluate("document.activeElement.getBoundingClientRect().top") < 200
    assert browser.evaluate("document.querySelector('.tally').textContent") == "39 of 40 left 1 kept, 1 with no reason"
    browser.press("d")
    browser.write("repeated")
    for key in ("Enter", "d", "ArrowUp", "Enter"):
        browser.press(key)
    assert (
        browser.evaluate("document.querySelector('.tally span').textContent") == "1 kept, 2 dropped, 1 with no reason"
    )
    quiz("What <b>&")
    assert browser.evaluate(LEFT) == "40 of 40 left"
    for search, found in {"<b>& 39?": "1 of 40", "span": "0 of 40"}.items():
        browser.type("[type=search]", search)
        assert browser.evaluate("document.querySelector('output').textContent") == found
    quiz("Which")
    assert browser.evaluate(LEFT) == "37 of 40 left"


def test_two_results_about_one_dataset_share_a_review(audit, browser, review, apply, tmp_path):
    write_rows("quiz.jsonl", [{"id": key, "question": key, "choices": ["x", "y"], "answer": key} for key in "ABC"])
    write_answers([("A", *"BBB"), ("B", *"BBB")])
    review("validate", "quiz.jsonl", exit_code=1)
    Path("more.json").write_text(json.dumps(audit.json("suspects", "answers.csv", "--facts", "quiz.jsonl")))
    audit("report", "result.json", "more.json", "--out", "both.html")
    browser.open(tmp_path / "both.html")
    for key in ("n", "d", "Enter", "2"):
        browser.press(key)
    assert browser.evaluate(LEFT) == "0 of 2 left"
    apply()
    assert [(row["id"], row["answer"]) for row in read_rows("quiz-reviewed.jsonl")] == [("A", "B"), ("B", "B")]


def test_where_storage_is_refused_the_page_says_so_and_still_saves(browser, review, apply):
    write_rows("quiz.jsonl", [{"id": key, "question": key, "choices": ["x", "y"], "answer": key} for key in "ABC"])
    script = browser.call("Page.addScriptToEvaluateOnNewDocument", source=REFUSE_STORAGE)
    try:
        review("validate", "quiz.jsonl", exit_code=1)
    finally:
        browser.call("Page.removeScriptToEvaluateOnNewDocument", **script)
    assert "Save the sheet before you reload" in browser.evaluate("document.querySelector('.desk').innerText")
    browser.click("[name=drop]")
    apply()
    assert [row["id"] for row in read_rows("quiz-reviewed.jsonl")] == ["A", "B"]
