"""What looks like a fault, and is only the way in which a benchmark is written."""

import random

import pytest

import auditor
from tests.support.dialects import lines, save

NAMES = ["Ada", "Bo", "Cy", "Di", "Eve", "Flo", "Gus", "Hal"]
SUM = "{} has {} red marbles and {} blue marbles in a bag, and gives {} of them to {}. How many are left in the bag?"


def rules_broken(tmp_path, rows):
    return [each["rule"] for each in auditor.validate(save(tmp_path / "set.jsonl", lines(rows)))["findings"]]


def test_the_order_of_scored_choices_is_no_shortcut(tmp_path):
    rng = random.Random(0)
    drawn = [(f"What is the code of door {row}?", list(map(str, rng.sample(range(100, 999), 4)))) for row in range(60)]
    scored = [{"input": text, "target_scores": dict(zip(own, (1, 0, 0, 0), strict=True))} for text, own in drawn]
    assert rules_broken(tmp_path, scored) == []
    listed = [{"question": text, "choices": own, "answer": "A"} for text, own in drawn]
    assert rules_broken(tmp_path, listed) == ["label-leak"]


def test_only_what_a_prompt_shows_can_leak(tmp_path):
    rng = random.Random(0)
    keys = [rng.random() < 0.5 for _ in range(80)]
    rows = [{"question": f"Is door {rng.randrange(10**6)} shut?", "answer": key} for key in keys]
    noted = [{**row, "annotation": "it is shut" if row["answer"] else "it stands open"} for row in rows]
    assert rules_broken(tmp_path, noted) == []
    told = [{**row, "question": f"{row['question']} {'Surely.' if row['answer'] else 'Hardly.'}"} for row in rows]
    assert "label-leak" in rules_broken(tmp_path, told)


def from_the_template(rng, largest):
    red, blue, given = (rng.randrange(largest) for _ in range(3))
    question = SUM.format(rng.choice(NAMES), red + given, blue, given, rng.choice(NAMES))
    return {"question": question, "answer": red + blue}


@pytest.mark.parametrize("largest", [60, 100_000])
def test_independent_rows_of_one_template_are_no_copies(audit, tmp_path, largest):
    rng = random.Random(1)
    train, test = ([from_the_template(rng, largest) for _ in range(300)] for _ in range(2))
    test[5] = train[7]
    test[6] = {**train[8], "question": train[8]["question"].replace("in a bag", "in a box")}
    paths = [save(tmp_path / name, lines(rows)) for name, rows in (("a.jsonl", test), ("b.jsonl", train))]
    findings = audit.json("validate", paths[0], "--against", paths[1], exit_code=1)["findings"]
    assert [(*each["ids"], each["severity"]) for each in findings] == [("5", "error"), ("6", "warning")]
