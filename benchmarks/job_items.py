"""Inputs for `validate` on items: random words at the frequencies and lengths of a published benchmark."""

import json
import os
import random
import sys
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row, audit

_ITEMS_A_SIDE = int(os.environ.get("AUDIT_BENCH_ITEMS", "100000"))
_ITEMS, _COPIES = min(12_000, _ITEMS_A_SIDE), _ITEMS_A_SIDE // 50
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

    test, train = write_splits(folder, _ITEMS_A_SIDE, chance)
    report, found = folder / "report.json", folder / "found.json"
    words = audit(folder, "validate", test, "--against", train, "--format", "json").words
    saving = Command(["sh", "-c", '"$@" > "$0"', report, *words])
    ours, theirs = measure(1, saving, Command([*_BASELINE, "overlap", test, train, found]))
    findings = json.loads(report.read_text())["findings"]
    our_rows = [int(each["ids"][0]) for each in findings if each["rule"] == "overlap"]
    our_recall, their_recall = (
        sum(row < _COPIES for row in own) / _COPIES for own in (our_rows, json.loads(found.read_text()))
    )
    job = f"`validate --against`, {_ITEMS_A_SIDE:,} items a side, every check, recall {our_recall:.1%}"
    yield Row(job, ours, f"MinHash LSH, recall {their_recall:.1%}", theirs.seconds, 0.5)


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
    for row, original in enumerate(chance.sample(train, _COPIES)):
        words = original["question"].split()
        for _ in range(row % 4):
            words[chance.randrange(len(words))] = chance.choice(_WORDS)
        test[row] = {**original, "question": " ".join(words)}
    return write(folder / "test.jsonl", test), write(folder / "train.jsonl", train)


def write(path: Path, items: list[dict]) -> Path:
    path.write_text("".join(json.dumps(item) + "\n" for item in items))
    return path
