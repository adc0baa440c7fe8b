"""`validate` on the demo's facts and on a few items, where starting up is nearly all of the work."""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.job_items import make_items, write
from benchmarks.measure import Command, measure
from benchmarks.rows import AUDIT, REPEATS, Row, audit


def rows(folder: Path) -> Iterator[Row]:
    demo = folder / "demo"
    subprocess.run([AUDIT, "demo", "--out", demo], check=True, stdout=subprocess.DEVNULL)
    validate = audit(folder, "validate", demo / "facts.json", "--repo", demo / "repo", warm=True)
    items = write(folder / "items.jsonl", make_items(100, 4, random.Random(0)))
    few = audit(folder, "validate", items, warm=True)
    cost, few_cost, click = measure(5 * REPEATS, validate, few, Command([sys.executable, "-c", "import click"]))
    yield Row("`validate`, the demo's 31 facts", cost, "`import click`", click.seconds, 8)
    yield Row("`validate`, 100 items", few_cost, "`import click`", click.seconds, 8)
