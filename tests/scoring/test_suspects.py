import csv
import math
import random

import pytest

from auditor.reporting.page import render_page
from auditor.workflows.suspects import find_suspects
from tests.scoring import logs, quiz

ABILITIES = (3.0, 2.5, 2.0, 1.5, 0.5, -0.5)
ANSWERS = {"choice": "ABCD", "boolean": (True, False), "number": range(200)}


def simulate(folder, kind, seed, planted_share=0.05):
    """Items of many difficulties, each with a wrong answer that tempts every model. The answers are drawn by lot."""
    chance, dataset, rows, planted = random.Random(seed), [], [], {}
    for number in range(400):
        truth, tempting = chance.sample(ANSWERS[kind], 2)
        others, difficulty = [each for each in ANSWERS[kind] if each != truth], chance.gauss(0, 1.2)
        key = truth
        if chance.random() < planted_share:
            key, planted[f"Q{number}"] = chance.choice(others), truth if kind != "number" else str(truth)
        asked = (
            {"claim": f"claim {number}", "truth": key}
            if kind == "boolean"
            else {"question": f"Q {number}?", "answer": key}
        )
        dataset.append({"id": f"Q{number}", **asked, **({"choices": ["w", "x", "y", "z"]} if kind == "choice" else {})})
        for model, ability in enumerate(ABILITIES):
            right = chance.random() < 1 / (1 + math.exp(difficulty - ability))
            answer = truth if right else tempting if chance.random() < 0.4 else chance.choice(others)
            rows.append({"id": f"Q{number}", "model": f"m{model}", "prediction": answer})
    return logs.write_lines(folder / "log.jsonl", rows), dataset, planted


@pytest.mark.parametrize(("kind", "least"), [("choice", 0.75), ("number", 0.75), ("boolean", 0.6)])
def test_planted_wrong_keys_come_first(tmp_path, kind, least):
    found = total = 0
    for seed in range(3):
        log, dataset, planted = simulate(tmp_path, kind, seed)
        result = find_suspects(log, dataset, top=len(planted))
        found += sum(planted.get(each.id) == each.proposed for each in result.suspects)
        total += len(planted)
        abilities = [voter.ability for voter in result.models]
        assert abilities[0] > abilities[3] > abilities[5] and result.notices == []
    assert found >= least * total


def test_able_models_outweigh_as_many_weak_ones(tmp_path):
    log, dataset, _ = simulate(tmp_path, "choice", 0)
    extra = {"by-able": "BBBAAA", "by-weak": "AAABBB"}
    dataset += [{"id": key, "question": key, "choices": list("wxyz"), "answer": "A"} for key in extra]
    rows = [
        {"id": key, "model": f"m{n}", "prediction": vote} for key, own in extra.items() for n, vote in enumerate(own)
    ]
    more = logs.write_lines(tmp_path / "more.jsonl", rows)
    scores = {each.id: each.score for each in find_suspects([log, more], dataset, top=None).suspects}
    assert scores["by-able"] > 2 * scores["by-weak"]


@pytest.mark.parametrize(("one_sided", "first"), [(20, "shaky"), (3, "clean")])
def test_a_category_comes_forward_only_when_it_stands_out(tmp_path, one_sided, first):
    dissent = {"clean": [3] + [1] * 29, "shaky": [3] * one_sided + [1] * (30 - one_sided)}
    facts = [(f"{kind}{n}", kind, against) for kind, own in dissent.items() for n, against in enumerate(own)]
    dataset = [{"id": key, "claim": key, "truth": True, "kind": kind} for key, kind, _ in facts]
    rows = [{"id": key, "model": f"m{n}", "verdict": n >= against} for key, _, against in facts for n in range(3)]
    assert find_suspects(logs.write_lines(tmp_path / "log.jsonl", rows), dataset).suspects[0].kind == first


def test_the_list_runs_to_top_and_says_what_each_looks_like(tmp_path):
    votes = {"calm": "AAAA", "slip": "AAAB", "split": "AABB", "scattered": "BCDB", "agreed": "CCCC"}
    dataset = [{"id": key, "question": key, "choices": list("wxyz"), "answer": "A"} for key in votes]
    rows = [{"id": key, "model": f"m{n}", "prediction": own[n]} for key, own in votes.items() for n in range(4)]
    log = logs.write_lines(tmp_path / "log.jsonl", rows)
    assert [(each.id, each.looks_like) for each in find_suspects(log, dataset).suspects] == [
        ("agreed", "wrong-key"),
        ("scattered", "unclear"),
        ("split", "unclear"),
        ("slip", "unclear"),
    ]
    first = find_suspects(log, dataset, top=3)
    assert (len(first.suspects), first.disputed) == (3, 4)


def test_a_model_that_knows_the_keys_by_heart_hides_no_wrong_one(tmp_path):
    log, dataset, planted = simulate(tmp_path, "choice", 0)
    rows = [{"id": each["id"], "model": "leaked", "prediction": each["answer"]} for each in dataset]
    result = find_suspects([log, logs.write_lines(tmp_path / "leaked.jsonl", rows)], dataset, top=len(planted))
    found = [each for each in result.suspects if each.id in planted]
    assert len(found) >= 0.7 * len(planted) and min(each.score for each in found) > 0.4


def test_the_arms_of_one_model_are_one_voice_and_a_blind_arm_is_none(tmp_path):
    arms = {"a": "B", "b": "B", "c": "B", "choices-only": "C"}
    asked = {name: quiz.ITEMS[1][name] for name in ("question", "choices")}
    rows = [{**asked, "model": "m", "arm": arm, "prediction": vote} for arm, vote in arms.items()]
    result = find_suspects(logs.write_lines(tmp_path / "log.jsonl", rows), quiz.ITEMS)
    assert [each.votes for each in result.suspects] == [{"B": 1}]
    assert "only 1 model" in result.notices[0]


def test_right_answers_that_were_marked_wrong_on_form(tmp_path):
    dataset = [{"question": f"What is {n} + {n}?", "answer": str(2 * n)} for n in range(1, 7)]
    rows = [
        {"id": 0, "prediction": "2", "correct": True},
        {"id": 1, "prediction": "$4.00", "correct": False},
        {"id": 2, "prediction": "6.0"},
        {"id": 3, "prediction": "4", "reply": "The answer is 8, which is 4 + 4."},
        {"id": 4, "prediction": "10", "correct": False, "target": "11"},
        {"id": 5, "prediction": "13", "correct": False},
    ]
    result = find_suspects(logs.write_lines(tmp_path / "log.jsonl", rows), dataset)
    found = [(each.id, each.reason, each.given[:6]) for each in result.misgraded]
    assert found == [("1", "marked_wrong", "$4.00"), ("2", "spelling", "6.0"), ("3", "misread", "The an")]


def test_from_suspects_to_a_sheet_to_a_corrected_score(audit, tmp_path):
    dataset = logs.write_lines(tmp_path / "quiz.jsonl", [{**quiz.ITEMS[0], "answer": "C"}, *quiz.ITEMS[1:]])
    rows = [
        {
            "question": item["question"],
            "choices": item["choices"],
            "model": model,
            "reply": f"<b>\nANSWER: {item['answer']}",
        }
        for item in quiz.ITEMS
        for model in "abc"
    ]
    log, sheet, copy = logs.write_lines(tmp_path / "log.jsonl", rows), tmp_path / "sheet.csv", tmp_path / "copy.jsonl"
    before = dataset.read_bytes()
    (suspect,) = audit.json("suspects", log, "--facts", dataset, "--out", sheet)["suspects"]
    assert (suspect["id"], suspect["answer"], suspect["proposed"], suspect["votes"]) == ("0", "C", "B", {"B": 3})
    assert "proposed  B. Jupiter" in audit("suspects", log, "--facts", dataset).stdout
    assert "&lt;b&gt;" in render_page([("suspects", find_suspects(log, dataset))])

    (row,) = csv.DictReader(sheet.read_text(encoding="utf-8-sig").splitlines(keepends=True))
    assert (row["decision"], dataset.read_bytes()) == ("", before)
    logs.write_csv(sheet, [row, (row | {"decision": row["proposed"], "reason": "It is."}).values()])
    assert "exists" in audit.error("suspects", log, "--facts", dataset, "--out", sheet)
    audit("correct", dataset, "--decisions", sheet, "--out", copy)
    cell = audit.json("rescore", log, "--facts", copy, "--baseline", dataset)["cells"][0]
    assert (logs.counts(cell["before"]["accuracy"]), logs.counts(cell["accuracy"])) == ((3, 4), (4, 4))


def test_with_no_answer_nothing_is_checked(audit, old, tmp_path):
    log = logs.write_lines(tmp_path / "log.jsonl", [{"id": "F1", "reply": "Who knows?"}])
    assert "nothing was checked" in audit("suspects", log, "--facts", old, exit_code=1).stdout
