"""`rescore` and `suspects` beside `json.loads` over the same trials. The answers are random, not a model's."""

import hashlib
import json
import random
import sys
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks.measure import Command, measure
from benchmarks.rows import GIGABYTE, REPEATS, Row

MODELS = [f"vendor/model-{letter}" for letter in "abcde"]
ARMS = ["none", "anchors", "file", "graph", "file+graph"]
KINDS = ["real", "absent", "trap", "removed"]
ASKED = 2
ITEM_MODELS = 20
LETTERS = "ABCD"

_LOAD_LINES = "import json, sys\nfor line in open(sys.argv[1], encoding='utf-8'): json.loads(line)"


def rows(folder: Path) -> Iterator[Row]:
    cost, loads = measure(REPEATS, *map(Command, prepare(folder)))
    yield Row("`rescore`, 1,000,000 trials", cost, "`json.loads`", loads.seconds, 3, GIGABYTE)
    *costs, loads = measure(REPEATS, *map(Command, prepare_items(folder / "items")))
    for name, cost in zip(("rescore", "suspects"), costs, strict=True):
        yield Row(f"`{name}`, 1,000,000 item trials", cost, "`json.loads`", loads.seconds, 3, GIGABYTE)


def prepare_items(folder: Path, trials: int = 1_000_000) -> list[list[str]]:
    """A table of twenty models' answers to multiple-choice items, one key in twenty of which is wrong."""
    chance = random.Random(7)
    truths = [chance.choice(LETTERS) for _ in range(trials // ITEM_MODELS)]
    dataset, log = folder / "items.jsonl", folder / "answers.jsonl"
    folder.mkdir(parents=True, exist_ok=True)
    with dataset.open("w") as stream:
        for number, truth in enumerate(truths):
            item = {
                "id": f"Q{number:07}",
                "question": f"Which of these is part {number} of topic {number % 57}?",
                "choices": [f"part {number}{letter}" for letter in LETTERS],
                "answer": chance.choice(LETTERS) if chance.random() < 0.05 else truth,
                "category": f"topic {number % 57}",
            }
            stream.write(json.dumps(item) + "\n")
    with log.open("w") as stream:
        for model in range(ITEM_MODELS):
            skill = chance.uniform(0.5, 0.8)
            for number, truth in enumerate(truths):
                answer = truth if chance.random() < skill else chance.choice(LETTERS)
                trial = {
                    "id": f"Q{number:07}",
                    "model": f"vendor/model-{model}",
                    "question": f"Which of these is part {number} of topic {number % 57}?",
                    "prediction": answer,
                    "reply": f"The answer is ({answer}).",
                    "provider": "Provider",
                    "cost": 0.00002,
                }
                stream.write(json.dumps(trial, separators=(",", ":")) + "\n")
    arguments = [str(log), "--facts", str(dataset), "--format", "json"]
    jobs = [[sys.executable, "-m", "auditor", name, *arguments] for name in ("rescore", "suspects")]
    return [*jobs, [sys.executable, "-c", _LOAD_LINES, str(log)]]


def prepare(folder: Path, trials: int = 1_000_000, mapped: bool = False) -> tuple[list[str], list[str]]:
    """Writes the inputs, and returns the command to time and its baseline.

    Facts grow with `trials`, and one label in twenty is corrected. The log is a run folder, or if `mapped`
    plain JSON Lines read through the field mapping.
    """
    chance = random.Random(7)
    facts = [_fact(number, chance) for number in range(trials // (len(MODELS) * len(ARMS) * ASKED))]
    run, dataset = folder / "run", folder / "facts.json"
    run.mkdir(parents=True, exist_ok=True)
    dataset.write_text(json.dumps([{**fact, "truth": fact["truth"] != (chance.random() < 0.05)} for fact in facts]))
    lines = folder / "answers.jsonl" if mapped else run / "trials.jsonl"
    if not mapped:
        (run / "manifest.json").write_text(json.dumps({"format_version": 1, "kind": "facts", "facts": facts}))
    with lines.open("w") as stream:
        for model, arm in product(MODELS, ARMS):
            skill = chance.uniform(0.7, 0.8)
            for fact, repeat in product(facts, range(ASKED)):
                row = _trial(fact, model, arm, repeat, skill, chance)
                key = hashlib.sha256(f"{model} {arm} {fact['id']} {repeat}".encode()).hexdigest()[:32]
                row |= {"truth": fact["truth"]} if mapped else {"key": key}
                stream.write(json.dumps(row, separators=(",", ":")) + "\n")
    arguments = ["rescore", str(lines if mapped else run), "--facts", str(dataset), "--format", "json"]
    return [sys.executable, "-m", "auditor", *arguments], [sys.executable, "-c", _LOAD_LINES, str(lines)]


def _fact(number: int, chance: random.Random) -> dict[str, Any]:
    return {
        "id": f"F{number:07}",
        "claim": f"package/module_{number % 997}.py uses helper_{number}",
        "truth": chance.random() < 0.5,
        "kind": KINDS[number % len(KINDS)],
        "tense": "past" if number % 5 == 0 else "now",
    }


def _trial(
    fact: dict[str, Any], model: str, arm: str, repeat: int, skill: float, chance: random.Random
) -> dict[str, Any]:
    """Only the journal's main fields: short lines favour the baseline."""
    draw = chance.random()
    failed = draw > 0.99
    verdict = None if failed else "unknown" if draw > 0.95 else str(fact["truth"] == (draw < skill)).lower()
    return {
        "id": fact["id"],
        "model": model,
        "arm": arm,
        "repeat": repeat,
        "claim": fact["claim"],
        "tense": fact["tense"],
        "status": "failed" if failed else "ok",
        "verdict": verdict,
        "reply": verdict and f'{{"verdict": "{verdict}"}}',
        "error": "HTTP 503" if failed else None,
        "provider": "Provider",
        "cost": 0.00002,
        "prompt_tokens": 300,
        "completion_tokens": 7,
    }
