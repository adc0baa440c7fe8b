"""Every sentence, table and plot of a rescoring counts the same accuracy. All replies are scripted."""

import csv
import io
from pathlib import Path

import pytest

import auditor
from auditor.core import limits
from tests.render.pages import Page
from tests.scoring import logs

ITEMS = [{"id": f"i{n}", "question": f"Q{n}?", "choices": ["w", "x", "y"], "answer": "A"} for n in range(200)]


def trials(model, right, unread=0, failed=0, **more):
    """Right on the first items, then unread, then failed, then wrong."""
    replies = ["A"] * right + ["Hard to say."] * unread + [None] * failed + ["B"] * 200
    return [
        {"id": item["id"], "question": item["question"], "model": model, "reply": reply, "error": not reply, **more}
        for item, reply in zip(ITEMS, replies, strict=False)
    ]


@pytest.fixture
def files(tmp_path):
    def write(rows, items=ITEMS):
        log, old = logs.write_lines(tmp_path / "log.jsonl", rows), logs.write_lines(tmp_path / "old.jsonl", ITEMS)
        baseline = () if items is ITEMS else ("--baseline", old)
        return "rescore", log, "--facts", logs.write_lines(tmp_path / "new.jsonl", items), *baseline

    return write


@pytest.fixture
def page(audit, tmp_path):
    def draw(document):
        saved = document if isinstance(document, Path) else logs.write_json(tmp_path / "saved.json", document)
        audit("report", saved, "--out", tmp_path / "page.html")
        return Page((tmp_path / "page.html").read_text(encoding="utf-8"))

    return draw


def sentences(document, kind):
    return [each["message"] for each in document["conclusions"] if each["type"] == kind]


def test_unread_replies_win_nothing(audit, files, page):
    arguments = files(trials("a-mumbles", 40, unread=160) + trials("b-answers", 150))
    document = audit.json(*arguments)
    (pair,) = document["comparisons"]
    assert [logs.counts(cell["accuracy"]) for cell in document["cells"]] == [(40, 200), (150, 200)]
    assert (pair["leader"], pair["significant"], pair["if_unread_right"]["leader"]) == ("b-answers", True, "a-mumbles")
    assert "If the unread replies were right, `a-mumbles` would score" in sentences(document, "best_model")[0]
    assert "were right, a-mumbles would lead (200/200 to 150/200" in sentences(document, "difference")[0]
    text = audit(*arguments).stdout
    assert text.startswith("! Over a fifth of the replies are unread")
    assert "b-answers 1 150/200 75% [69-80] 200/200 0 0 a-mumbles 2 40/200" in " ".join(text.split()[:70])
    assert audit(*arguments, "--format", "markdown").stdout.split("\n\n")[1].startswith("> **Notice.** Over a fifth")
    table = csv.DictReader(io.StringIO(audit(*arguments, "--format", "csv").stdout))
    assert {row["model"]: row["accuracy"] for row in table} == {"a-mumbles": "0.2", "b-answers": "0.75"}
    drawn = page(document)
    assert drawn.texts("p[@class='headline']")[0].startswith("Over a fifth of the replies of a-mumbles are unread")
    points = [(name, marks[0][1]) for name, marks in drawn.plot("Accuracy by model")]
    assert points == [("b-answers", 0.75), ("a-mumbles", 0.2)]


def test_unread_replies_that_change_nothing_go_unmentioned(audit, files):
    document = audit.json(*files(trials("a", 40, unread=40) + trials("b", 150)))
    assert document["notices"] == []
    assert "unread" not in " ".join(sentences(document, "best_model") + sentences(document, "difference"))


def test_a_changed_conclusion_that_rests_on_unread_replies_says_so(audit, files):
    corrected = [item | {"answer": "B"} if 100 <= n < 130 else item for n, item in enumerate(ITEMS)]
    document = audit.json(*files(trials("a", 100, unread=100) + trials("b", 130), corrected))
    assert "If the unread replies were right, a would lead (200/200 to 100/200" in document["changes"][0]["message"]


def test_a_leader_that_skipped_the_hard_items_is_not_said_to_beat_the_other(audit, files):
    (sentence,) = sentences(audit.json(*files(trials("a", 90, failed=100) + trials("b", 150))), "best_model")
    assert sentence.startswith("On default, `a` scores highest, but 100 items cannot separate it from `b`.")
    rows = trials("a", 90)[:100] + trials("b", 150)
    (sentence,) = sentences(audit.json(*files(rows)), "best_model")
    assert "`a` scores highest. On the items that both have a mark for, `b` leads it (100/100 to 90/100" in sentence


def test_repeats_are_averaged_unless_a_vote_is_asked_for(audit, files):
    weak = [
        row | {"reply": "A" if (n + repeat) % 9 < 5 else "B"}
        for repeat in range(9)
        for n, row in enumerate(trials("weak", 0, repeat=repeat))
    ]
    arguments = files(weak + trials("strong", 140, repeat=0))
    mean, vote = audit.json(*arguments), audit.json(*arguments, "--vote")
    assert [cell["accuracy"]["rate"] for cell in mean["cells"]] == pytest.approx([0.7, 5 / 9])
    assert [cell["accuracy"]["rate"] for cell in vote["cells"]] == [0.7, 1]
    assert [each["comparisons"][0]["leader"] for each in (mean, vote)] == ["strong", "weak"]
    assert [each["comparisons"][0]["caveats"] for each in (mean, vote)] == [[], ["votes over unequal repeats: 1 and 9"]]
    assert "111.11/200 56%" in audit(*arguments).stdout


def test_a_logs_marks_stand_unless_it_is_read_again(audit, files, page):
    rows = [row | {"target": "A", "correct": n < 120} for n, row in enumerate(trials("a", 100))]
    _, log, _, dataset = arguments = files(rows)
    kept, again = audit.json(*arguments), auditor.rescore(log, dataset, reread=True)
    assert [each["cells"][0]["accuracy"]["k"] for each in (kept, again)] == [120, 100]
    assert audit.json(*arguments, "--reread")["cells"] == again["cells"]
    assert [page(each).text.count("✓ ") for each in (kept, dict(again))] == [120, 100]


def test_the_page_opens_with_the_ranking_and_keeps_changed_rows(audit, files, page, monkeypatch):
    monkeypatch.setattr(limits, "PAGE_TRIALS", 2 * 30)
    corrected = [item | {"answer": "B"} if n == 5 else item for n, item in enumerate(ITEMS[:197])]
    drawn = page(audit.json(*files(trials("a", 100) + trials("b", 180), corrected)))
    assert "With 1 label corrected and 3 left out" in drawn.conclusions
    assert drawn.texts("h3")[0] == "Ranking, before and after"
    assert drawn.table("Ranking, before and after")[1] == ["b", "1", "179/197 90.9%", "1", "180/200 90.0%"]
    rows = [text.split()[0] for text in drawn.texts("tbody/tr") if text.startswith("i")]
    assert rows[:21] == ["i5", "i197", "i198", "i199", *(f"i{n}" for n in range(180, 197))]


def test_many_changes_of_rank_within_noise_take_one_sentence(audit, files):
    corrected = [item | {"answer": "B"} if 100 <= n < 105 else item for n, item in enumerate(ITEMS)]
    arguments = files([row for n in range(4) for row in trials(f"m{n}", 100 + n)], corrected)
    brief, whole = (" ".join(audit(*arguments, *more).stdout.split()) for more in ((), ("--details",)))
    assert ("6 pairs changed places" in brief, brief.count("under the old labels")) == (True, 0)
    assert whole.count("under the old labels") == 6
    assert brief.index("Ranking") < brief.index("Scores") < brief.index("What changed")


def test_scores_saved_by_an_earlier_release_open_as_they_were(page, monkeypatch):
    monkeypatch.chdir(samples := Path(__file__).parents[1] / "samples")
    drawn = page(samples / "rescore-output-1.json")
    assert "An earlier release made these scores" in drawn.conclusions
    (row,) = (row for row in drawn.table("Scores") if row[0] == "wordy ~")
    assert (row[2], row[-1]) == ("2/2 100% [34-100]", "2/4 50%")
    assert "transcripts are not shown" not in drawn.text
