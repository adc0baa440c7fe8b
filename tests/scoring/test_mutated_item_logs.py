"""Seeded damage to logs and replies gives a result or a message, and never a traceback."""

import json
import os
import random
from contextlib import suppress

import pytest

from auditor.core.errors import AuditError
from auditor.datasets.items import load_items
from auditor.models.item_answer import read_answer
from auditor.models.reasoning import split_reasoning
from auditor.workflows.rescore import score_runs
from auditor.workflows.suspects import find_suspects
from tests.scoring import logs, quiz
from tests.scoring.test_swe_bench import TASKS, harness_report

ROUNDS = int(os.environ.get("AUDIT_FUZZ_ROUNDS", "25"))
VALUES = [None, "", "A", "Z", 0, -1, 1e30, 10**30, True, [], [[]], ["A", 1], {}, {"text": None}, "\ud83d"]


def damage(value, chance):
    """Replaces or removes one value at some depth."""
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if isinstance(value[key], dict | list) and value[key] and chance.random() < 0.85:
        damage(value[key], chance)
    elif chance.random() < 0.2:
        del value[key]
    else:
        value[key] = chance.choice(VALUES)


def table_lines(folder):
    rows = [{**item, "choices": shown, "prediction": pick, "model": "m"} for item, shown, pick, _ in quiz.trials()]
    return logs.write_lines(folder / "log.jsonl", rows)


def helm_state(folder):
    return quiz.helm(folder) / "quiz/scenario_state.json"


def swe_bench(folder):
    harness_report(folder, "solver")
    return folder / "solver.json"


@pytest.mark.parametrize(
    "write", [quiz.inspect, quiz.lm_eval_texts, quiz.promptfoo, helm_state, table_lines, swe_bench]
)
def test_a_damaged_log(tmp_path, write):
    log, chance, read = write(tmp_path), random.Random(19), 0
    text, by_line = log.read_text(), log.suffix == ".jsonl"
    dataset = TASKS if write is swe_bench else load_items(quiz.ITEMS)
    for _ in range(ROUNDS):
        value = list(map(json.loads, text.splitlines())) if by_line else json.loads(text)
        damage(value, chance)
        (logs.write_lines if by_line else logs.write_json)(log, value)
        with suppress(AuditError):
            read += bool(score_runs(log, dataset).cells)
            find_suspects(log, dataset)
    assert read


def test_a_reply_of_scraps_is_read_as_one_of_its_answers_or_none():
    scraps = [
        *"{}\"'\n:,()[]$`*\\.",
        "answer",
        " is ",
        "verdict",
        "B",
        "12",
        "true",
        "<think>",
        "</think>",
        "\\boxed{",
        "```",
        "#### ",
    ]
    chance = random.Random(19)
    for _ in range(40 * ROUNDS):
        reply = "".join(chance.choices(scraps, k=chance.randrange(14)))
        assert read_answer(reply, "boolean") in (None, True if "true" in reply else None), reply
        assert read_answer(reply, "choice", ["x", "y"]) in (None, "B" if "B" in reply else None), reply
        assert read_answer(reply, "number") is None or "12" in reply, reply
        assert len("".join(split_reasoning(reply))) <= len(reply)
