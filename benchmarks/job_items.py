"""Inputs for `validate` on items: random words at the frequencies and lengths of a published benchmark."""

import json
import os
import random
import sys
from collections.abc import Iterable, Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row, audit

ITEMS_A_SIDE = int(os.environ.get("AUDIT_BENCH_ITEMS", "100000"))
_ITEMS, COPIES = min(12_000, ITEMS_A_SIDE), ITEMS_A_SIDE // 50
_WORDS = [f"w{number:x}" for number in range(30_000)]
_RANKS = list(accumulate(1 / rank for rank in range(1, len(_WORDS) + 1)))
_BASELINE = [sys.executable, Path(__file__).with_name("item_baselines.py")]


def rows(folder: Path) -> Iterator[Row]:
    chance = random.Random(0)
    path = write(folder / "items.jsonl", make_items(_ITEMS, 10, chance))
    ours, theirs = measure(
        REPEATS, audit(folder, "validate", path, "--format", "json"), Command([*_BASELINE, "shortcuts", path])
    )
    yield Row(f"`validate`, {_ITEMS:,} items of ten choices", ours, "TF-IDF and logistic regression", theirs.seconds, 1)

    test, train = write_splits(folder, ITEMS_A_SIDE, chance)
    found = folder / "found.json"
    against = checking_against(folder, test, train)
    ours, theirs = measure(1, against, Command([*_BASELINE, "overlap", test, train, found]))
    job = f"`validate --against`, {ITEMS_A_SIDE:,} items a side, every check, recall {recall(against.output):.1%}"
    their_recall = sum(row < COPIES for row in json.loads(found.read_text())) / COPIES
    yield Row(job, ours, f"MinHash LSH, recall {their_recall:.1%}", theirs.seconds, 0.5)


def checking_against(folder: Path, test: Path, train: Path) -> Command:
    command = audit(folder, "validate", test, "--against", train, "--format", "json")
    return command._replace(output=folder / "report.json")


def recall(report: Path) -> float:
    """The share of the planted copies, which are the first rows, that a report names."""
    findings = json.loads(report.read_text())["findings"]
    return sum(each["rule"] == "overlap" and int(each["ids"][0]) < COPIES for each in findings) / COPIES


def make_items(count: int, choices: int, chance: random.Random) -> list[dict]:
    def text(fewest: int, most: int) -> str:
        return " ".join(chance.choices(_WORDS, cum_weights=_RANKS, k=chance.randint(fewest, most)))

    return [
        {
            "question": f"{text(15, 70)}?",
            "choices": [text(1, 9) for _ in range(choices)],
            "answer": chance.randrange(choices),
            "category": f"topic{number % 14}",
        }
        for number in range(count)
    ]


def write_splits(folder: Path, count: int, chance: random.Random) -> tuple[Path, Path]:
    """The first rows of the test split are copies from the other, with up to three words changed."""
    test, train = make_items(count, 4, chance), make_items(count, 4, chance)
    for row, original in enumerate(chance.sample(train, COPIES)):
        words = original["question"].split()
        for _ in range(row % 4):
            words[chance.randrange(len(words))] = chance.choice(_WORDS)
        test[row] = {**original, "question": " ".join(words)}
    return write(folder / "test.jsonl", test), write(folder / "train.jsonl", train)


def write(path: Path, items: Iterable[dict]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(item) + "\n" for item in items)
    return path
