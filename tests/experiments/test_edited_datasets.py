"""A run folder outlives edits to its dataset, and no answer is paid for twice. Replies are scripted."""

import json
import random
import re
from pathlib import Path

import pytest

SAMPLES = Path(__file__).resolve().parents[1] / "samples"


def sums(numbers, ids):
    items = [{"question": f"What is {n} + 10?", "answer": str(n + 10)} for n in numbers]
    names = {"none": [], "own": [f"q{n}" for n in numbers], "renumbered": range(1, len(items) + 1)}[ids]
    return [{"id": key, **item} for key, item in zip(names, items, strict=False)] or items


@pytest.fixture
def run(audit, server, tmp_path):
    server.script = lambda request: f"ANSWER: {int(re.search(r'What is (.*?) ', request.prompt)[1]) + 10}"

    def run(items, *models):
        dataset = items if isinstance(items, Path) else tmp_path / "items.jsonl"
        if dataset is not items:
            dataset.write_text("".join(json.dumps(item) + "\n" for item in items))
        flags = [word for model in models or ["m"] for word in ("--model", model)]
        result = audit.json("run", dataset, *flags, "--base-url", server.url, "--out", tmp_path / "run")
        assert result["scores"]["notices"] == result["scores"]["relabelled"] == []
        return result["run"]["calls"], *map(figure, result["scores"]["cells"])

    return run


def figure(cell):
    assert cell["repeated"]["count"] == 0
    return "{k}/{n}".format(**cell["accuracy"])


@pytest.mark.parametrize("ids", ["none", "own", "renumbered"])
def test_only_new_questions_are_paid_for(audit, run, tmp_path, ids):
    chance, paid = random.Random(ids), set()
    for numbers in [[0, 1, 2, 3], [0, 2, 3], [9, 3, 2, 0], *(chance.sample(range(7), 5) for _ in range(2))]:
        assert run(sums(numbers, ids)) == (len(set(numbers) - paid), f"{len(numbers)}/{len(numbers)}")
        paid.update(numbers)
    audit("report", tmp_path / "run", "--out", tmp_path / "page.html")


@pytest.mark.parametrize("ids", ["none", "own"])
def test_the_answers_of_a_model_that_is_not_run_again_follow_their_items(run, ids):
    assert run(sums([0, 1, 2], ids), "m", "other") == (6, "3/3", "3/3")
    assert run(sums([5, 2, 0], ids)) == (1, "3/3", "2/2")
    assert run(sums([5, 2, 0], ids), "other") == (1, "3/3", "3/3")


@pytest.mark.parametrize("ids", ["none", "own"])
def test_a_folder_joins_both_sides_of_a_drop(audit, run, tmp_path, ids):
    items = sums([0, 1, 2], ids)
    run([*items, items[1] | ({"id": "again"} if ids == "own" else {})])
    original, copy, sheet = (tmp_path / name for name in ("items.jsonl", "copy.jsonl", "sheet.csv"))
    sheet.write_text(f"id,decision\n{'q' * (ids == 'own')}1,drop\n")
    audit("correct", original, "--decisions", sheet, "--out", copy)
    for _ in ("before it is resumed on the copy", "and after"):
        (cell,) = audit.json("rescore", tmp_path / "run", "--facts", copy, "--baseline", original)["cells"]
        assert (figure(cell), cell["before"]["accuracy"]["k"]) == ("3/3", 4)
        assert figure(audit.json("rescore", tmp_path / "run", "--facts", copy)["cells"][0]) == "3/3"
        assert run(copy) == (0, "3/3")


def test_a_folder_in_format_2_opens(audit, tmp_path):
    (tmp_path / "items.csv").write_text("question,A,B,answer\nThree?,x,y,A\nOne?,x,y,B\nTwo?,x,y,A\n")
    (cell,) = audit.json("rescore", SAMPLES / "items-run-v2", "--facts", tmp_path / "items.csv")["cells"]
    assert figure(cell) == "2/3"
