"""`validate --against` on sums of one template, where every row looks like every other."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_items import COPIES, ITEMS_A_SIDE, checking_against, recall, write
from benchmarks.measure import Command, measure
from benchmarks.rows import Row

_NAMES = ["Ann", "Bob", "Cara", "Dev", "Eli", "Fay", "Gus", "Hana", "Ivo", "Jo", "Kim", "Leo"]
_SUM = (
    "{} has {} red marbles and {} blue marbles in a bag, and gives {} of the red ones to {}. "
    "How many marbles are left in the bag after that?"
)
_FIXED_PLACES = [place for place, word in enumerate(_SUM.split()) if "{}" not in word]
_READING = "import json, sys; rows = [list(map(json.loads, open(path))) for path in sys.argv[1:]]"


def rows(folder: Path) -> Iterator[Row]:
    chance = random.Random(0)
    test, train = ([_sum(chance) for _ in range(ITEMS_A_SIDE)] for _ in range(2))
    for row, original in enumerate(chance.sample(train, COPIES)):
        words = original["question"].split()
        for place in chance.sample(_FIXED_PLACES, row % 4):
            words[place] = chance.choice(["box", "green", "stones"])
        test[row] = {**original, "question": " ".join(words)}
    paths = write(folder / "test.jsonl", test), write(folder / "train.jsonl", train)
    against = checking_against(folder, *paths)
    cost, reading = measure(1, against, Command([sys.executable, "-c", _READING, *paths]))
    job = f"`validate --against`, {ITEMS_A_SIDE:,} items of one template, recall {recall(against.output):.1%}"
    if cost.release_seconds:
        job += f" (the release: {recall(against.output.with_suffix('.release')):.1%})"
    yield Row(job, cost, "`json.loads`", reading.seconds, most_of_release=0.5)


def _sum(chance: random.Random) -> dict:
    red, blue, given = (chance.randrange(1000) for _ in range(3))
    question = _SUM.format(chance.choice(_NAMES), red + given, blue, given, chance.choice(_NAMES))
    return {"question": question, "answer": red + blue}
