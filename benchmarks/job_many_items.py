"""`validate` on many short multiple-choice items, where the cost of each row is all that counts."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_items import ITEMS_A_SIDE, write
from benchmarks.measure import Command, measure
from benchmarks.rows import GIGABYTE, REPEATS, Row, audit

_WORDS = [f"w{number}x" for number in range(5_000)]
_READING = "import json, sys; rows = list(map(json.loads, open(sys.argv[1])))"


def rows(folder: Path) -> Iterator[Row]:
    path = write(folder / "items.jsonl", _items(ITEMS_A_SIDE))
    validate = audit(folder, "validate", path, "--format", "json")
    cost, reading = measure(REPEATS, validate, Command([sys.executable, "-c", _READING, path]))
    yield Row(f"`validate`, {ITEMS_A_SIDE:,} short items", cost, "`json.loads`", reading.seconds, most_of_release=1)

    write(path, _items(10 * ITEMS_A_SIDE))
    (whole,) = measure(1, validate, with_release=False)
    yield Row(f"`validate`, {10 * ITEMS_A_SIDE:,} short items", whole, "a tenth", cost.seconds, 12, 4 * GIGABYTE)


def _items(count: int) -> Iterator[dict]:
    chance = random.Random(0)
    for number in range(count):
        yield {
            "id": f"q{number}",
            "question": f"{' '.join(chance.choices(_WORDS, k=15))}?",
            "choices": [" ".join(chance.choices(_WORDS, k=3)) for _ in range(4)],
            "answer": chance.choice("ABCD"),
            "category": f"c{number % 20}",
        }
