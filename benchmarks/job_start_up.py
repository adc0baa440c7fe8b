"""`audit --help`, beside importing click."""

import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import AUDIT, REPEATS, Row


def rows(_: Path) -> Iterator[Row]:
    cost, click = measure(10 * REPEATS, Command([AUDIT, "--help"]), Command([sys.executable, "-c", "import click"]))
    yield Row("`audit --help`", cost, "`import click`", click.seconds, 2)
