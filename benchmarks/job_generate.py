"""`generate temporal` on a real history, beside printing that history."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Command, measure
from benchmarks.rows import REPEATS, Row, writing


def rows(folder: Path) -> Iterator[Row]:
    clone = os.environ.get("AUDIT_BENCH_SCRAPY")
    if not clone:
        print("generate: skipped; set AUDIT_BENCH_SCRAPY to a clone of scrapy/scrapy", file=sys.stderr)
        return
    job = writing(folder, "facts.json", "generate", "temporal", "--repo", clone, "--count", 1000)
    log, cost = measure(REPEATS, Command(["git", "-C", clone, "log", "-p", "--", "*.py"]), job)
    yield Row("`generate temporal --count 1000`, scrapy, empty cache", cost, "`git log -p`", log.seconds, 4)
