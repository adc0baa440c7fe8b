"""`validate` on the demo's facts, where starting up is nearly all of the work."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import AUDIT, REPEATS, Row, audit


def rows(folder: Path) -> Iterator[Row]:
    demo = folder / "demo"
    subprocess.run([AUDIT, "demo", "--out", demo], check=True, stdout=subprocess.DEVNULL)
    validate = audit(folder, "validate", demo / "facts.json", "--repo", demo / "repo", warm=True)
    cost, click = measure(5 * REPEATS, validate, Command([sys.executable, "-c", "import click"]))
    yield Row("`validate`, the demo's 31 facts", cost, "`import click`", click.seconds, 8)
